package facts

import (
	"strings"

	"carryover/core/internal/facts/report"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// readRequests holds a request until the agent closes a turn. A question that another request
// came on top of holds for one more, if the agent has said nothing to it.
func readRequests(x *exchange) func() {
	const fewestTerms, touched, life, weight = 3, 0.34, 3, 0.9
	open := pending{exchange: x, kind: view.RequestFact}
	return func() {
		switch open.age(); {
		case x.isNotes:
			open.endIf(func(e *entry) bool { return e.Sources[0].ID > x.item.ID && e.number < x.number })
			for _, text := range x.noted(notes.Briefing, notes.Unanswered) {
				open.add(x.item, Fact{Author: User, Text: text, Quote: text, Weight: weight}, life).number--
			}
		case x.asks:
			if len(open.entries) > 0 && cancelsPlan(x.typed) {
				open.endAll()
			}
			f := Fact{Author: User, Text: x.requestText(), Quote: clip.Head(x.typed, 600), Weight: weight}
			if plan := planIn(x.typed); plan != "" {
				f.Text, f.Quote = "Implement the plan: "+titleOf(plan), titleOf(plan)
			}
			open.add(x.item, f, life)
		case x.item.Kind == transcript.Assistant && len(open.entries) > 1:
			said := report.TermsOf(x.item.Text)
			for _, e := range open.entries {
				if e.terms.Share(said) >= touched {
					e.terms = nil
				}
			}
		}
		if x.closer != nil {
			open.endIf(func(e *entry) bool {
				return e.number == x.number || len(e.terms) < fewestTerms || !strings.ContainsAny(e.Quote, "?？؟") ||
					e.terms.Share(report.TermsOf(x.report.Text)) >= touched
			})
		}
	}
}

// requestText gives a short answer its question, and a slash command the start of what it stands for.
func (x *exchange) requestText() string {
	if x.item.Kind != transcript.Injected {
		return inContext(x.typed, x.replies)
	}
	text := x.item.Text
	if x.item.Topic == transcript.Skill {
		_, text, _ = strings.Cut(text, "\n") // its folder
	}
	return clip.Line(x.typed, 400) + " (" + clip.Line(strings.Join(firstSentences(text, 2), " "), 200) + ")"
}
