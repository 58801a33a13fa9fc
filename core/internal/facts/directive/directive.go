// Package directive finds, with no model, the parts of a prompt that tell the
// agent how to work or that put it right. It is a heuristic: docs/forgotten.md
// says what counts, and docs/accuracy.md how often it is found.
package directive

import (
	"strings"

	"carryover/core/internal/text/prose"
)

// Span is a directive or a correction: prompt[Start:End], word for word.
type Span struct {
	Start, End int
	Correction bool
}

// In returns the span's text.
func (s Span) In(prompt string) string { return prompt[s.Start:s.End] }

// Find returns the directives and corrections in the text of a prompt, in order and without overlap.
func Find(prompt string) []Span {
	const (
		brief = 1000 // a longer prompt is mostly pasted, but for its first and last paragraphs
		terse = 60   // a correction this short needs what follows it: "No, not that. Round to even."
	)
	from, to := typed(prompt)
	all := outerSentences(prompt, from, to)
	var found []Span
	for i := 0; i < len(all); i++ {
		s := all[i]
		mine := to-from <= brief || s.paragraph == all[0].paragraph || s.paragraph == all[len(all)-1].paragraph
		switch words := wordsOf(prompt[s.start:s.end]); {
		case mine && words.correct():
			if s.end-s.start < terse && i+1 < len(all) && all[i+1].paragraph == s.paragraph {
				i++
			}
			found = append(found, Span{s.start, all[i].end, true})
		case words.command(), mine && words.wish(), s.listedAsRule && words.imperative():
			found = append(found, Span{Start: s.start, End: s.end})
		}
	}
	return found
}

// outerSentences leaves out the middle of a huge prompt, and the sentences that this cuts.
// That only bounds the time: [sentences] takes less from each end.
func outerSentences(prompt string, from, to int) []oldSentence {
	const scanned = 250_000 // bytes from each end
	if to-from <= 2*scanned {
		return sentences(prompt, from, to)
	}
	head, tail := sentences(prompt, from, from+scanned), sentences(prompt, to-scanned, to)
	head = head[:max(0, len(head)-1)]
	for _, s := range tail[min(1, len(tail)):] {
		s.paragraph += scanned // past any of the head's
		head = append(head, s)
	}
	return head
}

// typed is the part of a prompt that its author wrote, without the harness's markup.
func typed(prompt string) (from, to int) {
	const request, opening, closing = prose.CodexRequest, "<command-args>", "</command-args>"
	switch start := strings.TrimSpace(prompt); {
	case strings.HasPrefix(start, "<bash-input>"):
		return 0, 0
	case strings.HasPrefix(start, "<command-"):
		if from, to = strings.Index(prompt, opening), strings.LastIndex(prompt, closing); from < 0 || to < from {
			return 0, 0
		}
		return from + len(opening), to
	case strings.HasPrefix(start, "# ") && strings.Contains(prompt, request):
		return strings.Index(prompt, request) + len(request), len(prompt)
	}
	return 0, len(prompt)
}
