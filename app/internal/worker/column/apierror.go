package column

import (
	"carryover/app/internal/protocol"
	"carryover/core"
	"carryover/core/transcript"
)

// apiError describes a recorded error as if it were an item.
func apiError(session *core.Session, id int) (Detail, bool) {
	refusals, index := session.Transcript().Refusals, protocol.ErrorItem(id)
	if index >= len(refusals) {
		return Detail{}, false
	}
	r := refusals[index]
	item := &transcript.Item{ID: id, Line: r.Line, Origin: r.Origin, Kind: transcript.System, Label: "API error", Failed: true}
	row := session.Row(core.Entry{Item: item, Text: r.Text})
	return Detail{Row: protocol.Row{Row: row}, Before: r.Text, After: r.Text, Source: r.Source}, true
}
