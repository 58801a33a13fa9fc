package protocol

import "carryover/core/view"

// The questions about a file of a folder. They leave the open transcript alone.
const (
	// AskDigest reads the bytes beside the JSON, and keeps only what the user typed in them.
	AskDigest Question[Open, Digested] = "Digest"
	// AskTyped asks for the next part of that.
	AskTyped Question[struct{}, Typed] = "Typed"
)

// Digested is how a session stands, and the first part of what was typed in it.
type Digested struct {
	Digest view.Digest
	Typed  Typed
}

// Typed is a part of what the user typed, short enough for the page to take in without a pause.
type Typed struct {
	Text string
	More bool
}
