package handover

import (
	"carryover/core/internal/facts"
	"carryover/core/internal/notes"
	"carryover/core/transcript"
	"carryover/core/view"
)

// piece is what is taken or left as one: some items, a passage of a document, or a line of the notes.
type piece struct {
	entries []transcript.Entry

	document *document
	passage  int

	section notes.Section
	order   int // its place in the section
	text    string
	listed  bool   // it joins the others at its place
	label   string // of that list
	source  *transcript.Item
	fact    *facts.Fact
}

// part is a kind of piece, best first, and the most of the budget that it takes.
type part struct {
	pieces func(*selection) []piece
	share  float64
}

// urgent gets room first, in this order. All else competes for what is left: see cover.
var urgent = []part{
	{(*selection).instructions, 0.3},
	{(*selection).narrative, 1},
	{(*selection).mainPrompts, 0.15},
	{(*selection).openWork, 0.12},
	{func(s *selection) []piece { return s.plan }, 1},
	{(*selection).checks, 0.07},
	{section(notes.Commits, 0, view.BranchFact, view.CommitFact), 0.05},
	{section(notes.Answers, facts.Likely, view.AnswerFact), 0.06},
	{section(notes.DeadEnds, 0, view.DeadEndFact), 0.06},
	{section(notes.Failures, 0, view.FailureFact), 0.04},
	{(*selection).allPrompts, 0.45},
	{(*selection).standingPieces, 0.1},
	{section(notes.Decisions, facts.Likely, view.DecisionFact), 0.06},
}

// selection is the pieces taken so far.
type selection struct {
	*past
	room, used int
	whole      map[*transcript.Item]string // what is not abridged, though a result may be a line
	taken      map[*document][]bool
	written    [notes.Sections]map[int][]piece
	spoken     map[*facts.Turn]bool // a message of the turn is taken
	mentions   []int32              // by term
	tailAt     int                  // an index of Past
}

func (p *past) selectPieces(room int) *selection {
	s := &selection{
		past: p, room: room, tailAt: len(p.Past),
		whole: map[*transcript.Item]string{}, taken: map[*document][]bool{}, spoken: map[*facts.Turn]bool{},
	}
	for i := range s.written {
		s.written[i] = map[int][]piece{}
	}
	for _, essential := range p.essentials {
		s.take(essential)
	}
	if s.measure(); s.used >= room {
		return s
	}
	for _, part := range urgent {
		s.fill(part.pieces(s), s.upTo(part.share))
	}
	s.extendTail(s.upTo(0.06))
	s.fill(s.lastResults(), s.upTo(0.08))
	limit := room - s.indexRoom()
	s.cover(limit)
	s.measure()
	s.fill(s.wholeMessages(), limit)
	s.fill(s.lastResults(), limit)
	s.extendTail(min(limit, s.upTo(0.25)))
	s.measure()
	s.fill(s.index(), min(room, s.used+min(s.indexRoom()+40, s.used/4)))
	s.measure()
	s.cover(room) // what the estimates and the index have left
	return s
}

func (s *selection) measure() { s.used = s.exported(s.state().Entries) }

// upTo is the limit on what is used, for a part that may take a share of the budget.
func (s *selection) upTo(share float64) int {
	if share == 1 {
		return s.room
	}
	return min(s.room, s.used+int(share*float64(max(0, s.room-s.onTop))))
}

// fill takes the pieces that fit. It gives up after a run of misses, so that its cost follows the budget.
func (s *selection) fill(pieces []piece, limit int) {
	const mostMisses = 12
	misses := 0
	for _, p := range pieces {
		if !s.tryTake(p, limit) {
			if misses++; misses > mostMisses {
				return
			}
		}
	}
}

func (s *selection) tryTake(p piece, limit int) bool {
	const mostBytesPerToken = 16 // past which counting is not worth its time
	if s.cost(p, func(text string) int { return len(text) / mostBytesPerToken }) > limit-s.used {
		return false
	}
	cost := s.cost(p, s.count)
	if s.used+cost > limit {
		return false
	}
	s.take(p)
	s.used += cost
	return true
}

// framing is the tokens that the Markdown export puts around a message, or the notes around a section.
const framing = 8

// openingCost is what the first passage of a document brings with it.
func (s *selection) openingCost(d *document) int {
	const pointer = 14 // tokens, and the transcript's name
	if d.exact && len(d.passages) > 1 {
		return framing + pointer + len(s.Name)/3
	}
	if s.spoken[d.turn] { // the export joins it to the other
		return 1
	}
	return framing
}

// cost is about what a piece would add, by some measure of text.
func (s *selection) cost(p piece, size func(string) int) (cost int) {
	if d := p.document; d != nil {
		for at := p.passage; at >= 0 && !s.has(d, at); at = d.passages[at].parent {
			cost += size(s.passageText(d, at)) + 1
		}
		if s.taken[d] == nil && cost > 0 {
			cost += s.openingCost(d)
		}
		return cost
	}
	if p.text != "" {
		if cost = size(p.text) + 1; len(s.written[p.section][p.order]) == 0 {
			cost += size(p.label) + 1
		}
		if len(s.written[p.section]) == 0 {
			cost += size(p.section.Heading()) + 2
		}
	}
	for _, e := range p.entries {
		if old, held := s.whole[e.Item]; held {
			if len(old) < len(e.Text) {
				cost += size(e.Text) - size(old)
			}
			continue
		}
		if cost += size(e.Text) + framing; e.Item.Kind == transcript.Call || e.Item.Kind == transcript.Injected {
			cost += framing
		}
		if d := s.documentOf[e.Item]; s.taken[d] != nil {
			cost -= size(s.abridged(d, s.taken[d])) + framing
		}
	}
	return cost
}

func (s *selection) has(d *document, passage int) bool {
	_, whole := s.whole[d.item]
	return whole && !d.inNotes || s.taken[d] != nil && s.taken[d][passage]
}

func (s *selection) take(p piece) {
	if d := p.document; d != nil {
		if s.taken[d] == nil {
			s.taken[d], s.spoken[d.turn] = make([]bool, len(d.passages)), d.turn != nil
		}
		for at := p.passage; at >= 0 && !s.has(d, at); at = d.passages[at].parent {
			s.taken[d][at] = true
			s.mention(d.passages[at].terms)
		}
	}
	if p.text != "" {
		s.written[p.section][p.order] = append(s.written[p.section][p.order], p)
		s.mention(s.Cache.termsOf(p.label + p.text))
	}
	for _, e := range p.entries {
		if old, held := s.whole[e.Item]; !held || len(old) < len(e.Text) {
			s.whole[e.Item] = e.Text
			s.mention(s.Cache.termsOf(e.Text))
		}
	}
}

func (s *selection) mention(terms []int32) {
	s.mentions = append(s.mentions, make([]int32, len(s.Cache.terms)-len(s.mentions))...)
	for _, term := range terms {
		s.mentions[term]++
	}
}

func (s *selection) mentioned(term int32) int32 {
	if int(term) >= len(s.mentions) {
		return 0
	}
	return s.mentions[term]
}
