package steps

import (
	"cmp"
	"fmt"

	"carryover/core/internal/compact"
	"carryover/core/internal/summary"
	"carryover/core/transcript"
	"carryover/core/view"
)

// SummaryTokens is a parameter of every strategy that calls Summarise.
var SummaryTokens = compact.Number("summary_tokens", 3000, 100, 100_000, compact.Fitted,
	"Size of the stand-in summary, at most a tenth of the window or 500. Real ones run from 2,000 to 3,300.")

// Summarise returns the summary of what it is given, by the plan's summariser,
// or by the stand-in where that has none. The user's template overrides the strategy's own.
func Summarise(c *compact.Context, own *summary.Template, given []compact.Entry) *compact.Summary {
	s := ChosenSummary(c, own, given)
	if s.Text == "" {
		s.Text, s.Author = standIn(c, s), view.StandIn
	}
	return s
}

// ChosenSummary has no text where the stand-in would have to write it.
func ChosenSummary(c *compact.Context, own *summary.Template, given []compact.Entry) *compact.Summary {
	s := &compact.Summary{Template: cmp.Or(c.Plan.Template, own), Author: c.Plan.Summariser}
	if c.Plan.Prompt.User != "" {
		s.Template = s.Template.Edited(c.Plan.Prompt)
	}
	for _, e := range given {
		// These two have no text, but the reader should know of the gap.
		if !e.Hidden || e.Item.Kind == transcript.Opaque || e.Item.Kind == transcript.Media && e.Reason == LabelOnly(e.Item) {
			s.Seen = append(s.Seen, transcript.Entry{Item: e.Item, Text: e.Seen()})
		}
	}
	switch s.Author {
	case view.Recorded:
		useRecorded(c, s)
	case view.Supplied, view.Model:
		useAnswer(c, s)
	default:
	}
	return s
}

func standIn(c *compact.Context, s *compact.Summary) string {
	const smallest = 500
	size := min(c.Value(SummaryTokens.Key), max(smallest, c.Cut.Window/10))
	given := summary.Given{Seen: s.Seen, Facts: c.Facts(), Items: c.Point.Items, Directory: c.Transcript.Directory}
	if !s.Template.Accumulates() {
		return summary.Extract(s.Template, given, size)
	}
	// A handover only grows, so its size is a limit and not an aim.
	return summary.ExtractWithin(s.Template, given, size, func(text string) int {
		return c.Estimator.Measure([]transcript.Entry{{Item: compact.NewItem(transcript.Summary, "", "", text), Text: text}}).Each[0]
	})
}

// LabelOnly is the reason for hiding an attachment from the summariser, which is still told of it.
func LabelOnly(media *transcript.Item) string {
	return "only its label is sent, " + media.Attachment.Label()
}

// StandInInstead ends each warning that the chosen summariser has no text.
const StandInInstead = ", so this is the stand-in summary."

func useRecorded(c *compact.Context, s *compact.Summary) {
	if s.Text = c.RecordedSummary(); s.Text == "" {
		s.Warnings = append(s.Warnings, "The transcript records no readable summary at this cut"+StandInInstead)
		return
	}
	// Claude Code and opencode do not show their summariser the tail that they keep.
	tail := map[*transcript.Item]bool{}
	for _, e := range c.Transcript.Compactions[c.Point.Compactions].Entries {
		tail[e.Item] = e.Item.FromModel() || e.Item.Tool != nil
	}
	for _, e := range compact.Where(c.Entries, compact.Stays) {
		delete(tail, e.Item)
	}
	if gap := compact.Where(c.Entries, func(e compact.Entry) bool { return tail[e.Item] }); len(gap) > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("The recorded summary does not cover %s that its own agent kept word for word, "+
			"and that this strategy does not keep.", view.Plural(len(gap), "item")))
	}
}

// HideCiphertext marks encrypted summaries, which only their own provider can read.
func HideCiphertext(entries []compact.Entry) []compact.Change {
	encrypted := compact.Where(entries, func(e compact.Entry) bool { return e.Item.Kind == transcript.Opaque })
	return compact.Mark(encrypted, view.Unseen, "it is encrypted for another agent")
}

// AmongLatest is the reason for keeping the end of a conversation word for word.
const AmongLatest = "among the latest messages"

// NothingToSummarise is the outcome where HasConversation is false.
var NothingToSummarise = compact.Skipped("nothing to summarise", "There is no earlier conversation for a summary to replace.")
