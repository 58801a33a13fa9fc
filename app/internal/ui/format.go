package ui

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/core/view"
)

// refusal is an input that could not be read, kept so that another format can be tried.
type refusal struct {
	source
	problem string
	inputs  []view.Format
}

// readAs opens a source again. If that fails, the open transcript stays as it is.
func (d *desk) readAs(src source, format string) {
	src.Format = format
	d.open(src, "", func() {})
}

// formatMenu names the format of the open transcript, and offers the others.
func (d *desk) formatMenu() app.UI {
	o, chosen := d.opened.Overview, d.source.Format != ""
	about := "Recognised from its content. Read it instead as:"
	if chosen {
		about = "Read as you chose."
	}
	return menu("format", "Format: "+o.FormatName, formatFace(o.FormatName),
		app.P().Class("about").Text(about),
		button("option", "recognise", func() { d.readAs(d.source, "") }).DataSet("closes", "true").Hidden(!chosen).Text("Back to what its content shows"),
		formatOptions(d.opened.Catalog.Inputs, o.Format, func(id string) { d.readAs(d.source, id) }),
	)
}

// retryMenu stands beside the reason why an input was refused.
func (d *desk) retryMenu() app.UI {
	if d.problem == "" || d.problem != d.refused.problem || len(d.refused.inputs) == 0 {
		return app.Span().Hidden(true)
	}
	return menu("format right", "Read it as…", formatFace("Read it as"), formatOptions(d.refused.inputs, "", func(id string) { d.readAs(d.refused.source, id) }))
}

func formatFace(text string) app.UI {
	return app.Span().Class("face").Body(app.Text(text), icon(downIcon))
}

func formatOptions(formats []view.Format, current string, choose func(id string)) app.UI {
	options := each(formats, func(i int, format view.Format) markup { return option(i, format.ID == current, escaped(format.Name)) })
	return picks("formats", group(options), func(i int) { choose(formats[i].ID) }).Class("formats")
}

// lacks says what the format leaves out, above the figures that it bears on.
func (d *desk) lacks() app.UI {
	text := d.opened.Overview.Lacks
	return app.P().Class("lacks").Role("note").Hidden(text == "").Text(text)
}
