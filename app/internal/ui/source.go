package ui

import (
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/folder"
	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// source is what a transcript is opened from. It is kept, to open it again with more.
type source struct {
	protocol.Open
	file   *folder.File // on the shelf, or else only a name and a size
	blobs  []any        // the transcript, then each of Open.Linked
	size   int
	linked []*folder.File
	read   app.Value // its bytes, for a new worker: a running agent may since have changed the file
}

func newSource(file *folder.File, blob app.Value) source {
	return source{Open: protocol.Open{Name: file.Name()}, file: file, blobs: []any{blob}, size: file.Size}
}

// with adds the files that the shelf has for the links, while the total stays within a limit.
func (src source) with(links []view.Link, s *shelf, limit int) (_ source, grew bool) {
	tried := map[*folder.File]bool{}
	for _, file := range src.linked {
		tried[file] = true
	}
	src.Linked, src.blobs, src.linked = slices.Clip(src.Linked), slices.Clip(src.blobs), slices.Clip(src.linked)
	for _, link := range links {
		if link.Attached || link.Kind == folder.Subagent {
			continue
		}
		if file := s.index.Find(link, src.file); file != nil && !tried[file] && src.size+file.Size <= limit {
			src.Linked = append(src.Linked, protocol.Linked{ID: link.ID, Name: file.Name(), Size: file.Size})
			src.blobs, src.linked, src.size = append(src.blobs, s.handles[file]), append(src.linked, file), src.size+file.Size
			tried[file], grew = true, true
		}
	}
	return src, grew
}

// openFile opens a file of the shelf.
func (d *desk) openFile(file *folder.File) {
	const guessed = 64 << 20 // the most to read before the transcript has asked for it
	src, _ := newSource(file, d.shelf.handles[file]).with(d.shelf.index.Expected(file), d.shelf, min(file.Size+guessed, view.MaxInput))
	d.open(src, "", func() {})
}

// attach opens the transcript again, if the shelf has files that it lacks.
func (d *desk) attach() bool {
	src, grew := d.source.with(d.opened.Overview.Links, d.shelf, view.MaxInput)
	if grew = grew && len(d.opening) == 0; grew {
		d.open(src, "", func() {})
	}
	return grew
}
