//go:build conformance && linux

package conformance_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"carryover/core/wiretest"

	"github.com/tidwall/gjson"
)

// model stands in for all three APIs. It refuses what they do, and keeps what it is sent.
type model struct {
	*httptest.Server
	mutex    sync.Mutex
	requests []string
	refusals []error
	// issued holds the signatures and encrypted content that it can verify.
	issued string
	// command, if set, makes a shell command of the first request, for the agent to run.
	command func(request string) string
}

// A reply is server-sent events: a shell call if there is a command, and else a last word.
var routes = map[string]struct {
	check wiretest.API
	reply func(command string) []string
}{
	"POST /v1/messages":         {wiretest.Messages, messagesReply},
	"POST /v1/responses":        {wiretest.Responses, responsesReply},
	"POST /v1/chat/completions": {wiretest.Chat, chatReply},
}

func (m *model) start(t *testing.T) *model {
	mux := http.NewServeMux()
	for pattern, route := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body) // a broken request is refused
			command, refusal := m.receive(string(body), route.check)
			if refusal != nil {
				w.Header().Set("Content-Type", "application/json")
				w.WriteHeader(http.StatusBadRequest)
				fmt.Fprintf(w, `{"type":"error","error":{"type":"invalid_request_error","message":%s}}`, asJSON(refusal.Error()))
				return
			}
			w.Header().Set("Content-Type", "text/event-stream")
			for _, event := range route.reply(command) {
				if kind := gjson.Get(event, "type").Str; kind != "" {
					fmt.Fprintf(w, "event: %s\n", kind)
				}
				fmt.Fprintf(w, "data: %s\n\n", event)
			}
		})
	}
	// Codex tries a WebSocket first, and takes this as the sign to use HTTP.
	mux.HandleFunc("GET /v1/responses", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUpgradeRequired) })
	m.Server = httptest.NewServer(mux)
	t.Cleanup(m.Close)
	return m
}

func (m *model) receive(request string, check wiretest.API) (command string, refusal error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if refusal = check(request, m.issued); refusal != nil {
		m.refusals = append(m.refusals, refusal)
	} else if m.requests = append(m.requests, request); len(m.requests) == 1 && m.command != nil {
		command = m.command(request)
	}
	return command, refusal
}

// refused is the reasons for every refusal so far, or nil.
func (m *model) refused() error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return errors.Join(m.refusals...)
}

// accepted wants so many requests, and no refusal: an agent may get past one by dropping history.
func (m *model) accepted(t *testing.T, count int) []string {
	t.Helper()
	refusal := m.refused()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if refusal != nil || len(m.requests) != count {
		t.Fatalf("%d requests were accepted, want %d. The refusals: %v", len(m.requests), count, refusal)
	}
	return slices.Clone(m.requests)
}

func asJSON(text string) string { return string(gjson.AppendJSONString(nil, text)) }

func messagesReply(command string) []string {
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"Done."}`, "end_turn"
	if command != "" {
		block, stop = `{"type":"tool_use","id":"toolu_follow","name":"Bash","input":{}}`, "tool_use"
		delta = `{"type":"input_json_delta","partial_json":` + asJSON(`{"command":`+asJSON(command)+`}`) + `}`
	}
	return []string{
		`{"type":"message_start","message":{"id":"msg_` + stop + `","type":"message","role":"assistant","model":"mock",` +
			`"content":[],"usage":{"input_tokens":1,"output_tokens":1}}}`,
		`{"type":"content_block_start","index":0,"content_block":` + block + `}`,
		`{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":1}}`,
		`{"type":"message_stop"}`,
	}
}

func responsesReply(command string) []string {
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done."}]}`
	if command != "" {
		item = `{"type":"function_call","call_id":"call_follow","name":"exec_command","arguments":` + asJSON(`{"cmd":`+asJSON(command)+`}`) + `}`
	}
	return []string{
		`{"type":"response.created","response":{"id":"resp_1"}}`,
		`{"type":"response.output_item.done","item":` + item + `}`,
		`{"type":"response.completed","response":{"id":"resp_1","usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}}`,
	}
}

func chatReply(command string) []string {
	delta, finish := `{"role":"assistant","content":"Done."}`, "stop"
	if command != "" {
		arguments := asJSON(`{"description":"Look it up","command":` + asJSON(command) + `}`)
		call := `{"index":0,"id":"call_follow","type":"function","function":{"name":"bash","arguments":` + arguments + `}}`
		delta, finish = `{"role":"assistant","tool_calls":[`+call+`]}`, "tool_calls"
	}
	return []string{
		`{"choices":[{"index":0,"delta":` + delta + `}]}`,
		`{"choices":[{"index":0,"delta":{},"finish_reason":"` + finish + `"}],"usage":{"prompt_tokens":1,"completion_tokens":1}}`,
		"[DONE]",
	}
}
