package protocol

import "carryover/core/view"

// AskForgotten asks what was forgotten. It follows the screen, so that it never delays one.
const AskForgotten Question[ForgottenQuery, Forgotten] = "Forgotten"

// AskLoss asks for the recorded compaction to tell of first, and what it lost.
const AskLoss Question[struct{}, *Loss] = "Loss"

// Loss is one of Overview.Compactions, in brief.
type Loss struct {
	Index    int
	Tally    view.Tally
	Headline string // its first sentence
}

// ForgottenQuery has a part for each thing on screen that tells what was forgotten.
type ForgottenQuery struct {
	Cut      view.Cut
	Columns  []ColumnQuery // without their rows
	Find     string        // for "Did it keep this?"
	Recorded *int          // one of Overview.Compactions
	Table    *TableQuery
}

// TableQuery picks rows of the table of facts.
type TableQuery struct {
	Kind     view.FactKind // empty for the first few of each that are scored
	From     int           // within that kind
	GoneOnly bool          // without the rows that every column keeps
}

// FactsPerPage is the number of rows of one kind that are sent at once.
const FactsPerPage = 100

// Forgotten answers each part of a ForgottenQuery.
type Forgotten struct {
	Lookups  map[int]view.Lookup // by column key
	Errors   []view.APIError     // that have the text
	Recalled []view.Passage      // the best few, where nothing has it
	Recorded *Recorded
	Table    *Table
}

// Recorded is a recorded compaction, with its facts in lists and its summary rendered.
type Recorded struct {
	view.Forgotten
	Index                                    int
	Headline, WhyDoubts, Folded              string
	Losses, Doubts, Remarks, Reworded, Minor FactList
	SummaryHTML                              string // safe to insert
	Hindsight                                Hindsight
}

// FactList is the gravest of some facts.
type FactList struct {
	Rows  []view.FactRow
	Total int
}

// FactGroup is some of the facts of one kind.
type FactGroup struct {
	Kind  view.FactKind
	Total int
	From  int
	Rows  []view.FactRow
}

// Table is the facts at the cut.
type Table struct {
	Columns []view.FactColumn
	Groups  []FactGroup
}

// Hindsight is the costliest needs, and the totals of all.
type Hindsight struct {
	Needs         []view.Need
	Calls, Tokens int
}
