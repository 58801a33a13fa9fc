//go:build !js

package endpoint

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	mock "carryover/app/internal/endpoint/endpointtest"
)

var fine = mock.Stream(mock.OpenAI("stop", "ok")...)

func waitsOf(steps []Progress) (waits []time.Duration) {
	for _, step := range steps {
		if step.Wait > 0 {
			waits = append(waits, step.Wait)
		}
	}
	return waits
}

func TestABusyServerIsAskedAgain(t *testing.T) {
	model := mock.New(t, mock.Respond(429, ""), mock.Respond(529, "", "Retry-After", "30"), mock.Respond(502, "", "Retry-After", "soon"), fine)
	answer, steps, err := ask(t, OpenAI, model)
	if waits := fmt.Sprint(waitsOf(steps)); err != nil || answer.Text != "ok" || waits != "[1s 30s 4s]" {
		t.Errorf("got %+v after %s, and %v", answer, waits, err)
	}
	model = mock.New(t, mock.Respond(503, `{"error":{"message":"Loading model"}}`))
	_, steps, err = ask(t, OpenAI, model)
	if waits := fmt.Sprint(waitsOf(steps)); !strings.HasSuffix(fmt.Sprint(err), "Loading model. It was asked 5 times") ||
		waits != "[1s 2s 4s 8s]" || len(model.Requests()) != 5 {
		t.Errorf("got %v after %s and %d requests", err, waits, len(model.Requests()))
	}
}

func TestSilenceTimesOut(t *testing.T) {
	const half = "data: " + `{"choices":[{"delta":{"content":"half"}}]}` + "\n\n"
	for name, c := range map[string]struct {
		status int
		body   string
	}{"before the headers": {}, "before the body": {200, ""}, "in the answer": {200, half}, "in a refusal": {503, "{"}} {
		arrived := make(chan struct{})
		model := mock.New(t, func(w http.ResponseWriter, r *http.Request) {
			if c.status > 0 {
				mock.Respond(c.status, c.body)(w, r)
				_ = http.NewResponseController(w).Flush()
			}
			close(arrived)
			<-r.Context().Done()
		})
		// Of the waits for the headers, the first bytes and more, the one that would never end runs out.
		silent, waits := 1+min(1, c.status)+min(1, len(c.body)), 0
		after := func(d time.Duration, hangUp func()) func() bool {
			if waits++; waits == silent && d == time.Minute {
				go func() {
					<-arrived
					hangUp()
				}()
			}
			return func() bool { return true }
		}
		e := Endpoint{URL: model.URL, Model: "m", Timeout: time.Minute}
		if answer, err := e.askWith(t.Context(), after, request, func(Progress) {}); !strings.Contains(fmt.Sprint(err), "sent nothing for 1m0s") {
			t.Errorf("%s: got %+v and %v", name, answer, err)
		}
	}
}

func TestTheTimeOutStartsAfreshWithEachPiece(t *testing.T) {
	var started, stopped atomic.Int32
	after := func(time.Duration, func()) func() bool {
		started.Add(1)
		return func() bool { return stopped.Add(1) > 0 }
	}
	shown := make(chan struct{})
	model := mock.New(t, func(w http.ResponseWriter, r *http.Request) {
		for range 5 {
			mock.Stream(mock.OpenAI("", "a")...)(w, r)
			<-shown
		}
		mock.Stream(mock.OpenAI("stop")...)(w, r)
	})
	answer, err := Endpoint{URL: model.URL, Model: "m"}.askWith(t.Context(), after, request, func(Progress) {
		if running := started.Load() - stopped.Load(); running > 0 {
			t.Errorf("a piece has come, and %d timers still run", running)
		}
		shown <- struct{}{}
	})
	if err != nil || answer.Text != "aaaaa" || started.Load() < 6 {
		t.Errorf("got %+v and %v, with %d timers", answer, err, started.Load())
	}
}

func TestAnthropicMayUseTheModelsWholeOutput(t *testing.T) {
	for e, want := range map[Endpoint]string{
		{Model: "claude-opus-5-6"}: "128000", {Model: "claude-3-5-haiku-latest"}: "8192", {Model: "claude-opus-5-6", MaxTokens: 500}: "500",
	} {
		model := mock.New(t, mock.Stream(mock.Anthropic("end_turn", "ok")...))
		e.API, e.URL = Anthropic, model.URL
		if _, _, err := askAt(t, e, request); err != nil || !strings.Contains(model.Requests()[0].Body, `"max_tokens":`+want+",") {
			t.Errorf("%s was sent %s (%v)", e.Model, model.Requests()[0].Body, err)
		}
	}
}

func TestAzuresDeploymentsAreAskedInTheirOwnWay(t *testing.T) {
	const path = "/openai/deployments/mine/chat/completions?api-version=2025-04-01-preview"
	for secret, want := range map[string][2]string{key: {key, ""}, "eyJhbGci.made.up": {"", "Bearer eyJhbGci.made.up"}} {
		model := mock.New(t, fine)
		_, _, err := askAt(t, Endpoint{URL: model.URL + path, Model: "m", Key: secret, MaxTokens: 900}, request)
		sent := model.Requests()[0]
		if err != nil || sent.Path != path || [2]string{sent.Header.Get("Api-Key"), sent.Header.Get("Authorization")} != want ||
			!strings.Contains(sent.Body, `"max_completion_tokens":900`) || strings.Contains(sent.Body, "max_tokens") {
			t.Errorf("it was sent %+v (%v)", sent, err)
		}
	}
}

func TestARefusedFieldIsChangedOnce(t *testing.T) {
	older := mock.Respond(400, `{"error":{"message":"Not 'max_tokens', but 'max_completion_tokens'."}}`)
	extra := mock.Respond(422, `{"message":{"detail":[{"type":"extra_forbidden","loc":["body","stream_options"]}]}}`)
	model := mock.New(t, older, extra, fine)
	if _, _, err := askAt(t, Endpoint{URL: model.URL, Model: "m", MaxTokens: 900}, request); err != nil ||
		!strings.HasSuffix(model.Requests()[2].Body, `}],"max_completion_tokens":900,"stream":true}`) {
		t.Errorf("it was sent %+v (%v)", model.Requests(), err)
	}
	for _, always := range []http.HandlerFunc{older, extra} {
		model = mock.New(t, always)
		if _, _, err := askAt(t, Endpoint{URL: model.URL, Model: "m", MaxTokens: 900}, request); err == nil || len(model.Requests()) != 2 {
			t.Errorf("got %v after %d requests", err, len(model.Requests()))
		}
	}
}

func TestASummaryOfPartOfTheRequestIsRefused(t *testing.T) {
	const ollama, cut = "fp_ollama", "read only"
	for _, c := range []struct {
		server     string
		sent, read int
		want       string
	}{
		{"", 9000, 4096, "read only 4,096 of the request's ≈ 9,000 tokens"},
		{ollama, 9000, 2050, "OLLAMA_CONTEXT_LENGTH=20480"},
		{"", 5000, 4096, cut},
		{ollama, 3900, 4096, cut}, // its tokenizer counts more
		{ollama, 33_000, 32_767, cut},
		{ollama, 42_000, 40_960, cut},
		{ollama, 25_000, 20_000, cut},
		{ollama, 9000, 0, "may have cut it"},
		{"", 9000, 0, "did not say how much"},
		{ollama, 9000, 8700, ""},
		{ollama, 9000, 11_264, ""},
		{ollama, 900, 0, ""},
		{"", 9000, 7000, ""},
		{"", 8000, 8192, ""},
	} {
		usage := fmt.Sprintf(`{"choices":[],"system_fingerprint":%q,"usage":{"prompt_tokens":%d}}`, c.server, c.read)
		model, long := mock.New(t, mock.Stream(slices.Insert(mock.OpenAI("stop", "ok"), 3, usage)...)), request
		long.Tokens = c.sent
		answer, _, err := askAt(t, Endpoint{URL: model.URL, Model: "m"}, long)
		said, usable := answer.Warning, c.want == "" || c.server == "" && c.read == 0
		if err != nil {
			said = err.Error()
		}
		if !strings.Contains(said, c.want) || (said == "") != (c.want == "") || (answer.Text == "ok") != usable {
			t.Errorf("%+v: got %q and %q", c, answer.Text, said)
		}
	}
}

func TestTheLastUsageOfAMessageCounts(t *testing.T) {
	events := mock.Anthropic("end_turn", "ok")
	events[0] = `{"type":"message_start","message":{"usage":{"input_tokens":900}}}`
	events[len(events)-2] = `{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"input_tokens":300}}`
	if _, _, err := ask(t, Anthropic, mock.New(t, mock.Stream(events...))); !strings.Contains(fmt.Sprint(err), "read only 300") {
		t.Errorf("got %v", err)
	}
}
