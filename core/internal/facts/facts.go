// Package facts indexes what a transcript's next reader would need, with no model.
//
// [NewIndex] gives each item in turn to a table of readers. A reader states a [Fact] at one item and ends it at a later one, so
// what the index says of a cut depends on nothing after it. Consumers ask [Index.Held] and [Index.Turns]. The readers are:
//
//   - notes.go: what an earlier state held. It comes first, so that the others can end those facts too.
//   - instructions.go, weight.go, asides.go, withdrawn.go: the user's rules and corrections.
//   - exchange.go: what is wanted and what is open, with requests.go, answers.go, questions.go, plan.go, agreed.go and goal.go.
//   - work.go: what the calls did, with files.go, checks.go, failures.go and repository.go, and what the agent concluded,
//     with decisions.go and diagnoses.go.
//
// The subpackages each read one kind of text, and know nothing of the index: directive a prompt, report a closing message,
// reasons any message of the agent's, shell a command and its output, and edits a change to a file.
//
// Only [Usage] looks past a cut, for the names that were needed next.
package facts

import (
	"math"
	"slices"
	"sort"

	"carryover/core/internal/facts/edits"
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
	// Lasting is set on a doubtful one that says how the product or the work should be, and so outlasts its turn if any does.
	Lasting bool
	Started bool // a plan item that is in progress
	Failed  bool // a check that did not pass
	Deleted bool // a changed file that is gone
	// Revised is set on a fact that ended only in that a copy goes on, with another weight or more to say.
	Revised bool

	from     int              // the id of the item at which such a copy takes over
	declared *edits.History   // of a changed file
	faded    *transcript.Item // after which it has probably been carried out, for [Fact.WeightAt]
	aside    *aside           // for [Fact.IsBackground]
	evidence *evidence        // for [Fact.WeightAt]
}

// Open is the Until of a fact that nothing ends.
const Open = math.MaxInt

// Holds reports whether the fact is known, and has not ended, after so many items.
func (f *Fact) Holds(items int) bool { return max(f.Sources[0].ID, f.from) < items && items <= f.Until }

// IsInstruction reports whether the fact is a directive or a correction.
func (f *Fact) IsInstruction() bool {
	return f.Kind == view.DirectiveFact || f.Kind == view.CorrectionFact
}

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

// Declared lists the names that edits added to a changed file and that still stand after so many items, oldest first.
func (f *Fact) Declared(items int) []string {
	if f.declared == nil {
		return nil
	}
	return f.declared.At(items)
}
