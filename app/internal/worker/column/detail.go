package column

import (
	"fmt"
	"slices"

	"carryover/app/internal/protocol"
	"carryover/core"
	"carryover/core/view"
)

// Detail is one item in one column.
type Detail struct {
	protocol.Row
	Before   string // the text at the cut
	After    string // what remains or, once gone, what the summariser saw
	Original string // the whole text, where the agent had already cut it
	Source   string // the record in the file
	Reason   string // for the last change, with its step
	Span     protocol.Span
}

// Detail describes one item after so many steps, unless it comes after the cut.
func (r *Run) Detail(steps, item int) (Detail, bool) {
	r.goTo(steps)
	at := slices.IndexFunc(r.entries, func(e *core.Entry) bool { return e.Item.ID == item })
	if at < 0 {
		return r.earlier(item)
	}
	e := r.entries[at]
	detail := Detail{
		Row: r.row(e), After: e.Seen, Original: e.Item.Full, Source: e.Item.Source,
		Span: r.spans[item], Reason: "No step has changed it.",
	}
	if start := slices.IndexFunc(r.start.Entries, func(e core.Entry) bool { return e.Item.ID == item }); start >= 0 {
		detail.Before = r.start.Entries[start].Text
		if detail.Before != e.Item.Text { // the agent itself has cleared or cut it
			detail.Original = e.Item.Original()
		}
	} else if item >= 0 { // brought back from before an earlier compaction
		detail.Before = e.Item.Text
	}
	if e.Fate == view.Dropped {
		detail.After = ""
	}
	if e.Step > 0 {
		detail.Reason = fmt.Sprintf("%s: %s.", r.result.Trace().Steps[e.Step-1].Title, e.Reason)
	}
	return detail, true
}

// earlier describes an item that was gone before the run began.
func (r *Run) earlier(item int) (Detail, bool) {
	if item < 0 || item >= len(r.result.Past()) {
		return Detail{}, false
	}
	detail, found := AsItArrived(r.session, item)
	detail.Fate, detail.After, detail.Reason = protocol.Earlier, "", "An earlier compaction had already taken it."
	return detail, found
}

// AsItArrived describes any item or API error of the transcript, in no column.
func AsItArrived(session *core.Session, item int) (Detail, bool) {
	if item < 0 {
		return apiError(session, item)
	}
	e, found := session.Entry(item)
	if !found {
		return Detail{}, false
	}
	return Detail{Row: protocol.Row{Row: session.Row(e)}, Before: e.Text, After: e.Text, Original: e.Item.Full, Source: e.Item.Source}, true
}
