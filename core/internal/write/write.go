// Package write exports a state.
package write

import (
	"carryover/core/internal/read"
	"carryover/core/transcript"
	"carryover/core/view"
)

// State is a compacted context, and how it came about.
type State = read.State

// Export writes a state.
func Export(state State, options view.Export) (view.File, error) { return read.Write(state, options) }

// Formats lists what Export can write.
func Formats() []view.Format { return read.Writable() }

// Handover returns the writer of Carryover's own state, of the source with that name, as Markdown.
func Handover(name string, source *transcript.Transcript) func([]transcript.Entry) string {
	return func(entries []transcript.Entry) string {
		return read.Markdown(State{Name: name, Source: source, Trace: view.Trace{Handover: &view.Handover{}}, Entries: entries})
	}
}
