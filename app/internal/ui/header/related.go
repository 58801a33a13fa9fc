package header

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/folder"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

var relatedKinds = []struct{ kind, heading, ifMissing string }{
	{state.Parent, "Started by", ""},
	{folder.Origin, "Continues", "Without it, the earlier turns count as overhead. Look in ~/.codex/sessions, or $CODEX_HOME/sessions."},
	{folder.Subagent, "Subagents", "A subagent has a window of its own, so no figure here depends on it."},
	{folder.Saved, "Saved results", "The model saw only a preview, so no figure depends on it, but a zip needs it to hold the whole text."},
}

// related lists the session's other files, opens those that are sessions, and asks for those that are missing.
func related(s *state.App) app.UI {
	const most = 200 // of each kind
	all := s.Folder.Related()
	var panel []app.UI
	needed := false
	for _, k := range relatedKinds {
		some := slices.DeleteFunc(slices.Clone(all), func(r state.Related) bool { return r.Kind != k.kind })
		if len(some) == 0 {
			continue
		}
		missing := state.CountMissing(some) > 0
		needed = needed || missing && k.kind == folder.Origin
		panel = append(panel, app.Div().Body(
			app.H2().Text(k.heading),
			app.Div().Body(el.Each(some[:min(len(some), most)], func(_ int, r state.Related) app.UI { return relatedRow(s, r) })...),
			el.About("And "+view.Number(len(some)-most)+" more.").Hidden(len(some) <= most),
			el.About(k.ifMissing).Hidden(!missing),
		))
	}
	add := app.Div().Class("add").Hidden(state.CountMissing(all) == 0).Body(
		app.Button().Class("button").DataSet("files", "add-several").Text("Add the files…"),
		app.Button().Class("button").DataSet("files", "add-folder").Text("Add their folder…"),
	)
	label := view.Plural(len(all), "related file")
	if needed {
		label = "Origin missing"
	}
	return el.Menu("notes related "+el.When(needed, "warnings"), label, app.Text(label), append(panel, add)...).Hidden(len(all) == 0)
}

func relatedRow(s *state.App, r state.Related) app.UI {
	if r.File == nil || r.Missing {
		missing := el.When(r.Missing, "missing")
		return app.P().Class("relative").Body(app.Code().Text(r.Name), el.Span(missing, cmp.Or(missing, "attached")))
	}
	return el.Button("option relative", fmt.Sprintf("%p", r.File), func() { s.Folder.Open(r.File) }).
		DataSet("closes", "true").Title(r.File.Path).
		Body(el.Span("label", r.File.Heading()), el.Span("about", el.FileSize(r.File.Size)))
}
