package protocol

import "carryover/core/view"

// Replay asks for one piece of the Replay view, so that the page can abandon the rest.
type Replay struct {
	File int // 0 for the open transcript, or the key of one added to the sweep

	// One of the rest is set.
	Add    *Open             `json:",omitempty"` // reads the bytes beside the JSON, as File
	Remove bool              `json:",omitempty"`
	Basis  *view.ReplayQuery `json:",omitempty"`
	Run    *view.ReplayQuery `json:",omitempty"`
	Report *view.Comparison  `json:",omitempty"` // answered in Reply.Export
}

// Replayed answers a Replay's Basis or Run.
type Replayed struct {
	Basis view.Basis  `json:",omitzero"`
	Run   view.Replay `json:",omitzero"`
}
