package state

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"carryover/app/internal/folder"
	"carryover/app/internal/protocol"
	"carryover/core/view"
	"carryover/samples"
)

// pastedName is what web/intake.js calls text that came in no file.
const pastedName = "pasted transcript"

// Transcript is what the page knows of the open transcript.
type Transcript struct {
	protocol.Opened
	source source
	read   Blob   // its bytes, for a new worker: a running agent may since have changed the file
	seed   string // with opened, it makes the ids of exported sessions
	opened time.Time
}

// File is the file that it came from: one of the folder's, or else only a name and a size.
func (t *Transcript) File() *folder.File { return t.source.file }

// FormatChosen is true if the user said how to read it.
func (t *Transcript) FormatChosen() bool { return t.source.Format != "" }

func (t *Transcript) pasted() bool { return t.Overview.Name == pastedName }

// isPlainText is true of a text in which nothing was recognised, unless the user asked for it to be read so.
func (t *Transcript) isPlainText() bool { return t.Overview.Format == "text" && !t.FormatChosen() }

func (t *Transcript) strategy(id string) view.Strategy {
	return t.Catalog.Strategies[slices.IndexFunc(t.Catalog.Strategies, func(s view.Strategy) bool { return s.ID == id })]
}

func randomID() string { return strconv.FormatUint(rand.Uint64(), 36) }

// source is what a transcript is opened from. It is kept, to open it again with more.
type source struct {
	protocol.Open
	id      string // stays when it is opened again
	file    *folder.File
	blobs   []Blob // joined, they are the transcript and then each of Open.Linked
	size    int
	linked  []*folder.File
	fetched bool
}

func newSource(file *folder.File, content Blob) source {
	return source{Open: protocol.Open{Name: file.Name()}, id: randomID(), file: file, blobs: []Blob{content}, size: file.Size}
}

// Input is a transcript that the user gave.
type Input struct {
	Name    string
	Size    int
	Content Blob
	Fetched bool   // it is no file of the user's, so it is a sample if it has a sample's name
	Failure string // why it could not be had
	Refused func() // if set, runs when the transcript does not open
}

// Opener opens transcripts. Whenever that fails, the open transcript stays as it is.
type Opener struct {
	app      *App
	reading  int // inputs that are with the worker
	refused  refusal
	previous *previous
	earlier  []*workspace // the oldest first
}

// refusal is an input that could not be read, kept so that another format can be tried.
type refusal struct {
	source
	alert   Alert
	formats []view.Format
}

// previous is the page as it was before an open. It is kept until the new transcript shows.
type previous struct {
	workspace workspace
	refuse    func(cause string) // reports that the new one failed after all
}

// Busy is true while an input is being read.
func (o *Opener) Busy() bool { return o.reading > 0 }

// Open reads an input, and abandons all other work.
func (o *Opener) Open(input Input) {
	src := newSource(&folder.File{Path: input.Name, Size: input.Size}, input.Content)
	src.fetched = input.Fetched
	o.open(src, input.Failure, input.Refused)
}

// ReadAs opens the open transcript again in a format or, if that is empty, in the one that its content shows.
func (o *Opener) ReadAs(format string) { o.openAs(o.app.Transcript.source, format) }

// RetryFormats are the formats to try, while the alert says that an input was refused.
func (o *Opener) RetryFormats() []view.Format {
	if o.app.Alert.Text == "" || o.app.Alert != o.refused.alert {
		return nil
	}
	return o.refused.formats
}

// RetryAs opens the refused input in one of them.
func (o *Opener) RetryAs(format string) { o.openAs(o.refused.source, format) }

func (o *Opener) openAs(src source, format string) {
	src.Format = format
	o.open(src, "", nil)
}

func (o *Opener) open(src source, failure string, refused func()) {
	a := o.app
	refuse := func(cause string) {
		if refused != nil {
			refused()
		}
		if cause != "" { // or else the user cancelled
			a.Alert.Text = "Could not open " + src.Name + ". " + Sentence(cause)
		}
	}
	if failure == "" && src.size > view.MaxInput {
		failure = view.ErrTooLarge.Error()
	}
	if failure != "" {
		refuse(failure)
		return
	}
	a.Worker.startAfresh()
	a.Alert.Dismiss()
	o.reading++
	asked := src.Open
	asked.Known = a.knownFiles()
	Ask(a, protocol.AskOpen, asked, func(reply Reply[*protocol.Opened]) {
		if o.reading--; reply.Error == "" {
			o.remember(refuse)
			src.blobs = []Blob{reply.input}
			o.show(&Transcript{Opened: *reply.Answer, source: src, read: reply.input, seed: randomID() + randomID(), opened: time.Now()})
			return
		}
		refuse(reply.Error)
		if o.refused = (refusal{source: src, alert: a.Alert}); reply.Answer != nil {
			o.refused.formats = reply.Answer.Catalog.Inputs
		}
		switch {
		case reply.Stopped:
		case o.previous != nil: // it was read without the files that failed
			a.check()
		default:
			a.Screen.Refresh()
		}
	}, src.blobs...)
}

// show puts a transcript in the workspace that its file had, in this page or before a reload, or else in a new one.
func (o *Opener) show(t *Transcript) {
	a, same := o.app, o.sameAs(t)
	a.Worker.lost, a.Worker.Progress = false, view.Progress{Stage: "Compacting", Done: 1}
	if same != nil {
		t.source.id, a.workspace = same.Transcript.source.id, *same
	} else {
		a.workspace = a.newWorkspace()
	}
	a.Transcript, a.Screen.Screen, a.Screen.stale, a.Nav.Choosing, a.Selection.Current = t, nil, nothing, false, nil
	a.Alert.Dismiss()
	a.Forgotten.reset()
	a.Continue.reset()
	a.Columns.Saved = nil // its request names items by their place in the last reading
	at := slices.IndexFunc(samples.All, func(s samples.Sample) bool { return s.File == t.source.Name })
	if at >= 0 && t.source.fetched && len(t.source.linked) == 0 && same == nil {
		sample := samples.All[at]
		a.Nav.View, a.Cut.Window = cmp.Or(sample.View, CompareView), sample.Window
		a.Columns.useSample(sample.Columns)
	}
	restored := same != nil || a.load()
	switch {
	case a.Folder.attach(): // and so it is read once more
	case restored:
		a.check()
	default:
		a.Columns.settle()
		a.Screen.Refresh()
	}
}

func (o *Opener) remember(refuse func(cause string)) {
	if o.previous == nil {
		o.previous = &previous{workspace: o.app.workspace}
		for _, c := range o.app.Columns.All {
			c.Model.stop()
		}
	}
	o.previous.refuse = refuse
}

// goBack undoes an open whose transcript has yet to show, if there is one.
func (o *Opener) goBack(cause string) {
	p := o.previous
	if p == nil {
		return
	}
	o.previous, o.app.workspace = nil, p.workspace
	o.app.Pins.share()
	p.refuse(cause)
}

// WarmUp returns another page's state, which shows the sample that the idle worker warmed up on.
// It returns nil once this page has a transcript of its own.
func (a *App) WarmUp(encoded string) *App {
	if a.Transcript != nil || a.Opener.Busy() {
		return nil
	}
	reply := protocol.AskWarmUp.Decode(encoded)
	if reply.Error != "" {
		return nil
	}
	other := New(a.browser)
	other.Transcript = &Transcript{Opened: *reply.Answer.Opened, source: newSource(&folder.File{}, nil)}
	other.Screen.Screen = reply.Answer.Screen
	other.Columns.settle()
	_, _ = protocol.AskOpen.Encode(protocol.Open{}) // to warm up the encoders too
	_, _ = protocol.AskScreen.Encode(protocol.ScreenQuery{})
	return other
}
