package core

import (
	"strings"

	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Digest says how the session stands, with the figures of Budget, Overview and Stuck.
func (s *Session) Digest() view.Digest {
	budget, _ := s.Budget(view.Cut{}) // the default cut is always valid
	digest := view.Digest{Fullness: budget.Fullness(), Compactions: s.Overview().Counts.Compactions}
	if stuck := s.Stuck(); stuck != nil {
		digest.Stuck = stuck.Title
	}
	return digest
}

// Typed is the text of the user's messages, to search in: each distinct line once, in order, and with no credential.
func (s *Session) Typed() string {
	var typed strings.Builder
	seen := map[string]bool{}
	for _, item := range s.transcript.Items {
		if item.Kind != transcript.User {
			continue
		}
		for line := range strings.Lines(prose.Typed(s.secrets.masker().Mask(item.Text))) {
			if line = strings.TrimSpace(line); line != "" && !seen[line] {
				seen[line] = true
				typed.WriteString(line + "\n")
			}
		}
	}
	return strings.ToValidUTF8(typed.String(), "\uFFFD")
}
