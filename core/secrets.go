package core

import (
	"slices"

	"carryover/core/internal/secret"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

func findSecrets(t *transcript.Transcript) []secret.Secret {
	found := secret.Find(t.Title)
	for _, item := range t.Items {
		found = append(found, secret.Find(item.Original())...)
	}
	return found
}

// masker hides the transcript's credentials, and any others given, wherever they stand in a text.
func (s *Session) masker(others ...secret.Secret) func(string) string {
	masker := secret.NewMasker(slices.Concat(s.secrets(), others))
	return func(text string) string { return string(masker.Mask([]byte(text))) }
}

// label prepares a name from the file for a report.
func (s *Session) label(name string) string {
	return clip.Line(secret.Mask(name, s.secrets()...), 255)
}
