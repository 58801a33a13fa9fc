package read

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/cursor"
	"carryover/core/internal/read/parse"
	"carryover/core/internal/read/pasted"
	"carryover/core/internal/read/requests"
)

// searchedLines bounds the search for a telling record: a session may open with
// a long run of side rows, and a paste with a few lines of shell.
const searchedLines = 500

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
func recogniseJSON(b *parse.Builder, formats []reader, text string) (found reading, err error) {
	if format := detectLines(formats, text); format != nil && !spansLines(text) {
		found.reader = format
		found.records, err = parse.SplitLines(b, text)
	}
	if err == nil && len(found.records) == 0 { // also if the only record shares its line with a fence
		found, err = recogniseDocument(b, formats, text)
	}
	if err != nil {
		return found, err
	}
	// JSON beside this much text is a quotation, perhaps not the transcript meant.
	if above := countProseAbove(text, found.records[0].Line); above > pasted.MostLinesAbove {
		b.Warn(found.records[0].Line, "read only the JSON that starts here, and none of the %d lines of text above it", above)
	}
	end := strings.LastIndexAny(text, "}]") + 1
	if below := pasted.CountTextLines(text[end:]); below > pasted.MostLinesAbove && documentStart(text, end) < 0 {
		b.Warn(lineAt(text, end), "read only the JSON that ends here, and none of the %d lines of text below it", below)
	}
	return found, nil
}

// recogniseDocument is for JSON that is not laid out a record to a line.
func recogniseDocument(b *parse.Builder, formats []reader, text string) (reading, error) {
	documents, err := splitDocuments(text)
	if err != nil {
		return reading{}, err
	}
	if isMessageLog(documents) && isMostlyJSON(text) {
		documents = []parse.Record{joinMessages(b, documents)}
	}
	first := documents[0]
	elements := withoutArrays(documents)
	isLog := len(documents) > 1 && slices.ContainsFunc(documents, func(r parse.Record) bool { return requests.Detect(r.Result) })
	for i, format := range formats {
		records := documents
		if format.perLine {
			records = elements
		}
		if format.detect == nil || isLog && !format.perLine && len(formats) > 1 {
			continue
		}
		at := slices.IndexFunc(records[:min(len(records), searchedLines)], func(r parse.Record) bool { return format.detect(r.Result) })
		switch {
		case at < 0:
		case !format.perLine && len(documents) > 1:
			return reading{}, fmt.Errorf("line %d: found %s, but the input holds %d JSON documents. Open one at a time",
				records[at].Line, article(format.name), len(documents))
		default:
			warnOfCheckpoints(b, documents)
			return reading{reader: &formats[i], records: records}, nil
		}
	}
	return reading{}, fmt.Errorf("found %s at line %d, which is no known transcript. %s",
		describeJSON(first.Result), first.Line, parse.Accepted)
}

// withoutArrays gives the records of a session that `jq -s` has wrapped, or of several.
func withoutArrays(documents []parse.Record) (records []parse.Record) {
	for _, d := range documents {
		if d.IsArray() {
			records = append(records, d.Elements(d.Result)...)
		} else {
			records = append(records, d)
		}
	}
	return records
}

// warnOfCheckpoints marks where a second of Gemini's starts, since they have no header to show it.
func warnOfCheckpoints(b *parse.Builder, documents []parse.Record) {
	for _, d := range documents[1:] {
		if d.IsArray() && d.Get("0.parts").Exists() {
			b.WarnOfAnotherSession(d.Line)
		}
	}
}

// isMessageLog reports chat messages that a harness appended one by one, with no array around them.
func isMessageLog(documents []parse.Record) bool {
	isOther := func(r parse.Record) bool { return !r.Get("role").Exists() || cursor.Detect(r.Result) }
	return len(documents) > 1 && !slices.ContainsFunc(documents, isOther)
}

// joinMessages makes an array of a log's messages, and keeps each on its line.
func joinMessages(b *parse.Builder, documents []parse.Record) parse.Record {
	documents = b.WithoutRestarts(documents)
	members, line := make([]string, len(documents)), documents[0].Line
	for i, d := range documents {
		if i > 0 && d.Raw == documents[0].Raw && parse.Keyword(d.Get("role")) == "system" {
			b.WarnOfAnotherSession(d.Line)
		}
		members[i] = strings.Repeat("\n", d.Line-line) + d.Raw
		line = d.Line + strings.Count(d.Raw, "\n")
	}
	return parse.Record{Line: documents[0].Line, Result: gjson.Parse("[" + strings.Join(members, ",") + "]")}
}

func detectLines(formats []reader, text string) *reader {
	seen, several := 0, hasSeveralRecords(text)
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if seen++; seen > searchedLines {
			break
		}
		values, _ := parse.ObjectsOnLine(line)
		for _, value := range values {
			for i, format := range formats {
				// One request alone is no log.
				if format.perLine && (several || format.id != requestsID) && format.detect(gjson.Parse(value)) {
					return &formats[i]
				}
			}
		}
	}
	return nil
}

func hasSeveralRecords(text string) bool {
	records := 0
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimLeft(line, " \t"), "{") {
			if records++; records > 1 {
				return true
			}
		}
	}
	return false
}
