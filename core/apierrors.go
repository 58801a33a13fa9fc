package core

import (
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// FindErrors lists the recorded API errors that have a text. Like Kept, it ignores case, spacing and quotes.
func (s *Session) FindErrors(text string) []view.APIError {
	defer s.counter.lock()()
	subject := s.audit().Text(text)
	if subject == nil {
		return nil
	}
	return apiErrors(subject.Refusals())
}

// apiErrors gives each error once, from the one that came last.
func apiErrors(refusals []transcript.Refusal) []view.APIError {
	const longest = 2000 // a gateway's error can be a whole web page
	type sameError struct {
		text                  string
		compaction, inherited bool
	}
	var found []view.APIError
	index := map[sameError]int{}
	for _, r := range slices.Backward(refusals) {
		key := sameError{withoutRequestID(r.Text), r.Compaction, r.Origin != nil}
		at, seen := index[key]
		if !seen {
			at, index[key] = len(found), len(found)
			found = append(found, view.APIError{Text: clip.Line(r.Text, longest), Compaction: r.Compaction})
		}
		found[at].Lines = append(found[at].Lines, r.Line)
	}
	for _, e := range found {
		slices.Reverse(e.Lines)
	}
	return found
}

// withoutRequestID removes the one part in which two tries of a request differ.
func withoutRequestID(text string) string {
	before, after, _ := strings.Cut(text, "req_")
	return before + strings.TrimLeft(after, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz")
}
