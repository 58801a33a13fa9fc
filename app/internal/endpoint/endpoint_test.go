//go:build !js

package endpoint

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	mock "carryover/app/internal/endpoint/endpointtest"
	"carryover/core/view"
)

const key = "key-of-the-test-0042"

var request = view.SummaryRequest{Prompt: view.Prompt{System: "Rules.", User: "Summarise."}, Tokens: 900}

// noWait skips a back-off, and never times out.
func noWait(d time.Duration, f func()) func() bool {
	if d < DefaultTimeout {
		f()
	}
	return func() bool { return false }
}

func ask(t *testing.T, api API, model *mock.Model) (Answer, []Progress, error) {
	return askAt(t, Endpoint{API: api, URL: model.URL, Model: "m", Key: " " + key + "\n"}, request)
}

func askAt(t *testing.T, e Endpoint, request view.SummaryRequest) (Answer, []Progress, error) {
	var steps []Progress
	answer, err := e.askWith(t.Context(), noWait, request, func(p Progress) { steps = append(steps, p) })
	return answer, steps, err
}

func TestEachAPIIsAskedInItsOwnWayAndStreams(t *testing.T) {
	for _, c := range []struct {
		api                       API
		events                    []string
		path, header, value, body string
	}{
		{OpenAI, mock.OpenAI("stop", "## Pl", "an ✓"), "/v1/chat/completions", "Authorization", "Bearer " + key,
			`{"model":"m","messages":[{"role":"system","content":"Rules."},{"role":"user","content":"Summarise."}],` +
				`"stream":true,"stream_options":{"include_usage":true}}`},
		{Anthropic, mock.Anthropic("end_turn", "## Pl", "an ✓"), "/v1/messages", "X-Api-Key", key,
			`{"model":"m","system":"Rules.","messages":[{"role":"user","content":"Summarise."}],"max_tokens":32000,"stream":true}`},
	} {
		model := mock.New(t, mock.Stream(c.events...))
		answer, steps, err := ask(t, c.api, model)
		if err != nil || answer != (Answer{Text: "## Plan ✓"}) || !slices.Contains(steps, Progress{Text: "## Pl"}) {
			t.Fatalf("%s: got %+v by way of %+v, and %v", c.api, answer, steps, err)
		}
		if sent := model.Requests()[0]; sent.Path != c.path || sent.Header.Get(c.header) != c.value || sent.Body != c.body {
			t.Errorf("%s was sent %+v", c.api, sent)
		}
	}
}

func TestAnswersAreReadHoweverTheyAreFramed(t *testing.T) {
	for name, c := range map[string]struct {
		api  API
		body string
	}{
		"comments, CRLF and no last blank line": {
			OpenAI, ": PROCESSING\r\n\r\ndata:{\"choices\":[{\"delta\":{\"content\":\"ok\"},\"finish_reason\":\"stop\"}]}\r\n\r\ndata: [DONE]",
		},
		"data over two lines, with a name": {
			Anthropic, "event: x\ndata: {\"delta\":\ndata: {\"text\":\"ok\",\"stop_reason\":\"end_turn\"}}\n\n",
		},
		"a completion that is not streamed": {
			OpenAI, "{\n \"choices\": [{\"message\": {\"content\": \"ok\"}, \"finish_reason\": \"stop\"}],\n\n \"error\": null}",
		},
		"Mistral's lists": {
			OpenAI, `data: {"choices":[{"delta":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]}]}}]}` + "\n\n" +
				`data: {"choices":[{"delta":{"content":[{"type":"thinking","thinking":[]},{"type":"text","text":"o"}]}}]}` + "\n\n" +
				`data: {"choices":[{"delta":{"content":"k"},"finish_reason":"stop"}]}`,
		},
		"a list that is not streamed": {
			OpenAI, `{"choices":[{"message":{"content":[{"type":"text","text":"o"},{"type":"text","text":"k"}]},"finish_reason":"stop"}]}`,
		},
		"Azure's filter results": {
			OpenAI, `data: {"choices":[],"prompt_filter_results":[]}` + "\n\n" +
				`data: {"choices":[{"delta":{"content":"ok"},"finish_reason":"stop"}]}` + "\n\n" +
				`data: {"choices":[{"finish_reason":null,"content_filter_results":{}}]}`,
		},
		"another word for the end": {OpenAI, `{"choices":[{"message":{"content":"ok"},"finish_reason":"EOS"}]}`},
		"a message that is not streamed": {
			Anthropic, `{"content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":"ok"}],"stop_reason":"end_turn"}`,
		},
	} {
		if answer, _, err := ask(t, c.api, mock.New(t, mock.Respond(200, c.body))); err != nil || answer.Text != "ok" {
			t.Errorf("%s: got %q and %v", name, answer.Text, err)
		}
	}
}

func TestAFailureNamesItsCauseAndNeverTheKey(t *testing.T) {
	const (
		died       = `{"error":{"code":502,"message":"Upstream died"},"choices":[{"finish_reason":"error"}]}`
		reasoned   = `{"choices":[],"usage":{"completion_tokens_details":{"reasoning_tokens":500}}}`
		overloaded = `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`
	)
	for _, c := range []struct {
		api   API
		reply http.HandlerFunc
		want  string
	}{
		{OpenAI, mock.Stream(mock.OpenAI("length", "half")...), "cut off at the limit"},
		{Anthropic, mock.Stream(mock.Anthropic("max_tokens")...), "limit of 32,000 tokens, which the model's thinking counts against. Raise"},
		{OpenAI, mock.Stream(slices.Insert(mock.OpenAI("length"), 2, reasoned)...), "thinking counts against"},
		{OpenAI, mock.Stream(mock.OpenAI("length", "<think>Hm")...), "thinking counts against"},
		{OpenAI, mock.Stream(append(mock.OpenAI("length", "half")[:3], mock.OpenAI("stop")...)...), "cut off at the limit"},
		{OpenAI, mock.Stream(mock.OpenAI("model_length", "half")...), "filled the model's context window"},
		{OpenAI, mock.Stream(mock.OpenAI("abort", "half")...), `unknown reason, "abort"`},
		{Anthropic, mock.Stream(mock.Anthropic("a_new_reason", "half")...), `unknown reason, "a_new_reason"`},
		{OpenAI, mock.Stream(append(mock.OpenAI("", "half"), "[DONE]")...), "no reason for stopping"},
		{OpenAI, mock.Respond(200, `{"choices":[{"message":{"content":"half"},"finish_reason":null}]}`), "before the answer was finished"},
		{Anthropic, mock.Stream(mock.Anthropic("model_context_window_exceeded", "half")...), "filled the model's context window"},
		{Anthropic, mock.Stream(mock.Anthropic("refusal", "half")...), "refused to write"},
		{OpenAI, mock.Stream(append([]string{`{"choices":[{"delta":{"refusal":"No."}}]}`}, mock.OpenAI("stop")...)...), "refused to write"},
		{OpenAI, mock.Stream(mock.OpenAI("content_filter", "half")...), "content filter"},
		{OpenAI, mock.Stream(mock.OpenAI("", "half")...), "closed before the answer was finished"},
		{Anthropic, mock.Stream(mock.Anthropic("", "half")...), "closed before the answer was finished"},
		{OpenAI, mock.Respond(200, "data: {}\n\n", "Content-Length", "999"), "connection broke"},
		{OpenAI, mock.Stream(mock.OpenAI("stop", " ")...), "answer is empty"},
		{OpenAI, mock.Stream(append(mock.OpenAI("", "half"), died)...), "failed while answering: Upstream died"},
		{Anthropic, mock.Stream(append(mock.Anthropic("", "half"), overloaded)...), "failed while answering: Overloaded"},
		{OpenAI, mock.Respond(401, `{"error":{"message":"Wrong key: `+key+`."}}`), "did not accept the key (HTTP 401): Wrong key: [the key]"},
		{OpenAI, mock.Respond(400, strings.Repeat("x", 390)+key), "refused the request (HTTP 400): xxx"},
		{OpenAI, mock.Respond(404, `{"error":"model m not found"}`), "no such model or path (HTTP 404): model m not found"},
		{OpenAI, mock.Respond(429, `{"error":{"message":"No credit","code":"insufficient_quota"}}`), "(HTTP 429): No credit"},
		{OpenAI, mock.Respond(429, "", "Retry-After", "3600"), "asks you to wait 1h0m0s"},
		{OpenAI, mock.Respond(503, "", "Retry-After", time.Now().Add(5*time.Hour/2).UTC().Format(http.TimeFormat)), "asks you to wait 2h"},
		{OpenAI, mock.Respond(501, "<html>No POST here</html>"), "failed (HTTP 501)"},
		{OpenAI, mock.Respond(200, "<html>Welcome</html>"), "not as the openai API does"},
		{Anthropic, mock.Respond(200, `{"status":"ok"}`), "not as the anthropic API does"},
		{OpenAI, mock.Stream(mock.OpenAI("stop", slices.Repeat([]string{strings.Repeat("a", 800_000)}, 3)...)...), "over the limit of 2 MB"},
	} {
		model := mock.New(t, c.reply)
		answer, _, err := ask(t, c.api, model)
		said := fmt.Sprint(err)
		if !strings.Contains(said, c.want) || strings.Contains(said, key[:8]) || answer.Text != "" || len(model.Requests()) != 1 {
			t.Errorf("want one request and %q; got %d, %.40q and %v", c.want, len(model.Requests()), answer.Text, err)
		}
	}
}

func TestAServerThatIsGoneIsNamed(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	_, _, err := ask(t, OpenAI, &mock.Model{URL: server.URL})
	if err == nil || !strings.Contains(err.Error(), "could not reach "+server.Listener.Addr().String()) {
		t.Errorf("got %v", err)
	}
}

func TestNoRedirectIsFollowed(t *testing.T) {
	elsewhere := mock.New(t, mock.Stream(mock.Anthropic("end_turn", "ok")...))
	_, _, err := ask(t, Anthropic, mock.New(t, mock.Respond(307, "", "Location", elsewhere.URL)))
	if err == nil || !strings.Contains(err.Error(), "redirects elsewhere") || len(elsewhere.Requests()) > 0 {
		t.Errorf("got %v, and the other server was sent %+v", err, elsewhere.Requests())
	}
}

func TestCancellingEndsAStreamOrAWait(t *testing.T) {
	hungUp := make(chan struct{})
	for _, reply := range []http.HandlerFunc{mock.Stalled(hungUp, mock.OpenAI("", "half")...), mock.Respond(429, "", "Retry-After", "50")} {
		ctx, cancel := context.WithCancel(t.Context())
		e := Endpoint{URL: mock.New(t, reply).URL, Model: "m"}
		if _, err := e.Ask(ctx, request, func(Progress) { cancel() }); !errors.Is(err, ErrCancelled) {
			t.Errorf("got %v", err)
		}
		cancel()
	}
	<-hungUp
}

func TestAnAnswerLosesTheKey(t *testing.T) {
	answer, steps, err := ask(t, OpenAI, mock.New(t, mock.Stream(mock.OpenAI("stop", "It is "+key[:9], key[9:]+", or k")...)))
	if err != nil || steps[0].Text != "It is " || answer.Text != "It is [the key], or k" {
		t.Errorf("got %+v and %v", answer, err)
	}
}

// Target only works out an address: nothing here is contacted.
func TestAddresses(t *testing.T) {
	for given, want := range map[Endpoint]string{
		{URL: " http://localhost:1 "}:                            "openai http://localhost:1/v1/chat/completions",
		{URL: "HTTP://[::1]:1/v1/"}:                              "openai http://[::1]:1/v1/chat/completions",
		{URL: "https://models.example/api/v1/chat/completions"}:  "openai https://models.example/api/v1/chat/completions",
		{URL: "https://models.example/v1/messages"}:              "anthropic https://models.example/v1/messages",
		{URL: "https://models.example/claude", API: "Anthropic"}: "anthropic https://models.example/claude/v1/messages",
		{URL: "http://models.example/v1"}:                        "openai http://models.example/v1/chat/completions, exposed",
		{URL: "https://example.openai.azure.com/"}:               "openai https://example.openai.azure.com/openai/v1/chat/completions",
		{URL: "https://a.example/v1?api-version=1&key=" + key}:   "may hold no key",
		{URL: "https://a.example/v1?api-version=" + key}:         "may hold no key",
		{URL: "localhost:1"}:                                     "starts with http://",
		{URL: "https://me:" + key + "@models.example"}:           "may hold no key",
		{URL: "https://models.example/v1?key=" + key}:            "may hold no key",
		{URL: "https://models.example/" + key, Key: key}:         "may hold no key",
		{URL: "https://models.example", API: "gemini"}:           "choose openai or anthropic",
	} {
		to, err := given.Target()
		got := string(to.API) + " " + to.Address
		if to.Exposed {
			got += ", exposed"
		}
		if err == nil && got != want || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), key)) {
			t.Errorf("%s: got %s and %v, want %s", given.URL, got, err, want)
		}
	}
}
