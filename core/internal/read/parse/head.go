package parse

import (
	"cmp"
	"iter"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/jsonscan"
	writing "carryover/core/internal/text/prose"
)

// HeadRecords yields the records of a head, and whether each is whole: the last may be cut.
func HeadRecords(head string) iter.Seq2[Record, bool] {
	return func(yield func(Record, bool) bool) {
		for line := range strings.Lines(head) {
			whole := strings.HasSuffix(line, "\n") || ValidJSON(line)
			if !whole {
				line = jsonscan.Close(line)
			}
			if !yield(Record{Result: gjson.Parse(line)}, whole) {
				return
			}
		}
	}
}

// LastField finds a field of the last record in text that holds the marker.
// The marker has bare quotes, so it cannot match inside a string.
func LastField(text, marker, field string) gjson.Result {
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

// LastTime is the time of the last whole record that has one. Beside a tail, a head's would be too early.
func LastTime(head, tail string) time.Time {
	return Time(LastField(cmp.Or(tail, head), `"timestamp":`, "timestamp"))
}

// PromptTitle is a prompt as its author would know it.
func PromptTitle(text string) string {
	text = writing.Typed(text)
	if plan, ok := strings.CutPrefix(text, "Implement the following plan:"); ok { // Claude Code's words
		heading, _, _ := strings.Cut(strings.TrimSpace(plan), "\n")
		text = heading
	}
	return strings.TrimLeft(text, "# ")
}
