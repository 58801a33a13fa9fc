package compact

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"carryover/core/internal/secret"
	"carryover/core/internal/summary"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Summary is a step's summary, with all that is needed to ask a model for it, or to check it.
type Summary struct {
	Text     string // without the agent's framing
	Author   view.Author
	Template *summary.Template
	Seen     []transcript.Entry // what the summariser is given
	Answered bool               // Text is from the plan's Answers
	Warnings []string
}

// Name is how notes and rows refer to a summary.
func (s *Summary) Name() string { return string(s.Author) + " summary" }

// RequestID changes with every byte of the request, so an answer fits only its own.
func (s *Summary) RequestID() string {
	sum := sha256.Sum256([]byte(s.Template.Request(s.Seen).Text()))
	return hex.EncodeToString(sum[:12])
}

// Request is what a model must be sent to write the summary, without its size.
func (s *Summary) Request(input Input) view.SummaryRequest {
	prompt, masker := s.Template.Request(s.Seen), s.masker(input)
	prompt.User, _ = masker.WithPlaceholders(prompt.User)
	return view.SummaryRequest{ID: s.RequestID(), Prompt: prompt, Masked: masker.Found()}
}

// Restored puts the credentials back into an answer.
func (s *Summary) Restored(input Input, answer string) string {
	if !secret.HasPlaceholder(answer) {
		return answer
	}
	_, restore := s.masker(input).WithPlaceholders(s.Template.Request(s.Seen).User)
	return restore(answer)
}

// masker knows the transcript's secrets, and those of texts that a strategy cut or wrote.
func (s *Summary) masker(input Input) *secret.Masker {
	var found []secret.Secret
	if input.Secrets != nil {
		found = slices.Clone(input.Secrets())
	}
	distinct := map[string]bool{}
	known := slices.DeleteFunc(slices.Clone(found), func(each secret.Secret) (repeated bool) {
		repeated, distinct[each.Value] = distinct[each.Value], true
		return repeated
	})
	for _, e := range s.Seen {
		if whole := e.Item.Original(); e.Item.ID < 0 || e.Text != whole {
			found = append(append(found, secret.Find(e.Text)...), secret.Fragments(known, whole, e.Text)...)
		}
	}
	return secret.NewMasker(found)
}

// RecordedSummary is the readable summary that the agent wrote at the cut, or empty.
func (in Input) RecordedSummary() string {
	t := in.Transcript
	if in.Point.Compactions == len(t.Compactions) || t.Before(in.Point.Compactions) != in.Point {
		return ""
	}
	recorded := t.Compactions[in.Point.Compactions]
	for _, item := range slices.Backward(t.Items[recorded.From:recorded.To]) {
		if item.Kind == transcript.Summary {
			return summary.Unframed(item.Text)
		}
	}
	return ""
}
