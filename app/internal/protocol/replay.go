package protocol

import "carryover/core/view"

// The questions of the Replay view.
const (
	// AskReplay asks for one piece of the view, so that the page can abandon the rest.
	AskReplay Question[Replay, *Replayed] = "Replay"
	// AskReplayReport has the figures on screen written up as a file.
	AskReplayReport Question[view.Comparison, view.File] = "ReplayReport"
	// AskAddFile reads the bytes beside the JSON as one more transcript for the sweep.
	AskAddFile Question[AddedFile, struct{}] = "AddFile"
	// AskRemoveFile forgets the added file with that key.
	AskRemoveFile Question[int, struct{}] = "RemoveFile"
)

// Replay is one piece of the Replay view: either Basis or Run is set.
type Replay struct {
	File  int               // 0 for the open transcript, or the key of an added file
	Basis *view.ReplayQuery `json:",omitempty"`
	Run   *view.ReplayQuery `json:",omitempty"`
}

// Replayed answers a Replay's Basis or Run.
type Replayed struct {
	Basis view.Basis  `json:",omitzero"`
	Run   view.Replay `json:",omitzero"`
}

// AddedFile is a transcript that the sweep covers besides the open one.
type AddedFile struct {
	Key  int
	Name string
}
