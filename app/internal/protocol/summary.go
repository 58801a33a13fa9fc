package protocol

import "carryover/core/view"

// Summariser is what a column's summariser settings show, while they are open.
type Summariser struct {
	Templates []view.Template
	Request   view.SummaryRequest // without its prompt; empty unless someone is to answer it
}

// SummaryRequest asks for the prompt that a column would send.
type SummaryRequest struct {
	Cut    view.Cut
	Column ColumnQuery
}
