package compact

import (
	"fmt"
	"path"

	"carryover/core/transcript"
	"carryover/core/view"
)

// The five jobs of a compaction.
const (
	Notice   = "notice"   // decides whether to compact
	Boundary = "boundary" // chooses the part of the history to work on, or to keep
	Offload  = "offload"  // shortens or removes items, with no summary
	Preserve = "preserve" // keeps or restores what must outlast the summary
	Apply    = "apply"    // summarises or replaces the history
)

// Step is one row of a strategy. Run is a pure function of the context.
type Step struct {
	ID, Job, Title string
	Run            func(*Context) Outcome
	// Name is how a strategy file lists it. The table of strategies fills it in, for the steps that a file can list.
	Name string
}

// is reports whether the step has an id, in its own strategy or in a strategy file's mix.
func (s Step) is(id string) bool { return path.Base(s.ID) == id }

// Outcome is what a step decided.
type Outcome struct {
	Skipped  bool
	Brief    string
	Note     string // what it did and why, with this transcript's numbers
	Facts    []view.Fact
	Warning  string
	Summary  *Summary // if the step made one
	Handover *view.Handover
	Err      error // ends the run
	// SharesPrefix is set where the summary's request starts as an ordinary one does, and so reads the prompt cache.
	SharesPrefix bool
	// SeesTail is set where that request also holds the entries that stay.
	SeesTail bool

	Changes []Change
	// Rebuild, unless nil, is the whole new context, in order. It may hold new
	// items, and ones that an earlier step removed.
	Rebuild []*transcript.Item
}

// Change is one edit of an entry: a new text with its fate, or a mark.
type Change struct {
	Item   *transcript.Item
	Fate   view.Fate
	Mark   view.Mark
	Text   string
	Reason string
}

// Replace gives an entry a new text.
func Replace(e Entry, text string, fate view.Fate, reason string) Change {
	return Change{Item: e.Item, Text: text, Fate: fate, Reason: reason}
}

// Mark tells later steps how to treat some entries.
func Mark(entries []Entry, m view.Mark, reason string) []Change {
	changes := make([]Change, len(entries))
	for i, e := range entries {
		changes[i] = Change{Item: e.Item, Mark: m, Reason: reason}
	}
	return changes
}

// Skipped is the outcome of a step that has nothing to do, with a note that says why.
func Skipped(brief, format string, args ...any) Outcome {
	return Outcome{Skipped: true, Brief: brief, Note: fmt.Sprintf(format, args...)}
}

// Unnumbered is the id of a made item until the runner gives it one.
const Unnumbered = -1 << 30

// NewItem is an item of a strategy's own.
func NewItem(kind transcript.Kind, topic transcript.Topic, label, text string) *transcript.Item {
	return &transcript.Item{ID: Unnumbered, Kind: kind, Topic: topic, Label: label, Text: text, Request: transcript.NoRequest}
}
