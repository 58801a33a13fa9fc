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
	// script, if set, answers each request, counted from 1.
	script func(request string, number int) reply
	// store answers the calls of its MCP server.
	store func(path string) string
}

var routes = map[string]struct {
	check wiretest.API
	reply func(reply) []string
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
			answer, refusal := m.receive(string(body), route.check)
			if answer.tooLong {
				http.Error(w, `{"error":{"code":"context_length_exceeded","message":"prompt is too long"}}`, http.StatusBadRequest)
				return
			}
			if refusal != nil {
				w.Header().Set("Content-Type", "application/json")
				w.WriteHeader(http.StatusBadRequest)
				fmt.Fprintf(w, `{"type":"error","error":{"type":"invalid_request_error","message":%s}}`, asJSON(refusal.Error()))
				return
			}
			w.Header().Set("Content-Type", "text/event-stream")
			for _, event := range route.reply(answer) {
				if kind := gjson.Get(event, "type").Str; kind != "" {
					fmt.Fprintf(w, "event: %s\n", kind)
				}
				fmt.Fprintf(w, "data: %s\n\n", event)
			}
		})
	}
	// Codex tries a WebSocket first, and takes this as the sign to use HTTP.
	mux.HandleFunc("GET /v1/responses", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUpgradeRequired) })
	mux.HandleFunc("POST /mcp", m.serveStore)
	m.Server = httptest.NewServer(mux)
	t.Cleanup(m.Close)
	return m
}

func (m *model) receive(request string, check wiretest.API) (answer reply, refusal error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if refusal = check(request, m.issued); refusal != nil {
		m.refusals = append(m.refusals, refusal)
	} else if m.requests = append(m.requests, request); m.script != nil {
		answer = m.script(request, len(m.requests))
	}
	answer.number, answer.model = len(m.requests), gjson.Get(request, "model").Str
	m.issued += answer.signature + answer.encrypted
	return answer, refusal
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
