// Package opencode reads opencode's exports: the JSON of versions 1 and 2, and Markdown.
package opencode

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// Detect reports whether value is an export.
func Detect(value gjson.Result) bool {
	info := parse.Field(value, "info")
	if !info.IsObject() {
		return false
	}
	messages := parse.Field(value, "messages")
	return messages.IsArray() && (messages.Get("0.parts").Exists() || strings.HasPrefix(info.Get("id").Str, "ses"))
}

// opencodeMessage is a stored message. One assistant message is one model call,
// and holds its own tool results.
type opencodeMessage struct {
	parse.Record
	info  parse.Object
	parts []parse.Record
	time  time.Time
}

// opencodeMarker is a user message that asked for a compaction.
type opencodeMarker struct {
	item *transcript.Item
	part gjson.Result
}

type opencodePrune struct {
	at     time.Time
	result *transcript.Item
}

type opencodeReader struct {
	*parse.Builder
	current string         // the provider and model that the session ends on
	starts  map[string]int // the first item of each message, by its id
	markers map[string]opencodeMarker
	prunes  []opencodePrune // recorded on a result, but not yet in effect
	replay  bool            // the next user message is opencode's copy of an earlier one
	failing bool            // the last reply failed, so an empty text may have been sent, and be the cause
}

// Read reads the JSON of `opencode export`.
func Read(b *parse.Builder, records []parse.Record) error {
	document := records[0]
	session := document.Get("info").Map()
	b.Agent, b.Version, b.Title, b.Directory = "opencode", session["version"].Str, session["title"].Str, session["directory"].Str
	r := opencodeReader{Builder: b, starts: map[string]int{}, markers: map[string]opencodeMarker{}}
	messages := r.liveMessages(document, session["revert"])
	for _, m := range messages {
		r.current = cmp.Or(m.model(), r.current)
		r.failing = m.failed() || r.failing && parse.Keyword(m.info.Get("role")) == "user"
	}
	for _, m := range messages {
		role := parse.Keyword(m.info.Get("role"))
		if role == "assistant" && m.info.Get("summary").Type != gjson.True {
			r.applyPrunes(func(at time.Time) bool { return !at.After(m.time) })
		}
		r.StartMessage(m.Record, m.time)
		r.starts[m.info.Get("id").Str] = len(r.Items)
		switch {
		case role == "user":
			r.readUser(m)
		case role != "assistant":
			r.WarnUnknown(m.Line, "role", role)
		case m.info.Get("summary").Type == gjson.True:
			r.readSummary(m)
		default:
			r.readReply(m)
		}
	}
	r.applyPrunes(func(time.Time) bool { return true })
	warnIfSanitized(b)
	return nil
}

// liveMessages are in stored order, without those that the user has undone.
func (r *opencodeReader) liveMessages(document parse.Record, revert gjson.Result) []opencodeMessage {
	var messages []opencodeMessage
	undoneMessage, undonePart := revert.Get("messageID").Str, revert.Get("partID").Str
	seen, session := map[string]bool{}, ""
	for i, stored := range document.Elements(document.Get("messages")) {
		info := parse.Fields(stored.Get("info"))
		if seen[stored.Raw] && info.Get("id").Exists() {
			r.WarnOnce(stored.Line, repeatWarning)
			continue
		}
		seen[stored.Raw] = true
		if i == 0 && info.Get("parentID").Str != "" {
			warnOfMissingPrompt(r.Builder, stored.Line)
		}
		if id := info.Get("sessionID").Str; id != session {
			if session != "" && id != "" {
				r.WarnOfAnotherSession(stored.Line)
			}
			session = cmp.Or(id, session)
		}
		m := opencodeMessage{
			Record: stored, info: info,
			parts: stored.Elements(stored.Get("parts")), time: parse.Time(info.Get("time").Get("created")),
		}
		if undoneMessage == "" || m.info.Get("id").Str != undoneMessage {
			messages = append(messages, m)
			continue
		}
		r.Warn(m.Line, revertWarning)
		if at := slices.IndexFunc(m.parts, func(part parse.Record) bool { return part.Get("id").Str == undonePart }); undonePart != "" && at > 0 {
			m.parts = m.parts[:at]
			messages = append(messages, m)
		}
		break
	}
	return messages
}

func (m opencodeMessage) model() string {
	if id := m.info.Get("modelID").Str; id != "" {
		return m.info.Get("providerID").Str + "/" + id
	}
	return ""
}

// failed reports an error other than the user's own abort.
func (m opencodeMessage) failed() bool {
	failure := m.info.Get("error")
	return failure.Type != gjson.Null && failure.Get("name").Str != "MessageAbortedError"
}

// usages has one entry for each model call. Only the oldest versions put several
// in a message, whose own figures are then those of the last.
func (m opencodeMessage) usages() []transcript.Usage {
	var steps []transcript.Usage
	for _, part := range m.parts {
		if parse.Keyword(part.Get("type")) == "step-finish" {
			steps = append(steps, opencodeUsage(part.Get("tokens")))
		}
	}
	if len(steps) > 1 {
		return steps
	}
	return []transcript.Usage{opencodeUsage(m.info.Get("tokens"))}
}

// opencodeUsage adds up opencode's five figures, which do not overlap.
func opencodeUsage(tokens gjson.Result) transcript.Usage {
	read, written := parse.TokenCount(tokens.Get("cache.read")), parse.TokenCount(tokens.Get("cache.write"))
	reasoning := parse.TokenCount(tokens.Get("reasoning"))
	usage := transcript.Usage{
		Prompt: parse.TokenCount(tokens.Get("input")) + read + written, CacheRead: read, CacheWrite: written,
		Output: parse.TokenCount(tokens.Get("output")) + reasoning, Reasoning: reasoning,
	}
	if reasoning > 0 && parse.TokenCount(tokens.Get("total")) == usage.Prompt+usage.Output-reasoning {
		usage.Output -= reasoning // older versions count reasoning in the output too
	}
	return usage
}

// readSummary completes a compaction. A failed or unfinished one hides nothing.
func (r *opencodeReader) readSummary(m opencodeMessage) {
	r.checkParts(m, "reasoning")
	if r.readErrors(m, r.FailCompaction); m.failed() {
		return
	}
	marker, asked := r.markers[m.info.Get("parentID").Str]
	// The oldest versions wrote no marker and no finish, and restart from the summary itself.
	finished := m.info.Get("finish").Str != "" || !asked && m.info.Get("time").Get("completed").Exists()
	if !finished || m.info.Get("error").IsObject() {
		r.Warn(m.Line, unfinishedWarning)
		return
	}
	delete(r.markers, m.info.Get("parentID").Str)
	var texts []string
	for _, part := range m.parts {
		if text := strings.TrimSpace(part.Get("text").Str); parse.Keyword(part.Get("type")) == "text" && text != "" {
			texts = append(texts, text)
		}
	}
	first := r.Add(transcript.Item{Kind: transcript.Summary, Text: strings.Join(texts, "\n\n")})
	trigger := ""
	if asked {
		first, trigger = marker.item, "manual"
	}
	if marker.part.Get("auto").Bool() {
		trigger = "auto"
	}

	c := transcript.Compaction{Line: first.Line, Time: first.Time, Trigger: trigger, From: first.ID}
	c.Usage, c.Entries = opencodeUsage(m.info.Get("tokens")), parse.Entries(r.Items[c.From:])
	if id := marker.part.Get("tail_start_id").Str; id != "" {
		if start, found := r.starts[id]; found && start <= c.From {
			c.Entries, c.KeepsRefused = append(c.Entries, parse.Entries(r.Items[start:c.From])...), marker.part.Get("overflow").Bool()
		} else {
			r.Warn(c.Line, "this compaction's tail starts at a message that is not in the export, so opencode sends the whole history")
			c.Entries = parse.Entries(r.Items)
		}
	}
	r.Compact(c)
	r.replay = marker.part.Get("overflow").Bool()
}

// applyPrunes puts into effect the prunes that are due.
func (r *opencodeReader) applyPrunes(isDue func(time.Time) bool) {
	slices.SortStableFunc(r.prunes, func(a, b opencodePrune) int { return a.at.Compare(b.at) })
	var results []*transcript.Item
	var last time.Time
	for len(r.prunes) > 0 && isDue(r.prunes[0].at) {
		results, last, r.prunes = append(results, r.prunes[0].result), r.prunes[0].at, r.prunes[1:]
	}
	if len(results) > 0 {
		r.Clear(transcript.Compaction{Line: results[0].Line, Time: last, Trigger: "auto"}, results)
	}
}
