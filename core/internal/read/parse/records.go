package parse

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"carryover/core/internal/text/jsonscan"
	"carryover/core/internal/text/markdown"
	"carryover/core/view"

	"github.com/tidwall/gjson"
)

// Record is a valid JSON value and the line on which it starts.
type Record struct {
	Line int
	gjson.Result
}

// Elements returns the members of array, which lies inside r, with their lines.
func (r Record) Elements(array gjson.Result) []Record {
	var members []Record
	line, counted := r.Line, 0
	values := List(array)
	if array.IsObject() {
		values = nil
		for _, value := range Members(array) {
			values = append(values, value)
		}
	}
	for _, value := range values {
		if at := value.Index - r.Index; at >= counted && at <= len(r.Raw) {
			line += strings.Count(r.Raw[counted:at], "\n")
			counted = at
		}
		members = append(members, Record{line, value})
	}
	return members
}

// Member returns value, which lies inside r, with its line.
func (r Record) Member(value gjson.Result) Record {
	return Record{r.Line + strings.Count(r.Raw[:min(max(0, value.Index-r.Index), len(r.Raw))], "\n"), value}
}

// SplitLines reads JSON Lines. Damage costs a warning, and only the damaged part.
func SplitLines(b *Builder, text string) ([]Record, error) {
	var records []Record
	var strays []int // lines of prose, which only matter between two records
	number, lastTorn := 0, 0
	for line := range strings.Lines(text) {
		number++
		b.pass(len(line))
		if line = withoutFence(strings.TrimSpace(line)); line == "" {
			continue
		}
		values, torn := ObjectsOnLine(line)
		if torn {
			if err := CheckDepth(number, line); err != nil {
				return nil, err
			}
		}
		switch {
		case torn && len(values) > 0:
			b.Warn(number, "a torn record shares this line with a whole one; only the whole one was read")
		case torn:
			b.Warn(number, "skipped a torn or invalid JSON record")
			lastTorn = number
		case len(values) > 1:
			b.Warn(number, "%d records on one line; all were read", len(values))
		case len(values) == 0 && len(records) > 0:
			strays = append(strays, number)
		}
		for _, value := range values {
			for _, stray := range strays {
				b.Warn(stray, "skipped a line that is not a JSON record")
			}
			strays = nil
			if len(records) == 0 && lastTorn > 0 {
				b.CutOff = StartCutOff
			}
			records, lastTorn = append(records, Record{number, gjson.Parse(value)}), 0
		}
	}
	if lastTorn > 0 {
		b.CutOff = fmt.Sprintf(endCutOff, lastTorn)
	}
	return records, nil
}

// withoutFence drops an opening fence and its language, but no record that shares their line.
func withoutFence(line string) string {
	if markdown.IsFence(line) {
		at := strings.Index(line, "{")
		if at < 0 || !strings.Contains(line, `":`) {
			return ""
		}
		line = line[at:]
	}
	return line
}

// ObjectsOnLine returns the whole JSON objects on a line, and whether part of
// another one was there too.
func ObjectsOnLine(line string) (objects []string, torn bool) {
	if strings.HasPrefix(line, "{") && ValidJSON(line) {
		return []string{line}, false
	}
	if strings.HasPrefix(line, "[{") && strings.HasSuffix(line, "},") {
		line = line[1:] // the first of an array that has a record on each line
	}
	for strings.HasPrefix(line, "{") {
		object := jsonscan.FirstValue(line)
		if !ValidJSON(object) {
			break
		}
		objects = append(objects, object)
		line = strings.TrimLeft(line[len(object):], " \t\r,\x00\uFEFF")
	}
	// A writer that crashed leaves half a record, and the next one appends to it.
	if at := jsonscan.LastObjectStart(line); at > 0 && ValidJSON(line[at:]) && isEnvelope(line[at:]) {
		objects, line = append(objects, line[at:]), line[:at]
	}
	return objects, strings.HasPrefix(line, "{") || strings.Contains(line, `":`) || strings.Count(line, "}") > strings.Count(line, "{")
}

// isEnvelope tells a record from an object nested inside a torn one.
func isEnvelope(object string) bool {
	value := gjson.Parse(object)
	return value.Get("type").Exists() && (value.Get("uuid").Exists() || value.Get("payload").Exists() || value.Get("sessionId").Exists())
}

// Passage stands for a stretch of prose where a JSON format has a record.
func Passage(line int, source string) Record { return Record{line, gjson.Result{Raw: source}} }

// ValidJSON stands in for gjson.Valid, which recurses without a limit.
func ValidJSON(text string) bool { return jsonscan.Valid(text, view.MaxDepth) }

// CheckDepth refuses JSON that passes the limit before any damage, after which its brackets mean nothing.
func CheckDepth(line int, text string) error {
	if !jsonscan.DeeperThan(text, view.MaxDepth) {
		return nil
	}
	if syntax, broken := errors.AsType[*json.SyntaxError](json.NewDecoder(strings.NewReader(text)).Decode(new(json.RawMessage))); broken &&
		!jsonscan.DeeperThan(text[:syntax.Offset], view.MaxDepth) {
		return nil
	}
	return fmt.Errorf("line %d: %w", line, view.ErrTooDeep)
}
