// Package audit tells what became of a transcript's facts in a compaction, and
// scores only what can be known.
package audit

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Index is what every audit of one transcript shares. It reads the transcript when first used.
type Index struct {
	transcript *transcript.Transcript
	summarised []transcript.Compaction    // those that are no clearing
	Tokens     func(*transcript.Item) int // the size of one of its items

	facts         func() *facts.Index
	names         func() *facts.Usage
	nameTable     func() *nameTable
	repeats       func() [][]repeat // by the id of the earlier result
	writesEnglish func() map[facts.Author]bool
	hindsight     func() []Need
	wordIndex     func() *wordIndex

	phrases   map[*facts.Fact]*phrase
	folded    map[*transcript.Item]string
	sentences map[*transcript.Item][]sentence // of prose, which every replay reads again
	lines     map[string][]sentence           // of what strategies write, most of which each state repeats
	recorded  map[int]*Compaction
	reminders map[transcript.Point]string
	lexicon   lexicon
	documents []*context // the latest of the large contexts of recorded compactions to be read
	survived  map[survival]int
	text      *Text // the last that was asked for
}

// NewIndex prepares to audit a transcript.
func NewIndex(t *transcript.Transcript, index func() *facts.Index, tokens func(*transcript.Item) int) *Index {
	x := &Index{
		transcript: t, Tokens: tokens, facts: index, phrases: map[*facts.Fact]*phrase{}, sentences: map[*transcript.Item][]sentence{},
		folded: map[*transcript.Item]string{}, recorded: map[int]*Compaction{}, reminders: map[transcript.Point]string{},
		lines: map[string][]sentence{}, lexicon: lexicon{}, survived: map[survival]int{},
	}
	x.summarised = slices.DeleteFunc(slices.Clone(t.Compactions), func(c transcript.Compaction) bool { return c.Partial })
	x.names = sync.OnceValue(func() *facts.Usage { return facts.NewUsage(t.Items) })
	x.nameTable = sync.OnceValue(x.findNames)
	x.repeats = sync.OnceValue(func() [][]repeat { return findRepeats(t) })
	x.writesEnglish = sync.OnceValue(x.findWhoWritesEnglish)
	x.wordIndex = sync.OnceValue(x.indexWords)
	x.hindsight = sync.OnceValue(x.findNeeds)
	return x
}

// Facts lists what holds after so many items, with the names that are used again: by kind, and the newest first.
func (x *Index) Facts(items int) []*facts.Fact {
	found := append(x.facts().Held(items, view.FactKinds[:]...), x.names().After(items)...)
	found = slices.DeleteFunc(found, func(f *facts.Fact) bool { return x.isUnlisted(f, items) })
	slices.SortStableFunc(found, func(a, b *facts.Fact) int {
		return cmp.Or(slices.Index(view.FactKinds[:], a.Kind)-slices.Index(view.FactKinds[:], b.Kind), b.Source(items).ID-a.Source(items).ID)
	})
	return found
}

// nextSummary is the id of the first item after the first recorded summary that follows an item, or facts.Open.
func (x *Index) nextSummary(item *transcript.Item) int {
	if at := sort.Search(len(x.summarised), func(i int) bool { return x.summarised[i].From > item.ID }); at < len(x.summarised) {
		return x.summarised[at].To
	}
	return facts.Open
}

func (x *Index) phrase(f *facts.Fact) *phrase {
	if x.phrases[f] == nil {
		x.phrases[f] = phraseOf(f)
	}
	return x.phrases[f]
}

func (x *Index) sentencesOf(e transcript.Entry) []sentence {
	if e.Item.ID < 0 || e.Text != e.Item.Text {
		return splitWith(e.Text, x.sentencesOfLine)
	}
	if x.sentences[e.Item] == nil {
		x.sentences[e.Item] = splitWith(e.Text, x.lexicon.splitLine)
	}
	return x.sentences[e.Item]
}

func (x *Index) sentencesOfLine(line string) []sentence {
	const most = 20_000
	found, known := x.lines[line]
	if !known {
		if len(x.lines) >= most {
			clear(x.lines)
		}
		found = x.lexicon.splitLine(line)
		x.lines[strings.Clone(line)] = found
	}
	return found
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
