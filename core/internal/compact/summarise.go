package compact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/summary"
	"carryover/core/transcript"
	"carryover/core/view"
)

var summaryTokens = number("summary_tokens", 3000, 100, 100_000, fitted,
	"Size of the stand-in summary, at most a tenth of the window or 500. Real ones run from 2,000 to 3,300.")

// Summary is a step's summary, with all that is needed to ask a model for it, or to check it.
type Summary struct {
	Text     string // without the agent's framing
	Author   view.Author
	Template *summary.Template
	Seen     []transcript.Entry // what the summariser is given
	Answered bool               // Text is from the plan's Answers
	Warnings []string
}

// summariser is the part of a plan that says who writes the summary, and to which template.
type summariser struct {
	Summariser view.Author
	Template   *summary.Template // nil for the strategy's own
	Prompt     view.Prompt       // the user's edit of it, if any
	Summary    string
	Answers    map[string]string
}

var summarisers = []view.Author{view.StandIn, view.Recorded, view.Supplied, view.Model}

func newSummariser(choice view.Choice) (s summariser, err error) {
	s = summariser{Summariser: view.StandIn, Answers: choice.Answers}
	if summary.Tidy(choice.Summary) != "" {
		s.Summariser = view.Supplied
		if s.Summary, err = summary.FromAnswer(choice.Summary); err != nil {
			return s, err
		}
	}
	if choice.Summariser != "" {
		if s.Summariser, err = pick(summarisers, func(a view.Author) string { return string(a) }, string(choice.Summariser), "summariser"); err != nil {
			return s, err
		}
	}
	if choice.Template != "" {
		if s.Template, err = pick(summary.Templates, func(t *summary.Template) string { return t.ID }, choice.Template, "template"); err != nil {
			return s, err
		}
	}
	if strings.TrimSpace(choice.TemplateText) != "" {
		s.Prompt, err = summary.ParsePrompt(choice.TemplateText)
	}
	return s, err
}

// summarise returns the summary of what it is given, by the plan's summariser,
// or by the stand-in where that has none. The user's template overrides the strategy's own.
func (c *Context) summarise(own *summary.Template, given []Entry) *Summary {
	s := c.chosenSummary(own, given)
	if s.Text == "" {
		s.Text, s.Author = c.standIn(s), view.StandIn
	}
	return s
}

// chosenSummary has no text where the stand-in would have to write it.
func (c *Context) chosenSummary(own *summary.Template, given []Entry) *Summary {
	s := &Summary{Template: cmp.Or(c.Plan.Template, own), Author: c.Plan.Summariser}
	if c.Plan.Prompt.User != "" {
		s.Template = s.Template.Edited(c.Plan.Prompt)
	}
	for _, e := range given {
		// These two have no text, but the reader should know of the gap.
		if !e.Hidden || e.Item.Kind == transcript.Opaque || e.Item.Kind == transcript.Media && e.Reason == labelOnly(e.Item) {
			s.Seen = append(s.Seen, transcript.Entry{Item: e.Item, Text: e.Seen()})
		}
	}
	switch s.Author {
	case view.Recorded:
		c.useRecorded(s)
	case view.Supplied, view.Model:
		c.useAnswer(s)
	default:
	}
	return s
}

func (c *Context) standIn(s *Summary) string {
	const smallest = 500
	size := min(c.Value(summaryTokens.Key), max(smallest, c.Cut.Window/10))
	if !s.Template.Accumulates() {
		return summary.Extract(s.Template, s.Seen, c.Transcript.Directory, size)
	}
	// A handover only grows, so its size is a limit and not an aim.
	return summary.ExtractWithin(s.Template, s.Seen, c.Transcript.Directory, size, func(text string) int {
		return c.Estimator.Measure([]transcript.Entry{{Item: made(transcript.Summary, "", "", text), Text: text}}).Each[0]
	})
}

func labelOnly(media *transcript.Item) string {
	return "only its label is sent, " + media.Attachment.Label()
}

const standInInstead = ", so this is the stand-in summary."

func (c *Context) useAnswer(s *Summary) {
	s.Text = c.Plan.Summary
	if len(c.Plan.Answers) > 0 {
		if answer, found := c.Plan.Answers[s.requestID()]; found {
			text, err := summary.FromAnswer(answer)
			if s.Text, s.Answered = text, err == nil; err != nil {
				s.Warnings = append(s.Warnings, "The answer was not used: "+err.Error()+standInInstead)
			}
		} else if s.Text == "" {
			s.Warnings = append(s.Warnings, "The answer that you have was written for another cut, template or setting"+standInInstead)
		}
	}
	s.Text = s.restored(c.Input, s.Text)
}

func (c *Context) useRecorded(s *Summary) {
	if s.Text = c.RecordedSummary(); s.Text == "" {
		s.Warnings = append(s.Warnings, "The transcript records no readable summary at this cut"+standInInstead)
		return
	}
	// Claude Code and opencode do not show their summariser the tail that they keep.
	tail := map[*transcript.Item]bool{}
	for _, e := range c.Transcript.Compactions[c.Point.Compactions].Entries {
		tail[e.Item] = e.Item.FromModel() || e.Item.Tool != nil
	}
	for _, e := range where(c.Entries, stays) {
		delete(tail, e.Item)
	}
	if gap := where(c.Entries, func(e Entry) bool { return tail[e.Item] }); len(gap) > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("The recorded summary does not cover %s that its own agent kept word for word, and that this strategy does not keep.", view.Plural(len(gap), "item")))
	}
}

// RecordedSummary is the readable summary that the agent wrote at the cut, or empty.
func (s Input) RecordedSummary() string {
	t := s.Transcript
	if s.Point.Compactions == len(t.Compactions) || t.Before(s.Point.Compactions) != s.Point {
		return ""
	}
	recorded := t.Compactions[s.Point.Compactions]
	for _, item := range slices.Backward(t.Items[recorded.From:recorded.To]) {
		if item.Kind == transcript.Summary {
			return summary.Unframed(item.Text)
		}
	}
	return ""
}

// name is how notes and rows refer to a summary.
func (s *Summary) name() string { return string(s.Author) + " summary" }

// hideCiphertext marks encrypted summaries, which only their own provider can read.
func hideCiphertext(entries []Entry) []Change {
	return mark(where(entries, func(e Entry) bool { return e.Item.Kind == transcript.Opaque }), view.Unseen, "it is encrypted for another agent")
}

// hasConversation reports whether entries hold anything that a summary could replace.
func hasConversation(entries []Entry) bool { return slices.ContainsFunc(entries, isConversation) }

// summarised reports whether an earlier step has replaced the history.
func (c *Context) summarised() bool {
	return len(where(c.Entries, func(e Entry) bool { return e.Fate == view.Added && e.Item.Kind != transcript.Result })) > 0
}

var nothingToSummarise = skipped("nothing to summarise", "There is no earlier conversation for a summary to replace.")
