package repeats

import (
	"slices"
	"strings"
)

// quoting is a message, with what each of its lines repeats.
type quoting struct {
	*finder
	m      *message
	quoted []quotation
}

// markHistory marks earlier messages that are sent again, and lists that only
// grow. Both are runs of lines that were said before, in more than one turn.
func (f *finder) markHistory() {
	known := quotable{whole: map[hash]*message{}, openings: map[string][]passage{}}
	resent, lists := &block{kind: history}, newLists()
	var all []quoting
	for _, m := range f.messages {
		if m.isReply() {
			known.add(m, nil)
			continue
		}
		q := quoting{f, m, make([]quotation, len(m.lines))}
		for i, l := range m.lines {
			if q.quoted[i] = known.find(l); l.tally.first == m {
				l.tally.wasQuoted = q.quoted[i].source != nil
			}
			if i > 0 && !l.afterGap && q.quoted[i].source != nil && q.quoted[i].source == q.quoted[i-1].source {
				q.quoted[i].follows = q.quoted[i-1].follows || m.lines[i-1].tally.wasQuoted && m.lines[i-1].isProse()
			}
		}
		known.add(m, q.quoted)
		lists.note(m)
		all = append(all, q)
	}
	lists.mark()
	f.noteSentApart()
	for _, q := range all {
		q.markRuns(resent)
	}
}

// isEntryMarkup reports whether a line comes with every entry of a history, as "role": "user" does.
func (q quoting) isEntryMarkup(i int) bool {
	l := q.m.lines[i]
	alike := l.sentences[0].alike
	return q.inMostTurns(alike.messages) && 2*alike.copies >= 3*alike.messages && !l.isProse()
}

// isHarnessLine reports whether a line is the harness's own, in turn after turn.
func (q quoting) isHarnessLine(i int) bool {
	l := q.m.lines[i]
	if l.role != content {
		return q.inMostTurns(l.sentences[0].alike.messages) && !q.isEntryMarkup(i) && !q.quotesReply(i)
	}
	if !q.inMostTurns(l.tally.messages) || l.tally.wasQuoted || q.quoted[i].follows || q.isEntryMarkup(i) {
		return false
	}
	return l.tally.first.turn == 0 || !q.quoted[i].labelled
}

func (q quoting) quotesReply(i int) bool {
	return q.quoted[i].source != nil && q.quoted[i].source.isReply() && q.m.lines[i].tally.wasQuoted
}

// weight is how strongly a line speaks for a history. It takes 2 to make one:
// a reply of the model's, or two labelled messages of anyone's.
func (q quoting) weight(i int) int {
	l, quoted := q.m.lines[i], q.quoted[i]
	switch {
	case quoted.letters < openingLetters || !l.isProse() || q.isHarnessLine(i):
		return 0
	case q.quotesReply(i):
		return 2
	case quoted.labelled && quoted.source.turn < q.m.turn && (q.m.isTyped() || quoted.source.isTyped() || l.name != ""):
		return 1
	}
	return 0
}

func (q quoting) markRuns(resent *block) {
	lines := q.m.lines
	first, last, weight := -1, -1, 0
	for i := 0; i <= len(lines); i++ {
		if i == len(lines) || lines[i].isMarked() || q.isHarnessLine(i) && (lines[i].role != content || lines[i].tally.first.turn == 0) {
			if weight >= 2 {
				q.markRun(resent, first, last)
			}
			first, weight = -1, 0
		} else if w := q.weight(i); w > 0 {
			if first < 0 {
				first = i
			}
			last, weight = i, weight+w
		}
	}
	q.keepOwnWords(resent)
}

// markRun marks the lines from first to last, and the shorter ones that go with them.
func (q quoting) markRun(resent *block, first, last int) {
	lines := q.m.lines
	spaced := slices.ContainsFunc(lines[first+1:last+1], func(l *line) bool { return l.afterGap })
	joins := func(i, after int) bool {
		if i < 0 || i >= len(lines) || lines[i].isMarked() || lines[after].afterGap && !spaced {
			return false
		}
		isQuotation := q.quoted[i].source != nil && !q.isHarnessLine(i)
		return q.isEntryMarkup(i) || isQuotation && (lines[i].isProse() || q.isSpeaker(lines[i].name, first, last))
	}
	for joins(first-1, first) {
		first--
	}
	// A history that reaches back to the first prompt holds that in every turn.
	if i := first - 1; i >= 0 && q.quotesReply(first) && q.quoted[first].source.turn == 0 {
		isPrompt := lines[i].isProse() && !lines[i].isMarked() && q.quoted[i].labelled
		if isPrompt && lines[i].listed == lines[first].listed && (spaced || !lines[first].afterGap) {
			first = i
		}
	}
	for joins(last+1, last+1) {
		last++
	}
	last = q.endOfPast(first, last)

	for i := first; i <= last; i++ {
		switch l, quoted := lines[i], q.quoted[i]; {
		case l.role != content && !q.quotesReply(i): // it goes or stays with what it frames
		case quoted.source != nil && !q.isEntryMarkup(i):
			l.markAs(mark{block: resent, slot: quoted.key, value: quoted.key, source: quoted.source})
		case q.isEntryMarkup(i) || withoutTrailer(l.text) != l.text && len(l.text) < 3*openingLetters:
			l.markAs(mark{block: resent})
		}
	}
}

// isSpeaker reports whether a field's name is that of a speaker, and not of metadata.
func (q quoting) isSpeaker(name string, first, last int) bool {
	const near = 16
	has := func(l *line) bool { return strings.EqualFold(l.name, name) }
	return name == "" || slices.ContainsFunc(q.m.lines[first:min(last+1, first+near)], has)
}

// endOfPast ends a run, oldest first, at the latest reply. What follows that is
// the user's new message, even where they have said the same before.
func (q quoting) endOfPast(first, last int) int {
	isLatest := func(i int) bool { return q.quotesReply(i) && q.quoted[i].source.turn == q.m.turn-1 }
	end := last
	for end > first && !q.quotesReply(end) {
		end--
	}
	start := first
	for start < end && q.weight(start) == 0 {
		start++
	}
	if !isLatest(end) || isLatest(start) && !q.m.lines[min(end+1, last)].afterGap {
		return last
	}
	for end < last && q.isEntryMarkup(end+1) {
		end++
	}
	return end
}

// keepOwnWords gives a prompt back one line, if the history would be all that it says.
func (q quoting) keepOwnWords(resent *block) {
	var marked []*line
	for i, l := range q.m.lines {
		switch {
		case !q.m.isTyped() || q.m.sentApart || !l.isMarked() && !q.isHarnessLine(i) && l.role == content && l.sentences[0].words > 0:
			return
		case l.sentences[0].block == resent && l.isProse() && !q.quotesReply(i):
			marked = append(marked, l)
		}
	}
	if len(marked) > 1 && marked[1].afterGap && !marked[len(marked)-1].afterGap {
		marked[0].markAs(mark{})
	} else if len(marked) > 0 {
		marked[len(marked)-1].markAs(mark{})
	}
}
