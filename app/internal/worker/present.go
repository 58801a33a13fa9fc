package worker

import (
	"cmp"
	"errors"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/app/internal/render"
	"carryover/app/internal/worker/column"
	"carryover/core/transcript"
	"carryover/core/view"
)

func init() { answer(protocol.AskItemText, (*Worker).itemText) }

// drawMaps draws every column's context on one scale.
func (w *Worker) drawMaps(screen *protocol.Screen) {
	screen.Scale = 1
	for _, c := range screen.Columns {
		screen.Scale = max(screen.Scale, c.Trace.Before, c.Stage.Split.Total())
	}
	for i := range screen.Columns {
		c := &screen.Columns[i]
		layout, remains := w.runs[c.Key].Map(c.Stage.Step)
		c.Layout, c.Remains = render.Spans(layout, screen.Scale), render.Spans(remains, screen.Scale)
	}
}

// present renders the selected item for its tab.
func present(detail column.Detail, s protocol.Selection, find string) *protocol.Selected {
	selected := &protocol.Selected{Row: detail.Row.Row, Tab: s.Tab}
	text, find, kind := wholeText(detail, s.Tab), strings.TrimSpace(find), transcript.Kind(detail.Kind)
	showPart := func(text string) {
		part := render.PartOf(text, find, s.Part)
		selected.HTML, selected.Part, selected.Parts, selected.NextMatch = part.HTML, part.Number, part.Count, part.NextMatch
	}
	switch {
	case s.Tab == protocol.DiffTab:
		selected.HTML = beforeAndAfter(detail)
	case s.Tab == protocol.TokensTab:
		sent := cmp.Or(detail.Before, detail.After)
		selected.Text, selected.Partial = render.Start(sent, render.MostSplit), len(sent) > render.MostSplit
	case s.Tab == protocol.SourceTab && text == "":
		selected.HTML = render.Note("The strategy made this item, so it has no source in the file.")
	case s.Tab == protocol.SourceTab:
		showPart(render.Record(text))
	case text == "":
		selected.HTML = render.Note(cmp.Or(detail.Preview, "This item has no text."))
	case find != "" || render.IsLong(text):
		showPart(text)
	case kind == transcript.Call:
		selected.HTML = render.Input(text)
	case kind == transcript.User || kind == transcript.Assistant || kind == transcript.Thinking || kind == transcript.Summary:
		selected.HTML = render.Markdown(text)
	default:
		showPart(text)
	}
	if s.Tab == protocol.TextTab && detail.Original != "" {
		const cut = "This is the whole text in the file. The agent had cut or cleared it: “Before and after” shows what is sent."
		selected.HTML = render.Note(cut) + selected.HTML
	}
	return selected
}

func wholeText(detail column.Detail, tab protocol.Tab) string {
	if tab == protocol.SourceTab {
		return detail.Source
	}
	return cmp.Or(detail.Original, detail.Before, detail.After)
}

func (w *Worker) itemText(asked protocol.ItemAt) (struct{}, error) {
	s := asked.Selection
	detail, found := column.AsItArrived(w.session, s.Item)
	if s.Column != protocol.FromTranscript {
		r, err := w.run(asked.Cut, asked.Column)
		if err != nil {
			return struct{}{}, err
		}
		detail, found = r.Detail(asked.Step, s.Item)
	}
	if w.call.output = []byte(wholeText(detail, s.Tab)); !found || len(w.call.output) == 0 {
		return struct{}{}, errors.New("there is no text to copy")
	}
	return struct{}{}, nil
}

func beforeAndAfter(detail column.Detail) string {
	before := cmp.Or(detail.Original, detail.Before)
	note := "What is struck out is no longer sent."
	switch {
	case detail.Fate == view.Added:
		note = "The strategy added this."
	case detail.Fate == view.Dropped:
		note = "It is gone from the context, and the summariser never saw it."
	case detail.Fate == view.Summarised && before == detail.After:
		note = "It is gone from the context. The summariser saw all of it, and may keep any of it or none."
		return render.Note(note) + render.Diff(before, "")
	case detail.Fate == view.Summarised:
		note = "It is gone from the context. The summariser saw only what is not struck out."
	case before == detail.After:
		note = "Unchanged: it is sent word for word."
	case detail.Mark == view.Capped:
		note = "What is struck out will be kept from the summariser."
	}
	return render.Note(note) + render.Diff(before, detail.After)
}
