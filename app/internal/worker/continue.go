package worker

import (
	"maps"
	"slices"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/app/internal/render"
	"carryover/core"
	"carryover/core/transcript"
	"carryover/core/view"
)

func init() { answer(protocol.AskContinue, (*Worker).continued) }

func (w *Worker) continued(query protocol.ContinueQuery) (*protocol.Continued, error) {
	r, err := w.run(query.Cut, query.Column)
	if err != nil {
		return nil, err
	}
	options, result := r.seeded(query.Options), r.Result
	if options.Preview = true; options.MaskSecrets {
		if result, err = r.Masked(); err != nil {
			return nil, err
		}
	}
	c := &protocol.Continued{Trace: result.Trace(), Refusal: r.refusal}
	if c.File, err = r.Export(options); err != nil {
		return nil, err
	}
	ownAgent := !view.MasksByDefault(options.Format, w.session.Transcript().Agent)
	entries := slices.DeleteFunc(result.Context(len(c.Trace.Steps)).Entries, func(e core.Entry) bool { return !isExported(e, ownAgent) })
	if c.Trace.Steps, c.Total = nil, len(entries); query.From < c.Total {
		c.From = max(0, query.From)
	}
	for _, e := range entries[c.From:min(c.Total, c.From+protocol.MessagesPerPage)] {
		m := w.message(w.session.Row(e))
		m.Text = shownText(e, c.Trace.Handover != nil)
		m.More = max(0, len(e.Text)-len(m.Text))
		c.Messages = append(c.Messages, m)
	}
	for _, row := range r.LeftOut(protocol.MostLeftOut) {
		c.LeftOut = append(c.LeftOut, w.message(row))
	}
	for _, item := range slices.Sorted(maps.Keys(query.Column.Choice.Pins)) {
		if e, found := w.session.Entry(item); found {
			c.Marked = append(c.Marked, w.message(w.session.Row(e)))
		}
	}
	return c, nil
}

func (w *Worker) message(row view.Row) protocol.Message {
	return protocol.Message{Row: row, Pinnable: w.pinnable(row.Item)}
}

// isExported leaves out thinking, and what an agent supplies itself.
func isExported(e core.Entry, ownAgent bool) bool {
	switch item := e.Item; {
	case item.Kind == transcript.Thinking, item.Topic == transcript.Setup, item.Topic == transcript.Toolset:
		return false
	case item.Topic == transcript.Rules:
		return !ownAgent
	default:
		return item.Tool != nil || item.Kind == transcript.Media || item.Kind == transcript.Opaque || strings.TrimSpace(e.Text) != ""
	}
}

// shownText is all of a text that a budget has bounded, within reason, and the start of any other.
func shownText(e core.Entry, bounded bool) string {
	if bounded {
		return render.Start(e.Text, 60_000)
	}
	return render.Start(e.Text, 1500)
}
