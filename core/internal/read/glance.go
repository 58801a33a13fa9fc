package read

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/jsonscan"
	writing "carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

const titleLength = 160

// Identify describes the session in a file from its start and its end, either of
// which may be cut anywhere. The agents that fill folders with thousands of
// files have a shortcut; any other format is read as far as the head goes.
func Identify(head, tail string) view.SessionInfo {
	head = strings.TrimLeft(head, "\uFEFF \t\r\n")
	g := glanceByFormat(head, tail)
	g.Title = clip.Line(strings.ToValidUTF8(g.Title, ""), titleLength)
	return g
}

func glanceByFormat(head, tail string) view.SessionInfo {
	lines, prose := 0, 0
	for line := range strings.Lines(head) {
		if lines++; lines > sniffedLines || prose > mostLinesAbove {
			break
		}
		if !strings.HasPrefix(line, `{"`) {
			prose++
			continue
		}
		switch value := gjson.Parse(line); {
		case claimsCodex(value):
			return glanceAtCodex(head, tail)
		case claimsClaudeCode(value):
			return glanceAtClaudeCode(head, tail)
		}
	}
	if first, _, several := strings.Cut(head, "\n{"); several && validJSON(first) || strings.IndexAny(head, "{[") != 0 {
		return glanceByReading(head, tail)
	}
	document := jsonscan.Close(head)
	if value := gjson.Parse(document); claimsOpencode(value) {
		return glanceAtOpencode(value)
	}
	g := glanceByReading(document, tail)
	g.Partial = g.Title == ""
	return g
}

// glanceByReading takes for a session only what an agent wrote, or has both a prompt
// and a reply, since a folder's notes and settings can be read as a lone message.
func glanceByReading(head, tail string) view.SessionInfo {
	t, err := Transcript(view.Input{Data: []byte(head)})
	if err != nil {
		return view.SessionInfo{}
	}
	prompt := slices.IndexFunc(t.Items, func(item *transcript.Item) bool { return item.Kind == transcript.User })
	answered := slices.ContainsFunc(t.Items, (*transcript.Item).FromModel)
	if t.Agent == "" && (prompt < 0 || !answered) {
		return view.SessionInfo{}
	}
	g := view.SessionInfo{
		Agent: cmp.Or(t.Agent, FormatName(t.Format)), Title: t.Title, Directory: t.Directory,
		Time: cmp.Or(lastTime("", tail), t.Items[len(t.Items)-1].Time), Partial: prompt < 0 && !answered,
	}
	if prompt >= 0 {
		g.Title = cmp.Or(g.Title, promptTitle(t.Items[prompt].Text))
	}
	return g
}

// promptTitle is a prompt as its author would know it.
func promptTitle(text string) string {
	text = writing.Typed(text)
	if plan, ok := strings.CutPrefix(text, "Implement the following plan:"); ok { // Claude Code's words
		heading, _, _ := strings.Cut(strings.TrimSpace(plan), "\n")
		text = heading
	}
	return strings.TrimLeft(text, "# ")
}

// headRecords yields the records of a head, and whether each is whole: the last may be cut.
func headRecords(head string) iter.Seq2[record, bool] {
	return func(yield func(record, bool) bool) {
		for line := range strings.Lines(head) {
			whole := strings.HasSuffix(line, "\n") || validJSON(line)
			if !whole {
				line = jsonscan.Close(line)
			}
			if !yield(record{Result: gjson.Parse(line)}, whole) {
				return
			}
		}
	}
}

// lastField finds a field of the last record in text that holds the marker.
// The marker has bare quotes, so it cannot match inside a string.
func lastField(text, marker, field string) gjson.Result {
	for at := strings.LastIndex(text, marker); at >= 0; at = strings.LastIndex(text, marker) {
		start := strings.LastIndexByte(text[:at], '\n') + 1
		if line := text[start:]; strings.HasPrefix(line, "{") {
			if value := gjson.Get(line, field); value.Exists() {
				return value
			}
		}
		text = text[:start]
	}
	return gjson.Result{}
}

// lastTime is the time of the last whole record that has one. Beside a tail, a head's would be too early.
func lastTime(head, tail string) time.Time {
	return moment(lastField(cmp.Or(tail, head), `"timestamp":`, "timestamp"))
}
