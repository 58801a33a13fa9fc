package opencode

import (
	"slices"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// Message is a user message, or one model call with its results.
type Message struct {
	entries []compact.Entry
	user    bool // it starts a turn
	before  int  // if it has no entries, the id of the item that was stored next
}

// Messages regroups any agent's context as opencode stores one. It leaves
// out finished compactions, and what opencode keeps in its system prompt.
func Messages(entries []compact.Entry) []Message {
	inSystemPrompt := compact.SetOf(compact.Standing(entries))
	prompts := map[int]bool{}
	for _, e := range entries {
		prompts[e.Item.Message] = prompts[e.Item.Message] || compact.OpensTurn(e.Item)
	}

	var messages []Message
	replies := map[int]int{} // by request
	for i, e := range entries {
		if compact.IsSystem(e) || IsCompactionRecord(e) || inSystemPrompt(e) {
			continue
		}
		item, at := e.Item, len(messages)-1
		reply, known := replies[item.Request]
		switch {
		case known:
			at = reply
		case item.Request != transcript.NoRequest:
			at++
			replies[item.Request] = at
		case at < 0 || item.FromModel():
			at++
		case prompts[item.Message] && (!messages[at].user || messages[at].entries[0].Item.Message != item.Message):
			at++
		} // any other injected text travels with the message before it
		if at == len(messages) {
			messages = append(messages, Message{user: item.Request == transcript.NoRequest && prompts[item.Message]})
		}
		messages[at].add(entries, i)
	}
	// Notices ahead of the first message are no message of their own.
	if len(messages) > 1 && !messages[0].user && !compact.HasConversation(messages[0].entries) {
		messages[1].entries = slices.Concat(messages[0].entries, messages[1].entries)
		return messages[1:]
	}
	return messages
}

// withRefused adds the empty messages of refused requests. They send nothing, but a tail can start at one, or after one.
func withRefused(c *compact.Context, messages []Message) []Message {
	if !isOwnRecord(c) {
		return messages
	}
	for _, earlier := range c.Transcript.Compactions[:c.Point.Compactions] {
		if earlier.KeepsRefused && slices.ContainsFunc(c.Entries, func(e compact.Entry) bool { return e.Item.ID == earlier.From }) {
			if at := slices.IndexFunc(messages, func(m Message) bool { return m.firstID() > earlier.From }); at >= 0 {
				messages = slices.Insert(messages, at, Message{before: earlier.From})
			}
		}
	}
	return messages
}

func (m Message) firstID() int {
	if len(m.entries) == 0 {
		return m.before
	}
	return m.entries[0].Item.ID
}

// add copies nothing while a message's entries are neighbours, as most are.
func (m *Message) add(entries []compact.Entry, i int) {
	switch n := len(m.entries); {
	case n == 0 || &m.entries[n-1] == &entries[i-1]:
		m.entries = entries[i-n : i+1 : i+1]
	default:
		m.entries = append(m.entries, entries[i])
	}
}

// estimate is opencode's size for messages whose lengths add up to length:
// that of their JSON array, in which each but the last has a comma.
func estimate(length int) int { return compact.Quarter(length + 1) }

// length is that of the JSON that the message is sent as, and a comma after each object.
func (m Message) length() int {
	if len(m.entries) == 0 {
		return 0
	}
	content, outputs := 0, 0
	withMedia := map[*transcript.Tool]bool{}
	for _, e := range m.entries {
		item, text := e.Item, jsonLength(e.Text)
		switch {
		case item.Kind == transcript.Call:
			content += len(`{"type":"tool-call","toolCallId":,"toolName":,"input":},`) + toolLength(item.Tool) + item.Metadata
			if strings.HasPrefix(e.Text, "{") {
				text = clip.Units(e.Text)
			}
			content += text
			outputs += item.Metadata // it is repeated on the result
		case item.Kind == transcript.Result:
			outputs += len(`{"type":"tool-result","toolCallId":,"toolName":,"output":{"type":"text","value":}},`) + toolLength(item.Tool) + text
			if isToolError(item) {
				outputs += len("error-")
			}
		case item.Kind == transcript.Media && e.Text != "": // pruned with its result
		case item.Kind == transcript.Media && item.Tool != nil:
			_, data, _ := strings.Cut(item.Attachment.URL, ",")
			outputs += len(`,{"type":"media","mediaType":,"data":""}`) + jsonLength(item.Attachment.Type) + len(data)
			if !withMedia[item.Tool] {
				withMedia[item.Tool] = true
				outputs += len(`content`) - len(`text`) + len(`[{"type":"text","text":}]`)
			}
		case item.Kind == transcript.Media:
			content += len(`{"type":"file","mediaType":,"data":""},`) + jsonLength(item.Attachment.Type) + len(item.Attachment.URL)
			if name := item.Attachment.Name; name != "" {
				content += len(`"filename":,`) + jsonLength(name)
			}
		case item.Kind == transcript.Thinking:
			content += len(`{"type":"reasoning","text":},`) + text + max(item.Metadata, item.Sealed)
		default:
			content += len(`{"type":"text","text":},`) + text + item.Metadata
		}
	}
	// The last part's comma stands for the one after its message.
	length := content + len(`{"role":"assistant","content":[]}`)
	if m.user {
		length -= len("assistant") - len("user")
	}
	if outputs > 0 {
		length += outputs + len(`{"role":"tool","content":[]}`)
	}
	return length
}

func toolLength(tool *transcript.Tool) int { return jsonLength(tool.CallID) + jsonLength(tool.Name) }

// jsonLength is the length of JavaScript's JSON.stringify(text).
func jsonLength(text string) int {
	length := clip.Units(text) + len(`""`)
	for i := range len(text) {
		switch b := text[i]; {
		case b == '"' || b == '\\' || b == '\n' || b == '\r' || b == '\t' || b == '\b' || b == '\f':
			length++
		case b < ' ':
			length += len(`\u0000`) - 1
		}
	}
	return length
}
