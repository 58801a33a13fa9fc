// Package audit tells what became of a transcript's facts in a compaction, and
// scores only what can be known.
package audit

import (
	"cmp"
	"slices"
	"sort"
	"sync"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Index is what every audit of one transcript shares. It reads the transcript when first used.
type Index struct {
	transcript *transcript.Transcript
	Tokens     func(*transcript.Item) int // the size of one of its items

	facts   func() []*facts.Fact
	stated  func() [][]*facts.Fact // by the id of each source
	usage   func() *facts.Usage
	repeats func() [][]repeat // by the id of the earlier result

	phrases   map[*facts.Fact]phrase
	documents map[*transcript.Item]*document // the last made of each
	folded    map[*transcript.Item]string
	words     map[*transcript.Item][]word // of prose, which every replay reads again
	recorded  map[int]*Compaction
	text      *Text // the last that was asked for
	hindsight func() []Need
}

// NewIndex prepares to audit a transcript.
func NewIndex(t *transcript.Transcript, index func() *facts.Index, tokens func(*transcript.Item) int) *Index {
	x := &Index{
		transcript: t, Tokens: tokens, phrases: map[*facts.Fact]phrase{}, words: map[*transcript.Item][]word{},
		documents: map[*transcript.Item]*document{}, folded: map[*transcript.Item]string{}, recorded: map[int]*Compaction{},
	}
	x.facts = sync.OnceValue(func() []*facts.Fact { return index().All() })
	x.usage = sync.OnceValue(func() *facts.Usage { return facts.NewUsage(t.Items) })
	x.repeats = sync.OnceValue(func() [][]repeat { return findRepeats(t) })
	x.hindsight = sync.OnceValue(x.findNeeds)
	x.stated = sync.OnceValue(func() [][]*facts.Fact {
		stated := make([][]*facts.Fact, len(t.Items))
		for _, f := range x.facts() {
			for _, source := range f.Sources {
				stated[source.ID] = append(stated[source.ID], f)
			}
		}
		return stated
	})
	return x
}

// Facts lists what matters after so many items: by kind, and the newest first.
func (x *Index) Facts(items int) []*facts.Fact { return x.relevant(slices.Clone(x.facts()), items) }

// Facts is Index.Facts at a recorded compaction. Where facts times compactions would pass
// a million, the oldest are left out, unless the compaction's own context states them.
func (c *Compaction) Facts() []*facts.Fact {
	const mostPairs = 1_000_000
	x, items := c.index, c.Point.Items
	all := x.facts()
	if most := mostPairs / len(x.transcript.Compactions); len(all) > most {
		end := sort.Search(len(all), func(i int) bool { return all[i].Sources[0].ID >= items })
		found, listed := slices.Clone(all[max(0, end-most):end]), map[*facts.Fact]bool{}
		for _, e := range c.before.entries {
			found = append(found, x.stated()[e.Item.ID]...)
		}
		return x.relevant(slices.DeleteFunc(found, func(f *facts.Fact) (again bool) {
			again, listed[f] = listed[f], true
			return again
		}), items)
	}
	return x.Facts(items)
}

func (x *Index) relevant(candidates []*facts.Fact, items int) []*facts.Fact {
	found := slices.DeleteFunc(candidates, func(f *facts.Fact) bool { return !f.Holds(items) })
	found = append(found, x.usage().After(items)...)
	slices.SortStableFunc(found, func(a, b *facts.Fact) int {
		return cmp.Or(slices.Index(view.FactKinds[:], a.Kind)-slices.Index(view.FactKinds[:], b.Kind), b.Source(items).ID-a.Source(items).ID)
	})
	return found
}

func (x *Index) phrase(f *facts.Fact) phrase {
	p, known := x.phrases[f]
	if !known {
		p = newPhrase(f.Quote)
		x.phrases[f] = p
	}
	return p
}

func (x *Index) wordsOf(e transcript.Entry) []word {
	if e.Item.ID < 0 || e.Text != e.Item.Text {
		return split(e.Text)
	}
	if x.words[e.Item] == nil {
		x.words[e.Item] = split(e.Text)
	}
	return x.words[e.Item]
}

func (x *Index) document(e transcript.Entry) *document {
	d := x.documents[e.Item]
	if d == nil || d.text != e.Text {
		if d = newDocument(e.Text); e.Item.ID >= 0 { // a strategy's own items come and go
			x.documents[e.Item] = d
		}
	}
	return d
}

// Place says where an item is, and what it is.
func Place(item *transcript.Item) *view.Place {
	label := cmp.Or(item.Label, string(item.Kind))
	switch {
	case item.Tool != nil:
		label = item.Tool.Name + " " + string(item.Kind)
	case item.Label == "" && item.Kind != transcript.Summary:
		label += " message"
	}
	place := &view.Place{Item: item.ID, Line: item.Line, Label: clip.Line(label, 60)}
	if item.Origin != nil {
		place.Origin = item.Place()
	}
	return place
}
