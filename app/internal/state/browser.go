package state

import (
	"time"

	"carryover/app/internal/endpoint"
	"carryover/core/view"
)

// Browser is all that the state needs of the world. It runs one callback at a
// time, never during a call into it, and draws the page after each.
type Browser interface {
	// Call puts an encoded request to a worker, with the input's bytes joined beside it.
	// A worker answers in the order of its requests.
	Call(worker, request string, input []Blob, progress func(view.Progress), done func(Response))
	// Stop ends a worker. The next Call starts another.
	Stop(worker string)
	After(delay time.Duration, run func()) (cancel func())
	Save(content Blob, name, mediaType string)
	Copy(content Blob, done func(allowed bool))
	// PickText lets the user choose a text file. If they cancel, done is not called.
	PickText(done func(name, text string))
	AskModel(
		model endpoint.Endpoint, request view.SummaryRequest, progress func(endpoint.Progress), done func(endpoint.Answer, error),
	) (cancel func())
	// Reveal brings something into view, once the page has been drawn.
	Reveal(Target)
	// Visit adds a place to the history, or puts it in the place of the present entry.
	Visit(place Place, replace bool)
	// Store keeps a value for as long as the tab is open, if the browser allows. Stored is empty where there is none.
	Store(value string)
	Stored() string
}

// Response is what comes back from a worker.
type Response struct {
	Reply   string // encoded
	Failure string // why there is no reply
	Output  Blob
	Input   Blob // the bytes that the worker read
}

// Blob is bytes that the browser holds: a file, or a worker's output.
type Blob interface {
	Slice(from, to int) Blob
}

// Text is a Blob that the page holds.
type Text string

// Slice is some of its bytes.
func (t Text) Slice(from, to int) Blob { return t[from:to] }

// Target is something for Browser.Reveal.
type Target int

// The targets.
const (
	FirstMark Target = iota // in the selected item
	FirstColumn
	LastColumn // which was just added
	ItemLists
	SavedState
	FetchedRows   // of each column: see Column.Place
	ActiveSession // in the list
	SessionSearch // its field, which takes the focus
	PasteBox      // which takes the focus
)

// Save downloads a file.
func (a *App) Save(file view.File, content Blob) { a.browser.Save(content, file.Name, file.Type) }

// Copy puts content on the clipboard. For a moment, it sets copied to the name of the button that did so.
func (a *App) Copy(content Blob, copied *string, button string) {
	a.copyThen(content, copied, button, func() {})
}

func (a *App) copyThen(content Blob, copied *string, button string, done func()) {
	a.browser.Copy(content, func(allowed bool) {
		if *copied = button; !allowed {
			*copied, a.Alert.Text = "", "The browser did not allow copying. Use Download, or select the text."
			return
		}
		done()
		a.browser.After(1500*time.Millisecond, func() { *copied = "" })
	})
}
