package compact

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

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
	Answer   string             // Text as it was supplied, if it was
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

// Restored takes a text as the answer, and fills its placeholders for credentials.
func (s *Summary) Restored(input Input, answer string) string {
	if s.Answer = answer; input.Restore == nil || answer == "" {
		return answer
	}
	return input.Restore(answer)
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
