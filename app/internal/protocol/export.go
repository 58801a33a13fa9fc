package protocol

import "carryover/core/view"

// AskExport asks for a column's state. The file's data comes beside the JSON.
const AskExport Question[Export, view.File] = "Export"

// ColumnAt is a column's run at a cut.
type ColumnAt struct {
	Cut    view.Cut
	Column ColumnQuery
}

// Export is a run, and how to write it. The worker mixes all of it into the seed, so
// the same state always has the same session id, and another state has another.
type Export struct {
	ColumnAt
	Options view.Export
}
