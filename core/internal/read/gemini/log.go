package gemini

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/view"
)

// geminiLog replays a session's records: a message is written again when it
// changes, and operations rewind, patch or replace the list.
type geminiLog struct {
	b       *parse.Builder
	session string // its id, or else its first message
	count   int    // of messages
	live    []*geminiMessage
	byID    map[string]*geminiMessage
	earlier [][]*geminiMessage // the list as it stood before each compaction, or each other session
}

func isHeader(r parse.Record) bool {
	return r.Get("sessionId").Exists() && !r.Get("type").Exists() || r.Get("history").Exists() || r.Get("contents").Exists()
}

func (l *geminiLog) apply(r parse.Record) {
	fields := r.Map()
	switch {
	case fields["$rewindTo"].Exists():
		l.rewind(r, l.byID[fields["$rewindTo"].Str])
	case fields["$patch"].Exists():
		l.patch(r, fields["$patch"])
	case fields["$set"].Exists():
		l.set(r, fields["$set"].Map())
	case fields["type"].Exists() || fields["role"].Exists():
		l.append(r, fields, fields["id"].Str)
	case isHeader(r):
		l.start(r, fields)
	default:
		l.b.WarnOnce(r.Line, "skipped an unknown record")
	}
}

// start reads a header, a whole session or a checkpoint. Those of one session add up.
func (l *geminiLog) start(r parse.Record, fields map[string]gjson.Result) {
	var messages []parse.Record
	for _, key := range []string{"messages", "history", "contents"} {
		messages = append(messages, r.Elements(fields[key])...)
	}
	session := fields["sessionId"].Str
	if session == "" && len(messages) > 0 {
		session = messages[0].Raw
	}
	again := l.count > 0 && session == l.session
	if again {
		l.b.WarnOnce(r.Line, "the same session starts again here; the messages that it already held counted once")
	} else if l.count > 0 {
		l.b.WarnOfAnotherSession(r.Line)
		l.endList(l.live)
		l.live, l.byID = nil, map[string]*geminiMessage{}
	}
	if l.session = session; !again {
		l.b.AddSystemPrompt(r, fields["systemInstruction"].Get("parts"))
	}
	l.b.Title = cmp.Or(l.b.Title, fields["summary"].Str)
	for i, message := range messages {
		fields := message.Map()
		if !l.append(message, fields, cmp.Or(fields["id"].Str, strconv.Itoa(i)+message.Raw)) && !again {
			l.b.WarnOnce(message.Line, "a message that the session already held counted once")
		}
	}
}

func (l *geminiLog) append(r parse.Record, fields map[string]gjson.Result, id string) (isNew bool) {
	message, isNew := l.update(r, fields, id, l.live)
	if isNew {
		l.live = append(l.live, message)
	}
	return isNew
}

// update stores a message. A new summary ends the list that came before it.
func (l *geminiLog) update(r parse.Record, fields map[string]gjson.Result, id string, before []*geminiMessage) (*geminiMessage, bool) {
	if known := l.byID[id]; known != nil {
		known.Result = r.Result
		delete(known.fields, "content")
		maps.Copy(known.fields, fields)
		return known, false
	}
	l.count++
	message := &geminiMessage{Record: r, fields: fields, results: map[string]gjson.Result{}, order: l.count}
	if id != "" {
		l.byID[id] = message
	}
	if message.summary = message.isSummary(); message.summary && len(before) > 0 {
		l.endList(before)
	}
	return message, true
}

func (l *geminiLog) endList(messages []*geminiMessage) {
	l.earlier = append(l.earlier, slices.Clone(messages))
	for _, message := range messages {
		message.past = true
	}
}

func (l *geminiLog) set(r parse.Record, fields map[string]gjson.Result) {
	l.b.Title = cmp.Or(fields["summary"].Str, l.b.Title)
	if !fields["messages"].IsArray() {
		return
	}
	var list []*geminiMessage
	listed := map[string]int{}
	for _, element := range r.Elements(fields["messages"]) {
		fields := element.Map()
		id := fields["id"].Str
		if listed[id]++; id != "" && listed[id] > 1 { // each resume lists a result once more
			id += "#" + strconv.Itoa(listed[id])
		}
		message, _ := l.update(element, fields, id, l.live)
		list = append(list, message)
	}
	l.replace(r, list)
}

func (l *geminiLog) rewind(r parse.Record, to *geminiMessage) {
	at := len(l.live) - 1
	for at >= 0 && l.live[at] != to {
		at--
	}
	switch {
	case at < 0:
		l.b.Warn(r.Line, "skipped a rewind to a message that is not in the file")
	case slices.ContainsFunc(l.live[at:], func(m *geminiMessage) bool { return !m.isNotice() }):
		l.b.Warn(r.Line, "left out %s that a rewind undid", view.Plural(len(l.live)-at, "message"))
		l.live = l.live[:at]
	}
}

func (l *geminiLog) patch(r parse.Record, patch gjson.Result) {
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
	removed, order := l.places(patch.Get("removeIds")), l.places(patch.Get("orderIds"))
	if len(removed)+len(order) > 0 {
		list := slices.DeleteFunc(slices.Clone(l.live), func(m *geminiMessage) bool { return removed[m] > 0 })
		slices.SortStableFunc(list, func(a, b *geminiMessage) int { return order[a] - order[b] }) // the unlisted stay first
		l.replace(r, list)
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

// replace makes list the live one. Errors stay, though Gemini CLI drops them whenever it writes its history out.
func (l *geminiLog) replace(r parse.Record, list []*geminiMessage) {
	listed := map[*geminiMessage]bool{}
	for _, message := range list {
		listed[message] = true
	}
	var removed, notices []*geminiMessage
	for _, message := range l.live {
		switch {
		case listed[message]:
		case !message.isNotice():
			removed = append(removed, message)
		case !message.past && message.kind() == "error":
			notices = append(notices, message)
		}
	}
	lost := slices.DeleteFunc(l.restore(list, removed), func(m *geminiMessage) bool { return m.past })
	if len(lost) > 0 {
		l.b.Warn(r.Line, "left out %s that this record removes, the first at line %d", view.Plural(len(lost), "message"), lost[0].Line)
	}
	l.live = slices.Concat(list, notices)
}

// restore puts removed messages back in place of their copies, which a compaction
// writes under new ids and without usage. It returns those that have no copy.
func (l *geminiLog) restore(list, removed []*geminiMessage) []*geminiMessage {
	newest, originals := 0, map[string][]*geminiMessage{}
	for _, message := range removed {
		key := message.key()
		newest, originals[key] = max(newest, message.order), append(originals[key], message)
	}
	for _, message := range list {
		if message.summary {
			newest = max(newest, message.order)
		}
	}
	restored := map[*geminiMessage]bool{}
	for i, message := range slices.Backward(list) {
		if message.order <= newest || len(removed) == 0 || message.isAcknowledgement() {
			continue
		}
		key := message.key()
		if last := len(originals[key]) - 1; last >= 0 {
			list[i], originals[key] = originals[key][last], originals[key][:last]
			restored[list[i]], l.byID[message.fields["id"].Str] = true, list[i]
		}
	}
	delete(l.byID, "")
	return slices.DeleteFunc(removed, func(m *geminiMessage) bool { return restored[m] })
}
