package coretest

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/transcript"
)

// Turn is one message of a made-up session. A Summary stands for a compaction.
type Turn struct {
	Kind  transcript.Kind // User, Assistant or Summary
	Text  string
	Calls []Call
	Usage string // the prompt's size as a JSON value, if it is recorded

	Attached []Attachment // to a prompt
	Thinking string       // ahead of a reply, with a signature that no provider issued
	Error    string       // recorded after the turn, by the agents that record one
}

// Attachment is an image or a PDF, in base64.
type Attachment struct{ Type, Data string }

func (a Attachment) url() string { return Quote("data:" + a.Type + ";base64," + a.Data) }

func (a Attachment) claudeBlock() string {
	kind := "image"
	if a.Type == "application/pdf" {
		kind = "document"
	}
	return fmt.Sprintf(`{"type":%q,"source":{"type":"base64","media_type":%q,"data":%q}}`, kind, a.Type, a.Data)
}

func (a Attachment) codexPart() string { return `{"type":"input_image","image_url":` + a.url() + `}` }
func (a Attachment) chatPart() string {
	return `{"type":"image_url","image_url":{"url":` + a.url() + `}}`
}
func (a Attachment) opencodePart() string {
	return fmt.Sprintf(`{"type":"file","mime":%q,"url":%s}`, a.Type, a.url())
}

// listed writes each attachment after a comma.
func listed(attached []Attachment, write func(Attachment) string) string {
	var out strings.Builder
	for _, a := range attached {
		out.WriteString("," + write(a))
	}
	return out.String()
}

// content is a string, or a list of parts if anything is attached.
func content(textType, text string, attached []Attachment, write func(Attachment) string) string {
	if len(attached) == 0 {
		return Quote(text)
	}
	return fmt.Sprintf(`[{"type":%q,"text":%s}%s]`, textType, Quote(text), listed(attached, write))
}

// Call is a tool's use, with its result.
type Call struct {
	ID, Name, Input, Output string

	Attached []Attachment // to the result
	Failed   bool
	AnswerTo string // the id that the result names, if not the call's
}

func (c Call) answers() string { return cmp.Or(c.AnswerTo, c.ID) }

// Writer saves turns as one agent would.
type Writer struct {
	Format string
	Write  func([]Turn) string
}

// Writers are those of the main formats.
var Writers = []Writer{{"claude-code", ClaudeCode}, {"codex", codex}, {"opencode", opencode}, {"openai", openAI}, {"chat", chat}}

// Quote writes a JSON string.
func Quote(text string) string { return string(gjson.AppendJSONString(nil, text)) }

func (t Turn) usage() string { return cmp.Or(t.Usage, "0") }

// joined writes first, unless it is empty, and then each call.
func (t Turn) joined(first string, write func(Call) string) string {
	var parts []string
	if first != "" {
		parts = append(parts, first)
	}
	for _, c := range t.Calls {
		parts = append(parts, write(c))
	}
	return strings.Join(parts, ",")
}

func (t Turn) textBlock() string { return `{"type":"text","text":` + Quote(t.Text) + `}` }

// ClaudeCode names its rows u1, u2 and so on, each the child of the one before.
func ClaudeCode(turns []Turn) string {
	var out strings.Builder
	rows, parent := 0, "null"
	row := func(kind, fields string) {
		rows++
		fmt.Fprintf(&out, `{"type":%q,"uuid":"u%d","parentUuid":%s,%s}`+"\n", kind, rows, parent, fields)
		parent = fmt.Sprintf(`"u%d"`, rows)
	}
	for i, t := range turns {
		said := `"message":{"role":"user","content":` + content("text", t.Text, t.Attached, Attachment.claudeBlock) + `}`
		switch t.Kind {
		case transcript.User:
			row("user", said)
		case transcript.Summary:
			before := parent
			parent = "null"
			metadata := `{"trigger":"auto","preTokens":` + t.usage() + `}`
			row("system", `"subtype":"compact_boundary","compactMetadata":`+metadata+`,"logicalParentUuid":`+before)
			row("user", said+`,"isCompactSummary":true`)
		default:
			blocks := t.joined(t.textBlock(), func(c Call) string {
				return fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, c.ID, c.Name, c.Input)
			})
			if t.Thinking != "" {
				blocks = `{"type":"thinking","signature":"c2ln","thinking":` + Quote(t.Thinking) + `},` + blocks
			}
			usage := `{"input_tokens":` + t.usage() + `,"output_tokens":9}`
			const message = `"message":{"id":"m%d","role":"assistant","model":"claude-sonnet-4-6","usage":%s,"content":[%s]}`
			row("assistant", fmt.Sprintf(message, i, usage, blocks))
			for _, c := range t.Calls {
				output := content("text", c.Output, c.Attached, Attachment.claudeBlock)
				if c.Failed {
					output += `,"is_error":true`
				}
				result := fmt.Sprintf(`{"type":"tool_result","tool_use_id":%q,"content":%s}`, c.answers(), output)
				row("user", `"message":{"role":"user","content":[`+result+`]}`)
			}
		}
		if t.Error != "" {
			said := Turn{Text: t.Error}.textBlock()
			row("assistant", `"isApiErrorMessage":true,"message":{"role":"assistant","model":"<synthetic>","content":[`+said+`]}`)
		}
	}
	return out.String()
}

func codex(turns []Turn) string {
	var out strings.Builder
	line := func(kind, payload string) {
		fmt.Fprintf(&out, `{"timestamp":"2026-01-02T03:04:05Z","type":%q,"payload":%s}`+"\n", kind, payload)
	}
	for i, t := range turns {
		if t.Kind == transcript.Summary {
			line("compacted", `{"message":`+Quote(t.Text)+`}`)
			continue
		}
		if t.Thinking != "" {
			reasoning := `[{"type":"reasoning_text","text":` + Quote(t.Thinking) + `}]`
			line("response_item", `{"type":"reasoning","summary":[],"encrypted_content":"c2ln","content":`+reasoning+`}`)
		}
		parts := `{"type":"input_text","text":` + Quote(t.Text) + `}` + listed(t.Attached, Attachment.codexPart)
		line("response_item", fmt.Sprintf(`{"type":"message","role":%q,"content":[%s]}`, t.Kind, parts))
		for _, c := range t.Calls {
			line("response_item", fmt.Sprintf(`{"type":"function_call","name":%q,"call_id":%q,"arguments":%s}`, c.Name, c.ID, Quote(c.Input)))
		}
		for _, c := range t.Calls {
			output := content("input_text", c.Output, c.Attached, Attachment.codexPart)
			line("response_item", fmt.Sprintf(`{"type":"function_call_output","call_id":%q,"output":%s}`, c.answers(), output))
		}
		if t.Error != "" {
			line("event_msg", `{"type":"task_complete","error":{"message":`+Quote(t.Error)+`}}`)
		}
		if t.Usage != "" {
			last := `{"input_tokens":` + t.Usage + `}`
			total := fmt.Sprintf(`{"input_tokens":%d,"total_tokens":%[1]d}`, i+1)
			line("event_msg", `{"type":"token_count","info":{"last_token_usage":`+last+`,"total_token_usage":`+total+`}}`)
		}
	}
	return out.String()
}

func opencode(turns []Turn) string {
	var messages []string
	add := func(role, info, parts string) {
		messages = append(messages, fmt.Sprintf(`{"info":{"role":%q,"id":"m%d"%s},"parts":[%s]}`, role, len(messages), info, parts))
	}
	for _, t := range turns {
		switch t.Kind {
		case transcript.User:
			add("user", "", t.textBlock()+listed(t.Attached, Attachment.opencodePart))
		case transcript.Summary:
			add("user", "", `{"type":"compaction","auto":true}`)
			add("assistant", fmt.Sprintf(`,"summary":true,"finish":"stop","parentID":"m%d"`, len(messages)-1), t.textBlock())
		default:
			add("assistant", `,"modelID":"m1","tokens":{"input":`+t.usage()+`}`, t.joined(t.textBlock(), func(c Call) string {
				files := strings.TrimPrefix(listed(c.Attached, Attachment.opencodePart), ",")
				state := fmt.Sprintf(`{"input":%s,"status":"completed","output":%s,"attachments":[%s]}`, c.Input, Quote(c.Output), files)
				if c.Failed {
					state = fmt.Sprintf(`{"input":%s,"status":"error","error":%s}`, c.Input, Quote(c.Output))
				}
				return fmt.Sprintf(`{"type":"tool","tool":%q,"callID":%q,"state":%s}`, strings.ToLower(c.Name), c.ID, state)
			}))
		}
		if t.Error != "" {
			add("assistant", `,"error":{"name":"APIError","data":{"message":`+Quote(t.Error)+`}}`, "")
		}
	}
	return `{"info":{"id":"ses_1"},"messages":[` + "\n" + strings.Join(messages, ",\n") + "\n]}"
}

func openAI(turns []Turn) string {
	var messages []string
	for _, t := range turns {
		if t.Kind != transcript.Assistant {
			messages = append(messages, `{"role":"user","content":`+content("text", t.Text, t.Attached, Attachment.chatPart)+`}`)
			continue
		}
		calls := t.joined("", func(c Call) string {
			return fmt.Sprintf(`{"id":%q,"type":"function","function":{"name":%q,"arguments":%s}}`, c.ID, c.Name, Quote(c.Input))
		})
		messages = append(messages, fmt.Sprintf(`{"role":"assistant","content":%s,"tool_calls":[%s]}`, Quote(t.Text), calls))
		for _, c := range t.Calls {
			messages = append(messages, fmt.Sprintf(`{"role":"tool","tool_call_id":%q,"content":%s}`, c.answers(), Quote(c.Output)))
		}
	}
	return "[" + strings.Join(messages, ",") + "]" // on one line
}

func chat(turns []Turn) string {
	var out strings.Builder
	for _, t := range turns {
		role := "User"
		if t.Kind == transcript.Assistant {
			role = "Assistant"
		}
		fmt.Fprintf(&out, "%s: %s\n\n", role, t.Text)
		for _, c := range t.Calls {
			fmt.Fprintf(&out, "```\n%s\n%s\n```\n\n", c.Input, c.Output)
		}
	}
	return out.String()
}
