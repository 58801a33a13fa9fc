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

// candidate is one of the best passages.
type candidate struct {
	at     int
	stems  []int // numbered
	tokens int
}

func (p *past) search(question string) (view.Recalled, error) {
	p.read()
	s := &search{past: p, query: newQuery(question)}
	s.scan()
	s.rank()
	note := ""
	if len(s.absent) > 0 && len(s.dense) == 0 {
		note = "It never says: " + clean(clip.Line(strings.Join(s.absent, ", "), 80)) + ".\n"
	}
	if p.count(note) > p.budget/8 {
		note = ""
	}
	order := s.choose(p.budget - p.count(opening+"\n"+note))
	if len(order) == 0 {
		return view.Recalled{Text: noMatch + " Try the words that were used then, or a name.\n", Passages: []view.Passage{}}, nil
	}
	return s.answer(order, note)
}

func (s *search) textOf(at int) string {
	return s.passages[at].In(s.entries[s.passages[at].entry].text)
}

// candidates lists the best passages, the best first, and each text once.
func (s *search) candidates() (found []candidate, stems int) {
	var ranked []int
	for at := range s.passages {
		if s.passages[at].value > 0 {
			ranked = append(ranked, at)
		}
	}
	slices.SortFunc(ranked, func(a, b int) int {
		if order := s.passages[b].value - s.passages[a].value; order != 0 {
			return int(math.Copysign(1, order))
		}
		return a - b
	})
	seen, numbers := map[string]int{}, map[string]int{}
	for _, at := range ranked {
		text := s.textOf(at)
		if len(found) >= min(200+s.budget/20, 2000) || s.passages[at].value < 0.2*s.passages[ranked[0]].value {
			break
		}
		if seen[text]++; seen[text] > 1 {
			continue
		}
		c := candidate{at: at, tokens: s.count(quoted(s.shown(at, at+1)))}
		eachWord(text, nil, func(word string, _ bool) { c.add(numbers, stemOf(word)) })
		for _, word := range prose.Words(text) {
			if word[0] >= 0xE0 { // which covers the scripts without spaces
				c.add(numbers, word)
			}
		}
		found = append(found, c)
	}
	return found, len(numbers)
}

func (c *candidate) add(numbers map[string]int, stem string) {
	n, known := numbers[stem]
	if !known {
		n = len(numbers)
		numbers[stem] = n
	}
	if !slices.Contains(c.stems, n) {
		c.stems = append(c.stems, n)
	}
}

// choose takes passages until the room is full, each time the one that adds most. It lists them in that order.
func (s *search) choose(room int) (order []int) {
	candidates, stems := s.candidates()
	said := make([]bool, stems)
	takenOf := make([]float64, len(s.entries))
	headed := make([]bool, len(s.entries))
	cost := func(at, tokens int) int {
		if !headed[s.passages[at].entry] {
			tokens += 8
		}
		return tokens
	}
	take := func(at int) {
		if e := s.passages[at].entry; !s.passages[at].taken {
			text := s.shown(at, at+1)
			tokens := s.count(quoted(text))
			if !headed[e] {
				tokens = s.count(block(s.passage(e, text)))
			}
			if tokens <= room || len(order) == 0 {
				room, order, s.passages[at].taken, headed[e] = room-tokens, append(order, at), true, true
			}
		}
	}
	for {
		best, most := -1, 0.0
		for i, c := range candidates {
			if c.stems == nil || cost(c.at, c.tokens) > room && len(order) > 0 {
				continue
			}
			fresh := 0
			for _, stem := range c.stems {
				if !said[stem] {
					fresh++
				}
			}
			gain := s.passages[c.at].value * math.Pow(float64(fresh)/float64(len(c.stems)), 0.5) /
				math.Pow(float64(cost(c.at, c.tokens)), 0.1) / (1 + 0.03*takenOf[s.passages[c.at].entry])
			if gain > most {
				best, most = i, gain
			}
		}
		if best < 0 {
			return order
		}
		c := &candidates[best]
		for _, stem := range c.stems {
			said[stem] = true
		}
		take(c.at)
		takenOf[s.passages[c.at].entry]++
		if c.stems = nil; s.passages[c.at].taken && len(order) < 8 {
			if other := s.partner(c.at); other >= 0 {
				take(other)
			}
		}
	}
}

// partner is the passage without which another would mislead: the answer to a question, or the question of an answer. It may be -1.
func (s *search) partner(at int) int {
	const terse = 80 // bytes
	from := s.passages[at].entry
	e, asks := &s.entries[from], prose.HasQuestion(s.textOf(at))
	if !e.isSpoken() {
		return -1
	}
	if before := s.spoken(from, -1); e.IsPrompt() && len(e.text) <= terse && !asks && before != nil && !before.IsPrompt() &&
		prose.HasQuestion(s.textOf(before.end-1)) {
		return before.end - 1
	}
	if after := s.spoken(from, 1); asks && after != nil && after.IsPrompt() != e.IsPrompt() && (e.IsPrompt() || at == e.end-1) {
		for i := from + 1; e.IsPrompt() && i < len(s.entries) && !s.entries[i].IsPrompt(); i++ {
			if reply := &s.entries[i]; reply.Kind == transcript.Assistant && reply.end > reply.first {
				after = reply // the turn's last message answers; its first only says what the agent will do
			}
		}
		return after.first
	}
	return -1
}

// spoken is the nearest message on one side of an entry, or nil.
func (s *search) spoken(from, step int) *entry {
	for i := from + step; i >= 0 && i < len(s.entries); i += step {
		if e := &s.entries[i]; e.isSpoken() && e.end > e.first {
			return e
		}
	}
	return nil
}
