package ui

import (
	"slices"
	"strings"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// download saves or copies the column's final state, whichever step is shown.
func (p part) download() app.UI {
	d, c, file := p.d, p.c, p.shown.File
	formats := d.opened.Catalog.Formats
	chosen := formats[slices.IndexFunc(formats, func(f view.Format) bool { return f.ID == c.Export.Format })]
	options := each(formats, func(i int, format view.Format) markup {
		return option(i, format == chosen, tag("strong", nil, escaped(format.Name)), cell("about", format.About))
	})
	warnings := strings.Join(file.Warnings, " ")
	return app.Footer().Body(
		app.Div().Class("joined").Body(
			button("button primary", p.scope("download"), func() {
				d.export(c, func(file view.File, bytes app.Value) { bridge().Call("save", bytes, file.Name, file.Type) })
			}).Text("Download"),
			menu("up", "Format: "+chosen.Name, app.Span().Class("face").Body(app.Text(chosen.Name), icon(downIcon)), picks(p.scope("formats"), group(options), func(i int) {
				c.Export.Format = formats[i].ID
				d.refresh()
			})),
		),
		p.copyButton("button", "Copy", "", func(deliver func(app.Value)) {
			d.export(c, func(_ view.File, bytes app.Value) { deliver(bytes) })
		}).Hidden(file.Type == "application/zip"),
		menu("caveats "+when(len(p.shown.Trace.Warnings) > 0, "serious"), warnings, app.Span().Text(warnings), list(file.Warnings)).Hidden(warnings == ""),
		p.secrets(file.Secrets, func() {
			c.Export.MaskSecrets = !c.Export.MaskSecrets
			d.refresh()
		}),
		app.Details().Class("how").Open(true).Hidden(file.Resume.Commands == "").Body(
			app.Summary().Text("How to resume it"),
			app.Div().Body(p.resume(file.Resume), p.provider().Hidden(!chosen.NeedsProvider)),
		),
		p.leftOut(),
	)
}

func (p part) provider() app.HTMLLabel {
	return app.Label().Class("provider").Title("The model_provider in your config.toml. Codex resumes only a session that names it.").Body(
		app.Text("Provider"),
		app.Input().Type("text").Placeholder("default").Value(p.c.Export.Provider).OnChange(func(ctx app.Context, _ app.Event) {
			p.c.Export.Provider = strings.TrimSpace(valueOf(ctx))
			p.d.refresh()
		}, app.EventScope(p.c.Key)),
	)
}

func (p part) secrets(kinds []string, toggle func()) app.UI {
	found, masked := strings.Join(kinds, ", "), p.c.Export.MaskSecrets
	text, action := "Holds credentials: "+found, "Mask secrets"
	if masked {
		text, action = "Masked: "+found, "Unmask"
	}
	return app.P().Class("secrets", when(masked, "masked")).Hidden(found == "").Body(
		app.Span().Text(text),
		button("link", p.scope(action), toggle).Text(action),
	)
}

func (p part) resume(resume view.Resume) app.UI {
	return app.Div().Class("resume").Hidden(resume.Commands == "").Body(
		span("about", "Run this in the folder where you save it. "+resume.About),
		p.copyButton("link", "Copy commands", resume.Commands, func(deliver func(app.Value)) { deliver(app.ValueOf(resume.Commands)) }),
		app.Pre().TabIndex(0).Text(resume.Commands),
	)
}

func (d *desk) export(c *columnState, deliver func(view.File, app.Value)) {
	d.ask(coreWorker, protocol.Request{Export: &protocol.Export{Cut: d.cut, Column: c.ColumnQuery}}, app.Null(), func(a answer) {
		if a.Error != "" {
			d.problem = sentence(a.Error)
			return
		}
		deliver(*a.Export, a.bytes)
	})
}

// copyButton puts on the clipboard the text or bytes that fetch delivers.
func (p part) copyButton(class, label, scope string, fetch func(deliver func(app.Value))) app.HTMLButton {
	d, c := p.d, p.c
	copyOut := func(content app.Value) { d.copyOut(content, label, &c.copied) }
	shown := label
	if c.copied == label {
		shown = "Copied"
	}
	return button(class, p.scope(label+scope), func() { fetch(copyOut) }).Text(shown)
}

// copyOut puts text or bytes on the clipboard, and for a moment sets copied to the label.
func (d *desk) copyOut(content app.Value, label string, copied *string) {
	var done app.Func
	done = d.callback(func(args []app.Value) {
		done.Release()
		if *copied = when(args[0].Bool(), label); *copied == "" {
			d.problem = "The browser did not allow copying. Use Download, or select the text."
		}
		d.ctx.After(1500*time.Millisecond, func(app.Context) { *copied = "" })
	})
	bridge().Call("copy", content, done)
}
