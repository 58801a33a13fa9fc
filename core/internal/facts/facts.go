// Package facts indexes what a transcript's next reader would need, with no model. The index is
// built in one pass, and what it says of a cut depends on nothing after that cut.
package facts

import (
	"math"
	"slices"
	"sort"

	"carryover/core/transcript"
	"carryover/core/view"
)

// Author is whose words a fact is.
type Author int

// The authors.
const (
	Tool Author = iota
	Agent
	User
)

// Fact is one thing to remember. It holds from the item that states it until the item that ends it.
type Fact struct {
	Kind    view.FactKind
	Author  Author
	Text    string             // for people to read; it makes sense alone
	Quote   string             // the words that a text must have to hold it, as its source has them
	Sources []*transcript.Item // every item that states it, in order
	Until   int                // the id of the item that ends it, or Open

	// Weight ranks it among those of its kind, from 0 to 1, by how likely it is to change what the agent does.
	Weight float64
	// Doubtful is set on a sentence of the user's that may have been meant for its own turn alone.
	Doubtful bool
	Started  bool // a plan item that is in progress
	Failed   bool // a check that did not pass

	faded    *transcript.Item // after which it has probably been carried out, for [Fact.WeightAt]
	evidence *evidence        // for [Fact.WeightAt]
	Deleted  bool             // a changed file that is gone
	// Revised is set on a fact that ended only in that a copy goes on, with another weight or more to say.
	Revised bool

	from     int            // the id of the item at which such a copy takes over
	declared *[]declaration // in a changed file
}

// Open is the Until of a fact that nothing ends.
const Open = math.MaxInt

// Holds reports whether the fact is known, and has not ended, after so many items.
func (f *Fact) Holds(items int) bool { return max(f.Sources[0].ID, f.from) < items && items <= f.Until }

// Before lists the sources among the first so many items.
func (f *Fact) Before(items int) []*transcript.Item {
	return f.Sources[:sort.Search(len(f.Sources), func(i int) bool { return f.Sources[i].ID >= items })]
}

// Source is the last to state the fact among the first so many items, of which
// there must be one. A copy that a compaction made counts only if it is the first.
func (f *Fact) Source(items int) *transcript.Item {
	for _, item := range slices.Backward(f.Before(items)) {
		if !item.Carried {
			return item
		}
	}
	return f.Sources[0]
}
