package protocol

import "carryover/core/view"

// AskRestore asks what is still good of the settings that were made for an earlier reading of the file.
const AskRestore Question[Restore, Restored] = "Restore"

// Restore is those settings.
type Restore struct {
	Cut     view.Cut
	Choices []view.Choice
	Anchors []string
}

// Restored answers each part of a Restore.
type Restored struct {
	Cut        view.Cut         // without what no longer fits
	Strategies []*view.Strategy // nil for a choice that does not run
	Items      []int            // NoItem for an anchor that names none
}

// NoItem is the id of no item of the transcript.
const NoItem = -1

// Pinnable is what a pin or a drop holds on to: an item or, for a call and its result, the call.
type Pinnable struct {
	Item int
	// Anchor names the item in another reading of the file, where its id may differ. It gives away none of the text.
	Anchor string
	ByFile bool // the file pins it
}
