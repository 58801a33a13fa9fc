package state

import (
	"cmp"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// Cut is where to compact, and under which limits. Setting any of them leaves a replayed context.
type Cut struct {
	view.Cut
	TimelineShown bool // on a screen that has no room for it unless asked

	app    *App
	shrunk shrunk
}

// shrunk is the Window before and after Shrink.
type shrunk struct{ From, To int }

// Place words where the cut is.
func (c *Cut) Place() string {
	switch {
	case c.At == 0:
		return "at the end"
	case c.At > c.app.Transcript.Overview.Counts.Requests:
		return "at the last compaction"
	}
	return "before request " + view.Number(c.At)
}

// ToggleTimeline shows the timeline on such a screen, or folds it away.
func (c *Cut) ToggleTimeline() { c.TimelineShown = !c.TimelineShown }

// MoveTo cuts before a request, or at the end if that is 0.
func (c *Cut) MoveTo(request int) { c.set(request, c.Window, c.MaxOutput) }

// SetWindow sets the window, or goes back to the transcript's own if that is 0.
func (c *Cut) SetWindow(tokens int) { c.set(c.At, tokens, c.MaxOutput) }

// UseRecorded leaves a replayed context for the recorded one.
func (c *Cut) UseRecorded() { c.MoveTo(c.At) }

// TypeWindow takes the window as the user typed it.
func (c *Cut) TypeWindow(text string) {
	if tokens, ok := c.parse(text); ok {
		c.SetWindow(tokens)
	}
}

// TypeMaxOutput takes the output limit as the user typed it.
func (c *Cut) TypeMaxOutput(text string) {
	if tokens, ok := c.parse(text); ok {
		c.set(c.At, c.Window, tokens)
	}
}

// parse gives 0, the default, for an empty text.
func (c *Cut) parse(text string) (tokens int, ok bool) {
	text = strings.TrimSpace(text)
	if n, ok := view.ParseNumber(text); text == "" || ok && n > 0 && n <= view.MaxTokens {
		c.app.Alert.Dismiss()
		return n, true
	}
	c.app.Alert.Text = "“" + text + "” is not a number of tokens from 1 to " + view.Number(view.MaxTokens) +
		". Write it as 200000, 200,000 or 200k."
	return 0, false
}

func (c *Cut) set(at, window, maxOutput int) {
	if size := cmp.Or(window, c.app.Transcript.Window); maxOutput >= size {
		c.app.Alert.Fail(view.OutputLimitError(maxOutput, size).Error())
		return
	}
	c.Cut = view.Cut{At: at, Window: window, MaxOutput: maxOutput}
	c.app.Rows.rewind()
}

// Shrink sets a window in which every strategy fires.
func (c *Cut) Shrink() {
	c.shrunk.From, c.shrunk.To = c.ownWindow(), c.app.Screen.FiringWindow
	c.SetWindow(c.shrunk.To)
}

// Shrunk is true while the window is the one that Shrink set.
func (c *Cut) Shrunk() bool { return c.ownWindow() != c.Window }

// Restore undoes Shrink.
func (c *Cut) Restore() { c.SetWindow(c.ownWindow()) }

// ownWindow is the Window that the user's model has, which a shrunken one is not.
func (c *Cut) ownWindow() int {
	if c.Window == c.shrunk.To {
		return c.shrunk.From
	}
	return c.Window
}

// lastStep stands for the last step of however many columns there are.
const lastStep = 1000

// Steps is how far through their steps the columns are shown.
type Steps struct {
	SkippedShown bool

	app   *App
	step  int
	moved bool // by the user
}

// Count is the length of the longest column.
func (s *Steps) Count() int {
	most := 0
	for _, shown := range s.app.Screen.Columns {
		most = max(most, len(shown.Trace.Steps))
	}
	return most
}

// Current is the step that shows, from 1.
func (s *Steps) Current() int { return min(s.step, s.Count()) }

// AtEnd is true while every column shows its result.
func (s *Steps) AtEnd() bool { return s.step == lastStep }

// Pointed is the step that a column points at. Until the user steps, that is its last one that did something.
func (s *Steps) Pointed(shown *protocol.Column) int {
	step := shown.Stage.Step
	for !s.moved && step > 1 && shown.Trace.Steps[step-1].Skipped {
		step--
	}
	return step
}

// ToggleSkipped lists the steps that did nothing too, or folds them away.
func (s *Steps) ToggleSkipped() { s.SkippedShown = !s.SkippedShown }

// Move goes so many steps on, or back.
func (s *Steps) Move(by int) { s.GoTo(s.Current() + by) }

// GoTo shows a step. The lists scroll to the selected item or else to what the step changed.
func (s *Steps) GoTo(step int) {
	s.step, s.moved = max(1, min(step, s.Count())), true
	last, unselected := s.step == s.Count(), s.app.Selection.Current == nil
	s.app.Rows.unfilter()
	for _, c := range s.app.Columns.Shown() {
		c.Rows.RevealTouched, c.rewind = !last && unselected, last && unselected
	}
	if last {
		s.step = lastStep
	}
	s.app.Selection.reveal()
}
