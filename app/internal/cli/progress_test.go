//go:build !js

package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"carryover/core/view"
)

func TestWorkShowsAfterASecondAndMakesWayForItsResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // in which the clock is not real
		var screen strings.Builder
		term := newTerminal(nil, &screen, &screen)
		term.progress.screen = &screen
		after := func(wait time.Duration) string {
			time.Sleep(wait)
			synctest.Wait()
			return screen.String()
		}
		term.progress.report(view.Progress{Stage: "Reading", Done: 0.4})
		if got := after(900 * time.Millisecond); got != "" {
			t.Errorf("short work showed %q", got)
		}
		const line = "Reading… 40%, 1 s. Ctrl-C cancels."
		if got := after(200 * time.Millisecond); strings.TrimRight(got, " ") != "\r"+line {
			t.Errorf("long work showed %q", got)
		}
		screen.Reset()
		term.note("Done.")
		if got := after(time.Minute); got != "\r"+strings.Repeat(" ", len(line))+"\rDone.\n" {
			t.Errorf("then it printed %q", got)
		}
	})
}

func TestProgressStaysOutOfAFileOrAPipe(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var piped strings.Builder
		term := newTerminal(nil, &piped, &piped)
		term.progress.report(working)
		time.Sleep(time.Minute)
		if term.progress.end(); piped.Len() > 0 {
			t.Errorf("got %q", piped.String())
		}
	})
}
