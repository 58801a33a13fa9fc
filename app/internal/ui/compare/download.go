package compare

import (
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/app/internal/ui/saved"
	"carryover/core/view"
)

// download saves or copies the column's final state, and says so where that is not what shows.
func (p column) download() app.UI {
	c, format, warnings := p.c, p.s.Transcript.FormatOf(p.c.Format), p.shown.Trace.Warnings
	if p.shown.Refusal != "" {
		warnings = slices.Insert(slices.Clone(warnings), 0, state.Sentence(p.shown.Refusal)+" This shows that.")
	}
	scope, label := p.scope(el.Pointer(c)), view.Plural(len(warnings), "warning")
	return app.Footer().Body(
		app.P().Class("caution").Hidden(c.Saves() == "").Text(c.Saves()),
		app.Div().Class("joined").Body(
			el.Button("button", scope, c.Download).Text("Download"),
			saved.FormatMenu(p.s, "up", scope, format, c.SetFormat),
		),
		el.Button("button", scope, c.Copy).Text(el.CopyLabel("Copy", c.Copied == state.CopyState)).Hidden(format.ID == "zip"),
		el.Menu("up warnings", label, app.Text(label), el.List(warnings)).Hidden(len(warnings) == 0),
		saved.Provider(scope, format, &c.Form),
	)
}
