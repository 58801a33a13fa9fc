package state

import (
	"slices"
	"strconv"

	"carryover/app/internal/folder"
	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// Parent is the kind of a Related that started the open session. The other kinds are those of view.Link.
const Parent = "parent"

// Related is another file of the open session.
type Related struct {
	Kind, Name string
	File       *folder.File // to open, if it is one of the folder's sessions
	Missing    bool
}

// CountMissing counts the files that the user has not given.
func CountMissing(related []Related) (n int) {
	for _, r := range related {
		if r.Missing {
			n++
		}
	}
	return n
}

// Related lists the open session's other files.
func (f *Folder) Related() (all []Related) {
	from := f.app.Transcript.File()
	if parent := f.index.Parent(from); parent != nil {
		all = append(all, Related{Kind: Parent, File: parent})
	}
	seen := map[*folder.File]bool{}
	for _, link := range f.app.Transcript.Overview.Links {
		r := Related{Kind: link.Kind, Name: link.Name, Missing: !link.Attached}
		if link.Kind != folder.Saved {
			r.File = f.index.Find(link, from)
			r.Missing, seen[r.File] = r.Missing && (link.Kind == folder.Origin || r.File == nil), true
		}
		all = append(all, r)
	}
	for _, file := range f.index.Subagents(from) { // also those that never reported back
		if !seen[file] {
			all = append(all, Related{Kind: folder.Subagent, File: file})
		}
	}
	return all
}

// Open opens one of the folder's files, with the others that it is likely to need. One that is open already is shown as it is.
func (f *Folder) Open(file *folder.File) {
	a, last := f.app, f.chosen
	if f.chosen = file; a.Transcript != nil && a.Transcript.File() == file {
		if a.Opener.Busy() && last != file { // or that one would take its place
			a.Worker.Cancel()
		}
		a.Nav.Back()
		return
	}
	const guessed = 64 << 20 // the most to read before the transcript has asked for it
	src, _ := f.withLinked(newSource(file, f.handles[file]), f.index.Expected(file), min(file.Size+guessed, view.MaxInput))
	a.Opener.open(src, "", nil)
}

// attach opens the transcript again, if the folder has files that it lacks.
func (f *Folder) attach() bool {
	t := f.app.Transcript
	src, grew := f.withLinked(t.source, t.Overview.Links, view.MaxInput)
	if grew = grew && !f.app.Opener.Busy(); grew {
		f.app.Opener.open(src, "", nil)
	}
	return grew
}

// attachAdded puts to use the files that the user added for the open transcript.
func (f *Folder) attachAdded() {
	if f.app.Transcript != nil && !f.attach() && CountMissing(f.Related()) >= f.missed {
		f.app.Alert.Text = "Nothing was attached. A saved result must have its own name, " +
			"and a session with its files may take up to " + strconv.Itoa(view.MaxInput>>20) + " MB."
	}
}

// withLinked adds to a source the folder's files for the links, while the total stays within a limit.
func (f *Folder) withLinked(src source, links []view.Link, limit int) (_ source, grew bool) {
	tried := map[*folder.File]bool{}
	for _, file := range src.linked {
		tried[file] = true
	}
	src.Linked, src.blobs, src.linked = slices.Clip(src.Linked), slices.Clip(src.blobs), slices.Clip(src.linked)
	for _, link := range links {
		if link.Attached || link.Kind == folder.Subagent {
			continue
		}
		if file := f.index.Find(link, src.file); file != nil && !tried[file] && src.size+file.Size <= limit {
			src.Linked = append(src.Linked, protocol.Linked{ID: link.ID, Name: file.Name(), Size: file.Size})
			src.blobs, src.linked, src.size = append(src.blobs, f.handles[file]), append(src.linked, file), src.size+file.Size
			tried[file], grew = true, true
		}
	}
	return src, grew
}
