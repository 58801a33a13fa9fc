package protocol

import "carryover/core/view"

// The questions of the Replay view.
const (
	// AskReplay asks for one piece of the view, so that the page can abandon the rest.
	AskReplay Question[Replay, *Replayed] = "Replay"
	// AskReplayReport has the figures on screen written up as a file.
	AskReplayReport Question[view.Comparison, view.File] = "ReplayReport"
	// AskReplayFile replays the bytes beside the JSON, and forgets them. The open transcript stays open.
	AskReplayFile Question[ReplayFile, ReplayedFile] = "ReplayFile"
)

// Replay is one piece of the Replay view: either Basis or Run is set.
type Replay struct {
	Basis *view.ReplayQuery `json:",omitempty"`
	Run   *view.ReplayQuery `json:",omitempty"`
}

// Replayed answers a Replay's Basis or Run.
type Replayed struct {
	Basis view.Basis  `json:",omitzero"`
	Run   view.Replay `json:",omitzero"`
}

// ReplayFile is one session of a folder, and all that it is asked.
type ReplayFile struct {
	Serial  int // tells two files of one name apart
	Open    Open
	Queries []view.ReplayQuery
}

// ReplayedFile answers a ReplayFile, with a run for each query.
type ReplayedFile struct {
	Basis view.Basis
	Runs  []view.Replay
}
