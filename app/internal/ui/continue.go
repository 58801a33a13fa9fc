package ui

import (
	"fmt"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

const ownStrategy = "carryover"

// continued is what “Continue this session” saved, while its panel is open.
type continued struct {
	columnState
	file  view.File
	room  protocol.Room
	bytes app.Value
}

// ownFormat is the export for the agent that the transcript came from.
func (d *desk) ownFormat() view.Format {
	o, formats := d.opened.Overview, d.opened.Catalog.Formats
	at := slices.IndexFunc(formats, func(f view.Format) bool {
		return f.Name == o.Agent || f.ID == o.Format && (f.ID == "openai" || f.ID == "anthropic")
	})
	return formats[max(0, at)]
}

// continueSession saves Carryover's state of the whole transcript, with its column's settings if it has one.
func (d *desk) continueSession(mask bool) {
	query := protocol.ColumnQuery{Key: -1, Choice: view.Choice{Strategy: ownStrategy}}
	if at := slices.IndexFunc(d.columns, func(c *columnState) bool { return c.strategy.ID == ownStrategy }); at >= 0 {
		query.Choice, query.Export = d.columns[at].Choice, d.columns[at].Export
	}
	query.Export.Format, query.Export.Unsaved = d.ownFormat().ID, d.opened.Overview.Name == pastedName
	query.Export.MaskSecrets = query.Export.MaskSecrets || mask
	request := &protocol.Export{Cut: view.Cut{Window: d.ownWindow(), MaxOutput: d.cut.MaxOutput}, Column: query}
	d.ask(coreWorker, protocol.Request{Export: request}, app.Null(), func(a answer) {
		if a.Error != "" {
			d.problem = sentence(a.Error)
			return
		}
		bridge().Call("save", a.bytes, a.Export.Name, a.Export.Type)
		d.continued = &continued{columnState{ColumnQuery: query}, *a.Export, *a.Room, a.bytes}
	})
}

func (d *desk) continueButton() app.UI {
	return app.Div().Class("continue").Body(
		button("button primary", "continue", func() { d.continueSession(false) }).
			Title("Download Carryover’s state of the whole transcript, for "+d.ownFormat().Name).Text("Continue this session"),
		d.continuedPanel(),
	)
}

func (d *desk) continuedPanel() app.UI {
	c := d.continued
	if c == nil {
		return app.Div().Hidden(true)
	}
	saved, used, window := c.file, c.room.Used, c.room.Window
	room := "It starts at about " + view.Number(used) + " tokens, which leaves " + view.Number(max(0, window-used)) + " of " + view.Number(window) + " free."
	p := part{d: d, c: &c.columnState}
	return app.Div().Class("panel").Role("status").Body(
		app.Header().Body(
			app.Strong().Text("Saved "+saved.Name),
			button("plain", "close", func() { d.continued = nil }).Aria("label", "Close").Body(icon(closeIcon)),
		),
		app.P().Text(room),
		app.P().Hidden(saved.Resume.Commands != "").Body(
			app.Text(saved.Resume.About+" "),
			p.copyButton("link", "Copy it", fmt.Sprintf("%p", c), func(deliver func(app.Value)) { deliver(c.bytes) }),
		),
		p.resume(saved.Resume),
		p.secrets(saved.Secrets, func() { d.continueSession(!d.continued.Export.MaskSecrets) }),
		app.Div().Class("about").Body(list(saved.Warnings)),
	)
}
