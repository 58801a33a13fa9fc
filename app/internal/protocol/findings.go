package protocol

import "carryover/core/view"

// The questions of the Findings view.
const (
	// AskReview asks for the findings and the duplication review of the whole transcript.
	AskReview Question[Review, *Reviewed] = "Review"
	// AskRepeatsReport asks for the duplication review over so many turns, as a file.
	AskRepeatsReport Question[int, view.File] = "RepeatsReport"
)

// ErrorItem turns the index of an API error into its Item in a Selection that is FromTranscript, and back.
func ErrorItem(n int) int { return -1 - n }

// Review is the window to check against, and the turns to project repeats over.
type Review struct{ Window, Turns int }

// Reviewed is what the Findings view shows.
type Reviewed struct {
	Checks   []view.Check
	Findings []view.Finding
	Repeats  view.Repeats // for its totals: the blocks are among the findings
}
