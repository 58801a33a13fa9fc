//go:build conformance && linux

package conformance_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// model stands in for all three providers, and keeps what it is sent.
type model struct {
	*httptest.Server
	mutex    sync.Mutex
	requests []string
	// command, if set, makes a shell command of the first request, for the agent to run.
	command func(request string) string
}

// A reply is server-sent events: a shell call if there is a command, and else a last word.
var replies = map[string]func(command string) []string{
	"POST /v1/messages": messagesReply, "POST /v1/responses": responsesReply, "POST /v1/chat/completions": chatReply,
}

func startModel(t *testing.T, command func(request string) string) *model {
	m, mux := &model{command: command}, http.NewServeMux()
	for route, reply := range replies {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body) // a broken request fails the test's own checks
			w.Header().Set("Content-Type", "text/event-stream")
			for _, event := range reply(m.receive(string(body))) {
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

func (m *model) receive(request string) (command string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.requests = append(m.requests, request); len(m.requests) == 1 && m.command != nil {
		return m.command(request)
	}
	return ""
}

func (m *model) received() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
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
