package protocol

import "carryover/core/view"

// AskSummaryRequest asks for the prompt that a column would send.
const AskSummaryRequest Question[ColumnAt, *view.SummaryRequest] = "SummaryRequest"

// Summariser is what a column's summariser settings show, while they are open.
type Summariser struct {
	Templates    []view.Template
	RecordedCuts []int               // the requests at which the agent's own summary can be used
	Request      view.SummaryRequest // without its prompt; empty unless someone is to answer it
}
