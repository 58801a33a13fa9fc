package protocol

import "carryover/core/view"

// AskScreen asks for the budget, the columns and the selected item.
const AskScreen Question[ScreenQuery, Update] = "Screen"

// Agents are the strategies that Compare opens with.
var Agents = []string{"claude-code", "codex", "opencode"}

// ScreenQuery is the state of the page's controls.
type ScreenQuery struct {
	Cut       view.Cut
	Step      int
	Columns   []ColumnQuery
	Selection *Selection
	RowsOnly  bool `json:",omitempty"` // after a scroll, which changes nothing else
}

// Update answers a ScreenQuery with a whole screen or, if it is RowsOnly, with each column's rows.
type Update struct {
	Screen *Screen `json:",omitempty"`
	Rows   []Rows  `json:",omitempty"`
}

// The keys of the runs that are none of the user's columns.
const (
	// FromTranscript is the Column of a Selection that shows an item whether or not any context has it.
	FromTranscript = -1
	RecordedColumn = -2
	ContinueColumn = -3
)

// ColumnQuery is the state of one column's controls.
type ColumnQuery struct {
	Key    int // stays with the column when others come and go
	Choice view.Choice
	// Recorded, if set, is the one of Overview.Compactions that the column shows in place of a Choice.
	Recorded *int `json:",omitempty"`
	Rows     RowQuery
	// Summariser is set while the summariser settings are open.
	Summariser bool
}

// Tab is a way to look at the selected item.
type Tab string

// The tabs.
const (
	TextTab   Tab = "Text"
	DiffTab   Tab = "Before and after"
	TokensTab Tab = "Tokens"
	SourceTab Tab = "Source"
)

// Selection is an item, as one column has it.
type Selection struct {
	Column int // its key, or FromTranscript
	Item   int
	Tab    Tab
	Mark   string // words to mark in an item that is FromTranscript
	Part   int    // of a long text, from 1; 0 for the one with the first match
}

// Screen is everything that a ScreenQuery shows.
type Screen struct {
	Budget       view.Budget
	FiringWindow int
	Scale        int // the tokens in the full width of a context map
	Columns      []Column
	Selected     *Selected
	Pinnable     *Pinnable // the selected item, unless a strategy made it
}

// Column is one strategy's run, at the queried step.
type Column struct {
	Key             int
	Trace           view.Trace // without its changes
	Stage           Stage
	Layout, Remains string // its map, as render.Spans draws it
	Rows            Rows
	Selected        *Fate
	Refusal         string // why the budget that was asked for has been raised

	Summary    *view.Summary // nil if the run made none
	Summariser *Summariser
}

// Fate is what one column did to the selected item.
type Fate struct {
	Row    Row
	Reason string
	Span   Span
}

// Selected is the selected item on its tab.
type Selected struct {
	Row  view.Row
	Tab  Tab
	HTML string // safe to insert
	Text string // for the tokens tab, which another worker renders
	// Partial is set where Text is only the start of the item.
	Partial bool
	// Part is the one shown, of so many Parts of a long text. NextMatch is another with a match, or 0.
	Part, Parts, NextMatch int
}

// Stage is a column's context after some of its steps.
type Stage struct {
	Step  int // the number of steps applied
	Split view.Split
	Parts map[Part]map[view.Fate]int // items, by fate
}

// Part is some of a context's items, as a user thinks of them. An item can be in several.
type Part string

// The parts.
const (
	Prompts Part = "Your messages"
	Turn    Part = "The latest turn"
	Plan    Part = "The plan"
	Results Part = "Tool results"
)

// Parts lists them.
var Parts = [...]Part{Prompts, Turn, Plan, Results}

// Earlier is the fate of an item that a compaction before the cut had already taken. Only a search lists it.
const Earlier view.Fate = "earlier"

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
	Part        Part      // empty for all
	Fate        view.Fate // likewise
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
