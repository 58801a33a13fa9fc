package repeats

import "slices"

// copies is the repeated text of one item, in order.
type copies struct {
	turn   int
	pieces []piece
	// frames are in the order in which they can be decided: the inner ones first.
	frames []frame
}

// piece is a stretch of an item's text that belongs to a block.
type piece struct {
	from, to int
	mark
}

// frame is a piece that is needless only if all the pieces from first to last are.
type frame struct{ piece, first, last int }

// copiesIn lists a message's marked text, with the headings, tags and fences
// that frame nothing else. It returns nil if there is none.
func (f *finder) copiesIn(m *message) *copies {
	lines := m.lines
	if !slices.ContainsFunc(lines, func(l *line) bool {
		return slices.ContainsFunc(l.sentences, func(s sentence) bool { return s.block != nil })
	}) {
		return nil
	}
	var frames []frame // by line, for now
	addFrame := func(i, first, last, owner int) {
		lines[i].markAs(mark{block: lines[owner].sentences[0].block})
		frames = append(frames, frame{i, first, last})
	}
	// A heading goes with the line below it, once that is decided.
	frameWithHeadings := func(i int) {
		for ; i > 0 && lines[i].sentences[0].block.kind != metadata; i-- {
			if above := lines[i-1]; above.role != heading || above.isMarked() || above.sentences[0].alike.messages < fewestCopies-1 {
				return
			}
			addFrame(i-1, i, i, i)
		}
	}

	const deepest = 32 // each frame looks at all that it holds
	type element struct{ line, own int }
	var open []element
	own := 0 // lines so far with text that stays
	for i, l := range lines {
		switch n := len(open) - 1; {
		case l.role == content || l.isMarked():
			if slices.ContainsFunc(l.sentences, func(s sentence) bool { return s.block == nil }) {
				own++
			} else {
				frameWithHeadings(i)
			}
		case l.role == opening:
			open = append(open, element{i, own})
		case l.role == closing && n >= 0 && (l.text[0] == '<') == (lines[open[n].line].text[0] == '<'):
			start := open[n]
			if open = open[:n]; start.own == own && n < deepest && lines[start.line+1].isMarked() && lines[i-1].isMarked() {
				addFrame(start.line, start.line+1, i-1, start.line+1)
				addFrame(i, start.line+1, i-1, i-1)
				frameWithHeadings(start.line)
			}
		case l.role == closing && i > 0 && lines[i-1].isMarked() && l.text[0] != '<' && lines[i-1].sentences[0].block.kind != metadata:
			addFrame(i, i-1, i-1, i-1)
		}
	}

	found := &copies{turn: m.turn}
	before := make([]int, len(lines)+1) // the number of pieces ahead of each line
	for i, l := range lines {
		for j, s := range l.sentences {
			if j > 0 && s.block != nil && s.mark == l.sentences[j-1].mark {
				found.pieces[len(found.pieces)-1].to = s.to
			} else if s.block != nil {
				found.pieces = append(found.pieces, piece{s.from, s.to, s.mark})
			}
		}
		before[i+1] = len(found.pieces)
	}
	for _, fr := range frames {
		found.frames = append(found.frames, frame{before[fr.piece], before[fr.first], before[fr.last+1] - 1})
	}
	return found
}
