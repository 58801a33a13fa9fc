package ui

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/app/internal/ui/inputs"
)

// status floats over the page: the progress of long work, and what went wrong.
func status(s *state.App) app.UI {
	failed := s.Alert.Text != "" && !s.Nav.OnFirstScreen()
	return app.Div().Class("status").Body(
		progress(s),
		app.Div().Class("alert").Role("alert").Hidden(!failed).Body(
			app.Span().Text(el.When(failed, s.Alert.Text)),
			inputs.RetryMenu(s),
			el.CloseButton("dismiss", "Dismiss", s.Alert.Dismiss),
		),
		app.Div().Class("notice").Role("status").Body(notice(&s.Worker)...),
	)
}

func progress(s *state.App) app.UI {
	w, blank := &s.Worker, s.Screen.Screen == nil
	reading := s.Opener.Busy() || w.Reopening()
	working := reading || s.Transcript != nil && blank && s.Alert.Text == "" || w.Slow()
	text := "Starting…" // shown by web/intake.js until the WebAssembly runs
	switch {
	case w.Reopening():
		text = "Reopening " + s.Transcript.File().Name() + "…"
	case reading || working && blank:
		text = w.Progress.Stage + "…"
	case working:
		text = "Working…"
	}
	bar := app.Progress().Aria("label", "Progress").Max(1)
	if reading {
		bar = bar.Attr("value", w.Progress.Done)
	}
	return app.Div().Class("working", el.When(working, "shown")).Body(
		app.Span().Text(text), el.Button("button", "cancel", w.Cancel).Text("Cancel"), bar,
	)
}

func notice(w *state.Worker) []app.UI {
	switch {
	case w.Paused != "":
		return []app.UI{app.Span().Text(w.Paused), el.Button("button", "resume", w.Resume).Text("Resume")}
	case w.Notice != "":
		return []app.UI{app.Span().Text(w.Notice), el.CloseButton("seen", "Dismiss", w.DismissNotice)}
	}
	return nil
}
