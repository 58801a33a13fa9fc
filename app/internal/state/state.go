// Package state is what the page knows, and how each action changes it. It is plain
// Go: the browser is behind the Browser interface, and the transcript is in the worker.
//
// App holds the parts that all views share. A part's exported fields are for reading,
// and its methods are the actions. What only one view knows is in a subpackage.
package state

import "strings"

// App is the parts of the page's state.
type App struct {
	browser    Browser
	queries    []query // all but the screen's, in the order in which they ask
	onShow     []func()
	delivering map[delivery]bool
	storage    storage

	Alert   Alert
	Worker  Worker
	Opener  Opener
	Folder  Folder
	List    List
	Tokens  Tokens
	History History
	workspace
}

// workspace is the parts that belong to one transcript. It is put back when an open is cancelled, or the user returns to it.
type workspace struct {
	Transcript *Transcript // nil until one is open
	Nav        Nav
	Cut        Cut
	Steps      Steps
	Rows       Rows
	Columns    Columns
	Selection  Selection
	Pins       Pins
	Screen     Screen
	Forgotten  Forgotten
	Continue   Continue
}

// New returns the state of a page on which nothing is open.
func New(browser Browser) *App {
	a := &App{browser: browser, delivering: map[delivery]bool{}}
	a.Worker, a.Opener, a.Folder, a.List = Worker{app: a}, Opener{app: a}, newFolder(a), newList(a)
	a.Columns, a.History = Columns{app: a}, History{app: a}
	a.Screen, a.Tokens, a.Forgotten, a.Continue = newScreen(a), newTokens(a), newForgotten(a), newContinue(a)
	a.workspace = a.newWorkspace()
	return a
}

// newWorkspace is for another transcript. Only the columns' settings, and the queries, carry over.
func (a *App) newWorkspace() workspace {
	return workspace{
		Nav: Nav{app: a, View: CompareView}, Cut: Cut{app: a}, Steps: Steps{app: a, step: lastStep}, Rows: Rows{app: a},
		Columns: a.Columns.forAnother(), Selection: Selection{app: a}, Pins: Pins{app: a},
		Screen: a.Screen, Forgotten: a.Forgotten, Continue: Continue{app: a, Query: a.Continue.Query},
	}
}

// Sync asks the worker for whatever the page shows and lacks. It runs after each
// reply and before each drawing, so an action need only change the controls.
func (a *App) Sync() {
	a.History.record()
	a.Folder.digestMore()
	if a.Screen.query.sync(); a.Screen.Screen == nil {
		return
	}
	a.Continue.followColumn()
	a.store()
	for _, q := range a.queries {
		q.sync()
	}
}

// OnShow runs reset whenever another transcript first shows.
func (a *App) OnShow(reset func()) { a.onShow = append(a.onShow, reset) }

// Alert is what last went wrong.
type Alert struct{ Text string }

// Fail tells the user an error.
func (a *Alert) Fail(cause string) { a.Text = Sentence(cause) }

// Dismiss takes the alert away.
func (a *Alert) Dismiss() { a.Text = "" }

// Mistake is a value that was typed, and refused.
type Mistake struct{ Text, Problem string }

// Sentence makes an error's text stand alone.
func Sentence(text string) string {
	if text == "" {
		return ""
	}
	capitalised := strings.ToUpper(text[:1]) + strings.TrimSuffix(text[1:], ".")
	if strings.HasSuffix(text, "?") {
		return capitalised
	}
	return capitalised + "."
}

// Toggle is value or, if current is that already, the zero value.
func Toggle[T comparable](current, value T) (next T) {
	if current != value {
		next = value
	}
	return next
}
