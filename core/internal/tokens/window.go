package tokens

import (
	"cmp"
	"strings"

	"carryover/core/internal/models"
	"carryover/core/internal/provider"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

const assumedWindow, largeWindow = 200_000, 1_000_000

// Window is the context window of a transcript, and how it is known.
func Window(t *transcript.Transcript) (int, string) {
	if t.Window > 0 {
		return t.Window, "stated in the file"
	}
	if stuck := provider.StuckAt(t, t.End()); stuck.Cause == provider.TooLong {
		if _, limit := stuck.Sizes(); limit > 0 {
			return limit, "stated in the provider's last error"
		}
	}
	model, largest := models.Find(t.Model), 0
	window, source := usualWindow(t, model)
	for _, request := range t.Requests {
		if request.Model == t.Model {
			largest = max(largest, request.Usage.Prompt)
		}
	}
	switch {
	case largest <= window || window >= largeWindow:
		return window, source
	case model.Window == 0:
		return largeWindow, source + ", and recorded prompts exceed " + view.Number(window)
	case largest <= model.Window:
		window = model.Window
	default:
		window = largeWindow
	}
	return window, "inferred: recorded prompts exceed the model's usual window"
}

func usualWindow(t *transcript.Transcript, model models.Model) (int, string) {
	name := clip.Line(t.Model, 200)
	switch {
	case name == "":
		return assumedWindow, view.Assumed + "the file names no model"
	case strings.Contains(strings.ToLower(name), "[1m]"):
		return largeWindow, "usual for " + name
	case model.Window == 0:
		return assumedWindow, view.Assumed + name + " is an unknown model (the list is of " + models.Date() + ")"
	}
	for _, place := range []string{t.Provider, t.Agent} {
		if window := model.WindowIn[place]; window > 0 {
			return window, "usual for " + name + " in " + place
		}
	}
	return model.Window, "usual for " + name
}

// OutputLimit is what a request of the transcript leaves for its reply.
func OutputLimit(t *transcript.Transcript) int {
	const usual = 32_000 // agents ask for no more by default
	return cmp.Or(t.MaxOutput, min(usual, cmp.Or(models.Find(t.Model).MaxOutput, usual)))
}
