package state

import "slices"

// Escape closes the topmost thing that is open.
func (a *App) Escape() {
	columns := a.Columns.Shown()
	editing := slices.IndexFunc(columns, func(c *Column) bool { return c.Editing })
	switch {
	case a.Alert.Text != "":
		a.Alert.Dismiss()
	case a.Worker.Notice != "":
		a.Worker.DismissNotice()
	case !a.Nav.InTranscript():
		a.Nav.Choosing = a.Screen.Screen == nil
	case a.Selection.Shown():
		a.Selection.Clear()
	case a.Nav.View == ForgottenView:
		a.Forgotten.Expanded = ""
	case a.Nav.View == ContinueView:
		a.Continue.Saved = nil
	case a.Nav.View != CompareView:
	case editing >= 0:
		columns[editing].ToggleSettings()
	case a.Columns.Saved != nil:
		a.Columns.Saved.Close()
	case slices.ContainsFunc(columns, func(c *Column) bool { return c.Rows.Part != "" }):
		a.Rows.unfilter()
		a.Rows.rewind()
	}
}
