package core_test

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"carryover/core/internal/coretest"
	"carryover/core/wiretest"
)

const nextPrompt = `{"role":"user","content":"Go on."}`

// refusals give the provider's objections to the request that follows a file, for each format that feeds one.
// They send all that the file holds. app/conformance tries what the real agents send.
var refusals = map[string]func(file string) error{
	"anthropic": func(file string) error { return wiretest.Messages(file, "") },
	"openai": func(file string) error {
		return wiretest.Chat(request("messages", raws(file, "@this")), "")
	},
	"claude-code": func(file string) error {
		return wiretest.Messages(request("messages", raws(file, "..#.message")), "")
	},
	"codex": func(file string) error {
		summaries := gjson.Get(file, `..#(payload.type=="compaction")#.payload.encrypted_content`).Raw // which a repair carries
		return wiretest.Responses(request("input", raws(file, `..#(type=="response_item")#.payload`)), summaries)
	},
	"opencode":   opencodeRefusal,
	"opencode-2": func(file string) error { return opencodeRefusal(withParts(file)) },
}

// opencodeRefusal asks two providers, since a session may go on with any model.
func opencodeRefusal(file string) error {
	messages, items := opencodeRequests(file)
	return errors.Join(wiretest.Messages(request("messages", messages), ""), wiretest.Responses(request("input", items), ""))
}

// withParts gives a session of opencode 2 the shape of version 1, as far as opencodeRequests reads it.
func withParts(file string) string {
	var messages []string
	for _, message := range gjson.Get(file, "messages").Array() {
		role, parts := "user", []string(nil)
		if text := cmp.Or(message.Get("summary").Raw, message.Get("text").Raw, `""`); text != `""` {
			parts = append(parts, `{"text":`+text+`}`)
		}
		for _, f := range message.Get("files").Array() {
			parts = append(parts, fmt.Sprintf(`{"type":"file","mime":%q,"url":"data:%[1]s;base64,%s"}`, f.Get("mime").Str, f.Get("data").Str))
		}
		for _, block := range message.Get("content").Array() {
			if role = "assistant"; block.Get("type").Str == "text" {
				parts = append(parts, block.Raw)
				continue
			}
			const state = `{input,"output":content.0.text,"error":error.message,"attachments":content.#(type=="file")#.{mime,"url":uri}}`
			parts = append(parts, block.Get(`{type,"callID":id,"tool":name,"state":state.`+state+`}`).Raw)
		}
		messages = append(messages, fmt.Sprintf(`{"info":{"role":%q},"parts":%s}`, role, list(parts)))
	}
	return `{"messages":` + list(messages) + `}`
}

func checkAccepted(t *testing.T, format string, file []byte) {
	t.Helper()
	if err := refusals[format](string(file)); err != nil {
		t.Errorf("the provider would refuse the %s export:\n%v", format, err)
	}
}

func raws(json, path string) []string {
	var all []string
	for _, value := range gjson.Get(json, path).Array() {
		all = append(all, value.Raw)
	}
	return all
}

func list(values []string) string { return "[" + strings.Join(values, ",") + "]" }

func request(field string, history []string) string {
	return fmt.Sprintf(`{%q:%s}`, field, list(append(history, nextPrompt)))
}

// opencodeRequests turns a session into Anthropic's messages, and its calls and files into OpenAI's items.
func opencodeRequests(file string) (messages, items []string) {
	attach := func(part gjson.Result) string {
		mime := part.Get("mime").Str
		kind, data := "document", strings.TrimPrefix(part.Get("url").Str, "data:"+mime+";base64,")
		if strings.HasPrefix(mime, "image/") {
			kind = "image"
			items = append(items, `{"type":"message","role":"user","content":[{"image_url":`+part.Get("url").Raw+`}]}`)
		}
		return fmt.Sprintf(`{"type":%q,"source":{"media_type":%q,"data":%q}}`, kind, mime, data)
	}
	for _, message := range gjson.Get(file, "messages").Array() {
		var blocks, results, files []string
		for _, part := range message.Get("parts").Array() {
			switch id, name, state := part.Get("callID").Raw, part.Get("tool").Raw, part.Get("state"); part.Get("type").Str {
			case "file":
				blocks = append(blocks, attach(part))
			case "tool":
				input, output := state.Get("input").Raw, cmp.Or(state.Get("output").Raw, state.Get("error").Raw, `""`)
				blocks = append(blocks, fmt.Sprintf(`{"type":"tool_use","id":%s,"name":%s,"input":%s}`, id, name, input))
				results = append(results,
					fmt.Sprintf(`{"type":"tool_result","tool_use_id":%s,"content":%s,"is_error":%t}`, id, output, state.Get("error").Exists()))
				items = append(items, fmt.Sprintf(`{"type":"function_call","call_id":%s,"name":%s,"arguments":%s}`, id, name, coretest.Quote(input)),
					fmt.Sprintf(`{"type":"function_call_output","call_id":%s,"output":%s}`, id, output))
				for _, attached := range state.Get("attachments").Array() {
					files = append(files, attach(attached))
				}
			default:
				blocks = append(blocks, `{"type":"text","text":`+cmp.Or(part.Get("text").Raw, `"The marker of a compaction."`)+`}`)
			}
		}
		messages = append(messages, `{"role":`+message.Get("info.role").Raw+`,"content":`+list(blocks)+`}`)
		if len(results) > 0 {
			messages = append(messages, `{"role":"user","content":`+list(append(results, files...))+`}`)
		}
	}
	return messages, items
}
