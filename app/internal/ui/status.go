package ui

import (
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

// status floats over the page: the progress of long work, and what went wrong.
type status struct {
	app.Compo
	Shared
}

func (s *status) Render() app.UI {
	d := s.Desk
	reading := len(d.opening) > 0 || d.work.reopening != nil
	working := reading || d.opened != nil && d.screen == nil && d.problem == "" ||
		slices.ContainsFunc(d.work.waiting, func(q *question) bool { return q.slow && q.isWork() })
	text, bar := "Starting…", app.Progress().Aria("label", "Progress").Max(1) // shown by web/intake.js until the WebAssembly runs
	switch {
	case d.work.reopening != nil:
		text = "Reopening " + d.source.Name + "…"
	case reading || working && d.screen == nil:
		text = d.progress.Stage + "…"
	case working:
		text = "Working…"
	}
	if reading {
		bar = bar.Attr("value", d.progress.Done)
	}
	failed := d.problem != "" && !d.onFirstScreen()
	return app.Div().Class("status").Body(
		app.Div().Class("working", when(working, "shown")).Body(app.Span().Text(text), button("button", "cancel", d.cancel).Text("Cancel"), bar),
		app.Div().Class("alert").Role("alert").Hidden(!failed).Body(
			app.Span().Text(when(failed, d.problem)),
			d.retryMenu(),
			button("plain", "dismiss", func() { d.problem = "" }).Aria("label", "Dismiss").Body(icon(closeIcon)),
		),
		app.Div().Class("notice").Role("status").Body(d.workNotice()...),
	)
}

func (d *desk) workNotice() []app.UI {
	switch {
	case d.work.paused != "":
		return []app.UI{app.Span().Text(d.work.paused), button("button", "resume", d.resume).Text("Resume")}
	case d.work.notice != "":
		return []app.UI{app.Span().Text(d.work.notice), button("plain", "seen", func() { d.work.notice = "" }).Aria("label", "Dismiss").Body(icon(closeIcon))}
	}
	return nil
}
