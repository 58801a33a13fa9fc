package facts

import (
	"cmp"
	"slices"
	"strings"

	"carryover/core/internal/facts/directive"
	"carryover/core/internal/facts/report"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// touched is the share of the user's terms that a message of the agent's has, if it speaks of them.
const touched = 0.34

// readRequests holds a request until the agent closes a turn. A question that another request
// came on top of holds for one more, if the agent has said nothing to it.
func readRequests(x *exchange) func() {
	const fewestTerms, life, weight = 3, 3, 0.9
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
			open.endIf(func(e *entry) bool { return strings.HasPrefix(x.typed, e.Quote) }) // it was typed again, with more
			f := Fact{Author: User, Text: x.requestText(), Quote: clip.Head(x.typed, 600), Weight: weight}
			if plan := planIn(x.typed); plan != "" {
				f.Text, f.Quote = planRequest+titleOf(plan), titleOf(plan)
			}
			open.add(x.item, f, life)
		case x.item.Kind == transcript.Assistant && len(open.entries) > 1:
			said := prose.TermsOf(x.item.Text)
			for _, e := range open.entries {
				if e.terms.Share(said) >= touched {
					e.terms = nil
				}
			}
		}
		if x.closer != nil {
			open.endIf(func(e *entry) bool {
				return e.number == x.number || len(e.terms) < fewestTerms || !prose.HasQuestion(e.Quote) ||
					e.terms.Share(x.report.Terms()) >= touched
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

// request is what an item asks of the model in the user's words, if anything. Only its expansion tells
// a slash command that does so from one that Claude Code runs itself.
func (x *exchange) request(item *transcript.Item) string {
	switch turn := x.turn(0); {
	case item == turn.Expansion && isMarkedUp(turn.Prompt):
		if typed := prose.Typed(turn.Prompt.Text); !isOwnCommand(typed) {
			return typed
		}
	case item == turn.Prompt && !isMarkedUp(item):
		typed := prose.Typed(item.Text)
		if command := slashCommand.Find(typed); command != typed && !isOwnCommand(typed) {
			return typed
		}
	case item.Kind == transcript.Result:
		typed, _ := Refused(item)
		return typed
	}
	return ""
}

func isMarkedUp(prompt *transcript.Item) bool {
	return prose.StartsWithAny(strings.TrimSpace(prompt.Text), "<command-", "<bash-input>")
}

func isOwnCommand(typed string) bool {
	return slices.Contains(ownCommands, strings.TrimSpace(slashCommand.Find(typed)))
}

// InContext is a prompt on one line, after the question that it answers if it says little alone. The message before it may be nil.
func InContext(prompt, before *transcript.Item) string {
	typed := prose.Typed(prompt.Text)
	if before == nil {
		return inContext(typed, nil)
	}
	return inContext(typed, report.Parse(before.Text).Replies(typed))
}

func inContext(typed string, replies []report.Reply) string {
	const longest = 600
	if len(replies) == 1 && replies[0].Words == typed {
		return replies[0].Text()
	}
	return cmp.Or(PlanRequest(typed), clip.Line(typed, longest))
}

const planRequest = "Implement the plan: "

// PlanRequest words a prompt that hands over a plan, by the plan's title. It is empty for any other.
func PlanRequest(typed string) string {
	if plan := planIn(typed); plan != "" {
		return planRequest + titleOf(plan)
	}
	return ""
}

var (
	slashCommand = pattern.New(`^/[\w:-]*(?:\s|$)`)
	// ownCommands are those with arguments that the agents run themselves.
	ownCommands = []string{"/compact", "/compress", "/clear", "/model", "/goal", "/rename", "/resume", "/export", "/effort"}
)

// typedSentences is what a prompt's author wrote, without what was pasted.
func typedSentences(typed string) (said []string) {
	for _, span := range directive.Typed(typed) {
		said = append(said, span.In(typed))
	}
	return said
}

func firstSentences(text string, n int) []string {
	said := prose.Sentences(clip.Head(text, 2000))
	return said[:min(len(said), n)]
}
