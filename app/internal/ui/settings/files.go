package settings

import (
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
)

// files is the part of a column's settings that reads the user's own files.
func (f form) files() app.UI {
	c, config := f.c, f.c.Strategy.ConfigFile
	var boxes []app.UI
	if c.Choice.File != "" {
		boxes = append(boxes, f.fileBox(state.StrategyFile, state.StrategyFile, "Edit it here, or drop a newer one").Class("tall"))
	}
	for _, place := range state.ConfigPlaces {
		if config != "" {
			boxes = append(boxes, f.fileBox(place.Name, place.Name+" config", "Paste or drop "+place.Path))
		}
	}
	notes := c.Strategy.Notes
	if c.SavedNotes != nil {
		notes = c.SavedNotes
	}
	return app.Div().Class("files").Body(
		app.Div().Body(boxes...),
		app.P().Class("saves").Body(
			el.Button("link", f.scope("config"), c.SaveConfig).Text("Download "+config).Hidden(config == ""),
			el.Button("link", f.scope("strategy"), c.SaveStrategy).Text("Save as a strategy file"),
		),
		app.Div().Class("remarks").Role("status").Body(el.List(notes)),
	)
}

// fileBox takes a file's text by paste, drop or picker.
func (f form) fileBox(name, label, hint string) app.HTMLDiv {
	c, id, text := f.c, f.scope("file/"+strings.ReplaceAll(name, " ", "-")), f.c.FileText(name)
	wrong, isWrong := c.Mistakes[name]
	if isWrong {
		text = wrong.Text
	}
	return app.Div().Class("file-box", el.When(text != "", "filled")).Body(
		app.Label().For(id).Text(strings.ToUpper(label[:1])+label[1:]),
		el.Button("link", id, func() { c.SetFile(name, "") }).
			Aria("label", "Clear the "+label).Hidden(text == "" || name == state.StrategyFile).Text("Clear"),
		app.Button().Type("button").Class("link").DataSet("fills", id).Aria("label", "Choose the "+label).Text("Choose…"),
		app.Textarea().ID(id).DataSet("takes-file", "true").Attr("spellcheck", "false").Attr("wrap", "off").Placeholder(hint).
			Aria("invalid", isWrong).Attr("value", text).
			OnChange(func(ctx app.Context, e app.Event) { c.SetFile(name, boxText(ctx, e)) }, app.EventScope(id)),
		el.Span("mistake", wrong.Problem).Role("alert").Hidden(!isWrong),
	)
}

// boxText prefers the text of a chosen file, which web/settings.js sends along: a box does not keep line ends.
func boxText(ctx app.Context, e app.Event) string {
	if text := e.Get("detail"); text.Type() == app.TypeString {
		return text.String()
	}
	return el.ValueOf(ctx)
}
