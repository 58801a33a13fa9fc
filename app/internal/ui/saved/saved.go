// Package saved has what Compare and Continue share for saving a state: its format, its budget, and what to do with the file.
package saved

import (
	"slices"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
)

const standInCaveat = "Its summary is a stand-in: no model wrote it. " +
	"For a state to work from, use Continue, or choose a real summariser in the column’s settings."

// Draw describes the file that was saved, with the commands that resume it. It is hidden while s is nil.
func Draw(s *state.Saved, remark string) app.UI {
	if s == nil {
		return app.Div().Hidden(true)
	}
	done, verb, caveats := "Saved "+s.Name, "Save", s.Warnings
	if s.Clipboard {
		done, verb = "Copied "+s.Name, "Copy"
	}
	if s.StandIn {
		caveats = slices.Insert(slices.Clone(caveats), 0, standInCaveat)
	}
	found := strings.Join(s.Secrets, ", ")
	secrets, again := "It holds credentials: "+found+". ", verb+" it masked"
	if s.Masked {
		secrets, again = "Masked: "+found+". ", verb+" it unmasked"
	}
	commands, scope := s.Resume.Commands, el.Pointer(s)
	return app.Div().Class("saved").ID("saved").Role("status").Body(
		app.Header().Body(app.Strong().Text(done), el.CloseButton(scope, "Close", s.Close)),
		app.Div().Class("next").Body(
			app.P().Class("caution").Hidden(remark == "").Text(remark),
			app.P().Text(el.When(commands != "", "Run this in the folder where it was saved. ")+s.Resume.About),
			app.Pre().TabIndex(0).Role("group").Aria("label", "Commands").Hidden(commands == "").Text(commands),
			el.Button("button", scope, s.CopyCommands).Hidden(commands == "").Text(el.CopyLabel("Copy commands", s.Copied == state.CopyCommands)),
		),
		app.Div().Class("caveats").Body(
			app.P().Class(el.When(!s.Masked, "caution")).Hidden(found == "").
				Body(app.Text(secrets), el.Button("link", scope, s.ToggleMask).Text(again)),
			el.List(caveats),
		),
	)
}

// Reveal brings that description into view.
func Reveal() { el.ScrollIntoView("#saved") }
