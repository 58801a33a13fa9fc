package wiretest

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// Chat is OpenAI's Chat Completions API.
func Chat(body, issued string) error {
	r := parse(body, issued, 50*megabyte)
	const unanswered = "tool_calls must be followed by tool messages, and none responds to"
	var asked []string
	messages := r.Get("messages").Array()
	r.require(len(messages) > 0, "messages", "empty array")
	for i, message := range messages {
		at, role := fmt.Sprintf("messages[%d]", i), message.Get("role").Str
		content, calls := message.Get("content"), message.Get("tool_calls").Array()
		r.checkParts(at, content, role == "user")
		r.require(content.Type != gjson.Null && content.Raw != "[]" || len(calls) > 0, at, "content is required")
		if role == "tool" {
			r.answer(at, message.Get("tool_call_id").Str)
			continue
		}
		r.require(isRole(role), at, "unexpected role")
		r.checkAnswered(at, asked, unanswered)
		asked = nil
		for _, call := range calls {
			id := call.Get("id").Str
			r.require(id != "" && len(id) <= 40, at, "id is empty, or over the maximum length of 40")
			r.call(at, id, call.Get("function.name").Str)
			r.checkArguments(at, call.Get("function.arguments").Str)
			asked = append(asked, id)
		}
	}
	r.checkAnswered("messages", asked, unanswered)
	return r.err()
}

// Responses is OpenAI's Responses API.
func Responses(body, issued string) error {
	r := parse(body, issued, 50*megabyte)
	r.tools = r.Get("tools").Array()
	var asked []string
	for i, item := range r.Get("input").Array() {
		at, id := fmt.Sprintf("input[%d]", i), item.Get("call_id").Str
		if sealed := item.Get("encrypted_content"); sealed.Type != gjson.Null {
			r.checkSeal(at, sealed, "the encrypted content could not be verified")
		}
		switch kind := item.Get("type").Str; kind {
		case "message":
			r.require(isRole(item.Get("role").Str), at, "unexpected role")
			r.checkParts(at, item.Get("content"), item.Get("role").Str != "assistant")
		case "reasoning":
			r.require(len(item.Get("content").Array()) == 0, at+".content", "array too long, for a maximum length of 0")
		case "function_call", "custom_tool_call", "tool_search_call":
			r.require(id != "" && len(id) <= 64, at, "call_id is empty, or over the maximum length of 64")
			name, arguments := item.Get("name").Str, item.Get("arguments")
			if kind == "tool_search_call" {
				name = kind
			}
			if kind != "custom_tool_call" {
				r.checkArguments(at, arguments.String())
				r.checkKeys(at+".arguments", gjson.Parse(arguments.String()))
			}
			r.require(item.Get("namespace").Str != "" || !r.needsNamespace(name), at, "missing namespace for "+kind)
			r.call(at, id, name)
			asked = append(asked, id)
		case "function_call_output", "custom_tool_call_output", "tool_search_output":
			r.answer(at, id)
			r.checkParts(at, item.Get("output"), true)
		}
	}
	r.checkAnswered("input", asked, "no tool output found for function call")
	return r.err()
}

// needsNamespace reports whether a tool is declared in a namespace, and not outside one.
func (r *request) needsNamespace(name string) bool {
	isNamed := func(tool gjson.Result) bool { return tool.Get("name").Str == name }
	holdsIt := func(tool gjson.Result) bool { return slices.ContainsFunc(tool.Get("tools").Array(), isNamed) }
	return slices.ContainsFunc(r.tools, holdsIt) && !slices.ContainsFunc(r.tools, isNamed)
}

func isRole(role string) bool {
	return slices.Contains([]string{"system", "developer", "user", "assistant"}, role)
}

func (r *request) checkArguments(at, arguments string) {
	r.checkJSON(at+".arguments", arguments)
	r.require(gjson.Parse(arguments).IsObject(), at+".arguments", "expected an object")
}

func (r *request) checkKeys(at string, value gjson.Result) {
	if value.Type == gjson.JSON {
		value.ForEach(func(key, child gjson.Result) bool {
			r.require(utf8.RuneCountInString(key.Str) <= 256, at, "property name is over the maximum length of 256")
			r.checkKeys(at, child)
			return true
		})
	}
}

// checkParts takes a string, or the parts of either API.
func (r *request) checkParts(at string, content gjson.Result, takesImages bool) {
	for _, part := range content.Array() {
		r.require(utf8.RuneCountInString(part.Str+part.Get("text").Str) <= 10*megabyte, at, "string too long")
		link := part.Get("image_url")
		if !part.IsObject() || !link.Exists() {
			continue
		}
		r.require(takesImages, at, "images are only allowed in messages of the user")
		if link.IsObject() {
			link = link.Get("url")
		}
		if strings.HasPrefix(link.Str, "https://") {
			continue
		}
		mediaType, data, _ := strings.Cut(strings.TrimPrefix(link.Str, "data:"), ";base64,")
		r.require(len(data)/4*3 <= 20*megabyte, at, "image exceeds 20 MB maximum")
		r.require(r.checkImage(at, mediaType, data).frames <= 1, at, "unsupported image: an animated GIF")
		r.require(len(r.images) <= 500, at, "too many images")
	}
}
