package repeats

import (
	"slices"
	"strings"
	"unicode"

	"carryover/core/internal/text/prose"
)

var summaryWords = []string{"summary", "recap", "tl;dr", "synopsis", "so far", "digest"}

// markSummaries marks a section that calls itself a summary, changes as the
// thread goes on, and is mostly in words that the thread has used.
func (f *finder) markSummaries() {
	var sections [][]*line
	for m := range f.inputs {
		for i := 0; i < len(m.lines); i++ {
			if section := summaryAt(m.lines[i:]); section != nil {
				sections, i = append(sections, section), i+len(section)-1
			}
		}
	}
	if !f.inMostTurns(len(sections)) {
		return
	}
	inSummary := map[*line]bool{}
	for _, l := range slices.Concat(sections...) {
		inSummary[l] = true
	}
	thread := map[string]bool{}
	for _, m := range f.messages {
		for _, l := range m.lines {
			if !inSummary[l] {
				for _, stem := range stems(l.text) {
					thread[stem] = true
				}
			}
		}
	}

	restated, all, changes := 0, 0, false
	for l := range inSummary {
		changes = changes || !f.inEveryTurn(l.tally.messages)
		for _, stem := range stems(l.text) {
			if all++; thread[stem] {
				restated++
			}
		}
	}
	if summary := (&block{kind: summarise}); changes && 5*restated >= 2*all {
		for l := range inSummary {
			l.markAs(mark{block: summary})
		}
	}
}

// summaryAt returns the lines of the summary that the first line announces, if it does.
func summaryAt(lines []*line) []*line {
	const longestLabel = 48
	title := lines[0]
	label := title.text
	if title.role == content {
		var found bool
		if label, _, found = strings.Cut(label, ":"); !found {
			return nil
		}
	}
	if len(label) > longestLabel || title.role == closing {
		return nil
	}
	if label = strings.ToLower(label); !prose.ContainsAny(label, summaryWords...) {
		return nil
	}
	if title.role == content {
		return lines[:1]
	}
	// Without a closing tag, only bullets show that it goes on past one line.
	goesOn := func(l *line) bool { return title.role == opening || l.listed && lines[1].listed && !l.afterGap }
	end := 1
	for end < len(lines) && lines[end].role == content && (end == 1 || goesOn(lines[end])) {
		end++
	}
	// "The conversation so far:" may be the thread itself.
	if end == 1 || lines[1].name != "" && !strings.Contains(label, "summary") {
		return nil
	}
	return lines[1:end]
}

// stems gives the start of each longer word, which most of its forms share.
func stems(text string) []string {
	const shortest, stem = 4, 5
	var found []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if len(word) >= shortest {
			found = append(found, word[:min(len(word), stem)])
		}
	}
	return found
}
