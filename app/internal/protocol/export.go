package protocol

import "carryover/core/view"

// AskExport asks for a column's state. The file's data comes beside the JSON.
const AskExport Question[ColumnAt, *Exported] = "Export"

// ColumnAt is a column's run at a cut.
type ColumnAt struct {
	Cut    view.Cut
	Column ColumnQuery
}

// Exported is a state, and how much of the window it takes.
type Exported struct {
	File         view.File
	Used, Window int
}
