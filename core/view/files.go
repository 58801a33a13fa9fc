package view

import (
	"time"
)

// Link is another file that a transcript refers to. To attach an origin or a
// saved result, open the transcript again with that file in Input.Linked.
type Link struct {
	Kind     string `json:"kind"` // origin, saved result or subagent
	ID       string `json:"id"`   // the id of a thread or an agent, or the file name of a saved result
	Name     string `json:"name"` // what the file is called, as far as the transcript tells
	Attached bool   `json:"attached"`
}

// Linked is the file that a Link refers to.
type Linked struct {
	Name string
	Path string // absolute, where it is known
	Data []byte
}

// SessionInfo is what the two ends of a file tell of the session in it.
type SessionInfo struct {
	Agent     string // or the name of the format; empty if no session was seen
	ID        string
	Title     string
	Directory string
	Time      time.Time // of the last record; zero if the tail has none

	Subagent bool
	Parent   string // the ID of the session that started a subagent
	Origin   string // the ID of a fork's or a revert's origin Link
	Reverted bool

	Partial bool // more of the file's start may tell more
}

// Digest is how a session stands at its end, in its own window: what a list of sessions needs the whole file for.
type Digest struct {
	Fullness
	Compactions int    `json:"compactions"`     // as in Counts
	Stuck       string `json:"stuck,omitempty"` // the title of the finding, if the provider refuses the session
}
