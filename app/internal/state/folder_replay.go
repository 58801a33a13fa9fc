package state

import (
	"carryover/app/internal/folder"
	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// Sessions are those that a replay of the folder covers, and the files that might have been one.
func (f *Folder) Sessions() ([]*folder.File, []view.Skipped) { return f.index.Sessions() }

// Source is what the worker needs to read one of Files, with the others that it is likely to need.
func (f *Folder) Source(file *folder.File) (protocol.Open, []Blob) {
	src, _ := f.withLinked(newSource(file, f.handles[file]), f.index.Expected(file), view.MaxInput)
	return src.Open, src.blobs
}
