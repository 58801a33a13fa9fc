package header

import (
	"cmp"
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
		some := ofKind(all, k.kind)
		if len(some) == 0 {
			continue
		}
		missing := state.CountMissing(some) > 0
		open := func(i int) { s.Folder.Open(ofKind(s.Folder.Related(), k.kind)[i].File) } // go-app keeps this past other files
		needed = needed || missing && k.kind == folder.Origin
		panel = append(panel, app.Div().Body(
			app.H2().Text(k.heading),
			el.Picks(k.kind, el.Div(el.Each(some[:min(len(some), most)], relatedRow)), open),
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

func ofKind(all []state.Related, kind string) []state.Related {
	return slices.DeleteFunc(slices.Clone(all), func(r state.Related) bool { return r.Kind != kind })
}

func relatedRow(i int, r state.Related) el.Markup {
	if r.File == nil || r.Missing {
		missing := el.When(r.Missing, "missing")
		return el.Tag("p", el.Attrs{"class", "relative"}, el.Tag("code", nil, el.Escaped(r.Name)), el.Cell(missing, cmp.Or(missing, "attached")))
	}
	return el.Pick(i, el.Attrs{"class", "option relative", "data-closes", "true", "title", r.File.Path},
		el.Cell("label", r.File.Heading()), el.Cell("about", el.FileSize(r.File.Size)))
}
