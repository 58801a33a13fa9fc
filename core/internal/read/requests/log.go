// Package requests reads a log of API requests, as a proxy or a batch file holds them, and rebuilds the conversation that grows in it.
package requests

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
)

// Where proxies, gateways and batch files keep the two bodies.
var (
	requestKeys  = []string{"request", "request_body", "requestBody", "proxy_server_request", "body", "params", "payload", "data"}
	responseKeys = []string{"response", "response_body", "responseBody", "result", "message", "body", "body_raw", "payload", "data"}
)

type fields = map[string]gjson.Result

// request is one row of the log.
type request struct {
	row      parse.Record
	body     gjson.Result
	fields   fields
	time     time.Time
	system   []*message // the system and developer messages that open it
	messages []*message // the rest
	response response
	link
}

// Detect reports whether value is a request, or wraps one.
func Detect(value gjson.Result) bool {
	_, body := unwrap(value, requestKeys, isRequest)
	return body != nil
}

func isRequest(body fields) bool {
	if body["info"].Exists() || body["trajectory_format"].Exists() || body["sessionId"].Exists() { // an agent's own export
		return false
	}
	model, input := body["model"].Str, body["input"]
	return body["messages"].Get("0.role").Exists() ||
		model != "" && !strings.Contains(model, "embedding") && (input.Type == gjson.String || input.Get("0").IsObject())
}

// unwrap finds a body under some of the keys, as an object or as a string of JSON or of a stream's events. The innermost wins.
func unwrap(value gjson.Result, keys []string, is func(fields) bool) (gjson.Result, fields) {
	var find func(value gjson.Result, depth int) (gjson.Result, fields)
	find = func(value gjson.Result, depth int) (gjson.Result, fields) {
		const deepest = 3
		if value.Type == gjson.String {
			value = decodeBody(value.Str)
		}
		if !value.IsObject() || depth > deepest {
			return gjson.Result{}, nil
		}
		own := value.Map()
		for _, key := range keys {
			if body, found := find(own[key], depth+1); found != nil {
				return body, found
			}
		}
		if is(own) {
			return value, own
		}
		return gjson.Result{}, nil
	}
	return find(value, 0)
}

func decodeBody(text string) gjson.Result {
	switch text = strings.TrimSpace(text); {
	case strings.HasPrefix(text, "{") && parse.ValidJSON(text):
		return gjson.Parse(text)
	case strings.HasPrefix(text, "event:") || strings.HasPrefix(text, "data:") || strings.HasPrefix(text, ":"):
		return joinStream(text)
	}
	return gjson.Result{}
}

// readRows gives a response on a row of its own to the request with its id, or else to the latest.
func readRows(b *parse.Builder, records []parse.Record) (all []*request) {
	known, byID := newMessages(), map[string]*request{}
	for _, record := range records {
		row := record.Map()
		id := cmp.Or(row["custom_id"].String(), row["request_id"].String(), row["requestId"].String(), row["id"].String())
		response := readResponse(record.Result, known)
		body, fields := unwrap(record.Result, requestKeys, isRequest)
		switch url := cmp.Or(row["url"].Str, row["path"].Str, row["request"].Get("url").Str); {
		case strings.Contains(url, "/count_tokens") || strings.Contains(url, "/input_tokens"): // no model is asked
		case fields != nil:
			r := &request{row: record, body: body, fields: fields, response: response, time: rowTime(row)}
			r.system, r.messages = known.of(fields)
			if all = append(all, r); id != "" {
				byID[id] = r
			}
		case len(all) > 0 && (response.reply != nil || response.failure != ""):
			cmp.Or(byID[id], all[len(all)-1]).response = response
		default:
			b.WarnOnce(record.Line, "skipped a record that is neither a request to a model nor its response")
		}
	}
	return all
}

func rowTime(row fields) time.Time {
	for _, value := range []gjson.Result{row["timestamp"], row["time"], row["ts"], row["request"].Get("timestamp")} {
		if value.Type == gjson.Number && value.Num < 1e11 { // seconds
			value = gjson.Result{Type: gjson.Number, Num: value.Num * 1000}
		}
		if when := parse.Time(value); !when.IsZero() {
			return when
		}
	}
	return time.Time{}
}
