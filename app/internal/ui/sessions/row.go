package sessions

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/folder"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// row keeps its elements as figures arrive, since a click on one that is replaced is lost.
func row(s *state.App, at int, r folder.Row) app.UI {
	list, level := &s.List, 1
	if r.Nested {
		level = 2
	}
	item := app.Div().Class("session").ID(rowID(at)).Role("row").
		Aria("rowindex", at+2).Aria("level", level).Aria("selected", at == list.Active)
	if r.Subagents > 0 {
		item = item.Aria("expanded", r.Expanded)
	}
	compactions, stuck := "", ""
	if r.Digest != nil {
		compactions, stuck = view.Number(r.Digest.Compactions), r.Digest.Stuck
	}
	return item.OnClick(func(_ app.Context, e app.Event) {
		if e.Get("target").Call("closest", ".subagents").Truthy() {
			list.ToggleSubagents(at)
		} else {
			list.Open(at)
		}
	}, app.EventScope(at)).Body(
		cell("project").Title(r.Directory).Text(r.Project()),
		title(s, r),
		cell("date").Text(r.Date().Local().Format(folder.DateLayout)),
		fullness(r.File),
		cell("compactions").DataSet("count", compactions).Text(compactions),
		cell("refused").Title(stuck).Text(el.When(stuck != "", "Stuck")),
	)
}

func cell(class ...string) app.HTMLDiv { return app.Div().Class(class...).Role("gridcell") }

func title(s *state.App, r folder.Row) app.UI {
	about := app.Div().Class("about").Title(r.Path)
	switch excerpt := s.List.Excerpt(r.File); {
	case excerpt != nil:
		about = about.Class("excerpt").Body(marked(excerpt)...)
	case r.Problem != "":
		about = about.Title(r.Problem).Text(r.Problem)
	case r.Digest != nil && r.Digest.Stuck != "":
		about = about.Text(el.Dotted(r.Digest.Stuck, r.Agent, r.Name()))
	default:
		about = about.Text(el.Dotted(
			r.Agent, el.When(r.Subagent, "subagent"), el.When(r.Reverted, "reverted"), el.When(r.Origin != "" && !r.Reverted, "fork"),
			el.FileSize(r.Size), r.Name(),
		))
	}
	return cell("what").Body(
		app.Strong().Title(r.Heading()).Body(marked(s.List.Search.Mark(r.Heading()))...),
		el.Span("open-now", el.When(s.Transcript != nil && r.File == s.Transcript.File(), "Open now")),
		el.Span("subagents", el.When(r.Subagents > 0, view.Plural(r.Subagents, "subagent"))),
		about,
	)
}

func marked(spans []folder.Span) []app.UI {
	return el.Each(spans, func(_ int, span folder.Span) app.UI {
		if span.Found {
			return app.Mark().Text(span.Text)
		}
		return app.Text(span.Text)
	})
}

func fullness(f *folder.File) app.UI {
	var class, text, tokens string
	bar := "0"
	switch d := f.Digest; {
	case d != nil:
		about := el.When(!d.Recorded, "≈ ")
		text, tokens = about+view.Number(d.Percent())+"%", about+view.Number(d.Used)+" of "+view.Number(d.Window)+" tokens"
		class, bar = el.When(d.NearlyFull(), "nearly-full"), el.Percent(min(d.Used, d.Window), d.Window)
	case f.Problem != "":
		class, text = "unread", "Not read"
	case f.IsSession():
		class, text = "unread", "…"
	default:
		class = "unread"
	}
	return cell("fullness", class).Title(tokens).Body(el.Span("meter", "").Body(app.I().Style("width", bar)), app.Span().Text(text))
}
