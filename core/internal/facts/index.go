package facts

import (
	"slices"
	"sort"
	"sync"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Index is every fact of a transcript, with the span in which each held.
type Index struct {
	all    []*Fact
	byKind map[view.FactKind][]*Fact
	stated map[*transcript.Item][]*Fact
	turns  []*Turn
	ended  []*Fact // by Until

	landmarks   []*transcript.Item
	withdrawals []withdrawal
}

// A reader is given each item in turn, and states or ends the facts of its kinds.
type reader func(*transcript.Item)

// readers see an item in this order, after the builder has placed it in its turn.
var readers = []func(*builder) reader{
	readNotes,
	readInstructions,
	readIntent,
	readRules,
	readWork,
}

// NewIndex reads items, which are in order and may have gaps. Paths are shown relative to directory.
// The names that are used again depend on what follows a cut: see [Usage].
func NewIndex(items []*transcript.Item, directory string) *Index {
	b := &builder{
		Index:     &Index{byKind: map[view.FactKind][]*Fact{}, stated: map[*transcript.Item][]*Fact{}},
		directory: directory, open: map[key]*Fact{}, calls: map[*transcript.Tool]*transcript.Item{},
	}
	each := make([]reader, len(readers))
	for i, start := range readers {
		each[i] = start(b)
	}
	readAll := func(item *transcript.Item) {
		for _, read := range each {
			read(item)
		}
	}
	var order notesOrder
	for i, item := range items {
		b.past, b.current, b.rest = items[:i], item, items[i+1:]
		if b.follow(item); item.Kind == transcript.Call {
			b.calls[item.Tool] = item
		}
		if isLandmark(item) {
			b.landmarks = append(b.landmarks, item)
		}
		order.feed(item, len(b.rest) == 0, readAll)
	}
	bySource := func(f, g *Fact) int { return f.Sources[0].ID - g.Sources[0].ID } // a fact may be stated after its source was read
	slices.SortStableFunc(b.all, bySource)
	for _, ofKind := range b.byKind {
		slices.SortStableFunc(ofKind, bySource)
	}
	b.ended = slices.DeleteFunc(slices.Clone(b.all), func(f *Fact) bool { return f.Until == Open })
	slices.SortStableFunc(b.ended, func(f, g *Fact) int { return f.Until - g.Until })
	return b.Index
}

// Lazy builds a transcript's index when it is first asked for.
func Lazy(t *transcript.Transcript) func() *Index {
	return sync.OnceValue(func() *Index { return NewIndex(t.Items, t.Directory) })
}

// All lists the facts in the order in which they arise, those that ended included.
func (x *Index) All() []*Fact { return x.all }

// OfKind is All of one kind.
func (x *Index) OfKind(kind view.FactKind) []*Fact { return x.byKind[kind] }

// Landmarks lists the few among so many items that matter however old they are:
// the system prompt, rules, skills, summaries, and what the user has pinned.
func (x *Index) Landmarks(items int) []*transcript.Item {
	return x.landmarks[:sort.Search(len(x.landmarks), func(i int) bool { return x.landmarks[i].ID >= items })]
}

func isLandmark(item *transcript.Item) bool {
	return item.Kind == transcript.System || item.Kind == transcript.Summary || item.Topic == transcript.Rules ||
		item.Topic == transcript.Skill || item.Pinned
}

// StatedBy lists the facts of which an item is a source.
func (x *Index) StatedBy(item *transcript.Item) []*Fact { return x.stated[item] }

// Held lists the facts of some kinds that hold after so many items, oldest first within each kind.
func (x *Index) Held(items int, kinds ...view.FactKind) []*Fact {
	var held []*Fact
	for _, kind := range kinds {
		all := x.byKind[kind]
		for _, f := range all[:sort.Search(len(all), func(i int) bool { return all[i].Sources[0].ID >= items })] {
			if f.Holds(items) {
				held = append(held, f)
			}
		}
	}
	return held
}

// Ended lists the facts that the items with ids from one up to another ended, in that order.
func (x *Index) Ended(from, to int) []*Fact {
	at := func(id int) int { return sort.Search(len(x.ended), func(i int) bool { return x.ended[i].Until >= id }) }
	return x.ended[at(from):at(max(from, to))]
}

// key is what makes two statements one fact.
type key struct {
	kind    view.FactKind
	subject string
}

// builder is an index as far as it has been read.
type builder struct {
	*Index
	directory string
	current   *transcript.Item   // the item being read
	past      []*transcript.Item // before it
	rest      []*transcript.Item // after it, only to read the rest of a reply, which no cut divides
	open      map[key]*Fact
	calls     map[*transcript.Tool]*transcript.Item
}

// mostPerItem bounds the facts and the names of one item, as each is looked for in its text.
const mostPerItem = 1000

// state notes that an item states a fact. Other words on the same subject replace it.
func (b *builder) state(item *transcript.Item, subject string, f Fact) key {
	k := key{f.Kind, subject}
	known := b.open[k]
	switch {
	case len(b.stated[item]) >= mostPerItem:
		return k
	case known == nil || known.Quote != f.Quote || known.Text != f.Text || known.Started != f.Started:
		b.end(item, k)
		known = new(f)
		known.Until = Open
		b.add(k, known)
	case known.Sources[len(known.Sources)-1].ID >= item.ID:
		return k
	}
	known.Sources, b.stated[item] = append(known.Sources, item), append(b.stated[item], known)
	return k
}

func (b *builder) add(k key, f *Fact) {
	b.open[k], b.all, b.byKind[f.Kind] = f, append(b.all, f), append(b.byKind[f.Kind], f)
}

// end notes that an item ends some facts.
func (b *builder) end(item *transcript.Item, keys ...key) {
	for _, k := range keys {
		if known := b.open[k]; known != nil {
			known.Until = item.ID
			delete(b.open, k)
		}
	}
}

// readRules makes one fact of a whole file of project rules, as agents put it back whole or not at all.
func readRules(b *builder) reader {
	return func(item *transcript.Item) {
		if item.Topic != transcript.Rules {
			return
		}
		if opening := clip.Line(item.Text, 80); opening != "" {
			b.state(item, item.Label+opening, Fact{Kind: view.RulesFact, Text: item.Label + ": " + clip.Line(item.Text, 200), Quote: item.Text})
		}
	}
}
