package compare

import (
	"slices"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

const standInCaveat = "Its summary is a stand-in: no model wrote it. " +
	"For a state to work from, press “Continue this session”, or choose a real summariser in this column’s settings."

// download saves or copies the column's final state, whichever step is shown.
func (p column) download() app.UI {
	c, file, formats := p.c, p.shown.File, p.s.Transcript.Catalog.Formats
	chosen := formats[slices.IndexFunc(formats, func(f view.Format) bool { return f.ID == c.Export.Format })]
	options := el.Each(formats, func(i int, format view.Format) el.Markup {
		return el.Option(i, format == chosen, el.Tag("strong", nil, el.Escaped(format.Name)), el.Cell("about", format.About))
	})
	caveats := file.Warnings
	if p.shown.Trace.Summary == view.StandIn {
		caveats = slices.Insert(slices.Clone(caveats), min(len(caveats), len(p.shown.Trace.Warnings)), standInCaveat)
	}
	warnings, serious := strings.Join(caveats, " "), el.When(len(p.shown.Trace.Warnings) > 0, "serious")
	return app.Footer().Body(
		app.Div().Class("joined").Body(
			el.Button("button primary", p.scope("download"), c.Download).Text("Download"),
			el.Menu("up", "Format: "+chosen.Name, el.Face(chosen.Name),
				el.Picks(p.scope("formats"), el.Div(options), func(i int) { c.SetFormat(formats[i].ID) }),
			),
		),
		el.Button("button", p.scope("copy"), c.Copy).Text(el.CopyLabel("Copy", c.Copied == state.CopyState)).
			Hidden(file.Type == "application/zip"),
		el.Menu("caveats "+serious, warnings, app.Span().Text(warnings), el.List(caveats)).Hidden(warnings == ""),
		secrets(p.scope("mask"), file.Secrets, c.Masks(), c.ToggleMask),
		// A repair starts in its agent's format, and the commands would cover what it mended.
		app.Details().Class("how").Open(c.Strategy.ID != view.RepairStrategy).Hidden(file.Resume.Commands == "").Body(
			app.Summary().Text("How to resume it"),
			app.Div().Body(resume(p.scope("commands"), file.Resume, c.Copied, c.CopyCommands), provider(c).Hidden(!chosen.NeedsProvider)),
		),
		p.leftOut(),
	)
}

func provider(c *state.Column) app.HTMLLabel {
	return app.Label().Class("provider").Title("The model_provider in your config.toml. Codex resumes only a session that names it.").Body(
		app.Text("Provider"),
		app.Input().Type("text").Placeholder("default").Value(c.Export.Provider).
			OnChange(func(ctx app.Context, _ app.Event) { c.SetProvider(el.ValueOf(ctx)) }, app.EventScope(c.Key)),
	)
}

func secrets(scope string, kinds []string, masked bool, toggle func()) app.UI {
	found := strings.Join(kinds, ", ")
	text, action := "Holds credentials: "+found, "Mask secrets"
	if masked {
		text, action = "Masked: "+found, "Unmask"
	}
	return app.P().Class("secrets", el.When(masked, "masked")).Hidden(found == "").Body(
		app.Span().Text(text),
		el.Button("link", scope, toggle).Text(action),
	)
}

func resume(scope string, how view.Resume, copied string, copyCommands func(string)) app.UI {
	return app.Div().Class("resume").Hidden(how.Commands == "").Body(
		el.Span("about", "Run this in the folder where you save it. "+how.About),
		el.Button("link", scope+how.Commands, func() { copyCommands(how.Commands) }).
			Text(el.CopyLabel("Copy commands", copied == state.CopyCommands)),
		app.Pre().TabIndex(0).Role("group").Aria("label", "Commands").Text(how.Commands),
	)
}
