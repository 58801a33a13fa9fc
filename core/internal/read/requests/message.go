package requests

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/summary"
	"carryover/core/internal/text/prose"
)

// message is one spelling of a message. A log repeats each many times, and it is looked into only once.
type message struct {
	gjson.Result
	role string // "user", "assistant", "tool" or "system"
	// words is what it says, without what clients change from one request to the next: cache marks, thinking and the text of results.
	words string
	key   int // shared by the messages with this role and these words
}

type messages struct {
	byRaw map[string]*message
	keys  map[[2]string]int
}

func newMessages() messages { return messages{map[string]*message{}, map[[2]string]int{}} }

// of lists a request's messages, and sets apart the instructions at their head.
func (known messages) of(body fields) (system, rest []*message) {
	list := body["messages"]
	if !list.Exists() {
		list = body["input"]
	}
	if list.Type == gjson.String {
		list = gjson.Parse(`[{"role":"user","content":` + list.Raw + `}]`)
	}
	list.ForEach(func(_, value gjson.Result) bool {
		if m := known.one(value); m.role == "system" && len(rest) == 0 {
			system = append(system, m)
		} else {
			rest = append(rest, m)
		}
		return true
	})
	return system, rest
}

func (known messages) one(value gjson.Result) *message {
	if m := known.byRaw[value.Raw]; m != nil {
		return m
	}
	var words strings.Builder
	writeWords(&words, value)
	m := &message{Result: value, role: roleOf(value), words: words.String()}
	said := [2]string{m.role, m.words}
	if known.keys[said] == 0 {
		known.keys[said] = len(known.keys) + 1
	}
	m.key, known.byRaw[value.Raw] = known.keys[said], m
	return m
}

func roleOf(value gjson.Result) string {
	switch role, kind := parse.Keyword(value.Get("role")), parse.Keyword(value.Get("type")); {
	case role == "developer" || kind == "additional_tools":
		return "system"
	case strings.HasSuffix(kind, "_output"):
		return "tool"
	case kind == "compaction":
		return "user"
	default:
		return cmp.Or(role, "assistant")
	}
}

func writeWords(words *strings.Builder, part gjson.Result) {
	if !part.IsObject() {
		words.WriteString(part.Str)
		return
	}
	own := part.Map()
	if id := resultID(own); id != "" {
		words.WriteString("\x00" + id + "\x00")
		return
	}
	for _, inner := range append(own["content"].Array(), own["tool_calls"].Array()...) {
		writeWords(words, inner)
	}
	for _, key := range []string{"text", "name", "input", "arguments", "function", "action", "source", "image_url", "encrypted_content"} {
		if own[key].Type != gjson.Null {
			words.WriteString(parse.ToolInput(own[key]))
		}
	}
}

// resultID is the id of the call that a block, a message or an item answers.
func resultID(part fields) string {
	if part["output"].Exists() {
		return part["call_id"].Str
	}
	return cmp.Or(part["tool_use_id"].Str, part["tool_call_id"].Str)
}

// results gives the text of each result in the message, by its call's id.
func (m *message) results() map[string]string {
	texts := map[string]string{}
	for _, part := range append(m.Get("content").Array(), m.Result) {
		if own := part.Map(); resultID(own) != "" {
			texts[resultID(own)] = parse.ContentText(own["content"], "\n") + parse.ContentText(own["output"], "")
		}
	}
	return texts
}

func (m *message) isReply() bool { return m.role == "assistant" }

// rewords reports whether one message only adds to the other, as when a client appends a reminder to the newest.
func (m *message) rewords(other *message) bool {
	return m.role == other.role && (strings.Contains(m.words, other.words) || strings.Contains(other.words, m.words))
}

// isSummary knows those of Claude Code and Codex, and any other that starts by saying what it is.
func (m *message) isSummary() bool {
	if m.role == "tool" || strings.HasPrefix(m.words, "\x00") {
		return false
	}
	if strings.Contains(m.words, summary.ClaudeCodeOpening) || m.Get("type").Str == "compaction" {
		return true
	}
	opening := strings.ToLower(m.words[:min(len(m.words), 100)])
	titled := strings.HasPrefix(strings.TrimLeft(opening, "[<#* \n"), "summary")
	described := strings.Contains(opening, "summary") &&
		prose.ContainsAny(opening, "conversation", "previous", "earlier", "so far", "compact", "language model")
	return titled || described && !prose.ContainsAny(opening, "write a", "create a", "give me", "provide a")
}

// asksForSummary is true of the instruction with which an agent ends its request for one.
func (m *message) asksForSummary() bool {
	return m.role == "user" && prose.ContainsAny(strings.ToLower(m.words), "summary", "summarize", "summarise")
}
