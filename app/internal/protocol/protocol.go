// Package protocol is what the page and its workers say to each other, as JSON.
// Both ends come from one build, so it needs no version.
package protocol

import "carryover/core/view"

// Request asks for one thing: exactly one field is set.
type Request struct {
	Rehearse  bool            `json:",omitempty"` // on the sample beside the JSON; web/worker.js asks for it
	Open      *Open           `json:",omitempty"`
	Identify  []Ends          `json:",omitempty"`
	Screen    *Query          `json:",omitempty"`
	Rows      *Query          `json:",omitempty"` // only the rows of the screen, for scrolling
	Replay    *Replay         `json:",omitempty"`
	Review    *Review         `json:",omitempty"`
	Forgotten *ForgottenQuery `json:",omitempty"`
	Settings  *Settings       `json:",omitempty"`
	Export    *Export         `json:",omitempty"`
	Split     *Split          `json:",omitempty"` // for the token view's worker

	SummaryRequest *SummaryRequest `json:",omitempty"`
}

// Reply answers a Request, in the field of the same name or in Error.
type Reply struct {
	Inputs    []view.Format      `json:",omitempty"` // beside the Error of an Open: the formats to try instead
	Error     string             `json:",omitempty"`
	Open      *Opened            `json:",omitempty"`
	Identify  []view.SessionInfo `json:",omitempty"`
	Screen    *Screen            `json:",omitempty"`
	Rows      []Rows             `json:",omitempty"`
	Replay    *Replayed          `json:",omitempty"`
	Review    *Reviewed          `json:",omitempty"`
	Forgotten *Forgotten         `json:",omitempty"`
	Strategy  *view.Strategy     `json:",omitempty"`
	Export    *view.File         `json:",omitempty"` // its data travels beside the JSON
	Room      *Room              `json:",omitempty"` // beside the Export of a state
	Split     *Tokens            `json:",omitempty"`

	SummaryRequest *view.SummaryRequest `json:",omitempty"`
}

// Open reads the bytes that travel beside the JSON. If that fails, the
// transcript that was open stays open.
type Open struct {
	Name   string
	Format string // empty to recognise it
	Linked []Linked
}

// Linked is a file whose bytes follow the transcript's, for the link with this ID.
type Linked struct {
	ID, Name string
	Size     int
}

// Ends is how many bytes of one file travel beside the JSON. Without a tail, the head is all of it.
type Ends struct{ Head, Tail int }

// Opened is all that stays the same while a transcript is open.
type Opened struct {
	Overview view.Overview
	Areas    string // the timeline, as render.Areas draws it
	Peak     int
	Catalog  view.Catalog
}

// Query is the state of the page's controls.
type Query struct {
	Cut       view.Cut
	Step      int
	Columns   []ColumnQuery
	Selection *Selection
}

// ColumnQuery is the state of one column's controls.
type ColumnQuery struct {
	Key    int // stays with the column when others come and go
	Choice view.Choice
	Export view.Export // without a seed or a time, which the worker adds
	Rows   RowQuery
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
}

// Screen is everything that a Query shows.
type Screen struct {
	Budget       view.Budget
	FiringWindow int
	Scale        int // the tokens in the full width of a context map
	Columns      []Column
	Selected     *Selected
}

// Column is one strategy's run, at the queried step.
type Column struct {
	Key             int
	Trace           view.Trace // without its changes
	Stage           Stage
	Layout, Remains string // its map, as render.Spans draws it
	Rows            Rows
	File            view.File // the queried export, without its data
	Selected        *Fate
	LeftOut         []view.Row // the latest MostLeftOut of the user's messages that a budget cut
	Refusal         string     // why the budget that was asked for has been raised

	Summary    *view.Summary // nil if the run made none
	Summariser *Summariser
}

// MostLeftOut bounds Column.LeftOut.
const MostLeftOut = 50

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
}

// Export asks for a column's state.
type Export struct {
	Cut    view.Cut
	Column ColumnQuery
}

// Room is how much of the window a state takes.
type Room struct{ Used, Window int }

// Split asks for a text token by token.
type Split struct{ Encoding, Text string }

// Tokens is a text token by token.
type Tokens struct {
	Count int
	HTML  string // safe to insert
}
