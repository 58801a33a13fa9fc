package protocol

import "carryover/core/view"

// Stage is a column's context after some of its steps.
type Stage struct {
	Step  int // the number of steps applied
	Split view.Split
	Fates map[view.Fate]int // items, by fate
}

// Span is a stretch of a context, in tokens from its start.
type Span struct {
	Kind         string
	From, Tokens int
}

// Row is one line of a column's items. Once an item is gone, Tokens is its size at the start.
type Row struct {
	view.Row
	Mark    view.Mark `json:",omitempty"`
	Touched bool      `json:",omitempty"` // changed by the latest step
}

// RowQuery picks a window of a stage's rows. Those still in the context come first.
type RowQuery struct {
	Fate        view.Fate // empty for all
	Find        string
	From, Count int
	// Reveal overrides From, to bring this item into the window.
	Reveal *int
	// RevealTouched does the same for the first row that the latest step changed.
	RevealTouched bool
}

// Rows is a window of rows.
type Rows struct {
	Total, From int
	Revealed    int // the index of the row asked for, or -1
	Rows        []Row
}
