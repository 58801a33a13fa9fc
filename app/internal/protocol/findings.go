package protocol

import "carryover/core/view"

// Review asks for the findings and the duplication review of the whole transcript.
type Review struct {
	Window, Turns int
	// Download asks for the duplication review alone, as a file in the reply's Export.
	Download bool
}

// Reviewed is what the Findings view shows.
type Reviewed struct {
	Checks   []view.Check
	Findings []view.Finding
	Repeats  view.Repeats
}
