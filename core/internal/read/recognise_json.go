package read

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// sniffedLines bounds the search for a telling record: a session may open with
// a long run of side rows, and a paste with a few lines of shell.
const sniffedLines = 500

// countProseAbove leaves out torn records, which have a warning of their own.
func countProseAbove(text string, line int) (n int) {
	for above := range strings.Lines(text) {
		if line--; line == 0 {
			break
		}
		if above = strings.TrimSpace(above); above != "" && above[0] != '{' {
			n++
		}
	}
	return n
}

// recogniseJSON finds one of the formats in text, and cuts text into its records.
func recogniseJSON(b *builder, formats []reader, text string) (found reading, err error) {
	if format := sniffLines(formats, text); format != nil && !spansLines(text) {
		found.reader = format
		found.records, err = splitLines(b, text)
	} else {
		found, err = recogniseDocument(formats, text)
	}
	if err != nil {
		return found, err
	}
	// JSON beside this much text is a quotation, perhaps not the transcript meant.
	if above := countProseAbove(text, found.records[0].line); above > mostLinesAbove {
		b.warn(found.records[0].line, "read only the JSON that starts here, and none of the %d lines of text above it", above)
	}
	end := strings.LastIndexAny(text, "}]") + 1
	if below := countTextLines(text[end:]); below > mostLinesAbove && documentStart(text, end) < 0 {
		b.warn(lineAt(text, end), "read only the JSON that ends here, and none of the %d lines of text below it", below)
	}
	return found, nil
}

// recogniseDocument is for JSON that is not laid out a record to a line.
func recogniseDocument(formats []reader, text string) (reading, error) {
	documents, err := splitDocuments(text)
	if err != nil {
		return reading{}, err
	}
	if isMessageLog(documents) && isMostlyJSON(text) {
		documents = []record{asArray(documents)}
	}
	first := documents[0]
	var elements []record // as `jq -s` leaves a session
	if first.IsArray() {
		elements = first.elements(first.Result)
	}
	for i, format := range formats {
		records := documents
		if format.perLine && first.IsArray() {
			records = elements
		}
		if format.claims == nil {
			continue
		}
		at := slices.IndexFunc(records[:min(len(records), sniffedLines)], func(r record) bool { return format.claims(r.Result) })
		switch {
		case at < 0:
		case !format.perLine && len(documents) > 1:
			return reading{}, fmt.Errorf("line %d: found %s, but the input holds %d JSON documents. Open one at a time",
				records[at].line, article(format.name), len(documents))
		default:
			return reading{reader: &formats[i], records: records}, nil
		}
	}
	return reading{}, fmt.Errorf("found %s at line %d, which is no known transcript. %s", describeJSON(first.Result), first.line, accepted)
}

// isMessageLog reports chat messages that a harness appended one by one, with no array around them.
func isMessageLog(documents []record) bool {
	return len(documents) > 1 && !slices.ContainsFunc(documents, func(r record) bool { return !r.Get("role").Exists() })
}

// asArray keeps each document on its line.
func asArray(documents []record) record {
	members, line := make([]string, len(documents)), documents[0].line
	for i, d := range documents {
		members[i] = strings.Repeat("\n", d.line-line) + d.Raw
		line = d.line + strings.Count(d.Raw, "\n")
	}
	return record{documents[0].line, gjson.Parse("[" + strings.Join(members, ",") + "]")}
}

func sniffLines(formats []reader, text string) *reader {
	seen := 0
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if seen++; seen > sniffedLines {
			break
		}
		values, _ := objectsOnLine(line)
		for _, value := range values {
			for i, format := range formats {
				if format.perLine && format.claims(gjson.Parse(value)) {
					return &formats[i]
				}
			}
		}
	}
	return nil
}
