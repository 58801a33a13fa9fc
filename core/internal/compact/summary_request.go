package compact

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"carryover/core/internal/secret"
	"carryover/core/view"
)

// requestID changes with every byte of the request, so an answer fits only its own.
func (s *Summary) requestID() string {
	sum := sha256.Sum256([]byte(s.Template.Request(s.Seen).Text()))
	return hex.EncodeToString(sum[:12])
}

// Request is what a model must be sent to write the summary, without its size.
func (s *Summary) Request(input Input) view.SummaryRequest {
	prompt, screen := s.Template.Request(s.Seen), s.screen(input)
	prompt.User, _ = screen.Veil(prompt.User)
	return view.SummaryRequest{ID: s.requestID(), Prompt: prompt, Masked: screen.Found()}
}

// restored puts the credentials back into an answer.
func (s *Summary) restored(input Input, answer string) string {
	if !secret.HasPlaceholder(answer) {
		return answer
	}
	_, restore := s.screen(input).Veil(s.Template.Request(s.Seen).User)
	return restore(answer)
}

// screen knows the transcript's secrets, and those of texts that a strategy cut or wrote.
func (s *Summary) screen(input Input) *secret.Screen {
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
			found = append(append(found, secret.Find(e.Text)...), secret.Severed(known, whole, e.Text)...)
		}
	}
	return secret.NewScreen(found)
}
