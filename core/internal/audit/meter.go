package audit

import (
	"slices"

	"carryover/core/internal/compact"
	"carryover/core/internal/facts"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Meter measures the loss of each edit in one replay. A fact is counted when it
// stops being there in any wording, and not again unless the session restates it,
// so the edits' Lost and Unsure add up.
type Meter struct {
	index   *Index
	counted map[statement]bool
	dropped map[*transcript.Item]bool
	needed  map[*transcript.Item]bool
	inProse []*facts.Fact // kept, but only in a summary or another item that is not their source

	after  *context // as of the last edit, or nil
	length int      // of that context, stand-in summaries included
	last   *transcript.Item
}

// statement is a fact as of its latest source.
type statement struct {
	fact   *facts.Fact
	source *transcript.Item
}

// Damage is what one edit cost.
type Damage struct {
	view.Tally        // of the facts in the entries that it changed
	Gone       []Gone // those of them that are lost, or may be
	// Needed counts the later calls that read again a file, or fail again as a
	// command, whose result the edit dropped. NeededTokens is their size.
	Needed, NeededTokens int
}

// Gone is a fact that an edit took away, with the item that last stated it.
type Gone struct {
	*facts.Fact
	Stated  *transcript.Item
	Verdict view.Verdict
}

// RecordedDamage is the damage that the transcript's own compactions did, by their scores and the hindsight.
func (x *Index) RecordedDamage() Damage {
	var damage Damage
	for i := range x.transcript.Compactions {
		c := x.Recorded(i)
		_, fates := c.Score()
		for _, f := range fates {
			if damage.Count(f.Verdict); !f.Verdict.Kept() {
				damage.Gone = append(damage.Gone, Gone{f.Fact, f.Source(c.Point.Items), f.Verdict})
			}
		}
	}
	for _, need := range x.Hindsight() {
		damage.Needed, damage.NeededTokens = damage.Needed+1, damage.NeededTokens+need.Tokens
	}
	return damage
}

// Meter starts the measure of one replay.
func (x *Index) Meter() *Meter {
	return &Meter{index: x, counted: map[statement]bool{}, dropped: map[*transcript.Item]bool{}, needed: map[*transcript.Item]bool{}}
}

// Measure judges an edit made after so many items. Changed is the entries that
// left the context or whose text changed, as the steps left them; after is the
// whole context now; author wrote the summary, if there is one. It must be told of
// every edit. Unless items left, its cost follows what is new or changed.
func (m *Meter) Measure(items int, changed, after []compact.Entry, author view.Author) Damage {
	var damage Damage
	was, seen := make([]transcript.Entry, len(changed)), []transcript.Entry(nil)
	for i, e := range changed {
		was[i] = transcript.Entry{Item: e.Item, Text: e.Item.Text}
		if author != "" && !e.Hidden {
			seen = append(seen, transcript.Entry{Item: e.Item, Text: e.Seen()})
		}
		m.countRepeats(&damage, items, e)
	}
	m.follow(changed, after)
	touched := m.touched(items, m.index.context(items, was))
	if len(touched) == 0 {
		return damage
	}

	if m.after == nil {
		m.after = m.index.context(items, compact.Plain(after))
	}
	m.after.items = items
	c := Compaction{after: m.after, seen: m.index.context(items, seen), author: author}
	for _, s := range touched {
		verdict := c.Verdict(m.index.Fact(s.fact))
		damage.Count(verdict)
		if m.counted[s] = !verdict.Kept(); m.counted[s] {
			damage.Gone = append(damage.Gone, Gone{s.fact, s.source, verdict})
		}
		intact := func(e transcript.Entry) bool { return e.Text == e.Item.Text }
		if verdict.Kept() && !c.after.anyOf(s.fact.Sources, intact) {
			m.inProse = append(m.inProse, s.fact)
		}
	}
	return damage
}

// follow brings the remembered context up to date, or forgets it if the edit did more than change texts.
func (m *Meter) follow(changed, after []compact.Entry) {
	reordered := m.length > len(after) || m.length > 0 && after[m.length-1].Item != m.last
	if reordered || slices.ContainsFunc(changed, func(e compact.Entry) bool { return !e.Fate.Remains() }) ||
		slices.ContainsFunc(after[m.length:], func(e compact.Entry) bool { return e.Item.ID < 0 }) {
		m.after = nil
	}
	if c := m.after; c != nil {
		c.entries = append(c.entries, compact.Plain(after[m.length:])...)
		for _, e := range changed {
			if at, found := c.place(e.Item); found {
				c.entries[at] = e.Entry
			}
			if isProse(e.Item) {
				c.prose = nil
			}
		}
	}
	if m.length = len(after); m.length > 0 {
		m.last = after[m.length-1].Item
	}
}

// touched lists the facts that matter, that the changed entries held, and that have not been counted as gone.
func (m *Meter) touched(items int, was *context) []statement {
	var found []statement
	listed := map[*facts.Fact]bool{}
	add := func(f *facts.Fact) {
		if listed[f] || !f.Holds(items) || !m.index.Matters(f, items) {
			return
		}
		if s := (statement{f, f.Source(items)}); !m.counted[s] {
			listed[f], found = true, append(found, s)
		}
	}
	for _, e := range was.entries {
		for _, f := range m.index.facts().StatedBy(e.Item) {
			add(f)
		}
	}
	if slices.ContainsFunc(was.entries, func(e transcript.Entry) bool { return isProse(e.Item) }) {
		for _, f := range m.inProse {
			add(f)
		}
		m.inProse = nil
	}
	return found
}

// countRepeats adds the later repeats of a result that is gone, or mostly so.
func (m *Meter) countRepeats(damage *Damage, items int, e compact.Entry) {
	if e.Item.Kind != transcript.Result || e.Item.ID < 0 || m.dropped[e.Item] || e.Fate.Remains() && 2*len(e.Text) > len(e.Item.Text) {
		return
	}
	m.dropped[e.Item] = true
	for _, r := range m.index.repeats()[e.Item.ID] {
		if r.call.ID < items {
			continue
		}
		if damage.NeededTokens += m.index.cost(r); !m.needed[r.call] {
			m.needed[r.call] = true
			damage.Needed++
		}
	}
}
