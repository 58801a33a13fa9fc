package read

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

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

func claimsResponses(value gjson.Result) bool {
	items := responsesItems(value)
	if !items.IsArray() {
		return items.Type == gjson.String && value.Get("model").Exists() && !strings.Contains(value.Get("model").Str, "embedding") ||
			value.Get("object").Str == "response"
	}
	return value.Get("input.#(role)").Exists() || !items.Get("#(tool_calls)").Exists() && slices.ContainsFunc(items.Array(), func(item gjson.Result) bool {
		kind, part := keyword(item.Get("type")), keyword(item.Get("content.0.type"))
		return kind == "reasoning" || strings.HasSuffix(kind, "_call") && !item.Get("role").Exists() || strings.HasSuffix(kind, "_call_output") ||
			part == "input_text" || part == "output_text"
	})
}

// responsesReader reads the items that Codex also stores, without Codex's own cuts and repairs.
type responsesReader struct{ codexReader }

func newResponsesReader(b *builder) *responsesReader {
	return &responsesReader{codexReader{
		builder: b, usage: codexUsage{b: b}, policy: codexOutputPolicy{limit: view.MaxInput, bytes: true},
		answered: map[string]bool{}, called: map[string]bool{}, byText: map[string]*transcript.Item{},
	}}
}

func readResponses(b *builder, records []record) error {
	document, r := records[0], newResponsesReader(b)
	body := document.Map()
	b.Model, b.MaxOutput = body["model"].Str, tokenCount(body["max_output_tokens"])
	b.startMessage(document, time.Time{})
	b.toolDefinitions(body["tools"])
	b.systemPrompt(document, body["instructions"])
	if body["previous_response_id"].Str != "" || body["conversation"].Type != gjson.Null || body["has_more"].Bool() {
		b.Lacks = "This file holds only part of its conversation; OpenAI keeps the rest. The real context is larger than these figures."
	}

	if items := responsesItems(document.Result); items.Type == gjson.String {
		b.startMessage(document.member(items), time.Time{})
		b.add(transcript.Item{Kind: transcript.User, Text: items.Str})
	} else {
		for _, item := range oldestFirst(document.elements(items)) {
			r.readResponseItem(item)
		}
	}
	r.readResponse(document)
	return nil
}

// oldestFirst undoes the order in which the API lists items by default. It shows in an output ahead of its call.
func oldestFirst(items []record) []record {
	answered := map[string]bool{}
	for _, item := range items {
		switch id, kind := item.Get("call_id").Str, keyword(item.Get("type")); {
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

// readResponse reads the reply and the usage of a response object.
func (r *responsesReader) readResponse(response record) {
	r.replying = false
	for _, item := range response.elements(response.Get("output")) {
		r.readResponseItem(item)
	}
	if usage := response.Get("usage"); r.replying {
		r.Requests[len(r.Requests)-1].Usage = transcript.Usage{
			Prompt: tokenCount(usage.Get("input_tokens")), CacheRead: tokenCount(usage.Get("input_tokens_details.cached_tokens")),
			Output: tokenCount(usage.Get("output_tokens")), Reasoning: tokenCount(usage.Get("output_tokens_details.reasoning_tokens")),
		}
	}
}

func (r *responsesReader) readResponseItem(item record) {
	fields := item.Map()
	kind, role, id := cmp.Or(keyword(fields["type"]), "message"), keyword(fields["role"]), fields["call_id"].Str
	r.called[id], r.calls = true, nil // an unpaired call or output stays as it is
	line := codexLine{record: item, kind: "response_item", subtype: kind, payload: item.Result}
	switch {
	case kind == "message" && (role == "system" || role == "developer"):
		r.replying = false
		r.startMessage(item, time.Time{})
		r.add(transcript.Item{Kind: transcript.System, Label: role + " prompt", Text: joinTexts(fields["content"], "\n")})
	case kind == "message" && role != "user" && role != "assistant":
		r.unknown(item.line, "role", role)
	case slices.Contains([]string{"file_search_call", "code_interpreter_call", "mcp_call", "computer_call", "shell_call", "apply_patch_call"}, kind):
		r.readBuiltInCall(item, strings.TrimSuffix(kind, "_call"))
	case strings.HasSuffix(kind, "_call_output"):
		r.startMessage(item, time.Time{})
		r.replying = false
		output := fields["output"]
		switch screenshot := output.Get("image_url").Str; {
		case output.IsObject() && screenshot != "":
			r.attach(newAttachment(screenshot, "", ""), r.result(id, "", false))
		case output.Get("0.stdout").Exists():
			r.result(id, joinTexts(output.Get("#.stdout"), "")+joinTexts(output.Get("#.stderr"), ""), false)
		default:
			r.addParts(output, r.result(id, contentText(output, ""), false))
		}
	default:
		r.readItem(line)
	}
}

func (r *responsesReader) readBuiltInCall(item record, tool string) {
	r.startMessage(item, time.Time{})
	r.continueReply()
	fields, input := item.Map(), gjson.Result{}
	for _, key := range []string{"arguments", "action", "operation", "queries", "code"} {
		if fields[key].Exists() {
			input = fields[key]
		}
	}
	id := cmp.Or(fields["call_id"].Str, fields["id"].Str)
	call := r.call(id, cmp.Or(fields["name"].Str, tool), toolInput(input))
	call.Tool.Hosted = !fields["call_id"].Exists()
	if output := cmp.Or(fields["output"].Str, joinTexts(fields["results"], "\n"), joinTexts(fields["outputs"].Get("#.logs"), "\n")); output != "" {
		r.result(id, output, false)
	}
}
