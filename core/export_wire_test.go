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
	"opencode": func(file string) error { // which may go on with any model
		messages, items := opencodeRequests(file)
		return errors.Join(
			wiretest.Messages(request("messages", messages), ""), wiretest.Responses(request("input", items), ""))
	},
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
				input, output := state.Get("input").Raw, cmp.Or(state.Get("output").Raw, state.Get("error").Raw)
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
