package core

import (
	"cmp"
	"slices"

	"carryover/core/internal/notes"
	"carryover/core/internal/recall"
	"carryover/core/view"
)

// Recall answers a question with passages of the whole past, in at most budget tokens of the session's Counter; 0 means
// view.DefaultRecallBudget. Given a reference such as "line 12 of NAME", it returns that item instead.
// The origins are the earlier sessions that this one continues, nearest first.
func (s *Session) Recall(question string, budget int, origins ...*Session) (view.Recalled, error) {
	sessions := append([]*Session{s}, origins...)
	var sources []recall.Source
	for i, each := range slices.Backward(sessions) {
		if s.masks != maskNothing {
			question = each.secrets.masker().Mask(question)
			each = each.maskedBy(sessions)
		}
		if i > 0 {
			each = each.asContinuedBy(sessions[i-1])
		}
		sources = append(sources, recall.Source{Name: each.name, Transcript: each.transcript, Facts: each.facts})
	}
	defer s.counter.lock()()
	return recall.Answer(sources, question, cmp.Or(budget, view.DefaultRecallBudget), s.counter.bpe.Count)
}

// asContinuedBy leaves out what a session has gained since the next was made from it.
func (s *Session) asContinuedBy(next *Session) *Session {
	_, items := notes.OriginOf(next.transcript.Items)
	if items == 0 || items >= len(s.transcript.Items) {
		return s
	}
	t := *s.transcript
	t.Items = t.Items[:items]
	return s.with(s.name, &t, s.masks)
}

// ReferredTo is the name of the transcript that a reference from a state points into, or empty if a text holds none.
func ReferredTo(text string) string { return recall.FileIn(text) }

// maskedBy also masks the credentials that the others know, since one session may quote a password that only another names as one.
func (s *Session) maskedBy(sessions []*Session) *Session {
	s = s.Masked()
	for _, other := range sessions {
		if other.secrets == s.secrets {
			continue
		}
		if t := other.secrets.masker().Transcript(s.transcript); t != s.transcript {
			s = s.with(s.name, t, maskAll)
		}
	}
	return s
}
