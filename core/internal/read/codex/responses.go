package codex

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
	"carryover/core/view"
)

// responsesItems are those of a request, of a listed conversation or of a bare array.
func responsesItems(document gjson.Result) gjson.Result {
	if document.IsArray() {
		return document
	}
	if input := document.Get("input"); input.Exists() {
		return input
	}
	return document.Get("data")
}

// DetectResponses reports whether value is a request, a response or a list of their items.
func DetectResponses(value gjson.Result) bool {
	items := responsesItems(value)
	if !items.IsArray() {
		return items.Type == gjson.String && value.Get("model").Exists() && !strings.Contains(value.Get("model").Str, "embedding") ||
			value.Get("object").Str == "response"
	}
	return value.Get("input.#(role)").Exists() || !items.Get("#(tool_calls)").Exists() && slices.ContainsFunc(items.Array(), isResponsesItem)
}

func isResponsesItem(item gjson.Result) bool {
	kind, part := parse.Keyword(item.Get("type")), parse.Keyword(item.Get("content.0.type"))
	return kind == "reasoning" || strings.HasSuffix(kind, "_call") && !item.Get("role").Exists() || strings.HasSuffix(kind, "_call_output") ||
		part == "input_text" || part == "output_text"
}

// builtInCalls are of the tools that the API defines.
var builtInCalls = []string{"file_search_call", "code_interpreter_call", "mcp_call", "computer_call", "shell_call", "apply_patch_call"}

// ResponsesReader reads the items that Codex also stores, without Codex's own cuts and repairs.
type ResponsesReader struct{ codexReader }

// NewResponsesReader returns a reader that adds to b.
func NewResponsesReader(b *parse.Builder) *ResponsesReader {
	return &ResponsesReader{codexReader{
		Builder: b, usage: codexUsage{b: b}, policy: codexOutputPolicy{limit: view.MaxInput, bytes: true},
		answered: map[string]bool{}, called: map[string]bool{}, byText: map[string]*transcript.Item{},
	}}
}

// ReadResponses reads a request, a response or a list of their items.
func ReadResponses(b *parse.Builder, records []parse.Record) error {
	document, r := records[0], NewResponsesReader(b)
	body := document.Map()
	b.Model, b.MaxOutput = body["model"].Str, parse.TokenCount(body["max_output_tokens"])
	b.StartMessage(document, time.Time{})
	b.AddToolDefinitions(body["tools"])
	b.AddSystemPrompt(document, body["instructions"])
	if body["previous_response_id"].Str != "" || body["conversation"].Type != gjson.Null || body["has_more"].Bool() {
		b.Lacks = "This file holds only part of its conversation; OpenAI keeps the rest. The real context is larger than these figures."
	}

	if items := responsesItems(document.Result); items.Type == gjson.String {
		b.StartMessage(document.Member(items), time.Time{})
		b.Add(transcript.Item{Kind: transcript.User, Text: items.Str})
	} else {
		for _, item := range oldestFirst(document.Elements(items)) {
			r.ReadResponseItem(item)
		}
	}
	r.ReadResponse(document)
	return nil
}

// oldestFirst undoes the order in which the API lists items by default. It shows in an output ahead of its call.
func oldestFirst(items []parse.Record) []parse.Record {
	answered := map[string]bool{}
	for _, item := range items {
		switch id, kind := item.Get("call_id").Str, parse.Keyword(item.Get("type")); {
		case id == "":
		case strings.HasSuffix(kind, "_output"):
			answered[id] = true
		case answered[id]:
			slices.Reverse(items)
			return items
		case len(answered) == 0:
			return items
		}
	}
	return items
}

// ReadResponse reads the reply and the usage of a response object.
func (r *ResponsesReader) ReadResponse(response parse.Record) {
	r.replying = false
	for _, item := range response.Elements(response.Get("output")) {
		r.ReadResponseItem(item)
	}
	if r.replying {
		r.Requests[len(r.Requests)-1].Usage = ResponseUsage(response.Get("usage"))
	}
}

// ResponseUsage reads the usage of a response object.
func ResponseUsage(usage gjson.Result) transcript.Usage {
	return transcript.Usage{
		Prompt: parse.TokenCount(usage.Get("input_tokens")), CacheRead: parse.TokenCount(usage.Get("input_tokens_details.cached_tokens")),
		Output: parse.TokenCount(usage.Get("output_tokens")), Reasoning: parse.TokenCount(usage.Get("output_tokens_details.reasoning_tokens")),
	}
}

// ReadResponseItem reads one item of an input or an output.
func (r *ResponsesReader) ReadResponseItem(item parse.Record) {
	defer r.Account(item.Line, "record")()
	fields := item.Map()
	kind, role, id := cmp.Or(parse.Keyword(fields["type"]), "message"), parse.Keyword(fields["role"]), fields["call_id"].Str
	r.called[id], r.calls = true, nil // an unpaired call or output stays as it is
	line := codexLine{Record: item, kind: "response_item", subtype: kind, payload: item.Result}
	switch {
	case kind == "message" && (role == "system" || role == "developer"):
		r.replying = false
		r.StartMessage(item, time.Time{})
		r.Add(transcript.Item{Kind: transcript.System, Label: role + " prompt", Text: r.Text(fields["content"], "\n")})
	case kind == "message" && role != "user" && role != "assistant":
		r.WarnUnknown(item.Line, "role", role)
	case slices.Contains(builtInCalls, kind):
		r.readBuiltInCall(item, strings.TrimSuffix(kind, "_call"))
	case strings.HasSuffix(kind, "_call_output"):
		r.StartMessage(item, time.Time{})
		r.replying = false
		output := fields["output"]
		switch screenshot := output.Get("image_url").Str; {
		case output.IsObject() && screenshot != "":
			r.Attach(parse.NewAttachment(screenshot, "", ""), r.Result(id, "", false))
		case output.Get("0.stdout").Exists():
			r.Result(id, parse.JoinTexts(output.Get("#.stdout"), "")+parse.JoinTexts(output.Get("#.stderr"), ""), false)
		default:
			r.addParts(output, r.Result(id, r.ContentText(output, "", otherParts...), false))
		}
	default:
		r.readItem(line)
	}
}

func (r *ResponsesReader) readBuiltInCall(item parse.Record, tool string) {
	r.StartMessage(item, time.Time{})
	r.continueReply()
	fields, input := item.Map(), gjson.Result{}
	for _, key := range []string{"arguments", "action", "operation", "queries", "code"} {
		if fields[key].Exists() {
			input = fields[key]
		}
	}
	id := cmp.Or(fields["call_id"].Str, fields["id"].Str)
	call := r.Call(id, cmp.Or(fields["name"].Str, tool), parse.ToolInput(input))
	call.Tool.Hosted = !fields["call_id"].Exists()
	results, logs := parse.JoinTexts(fields["results"], "\n"), parse.JoinTexts(fields["outputs"].Get("#.logs"), "\n")
	if output := cmp.Or(fields["output"].Str, results, logs); output != "" {
		r.Result(id, output, false)
	}
}
