package steps

import (
	"fmt"
	"unicode/utf8"

	"carryover/core/internal/compact"
	"carryover/core/internal/summary"
	"carryover/core/view"
)

// useAnswer takes the summary that the user or their model gave.
func useAnswer(c *compact.Context, s *compact.Summary) {
	answer, found := c.Plan.Summary, false
	if len(c.Plan.Answers) > 0 {
		var own string
		if own, found = c.Plan.Answers[s.RequestID()]; found {
			answer = own
		} else if answer == "" {
			s.Warnings = append(s.Warnings, "The answer that you have was written for another cut, template or setting"+StandInInstead)
		}
	}
	if answer == "" && !found {
		return
	}
	text, err := summary.FromAnswer(answer)
	if err != nil {
		s.Warnings = append(s.Warnings, "The answer was not used: "+err.Error()+StandInInstead)
		return
	}
	if around := summary.Around(answer, text); around != "" {
		s.Warnings = append(s.Warnings, fmt.Sprintf("Only what is inside the answer's <summary> tags or code fence is used, and not the %s "+
			"outside. Take the tags or the fence away to use it all.", view.Plural(utf8.RuneCountInString(around), "character")))
	}
	s.Text = s.Restored(c.Input, text)
	s.Answer, s.Answered = answer, found
}
