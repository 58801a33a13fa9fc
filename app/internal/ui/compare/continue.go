package compare

import (
	"fmt"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

func continueButton(c *state.Continue) app.UI {
	what := "Carryover’s state of the whole transcript"
	if c.Strategy() == view.RepairStrategy {
		what = "the whole session, without what the provider refuses"
	}
	return app.Div().Class("continue").Body(
		el.Button("button primary", "continue", func() { c.Save(false) }).
			Title("Download "+what+", for "+c.Format().Name).Text("Continue this session"),
		continuedPanel(c),
	)
}

func continuedPanel(c *state.Continue) app.UI {
	saved := c.Saved
	if saved == nil {
		return app.Div().Hidden(true)
	}
	file, free := saved.File, max(0, saved.Window-saved.Used)
	return app.Div().Class("panel").Role("status").Body(
		app.Header().Body(app.Strong().Text("Saved "+file.Name), el.CloseButton("close", "Close", c.Close)),
		app.P().Text(fmt.Sprintf("It starts at about %s tokens, which leaves %s of %s free.",
			view.Number(saved.Used), view.Number(free), view.Number(saved.Window))),
		app.P().Hidden(file.Resume.Commands != "").Body(
			app.Text(file.Resume.About+" "),
			el.Button("link", "copy", c.Copy).Text(el.CopyLabel("Copy it", saved.Copied == state.CopyState)),
		),
		resume("continued", file.Resume, saved.Copied, c.CopyCommands),
		secrets("continued", file.Secrets, saved.Masked, c.ToggleMask),
		app.Div().Class("about").Body(el.List(file.Warnings)),
	)
}
