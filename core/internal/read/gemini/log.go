package gemini

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/view"
)

// geminiMessage is a message as its latest record and its patches leave it.
type geminiMessage struct {
	parse.Record
	fields  map[string]gjson.Result
	results map[string]gjson.Result // patched, by call id

	noted bool // as an error
	read  bool
	from  int // the first item that it gave
}

// content is a session's "content" or a checkpoint's "parts": a text, a part or a list of them.
func (m *geminiMessage) content() gjson.Result {
	if parts := m.fields["parts"]; parts.Exists() {
		return parts
	}
	return m.fields["content"]
}

func (m *geminiMessage) isSummary() bool {
	return !m.isReply() && strings.Contains(m.content().Raw, "/state_snapshot") &&
		strings.HasSuffix(strings.TrimSpace(parse.JoinTexts(m.content(), "")), "</state_snapshot>")
}

func (m *geminiMessage) isReply() bool {
	return parse.Keyword(m.fields["type"]) == "gemini" || parse.Keyword(m.fields["role"]) == "model"
}

// geminiLog replays a session's records: a message is written again when it
// changes, and operations rewind, patch or replace the list.
type geminiLog struct {
	b       *parse.Builder
	live    []*geminiMessage
	byID    map[string]*geminiMessage
	earlier [][]*geminiMessage // the list as it stood before each compaction
}

func (l *geminiLog) apply(r parse.Record) {
	fields := r.Map()
	switch {
	case fields["$rewindTo"].Exists():
		l.rewind(r, l.byID[fields["$rewindTo"].Str])
	case fields["$patch"].Exists():
		l.patch(fields["$patch"])
	case fields["$set"].Exists():
		l.set(r, fields["$set"].Map())
	case fields["type"].Exists() || fields["role"].Exists():
		if message, isNew := l.update(r, fields, l.live); isNew {
			l.live = append(l.live, message)
		}
	case fields["sessionId"].Exists() || fields["history"].Exists() || fields["contents"].Exists():
		l.set(r, fields)
	default:
		l.b.WarnOnce(r.Line, "skipped an unknown record")
	}
}

// update stores a message. A new summary ends the list that came before it.
func (l *geminiLog) update(r parse.Record, fields map[string]gjson.Result, before []*geminiMessage) (message *geminiMessage, isNew bool) {
	id := fields["id"].Str
	if known := l.byID[id]; known != nil {
		known.Result = r.Result
		maps.Copy(known.fields, fields)
		return known, false
	}
	if id == "" {
		id = strconv.Itoa(len(l.byID))
	}
	message = &geminiMessage{Record: r, fields: fields, results: map[string]gjson.Result{}}
	l.byID[id] = message
	if message.isSummary() && len(before) > 0 {
		l.earlier = append(l.earlier, slices.Clone(before))
	}
	return message, true
}

func (l *geminiLog) set(r parse.Record, fields map[string]gjson.Result) {
	if title := fields["summary"].Str; title != "" {
		l.b.Title = title
	}
	if instruction := fields["systemInstruction"]; instruction.Exists() {
		l.b.AddSystemPrompt(r, instruction.Get("parts"))
	}
	for _, key := range []string{"messages", "history", "contents"} {
		if !fields[key].IsArray() {
			continue
		}
		before := l.live
		l.live = nil
		for _, element := range r.Elements(fields[key]) {
			if len(before) < len(l.live) {
				before = l.live
			}
			message, _ := l.update(element, element.Map(), before)
			l.live = append(l.live, message)
		}
	}
}

func (l *geminiLog) rewind(r parse.Record, to *geminiMessage) {
	at := len(l.live) - 1
	for at >= 0 && l.live[at] != to {
		at--
	}
	if at < 0 {
		l.b.Warn(r.Line, "skipped a rewind to a message that is not in the file")
		return
	}
	l.b.Warn(r.Line, "left out %s that a rewind undid", view.Plural(len(l.live)-at, "message"))
	l.live = l.live[:at]
}

func (l *geminiLog) patch(patch gjson.Result) {
	for _, change := range append(patch.Get("updates").Array(), patch) {
		message := l.byID[change.Get("id").Str]
		if message == nil {
			continue
		}
		if content := change.Get("content"); content.Exists() {
			message.fields["content"] = content
		}
		for _, call := range change.Get("toolCalls").Array() {
			message.results[call.Get("id").Str] = call.Get("result")
		}
	}
	if removed := l.places(patch.Get("removeIds")); len(removed) > 0 {
		l.live = slices.DeleteFunc(l.live, func(m *geminiMessage) bool { return removed[m] > 0 })
	}
	if order := l.places(patch.Get("orderIds")); len(order) > 0 { // the unlisted stay first
		slices.SortStableFunc(l.live, func(a, b *geminiMessage) int { return order[a] - order[b] })
	}
}

// places numbers the listed messages from 1.
func (l *geminiLog) places(ids gjson.Result) map[*geminiMessage]int {
	places := map[*geminiMessage]int{}
	for i, id := range ids.Array() {
		places[l.byID[id.Str]] = i + 1
	}
	return places
}
