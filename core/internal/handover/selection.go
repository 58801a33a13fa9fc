package handover

import (
	"iter"
	"slices"
	"strings"

	"carryover/core/transcript"
)

// piece is what is taken or left as one: entries of the conversation, or a line of the notes.
type piece struct {
	entries []transcript.Entry // each replaces a shorter form of its item

	section section
	order   int // its place in the section; it replaces a line at the same place
	line    string
	source  *transcript.Item
	// quote is what the line repeats of its source. The line is needless once the state holds that.
	quote string
}

// part is one row of the order of priority.
type part struct {
	pieces func(*selection) iter.Seq[piece]
	share  float64 // of the budget, at most
	urgent bool    // it may take the room that is set aside for the index
}

// parts is the order in which room is given, and so the reverse of that in which
// a state shrinks.
var parts = []part{
	{(*selection).allPrompts, 0.75, true},
	{(*selection).mainPrompts, 0.25, true},
	{instructions(instructionClass{rule: true}), 0.4, true},
	{instructions(instructionClass{rule: true, pasted: true}), 0.12, true},
	{instructions(instructionClass{}), 0.4, true},
	{(*selection).wholePaths, 0.15, true},
	{instructions(instructionClass{pasted: true}), 0.12, true},
	{(*selection).openPlan, 0.12, true},
	{(*selection).checks, 0.08, true},
	{(*selection).lastAnswers, 0.14, true},
	{(*selection).narrative, 0.25, true},
	{(*selection).otherPrompts, 0.45, false},
	{(*selection).openQuestions, 0.04, false},
	{(*selection).filesRead, 0.06, false},
	{(*selection).failureLines, 0.12, false},
	{(*selection).commits, 0.04, false},
	{(*selection).signatures, 0.12, false},
	{(*selection).tail, 0.12, false},
	{lastSteps(10), 0.08, false},
	{(*selection).decisions, 0.08, false},
	{(*selection).answers, 0.12, false},
	{(*selection).offloaded, 0.08, false},
	{(*selection).documents, 0.2, false},
	{(*selection).tail, 1, false},
	{(*selection).otherPrompts, 1, false},
	{(*selection).failureLines, 1, false},
	{(*selection).offloaded, 1, false},
	{(*selection).answers, 1, false},
	{(*selection).decisions, 1, false},
	{(*selection).filesRead, 1, false},
	{lastSteps(80), 1, false},
}

// selection is the pieces taken so far.
type selection struct {
	*past
	room, used int
	limit      int // on used, for the part being filled
	held       map[*transcript.Item]string
	lines      [sections]map[int]piece
	quoting    map[*transcript.Item][]piece
	tailAt     int // an index of entries
}

func (p *past) selectPieces(room int) *selection {
	s := &selection{past: p, room: room, held: map[*transcript.Item]string{}, quoting: map[*transcript.Item][]piece{}, tailAt: len(p.entries)}
	for i := range s.lines {
		s.lines[i] = map[int]piece{}
	}
	for _, essential := range slices.Concat(s.openings(), s.changedFiles(), []piece{{entries: p.pinned}}) {
		s.take(essential)
	}
	s.used = p.exported(s.state().Entries)
	for _, part := range parts {
		s.limit = min(room, s.used+int(part.share*float64(max(0, room-p.pinRoom))))
		if !part.urgent {
			s.limit = min(s.limit, room-p.indexRoom(room))
		}
		s.fill(part.pieces(s))
	}
	return s
}

// fill takes the pieces that fit. It gives up after a run of misses, so that its cost follows the budget.
func (s *selection) fill(pieces iter.Seq[piece]) {
	const mostMisses = 12
	if s.used >= s.limit {
		return
	}
	misses := 0
	for p := range pieces {
		switch cost, fits := s.fits(p); {
		case fits:
			s.take(p)
			s.used += cost
		case misses == mostMisses:
			return
		default:
			misses++
		}
	}
}

// fits says what a piece would add.
func (s *selection) fits(p piece) (cost int, fits bool) {
	const mostBytesPerToken = 16 // past which counting is not worth its time
	if p.line != "" {
		if s.holds(p.source, p.quote) {
			return 0, false
		}
		cost = s.lineCost(p.line) - s.lineCost(s.lines[p.section][p.order].line)
		if len(s.lines[p.section]) == 0 {
			cost += s.lineCost(headings[p.section]) + 2
		}
	}
	for _, e := range p.entries {
		old, held := s.held[e.Item]
		switch {
		case held && len(old) >= len(e.Text):
			continue
		case len(e.Text)-len(old) > mostBytesPerToken*(s.limit-s.used):
			return 0, false
		case held:
			cost -= s.count(old)
		default:
			cost += framing(e.Item)
		}
		cost += s.count(e.Text)
		for _, quoting := range s.quoting[e.Item] {
			if strings.Contains(e.Text, quoting.quote) {
				cost -= s.lineCost(s.lines[quoting.section][quoting.order].line)
			}
		}
	}
	return cost, s.used+cost <= s.limit
}

func (s *selection) take(p piece) {
	if p.line != "" {
		if _, again := s.lines[p.section][p.order]; !again && p.quote != "" {
			s.quoting[p.source] = append(s.quoting[p.source], p)
		}
		s.lines[p.section][p.order] = p
	}
	for _, e := range p.entries {
		if old, held := s.held[e.Item]; held && len(old) >= len(e.Text) {
			continue
		}
		s.held[e.Item] = e.Text
		for _, quoting := range s.quoting[e.Item] {
			if strings.Contains(e.Text, quoting.quote) {
				delete(s.lines[quoting.section], quoting.order)
			}
		}
	}
}

func (s *selection) holds(item *transcript.Item, quote string) bool {
	return quote != "" && strings.Contains(s.held[item], quote)
}

func (s *selection) lineCost(line string) int {
	if line == "" {
		return 0
	}
	return s.count(line + "\n")
}

// framing is what the Markdown export puts around an item.
func framing(item *transcript.Item) int {
	switch item.Kind {
	case transcript.User, transcript.Assistant, transcript.Result:
		return 8
	default:
		return 15
	}
}

func entryPiece(item *transcript.Item, text string) piece {
	return piece{entries: []transcript.Entry{{Item: item, Text: text}}}
}
