package recall

import (
	"math"

	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// choice is the passages taken so far.
type choice struct {
	*search
	room    int
	order   []int
	said    []bool    // by the number of a stem
	takenOf []float64 // by entry
}

// choose takes passages until the room is full, each time the one that adds most. It lists them in that order.
func (s *search) choose(room int) []int {
	const withPartners = 8 // the first so many
	candidates, stems := s.candidates()
	c := &choice{search: s, room: room, said: make([]bool, stems), takenOf: make([]float64, len(s.entries))}
	for {
		var best *candidate
		most := 0.0
		for i := range candidates {
			if gain := c.gain(&candidates[i]); gain > most {
				best, most = &candidates[i], gain
			}
		}
		if best == nil {
			return c.order
		}
		for _, stem := range best.stems {
			c.said[stem] = true
		}
		c.take(best.at)
		if best.stems = nil; s.passages[best.at].taken && len(c.order) < withPartners {
			if other := s.partner(best.at); other >= 0 {
				c.take(other)
			}
		}
	}
}

// gain is a candidate's value, less for the words that have been said, for its size, and for what its entry has given.
func (c *choice) gain(of *candidate) float64 {
	const header = 8 // tokens, roughly
	p, tokens, fresh := &c.passages[of.at], of.tokens, 0.0
	if c.takenOf[p.entry] == 0 {
		tokens += header
	}
	if of.stems == nil || tokens > c.room && c.order != nil {
		return 0
	}
	if c.entries[p.entry].isSpoken() { // the same words without a "not" are news
		fresh = 0.5
	} else if p.terms == nil && of.tokens < header { // such as "ok", or the number of a job to wait for
		return 0
	}
	for _, stem := range of.stems {
		if !c.said[stem] {
			fresh++
		}
	}
	return p.value * math.Sqrt(fresh/float64(len(of.stems))) / math.Pow(float64(tokens), 0.1) / (1 + 0.03*c.takenOf[p.entry])
}

// take adds a passage if it fits. The first is taken in any case, and may be shortened.
func (c *choice) take(at int) {
	p, text := &c.passages[at], c.shown(at, at+1)
	printed := quoted(text)
	if c.takenOf[p.entry] == 0 {
		printed = block(c.passage(p.entry, text))
	}
	if tokens := c.count(printed); !p.taken && (tokens <= c.room || c.order == nil) {
		c.room, c.order, p.taken = c.room-tokens, append(c.order, at), true
		c.takenOf[p.entry]++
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
