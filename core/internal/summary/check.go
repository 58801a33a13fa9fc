package summary

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/view"
)

// Check finds the sections that a summary lacks, and what it has lost of the previous one, which may be empty.
func (t *Template) Check(summary, previous string) view.Summary {
	var found view.Summary
	now := outlineOf(summary, t)
	for _, s := range t.sections {
		if !t.freeform && !now.headings[headingKey(s.heading)] {
			found.Missing = append(found.Missing, strings.TrimLeft(s.heading, "# "))
		}
	}
	const most = 2000 // of each: no real summary has as many, and each is looked for in the whole text
	text, failed := normal(summary), now.failures()
	for _, b := range outlineOf(previous, t).blocks {
		switch {
		case b.code != nil:
		case (b.slot == directives || strings.HasPrefix(b.text, userDirective)) && found.Directives < most:
			if wording := wordingOf(b.text); wording != "" && !strings.HasSuffix(wording, ":") {
				if found.Directives++; !strings.Contains(text, normal(wording)) {
					found.LostDirectives = append(found.LostDirectives, "“"+clip.Line(wording, 300)+"”")
				}
			}
		case b.number > 0 && found.Failures < most:
			found.Failures++
			// A template without the numbered list is held only to the failure's words.
			if t.has(attempts) && !keepsNumber(b, failed) || !t.has(attempts) && !strings.Contains(text, normal(clip.Head(b.text, 60))) {
				found.LostFailures = append(found.LostFailures, fmt.Sprintf("%d. %s", b.number, clip.Line(b.text, 200)))
			}
		}
	}
	return found
}

// wordingOf is the user's own words in a line: what it quotes, or all of it.
func wordingOf(line string) string {
	line = facts.OwnWords(strings.TrimPrefix(line, userDirective))
	for _, note := range []string{fromSummary, withdrawn} {
		line, _, _ = strings.Cut(line, note)
	}
	for _, marks := range [][2]string{{"“", "”"}, {`"`, `"`}} {
		start, end := strings.Index(line, marks[0]), strings.LastIndex(line, marks[1])
		if start < 0 || end <= start {
			continue
		}
		if lead := line[:start]; strings.HasSuffix(strings.TrimRight(lead, "* "), ":") || strings.Trim(lead, "*_") == "" {
			return line[start+len(marks[0]) : end]
		}
	}
	return line
}

var typography = strings.NewReplacer("’", "'", "‘", "'", "“", "'", "”", "'", `"`, "'", "*", "", "`", "", `\`, "")

// normal takes away what a faithful copy may change: case, spacing, quotation marks and emphasis.
func normal(text string) string {
	return strings.TrimRight(strings.Join(strings.Fields(strings.ToLower(typography.Replace(text))), " "), ".…")
}

// wordsOf keeps numbers and whole words, which tell one failure from another.
func wordsOf(text string) prose.Terms {
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(clip.Head(text, 600)), isBreak)
	slices.Sort(words)
	return slices.DeleteFunc(slices.Compact(words), func(word string) bool { return len(word) <= 3 && !unicode.IsDigit(rune(word[0])) })
}

func (o outline) failures() map[int]prose.Terms {
	numbered := map[int]prose.Terms{}
	for _, b := range slices.Backward(o.blocks) {
		if b.number > 0 {
			numbered[b.number] = wordsOf(b.text)
		}
	}
	return numbered
}

// keepsNumber reports whether a failure's number still stands for it, in any
// words: it must be much like it, and no number nearby more so.
func keepsNumber(failure block, numbered map[int]prose.Terms) bool {
	const alike, nearby = 0.3, 20
	was := wordsOf(failure.text)
	now, found := numbered[failure.number]
	own := was.Overlap(now)
	if !found || own < alike && len(was) > 0 {
		return false
	}
	for n := failure.number - nearby; n <= failure.number+nearby; n++ {
		if other := was.Overlap(numbered[n]); other > own && (other == 1 || other > own+alike) && own < 0.9 {
			return false
		}
	}
	return true
}
