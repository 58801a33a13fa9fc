//go:build !js

package main

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"carryover/core"
	"carryover/core/vocabulary"
)

var parent = regexp.MustCompile(`"parentUuid": ?"[^"]*"`)

// compacting is chain with a compaction wherever so many tokens have passed without one. Each has the next of the corpus's
// real summaries. The Go files get new names in every megabyte, or later rounds would state no new fact.
func compacting(corpus string, size, every int) ([]byte, error) {
	whole, err := chain(corpus, 0)
	if err != nil {
		return nil, err
	}
	var summaries []string
	for line := range bytes.Lines(whole) {
		if gjson.GetBytes(line, "isCompactSummary").Bool() {
			summaries = append(summaries, gjson.GetBytes(line, "message").Raw)
		}
	}
	if len(summaries) == 0 {
		return nil, errors.New("the corpus has no summary")
	}
	counter, err := vocabulary.Counter(core.O200kBase)
	if err != nil {
		return nil, err
	}
	chained, err := chain(corpus, size)
	var session []byte
	tokens, made, answers := 0, 0, false
	for line := range bytes.Lines(chained) {
		row := gjson.GetManyBytes(line, "type", "isSidechain", "isCompactSummary", "parentUuid", "message")
		if main := !row[1].Bool() && row[4].Exists(); main {
			if tokens >= every && answers && row[0].Str == "assistant" {
				made++
				added := fmt.Appendf(nil, `{"type":"system","subtype":"compact_boundary","uuid":"b%d","parentUuid":null,"logicalParentUuid":%s}
{"type":"user","isCompactSummary":true,"uuid":"s%[1]d","parentUuid":"b%[1]d","message":%[3]s}
`, made, row[3].Raw, summaries[made%len(summaries)])
				line, tokens = slices.Concat(added, parent.ReplaceAll(line, fmt.Appendf(nil, `"parentUuid":"s%d"`, made))), 0
			} else if row[2].Bool() {
				tokens = 0
			}
			for _, text := range appendTexts(nil, "", row[4]) {
				tokens += counter.Count(text)
			}
			answers = row[0].Str == "user"
		}
		line = bytes.ReplaceAll(line, []byte(".go"), fmt.Appendf(nil, "%d.go", len(session)/1e6))
		if session = append(session, line...); len(session) >= size {
			break
		}
	}
	return session, err
}
