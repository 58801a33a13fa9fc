package protocol

// AskItemText asks for all of the selected item's text, or of its source on that tab. It comes beside the JSON.
const AskItemText Question[ItemAt, struct{}] = "ItemText"

// ItemAt is a selection, with the column and the step that it is seen in.
type ItemAt struct {
	ColumnAt
	Step      int
	Selection Selection
}
