package recall

import (
	"math"
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// search is one question being answered.
type search struct {
	*past
	*query
	passages []passage
	absent   []string // the words of the question that no passage has
	// strays is set where those are most of its words, so that it is probably about something else.
	strays bool
}

// scan cuts the past into passages, and weighs each term by how few entries have it.
func (s *search) scan() {
	having, lastIn, entries := make([]float64, len(s.terms)), make([]int, len(s.terms)), 0.0
	for i := range s.entries {
		e := &s.entries[i]
		e.first = len(s.passages)
		for at := 0; at < len(e.text); {
			span := prose.Span{Start: at, End: at + passageEnd(e.text[at:])}
			if at = span.End; strings.TrimSpace(span.In(e.text)) == "" {
				continue
			}
			terms := s.in(span.In(e.text))
			for _, t := range terms {
				if lastIn[t] != i+1 {
					having[t], lastIn[t] = having[t]+1, i+1
				}
			}
			s.passages = append(s.passages, passage{Span: span, entry: i, terms: terms})
		}
		if e.end = len(s.passages); e.end > e.first {
			entries++
		}
	}
	known := 0
	for i, n := range having {
		t := &s.terms[i]
		if t.weight *= math.Log(1+(entries+1)/(n+1)) * min(n, 1); t.word == "" {
			continue
		}
		if n == 0 {
			s.absent = append(s.absent, t.word)
		} else {
			known++
		}
	}
	s.strays = len(s.absent) > max(1, known) && s.dense == nil
}

// match values each passage by the terms that are in it or near it, and returns the most that one is worth.
func (s *search) match() (best float64) {
	for i := range s.passages {
		for _, t := range s.passages[i].terms {
			s.passages[i].value += s.terms[t].weight
		}
	}
	s.spread(0, 1, 0.5) // an answer follows the words of its question more often than it precedes them
	s.spread(len(s.passages)-1, -1, 0.3)
	for _, p := range s.passages {
		best = max(best, p.value*s.entries[p.entry].weight())
	}
	return best
}

// spread adds to each passage a share of the terms that it lacks and that those on one side of it have, less for each step away.
// A message is near the other messages, whatever calls lie between. A tool's text is near only its own.
func (s *search) spread(from, step int, share float64) {
	const perPassage, perMessage, least = 0.8, 0.6, 0.05
	spoken, local := make([]float64, len(s.terms)), make([]float64, len(s.terms))
	last := &entry{Item: &transcript.Item{}}
	for i := from; i >= 0 && i < len(s.passages); i += step {
		p := &s.passages[i]
		e := &s.entries[p.entry]
		keptLocal, keptSpoken, near := perPassage, 1.0, 0.0
		if e != last && (e.Tool == nil || e.Tool != last.Tool) {
			keptLocal = 0
		}
		if e.isSpoken() {
			if keptSpoken = perPassage; e != last {
				keptSpoken = perMessage
			}
		}
		for _, t := range p.terms {
			near -= s.terms[t].weight * max(local[t]*keptLocal, spoken[t]*keptSpoken)
		}
		for t := range s.terms {
			if local[t] > 0 || spoken[t] > 0 {
				local[t], spoken[t] = local[t]*keptLocal, spoken[t]*keptSpoken
				nearest := max(local[t], spoken[t])
				if near += s.terms[t].weight * nearest; nearest < least {
					local[t], spoken[t] = 0, 0
				}
			}
		}
		for _, t := range p.terms {
			if local[t] = 1; e.isSpoken() {
				spoken[t] = 1
			}
		}
		if last = e; e.Tool != nil {
			near *= perPassage
		}
		// Of the calls that only lie near a message, an edit alone says what came of it.
		isRelated := e.Tool == nil || e.Tool.Class == transcript.EditTool || slices.ContainsFunc(local, func(n float64) bool { return n > 0 })
		if e.isSpoken() || isRelated && !s.strays {
			p.value += share * near
		}
	}
}

// rank weighs each passage's match by who said it and how late, and by whether it states a fact.
// A question about the present, the beginning or the user also reaches such passages as share no word with it.
func (s *search) rank() {
	best := s.match()
	if best == 0 && (s.strays || !s.ofPresent && !s.ofBeginning && (!s.ofUser || s.absent != nil)) {
		return
	}
	var prompts, laterPrompts, laterMessages, laterItems float64
	for i := range s.entries {
		if e := &s.entries[i]; e.IsPrompt() && e.end > e.first {
			prompts++
		}
	}
	endsTurn := true
	for i := len(s.entries) - 1; i >= 0; i-- {
		e := &s.entries[i]
		if e.end == e.first {
			continue
		}
		late := 1 / (1 + laterMessages/10)
		weight, unmatched := e.weight()*(1+late/2), 0.05*late
		if s.ofPresent {
			unmatched += 0.3*late + 0.3/(1+laterItems/5)
		}
		switch laterItems++; {
		case e.IsPrompt():
			if s.ofUser {
				weight, unmatched = weight*1.2, unmatched+0.15+0.1/(1+laterPrompts)
			}
			if s.ofBeginning {
				unmatched += 0.6 / (prompts - laterPrompts)
			}
			laterPrompts, endsTurn = laterPrompts+1, true
		case e.Kind == transcript.Assistant && endsTurn:
			weight, endsTurn = weight*1.1, false
		case e.Kind == transcript.Call:
			endsTurn = false
		}
		if e.isSpoken() {
			laterMessages++
		}
		if s.strays && !s.ofPresent {
			unmatched = 0
		}
		for at := e.first; at < e.end; at++ {
			p := &s.passages[at]
			match := math.Pow(max(0, p.value)/max(best, 1e-9), 1.3) // so that one good match outweighs several poor ones
			p.value = weight * (match + unmatched/(1+float64(at-e.first)/20))
			if s.statesFact(at) {
				p.value *= 1.3
			}
		}
	}
}

func (s *search) statesFact(at int) bool {
	const most = 100 // of an item, as each is looked for in each passage
	e := &s.entries[s.passages[at].entry]
	stated := s.sources[e.source].Facts().StatedBy(e.Item)
	for _, f := range stated[:min(len(stated), most)] {
		if f.Kind != view.ReadFact && strings.Contains(s.textOf(at), clip.Head(f.Quote, 40)) {
			return true
		}
	}
	return false
}

// weight is how likely a text of its speaker is to be the answer, and no echo of it.
func (e *entry) weight() float64 {
	switch {
	case e.IsPrompt():
		return 1.1
	case e.Kind == transcript.Assistant:
		return 1
	case e.Kind == transcript.Summary:
		return 0.8
	case e.Kind == transcript.Thinking:
		return 0.7
	case e.Topic == transcript.Setup || e.Topic == transcript.Toolset:
		return 0.3
	case e.Tool == nil:
		return 0.5
	case e.Tool.Class == transcript.PlanTool || e.Tool.Class == transcript.OtherTool: // a subagent's report, or the user's choice
		return 0.7
	case e.Kind == transcript.Call:
		return 0.6
	case len(e.Tool.Paths) > 0 || e.Tool.Class == transcript.SearchTool:
		return 0.4
	}
	return 0.5
}
