package gemini

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
)

// geminiMessage is a message as its latest record and its patches leave it.
type geminiMessage struct {
	parse.Record
	fields  map[string]gjson.Result
	results map[string]gjson.Result // patched, by call id
	order   int                     // of first appearance
	summary bool
	past    bool // it is in an earlier list, so it is read whatever follows

	read bool
	from int // the first item that it gave
}

// content is a session's "content" or a checkpoint's "parts": a text, a part or a list of them.
func (m *geminiMessage) content() gjson.Result {
	if parts := m.fields["parts"]; parts.Exists() {
		return parts
	}
	return m.fields["content"]
}

func (m *geminiMessage) kind() string {
	return cmp.Or(parse.Keyword(m.fields["type"]), parse.Keyword(m.fields["role"]))
}

func (m *geminiMessage) isReply() bool { return m.kind() == "gemini" || m.kind() == "model" }

// isNotice reports a message that is only shown.
func (m *geminiMessage) isNotice() bool {
	return m.kind() == "info" || m.kind() == "error" || m.kind() == "warning"
}

func (m *geminiMessage) isSummary() bool {
	return !m.isReply() && strings.Contains(m.content().Raw, "/state_snapshot") &&
		strings.HasSuffix(strings.TrimSpace(parse.JoinTexts(m.content(), "")), "</state_snapshot>")
}

// isAcknowledgement reports the fixed answer that Gemini CLI puts after a summary.
func (m *geminiMessage) isAcknowledgement() bool {
	return m.isReply() && !m.fields["tokens"].IsObject() && strings.HasPrefix(parse.JoinTexts(m.content(), ""), "Got it. Thanks for the")
}

// key is the same for a message and its copy, though they store calls apart.
func (m *geminiMessage) key() string {
	words := []string{m.kind()}
	for _, part := range m.content().Array() {
		if !part.Get("thought").Bool() {
			words = append(words, parse.BlockText(part), part.Get("functionResponse.id").Str)
		}
	}
	calls := m.fields["toolCalls"].Get("#.name")
	if len(calls.Array()) == 0 {
		calls = m.content().Get("#.functionCall.name")
	}
	return strings.Join(append(words, parse.JoinTexts(calls, " ")), "")
}
