package worker

import (
	"cmp"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/app/internal/render"
	"carryover/app/internal/worker/column"
	"carryover/core/transcript"
	"carryover/core/view"
)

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

// present renders the selected item for one tab.
func present(detail column.Detail, tab protocol.Tab, find string) *protocol.Selected {
	selected := &protocol.Selected{Row: detail.Row.Row, Tab: tab}
	text := cmp.Or(detail.Original, detail.Before, detail.After)
	switch tab {
	case protocol.DiffTab:
		selected.HTML = beforeAndAfter(detail)
	case protocol.TokensTab:
		sent := cmp.Or(detail.Before, detail.After)
		selected.Text, selected.Partial = render.Start(sent, render.MostSplit), len(sent) > render.MostSplit
	case protocol.SourceTab:
		selected.HTML = render.Record(detail.Source)
		if detail.Source == "" {
			selected.HTML = render.Note("The strategy made this item, so it has no source in the file.")
		}
	case protocol.TextTab:
		selected.HTML = itemText(detail, text, strings.TrimSpace(find))
	}
	return selected
}

func itemText(detail column.Detail, text, find string) string {
	note := ""
	if detail.Original != "" {
		note = render.Note("This is the whole text in the file. The agent had cut or cleared it: “Before and after” shows what is sent.")
	}
	switch kind := transcript.Kind(detail.Kind); {
	case text == "":
		return render.Note(cmp.Or(detail.Preview, "This item has no text."))
	case find != "":
		return note + render.Plain(text, find)
	case kind == transcript.Call:
		return note + render.Input(text)
	case kind == transcript.User || kind == transcript.Assistant || kind == transcript.Thinking || kind == transcript.Summary:
		return note + render.Markdown(text)
	}
	return note + render.Plain(text, "")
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
