package handover

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// The places of the briefing's lines. What is open follows them.
const (
	goalLine = iota
	ageLine
	requestLine
	earlierLine
	doingLine
	nextLine
	failingLine
	firstOpenLine
)

// briefing says what the session is for, where it stood at the cut, and what comes next.
func (p *past) briefing() []piece {
	const longest, longAgo = 260, 5
	var pieces []piece
	add := func(order int, label, text string, source *transcript.Item) {
		if text != "" {
			pieces = append(pieces, piece{section: notes.Briefing, order: order, text: label + text, source: source})
		}
	}
	request := ""
	if p.latest.Prompt != nil {
		request = p.request(longest)
	}
	for _, goal := range p.held(view.GoalFact) {
		label, length := notes.Goal, 2*longest
		if goal.WeightAt(p.end) <= facts.OpeningRequest {
			label, length = notes.Began, longest
		}
		add(goalLine, label, p.line(p.Facts.WithoutWithdrawn(goal, goal.Text, p.end), length), goal.Source(p.end))
		if since := p.requestsSince(goal.Source(p.end)); label == notes.Began && since >= longAgo {
			add(ageLine, "", "That was "+view.Plural(since, "request")+" ago, so it may be done.", nil)
		}
		if goal.Source(p.end) == p.latest.Prompt && (len(p.latest.Prompt.Text) <= length || p.handsOverPlan(p.latest.Prompt)) {
			request = "the one above."
		}
	}
	add(requestLine, "Latest request: ", request, p.latest.Prompt)
	add(doingLine, "At the cut: ", p.doing(longest), nil)
	add(nextLine, "Next: ", p.next(), nil)
	return pieces
}

func (p *past) requestsSince(item *transcript.Item) (n int) {
	for _, t := range slices.Backward(p.turns) {
		if t.Prompt == nil || t.Prompt.ID <= item.ID {
			break
		}
		if t.IsRequest() {
			n++
		}
	}
	return n
}

// request is the latest prompt, with the question that it answers if it says little alone.
func (p *past) request(length int) string {
	var before *transcript.Item
	if at := slices.Index(p.turns, p.latest); at > 0 {
		before = p.turns[at-1].Report()
	}
	if typed := prose.Typed(p.latest.Prompt.Text); len(typed) > length && facts.PlanRequest(typed) == "" {
		return p.bothEnds(typed, length)
	}
	return p.line(facts.InContext(p.latest.Prompt, before), 2*length)
}

// lastWithSubstance is the latest request that has more words than "go on" does, in any language.
func (p *past) lastWithSubstance() *facts.Turn {
	const bare = 2
	for _, t := range slices.Backward(p.turns) {
		if !t.IsRequest() {
			continue
		}
		if typed := prose.Typed(t.Prompt.Text); len(prose.Words(clip.Head(typed, 200))) > bare || strings.HasPrefix(typed, "/") {
			return t
		}
	}
	return p.latest
}

// bothEnds shortens a text to a line. What is asked often comes last, after whatever was pasted.
func (p *past) bothEnds(text string, length int) string {
	if whole := p.line(text, 2*length); clip.Units(whole) <= length+length/4 {
		return whole
	}
	end := p.line(clip.Tail(text, length/2), length)
	if _, words, found := strings.Cut(end, " "); found {
		end = words
	}
	return p.line(text, length/2) + " " + end
}

// doing is the agent's last word on the latest request, and its calls since.
func (p *past) doing(length int) string {
	replies := p.latest.Replies
	if len(replies) == 0 {
		return ""
	}
	if report := p.latest.Report(); report != nil {
		return "the agent had replied: “" + p.line(opening(clip.Head(report.Text, 2*length), length/3), length) + "”"
	}
	text := "the agent was at work."
	for _, item := range slices.Backward(replies) {
		if item.Kind == transcript.Assistant {
			text += " It last said: “" + p.bothEnds(prose.Plain(item.Text), length) + "”"
			break
		}
	}
	return text + " Its last call: " + p.callOf(replies[len(replies)-1].Tool) + "."
}

// opening joins a message's first sentences, until they have so many bytes. It stops at one that leads to a list or to code.
func opening(message string, least int) string {
	text := ""
	for _, sentence := range prose.Sentences(message) {
		if text += sentence + " "; strings.HasSuffix(sentence, ":") {
			return text + "…"
		}
		if len(text) >= least {
			break
		}
	}
	return text
}

// wasInterrupted reports whether the user stopped the agent, and has said nothing since.
func (p *past) wasInterrupted() bool {
	last := lastOf(p.Past, func(item *transcript.Item) bool {
		return item.Kind == transcript.User || item.FromModel() || isInterruption(item)
	})
	return last != nil && isInterruption(last)
}

func isInterruption(item *transcript.Item) bool {
	return item.Kind == transcript.Injected && prose.StartsWithAny(item.Text, "[Request interrupted by user", "<turn_aborted>")
}

func (p *past) next() string {
	isFresh := func(f *facts.Fact) bool { return p.latest.Prompt == nil || f.Source(p.end).ID > p.latest.Prompt.ID }
	switch asked, plan := p.asked(), p.held(view.PlanFact); {
	case p.wasInterrupted():
		return "the user interrupted the latest request. Ask before you go on with it."
	case len(p.latest.Replies) == 0 && p.latest.Prompt != nil:
		return "answer the latest request, which has had no reply."
	case len(p.latest.Replies) > 0 && p.latest.Report() == nil:
		return "go on with the latest request, from the last step."
	case asked != nil:
		return "wait for the user's answer to “" + p.line(asked.Text, 300) + "”"
	case slices.ContainsFunc(plan, isFresh):
		return "go on with the plan, unless the user says otherwise."
	case len(plan) > 0:
		return "the plan below is older than the latest request. Go on with it only if that and its reply leave it standing."
	case slices.ContainsFunc(p.held(view.GoalFact), func(goal *facts.Fact) bool { return goal.Weight == facts.StatedGoal }):
		return "go on towards the goal, which has not been reached."
	}
	return "wait for the user, unless the last reply leaves work to do."
}

// asked is the question with which the agent ended, if it did.
func (p *past) asked() *facts.Fact {
	for _, f := range slices.Backward(p.Facts.StatedBy(p.latest.Report())) {
		if f.Kind == view.QuestionFact && f.Holds(p.end) && prose.HasQuestion(f.Text) {
			return f
		}
	}
	return nil
}
