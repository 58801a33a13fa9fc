package protocol

import "carryover/core/view"

// AskContinue asks for the state that Continue would save.
const AskContinue Question[ContinueQuery, *Continued] = "Continue"

// ContinueQuery is an export, and the first of its messages to show.
type ContinueQuery struct {
	Export
	From int
}

// The most messages, and the most of the user's that were left out, in one Continued.
const (
	MessagesPerPage = 120
	MostLeftOut     = 50
)

// Continued is a state before it is saved.
type Continued struct {
	File    view.File  // without its data
	Trace   view.Trace // without its steps
	Refusal string     // why the budget that was asked for has been raised

	Total, From int
	Messages    []Message
	LeftOut     []Message // the latest of the user's that the budget cut, without their text
	Marked      []Message // what the user has pinned or dropped, likewise
}

// Message is an item of a state.
type Message struct {
	view.Row
	Pinnable *Pinnable // nil if the strategy made it
	Text     string
	More     int // bytes of it that are not in Text
}
