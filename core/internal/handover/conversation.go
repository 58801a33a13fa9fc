package handover

import (
	"math"
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// What a passage is worth, beside one of a report that closed a turn. These were chosen on the tuning half of `make eval`,
// whose figures move by about a point when any of them is halved or doubled.
const (
	typedWorth     = 3
	pastedWorth    = 0.6
	expansionWorth = 0.15 // a command's text is the same in every session
	correctedWorth = 0.5  // a report to which the user objected
	remarkWorth    = 0.45 // said in the course of a turn, so its report may overrule it
	unclosedWorth  = 0.7  // a remark that no report has followed
	toldWorth      = 0.5  // by a subagent or another tool
	planWorth      = 1
	summaryWorth   = 0.6
	codeWorth      = 0.6 // a factor
	passingWorth   = 0.5 // a factor, for a guess or narration in the last two turns
	leadWorth      = 1.3 // a factor, as a message tends to start with its answer
)

// decay is what is left of a weight of 1 at an age.
func decay(age int, halfLife float64) float64 { return math.Exp2(-float64(age) / halfLife) }

// readConversation lists the messages that a state can draw on, from the newest. Its amount follows the budget, not the session's length.
func (p *past) readConversation() []*document {
	const bytesPerToken, leastBytes, halfLife = 25, 100_000, 4 // turns
	const latestMessages = 3                                   // whose guesses and narration still say what the agent is about
	var all []*document
	left, hashes := max(leastBytes, bytesPerToken*p.Budget), p.endedCommits()
	later, messages := subjects{}, 0
	first := slices.IndexFunc(p.turns, (*facts.Turn).IsRequest)
	for i, t := range slices.Backward(p.turns) {
		if left < 0 && i != first {
			continue
		}
		recency := 1 + 2*decay(len(p.turns)-1-i, halfLife)
		for _, item := range slices.Backward(t.Replies) {
			if item.Kind == transcript.Assistant && left >= 0 {
				d := p.reply(item, recency*p.worthOf(item, i), hashes)
				if d.turn, messages = t, messages+1; len(p.turns)-i > 2 {
					d.scale(1, 0)
				} else if messages > latestMessages && item != t.Report() {
					d.scale(1, passingWorth)
				}
				if revisits := later.add(p.Cache, d); item != t.Report() || !t.Edits() {
					d.scale(1/(1+revisits/2), 1)
				}
				all, left = append(all, d), left-min(len(item.Text), mostOfAText)
			}
		}
		if t.Expansion != nil {
			all = append(all, p.document(t.Expansion, t.Expansion.Text, recency*expansionWorth))
		}
		if t.IsRequest() {
			all, left = append(all, p.prompt(t.Prompt, recency)), left-min(len(t.Prompt.Text), mostOfAText)
		}
	}
	return all
}

// subjects counts the messages that have each name. An account of a subject to which the agent kept
// coming back, as in a long search for a bug, has likely been overtaken. A report of edits has not.
type subjects map[int32]int

// add takes in a message, and gives the mean count that its names had until then.
func (s subjects) add(m *Cache, d *document) float64 {
	names, total := m.namesOf(d.item), 0
	for _, name := range names {
		total += s[name]
		s[name]++
	}
	return float64(total) / float64(max(1, len(names)))
}

func (p *past) worthOf(message *transcript.Item, turn int) float64 {
	isCorrection := func(f *facts.Fact) bool { return f.Kind == view.CorrectionFact }
	switch report := p.turns[turn].Report(); {
	case report == nil:
		return unclosedWorth
	case message != report:
		return remarkWorth
	case turn+1 < len(p.turns) && slices.ContainsFunc(p.Facts.StatedBy(p.turns[turn+1].Prompt), isCorrection):
		return correctedWorth
	}
	return 1
}

const shortPrompt = 400 // bytes

// prompt puts what the user typed far ahead of what they pasted. A short one is kept whole or not at all.
func (p *past) prompt(item *transcript.Item, recency float64) *document {
	d := p.document(item, prose.Typed(item.Text), pastedWorth*recency)
	typed := p.Cache.typedIn(d.text)
	if d.exact = true; len(d.text) <= shortPrompt {
		d.passages, d.worth = []passage{{end: len(d.text), parent: -1, terms: p.Cache.termsOf(d.text)}}, []float64{typedWorth * recency}
	}
	for i, passage := range d.passages {
		for _, span := range typed {
			if span.Start < passage.end && passage.start < span.End {
				d.worth[i] = typedWorth * recency
			}
		}
	}
	if p.handsOverPlan(item) {
		clear(d.worth)
	}
	return d
}

// reply leaves out what has since been found wrong, and work that is no longer open. A question stays, as the next prompt may answer it.
func (p *past) reply(item *transcript.Item, worth float64, hashes []string) *document {
	ended := slices.DeleteFunc(slices.Clone(hashes), func(hash string) bool { return !strings.Contains(item.Text, hash) })
	d := p.document(item, item.Text, worth)
	stated := p.Facts.StatedBy(item)
	for _, f := range stated {
		goesOn := slices.ContainsFunc(stated, func(other *facts.Fact) bool { return other.Quote == f.Quote && other.Holds(p.end) })
		if !goesOn && (f.Kind == view.DecisionFact || f.Kind == view.QuestionFact && !strings.HasSuffix(f.Quote, "?")) {
			ended = append(ended, f.Quote)
		}
	}
	if len(d.worth) > 0 {
		d.worth[0] *= leadWorth
	}
	d.strike(ended)
	return d
}

// endedCommits are the hashes of commits that are no more.
func (p *past) endedCommits() (hashes []string) {
	for _, f := range p.Facts.Ended(0, p.end) {
		if f.Kind != view.CommitFact || f.Revised {
			continue
		}
		if hash, _, _ := strings.Cut(f.Text, " "); len(hash) >= 7 && strings.Trim(hash, "0123456789abcdef") == "" {
			hashes = append(hashes, hash[:7])
		}
	}
	return hashes[max(0, len(hashes)-50):]
}
