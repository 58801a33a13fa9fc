package protocol

import "carryover/core/view"

// The questions that need no open transcript.
const (
	// AskOpen reads the bytes beside the JSON. If that fails, the transcript that was open stays
	// open, and the answer beside the error has only Catalog.Inputs: the formats to try instead.
	AskOpen Question[Open, *Opened] = "Open"
	// AskIdentify tells from the ends of files which sessions they hold.
	AskIdentify Question[[]Ends, []view.SessionInfo] = "Identify"
	// AskWarmUp shows the sample beside the JSON, and forgets it. web/worker.js asks it.
	AskWarmUp Question[struct{}, *WarmedUp] = "WarmUp"
)

// NeedsTranscript reports whether the question of that name is about the open transcript.
func NeedsTranscript(name string) bool {
	return name != string(AskOpen) && name != string(AskIdentify) && name != string(AskWarmUp) && name != string(AskSplit) &&
		name != string(AskDigest) && name != string(AskTyped)
}

// Open describes the bytes of a transcript.
type Open struct {
	Name   string
	Format string // empty to recognise it
	Linked []Linked
	Known  []Fingerprint // of the files that the tab has had open
}

// Fingerprint identifies a file by its name, its size and its two ends. It gives away none of the text.
type Fingerprint struct {
	Size int
	Hash string
}

// Linked is a file whose bytes follow the transcript's, for the link with this ID.
type Linked struct {
	ID, Name string
	Size     int
}

// Ends is how many bytes of one file travel beside the JSON. Without a tail, the head is all of it.
type Ends struct{ Head, Tail int }

// Opened is all that stays the same while a transcript is open.
type Opened struct {
	Overview    view.Overview
	Fingerprint Fingerprint
	// Was is the longest of Open.Known that the file starts with: itself, or itself before it grew. It is zero for a new file.
	Was Fingerprint
	// Fullness is at the session's end, in the window that the file gives.
	view.Fullness

	Areas   string // the timeline, as render.Areas draws it
	Peak    int
	Catalog view.Catalog
	Stuck   *view.Finding // nil unless the provider refuses the session
}

// WarmedUp is a sample's first screen, for the page to warm up on.
type WarmedUp struct {
	Opened *Opened
	Screen *Screen
}
