package read

import (
	"strings"

	"carryover/core/internal/text/jsonscan"
	"carryover/core/internal/text/markdown"

	"github.com/tidwall/gjson"
)

// record is a valid JSON value and the line on which it starts.
type record struct {
	line int
	gjson.Result
}

// elements returns the members of array, which lies inside r, with their lines.
func (r record) elements(array gjson.Result) []record {
	var members []record
	line, counted := r.line, 0
	array.ForEach(func(_, value gjson.Result) bool {
		if at := value.Index - r.Index; at >= counted && at <= len(r.Raw) {
			line += strings.Count(r.Raw[counted:at], "\n")
			counted = at
		}
		members = append(members, record{line, value})
		return true
	})
	return members
}

// member returns value, which lies inside r, with its line.
func (r record) member(value gjson.Result) record {
	return record{r.line + strings.Count(r.Raw[:min(max(0, value.Index-r.Index), len(r.Raw))], "\n"), value}
}

// splitLines reads JSON Lines. Damage costs a warning, and only the damaged part.
func splitLines(b *builder, text string) ([]record, error) {
	var records []record
	var strays []int // lines of prose, which only matter between two records
	number := 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(line)
		if line == "" || markdown.IsFence(line) {
			continue
		}
		values, torn := objectsOnLine(line)
		if torn {
			if err := checkDepth(number, line); err != nil {
				return nil, err
			}
		}
		switch {
		case torn && len(values) > 0:
			b.warn(number, "a torn record shares this line with a whole one; only the whole one was read")
		case torn:
			b.warn(number, "skipped a torn or invalid JSON record")
		case len(values) > 1:
			b.warn(number, "%d records on one line; all were read", len(values))
		case len(values) == 0 && len(records) > 0:
			strays = append(strays, number)
		}
		for _, value := range values {
			for _, stray := range strays {
				b.warn(stray, "skipped a line that is not a JSON record")
			}
			strays = nil
			records = append(records, record{number, gjson.Parse(value)})
		}
	}
	return records, nil
}

// objectsOnLine returns the whole JSON objects on a line, and whether part of
// another one was there too.
func objectsOnLine(line string) (objects []string, torn bool) {
	if strings.HasPrefix(line, "{") && validJSON(line) {
		return []string{line}, false
	}
	if strings.HasPrefix(line, "[{") && strings.HasSuffix(line, "},") {
		line = line[1:] // the first of an array that has a record on each line
	}
	for strings.HasPrefix(line, "{") {
		object := jsonscan.FirstValue(line)
		if !validJSON(object) {
			break
		}
		objects = append(objects, object)
		line = strings.TrimLeft(line[len(object):], " \t\r,\x00\uFEFF")
	}
	// A writer that crashed leaves half a record, and the next one appends to it.
	if at := jsonscan.LastObjectStart(line); at > 0 && validJSON(line[at:]) && isEnvelope(line[at:]) {
		objects, line = append(objects, line[at:]), line[:at]
	}
	return objects, strings.HasPrefix(line, "{") || strings.Contains(line, `":`) || strings.Count(line, "}") > strings.Count(line, "{")
}

// isEnvelope tells a record from an object nested inside a torn one.
func isEnvelope(object string) bool {
	value := gjson.Parse(object)
	return value.Get("type").Exists() && (value.Get("uuid").Exists() || value.Get("payload").Exists() || value.Get("sessionId").Exists())
}
