package state

import (
	"slices"

	"carryover/app/internal/folder"
	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// Folder is the folder, or the several files, that the user gave. The page holds only the
// browser's handles to them, and has the worker identify each from its head and its tail.
// What needs the whole of a file comes later: see digest.go.
type Folder struct {
	*files // replaced with each folder, which is how a late answer about the last one is told
	app    *App
}

type files struct {
	Files      []*folder.File
	Unreadable int

	handles map[*folder.File]Blob
	index   *folder.Index
	chosen  *folder.File // the last to be opened
	digests

	waiting    []head // the files still to identify, newest first
	sent       int    // how many more are with the worker
	batches    int    // and in how many requests
	identified int
	listedAt   int  // how many were identified when the list was last made
	added      bool // the last files were given for the open transcript
	missed     int  // and it then lacked so many
}

// head is a file, and how much of its start to read.
type head struct {
	file   *folder.File
	length int
}

const shortHead, tailLength = 64 << 10, 16 << 10

// longerHead is what to read if a head ended before the first prompt. Codex opens with
// tens of kilobytes of instructions, and a prompt can hold a picture.
var longerHead = map[int]int{shortHead: 160 << 10, 160 << 10: 1 << 20}

func newFolder(a *App) Folder {
	return Folder{app: a, files: &files{handles: map[*folder.File]Blob{}, index: folder.NewIndex(nil)}}
}

// Choose lists other files in place of those at hand. Each has the content at its own index.
func (f *Folder) Choose(files []*folder.File, contents []Blob) {
	f.stopDigests()
	*f, f.app.List = newFolder(f.app), newList(f.app)
	f.app.Nav.ShowList()
	f.take(files, contents)
}

// Add adds files to those at hand, for the sake of the open transcript.
func (f *Folder) Add(files []*folder.File, contents []Blob) {
	f.app.Alert.Dismiss()
	if f.added = true; f.app.Transcript != nil {
		f.missed = CountMissing(f.Related())
	}
	f.take(files, contents)
}

// Pending is the number of files still to identify.
func (f *Folder) Pending() int { return len(f.waiting) + f.sent }

// Content is the bytes of one of Files.
func (f *Folder) Content(file *folder.File) Blob { return f.handles[file] }

// HasSessions is true once one has been found.
func (f *Folder) HasSessions() bool { return slices.ContainsFunc(f.Files, (*folder.File).IsSession) }

func (f *Folder) take(files []*folder.File, contents []Blob) {
	f.Files = append(f.Files, files...)
	for i, file := range files {
		if f.handles[file] = contents[i]; file.MayBeSession() {
			f.waiting = append(f.waiting, head{file, shortHead})
		}
	}
	slices.SortStableFunc(f.waiting, func(a, b head) int { return b.file.Modified.Compare(a.file.Modified) })
	f.identifyMore()
}

// identifyMore keeps two batches with the worker, so that it reads one while it looks at
// the other. They are small enough for a click on the list not to wait long.
func (f *Folder) identifyMore() {
	const batchBytes, batchFiles = 8 << 20, 125
	for f.batches < 2 && len(f.waiting) > 0 {
		n := 0
		for bytes := 0; n < min(len(f.waiting), batchFiles) && bytes < batchBytes; n++ {
			bytes += min(f.waiting[n].length, f.waiting[n].file.Size)
		}
		batch := slices.Clone(f.waiting[:n])
		f.waiting = f.waiting[n:]
		f.identify(batch)
	}
	// Sorting a large list after every batch would take longer than reading it.
	if f.Pending() == 0 || f.identified >= f.listedAt*5/4 {
		f.index, f.listedAt = folder.NewIndex(f.Files), f.identified
		f.app.List.relist()
	}
	if f.Pending() == 0 {
		f.finish()
	}
}

func (f *Folder) identify(batch []head) {
	var pieces []Blob
	var ends []protocol.Ends
	for _, h := range batch {
		content, size := f.handles[h.file], h.file.Size
		if size <= h.length+tailLength {
			pieces, ends = append(pieces, content), append(ends, protocol.Ends{Head: size})
		} else {
			pieces = append(pieces, content.Slice(0, h.length), content.Slice(size-tailLength, size))
			ends = append(ends, protocol.Ends{Head: h.length, Tail: tailLength})
		}
	}
	about := f.files
	f.sent, f.batches = f.sent+len(batch), f.batches+1
	Ask(f.app, protocol.AskIdentify, ends, func(reply Reply[[]view.SessionInfo]) {
		if about != f.files {
			return
		}
		f.sent, f.batches, f.identified = f.sent-len(batch), f.batches-1, f.identified+len(reply.Answer)
		switch {
		case reply.Stopped:
			f.waiting = nil
			f.app.Alert.Fail(reply.Error)
		case reply.Error != "" && len(batch) > 1: // one file that a running agent has changed spoils its batch
			f.identify(batch[:len(batch)/2])
			f.identify(batch[len(batch)/2:])
		case reply.Error != "":
			f.Unreadable++
		}
		for i, info := range reply.Answer {
			h := batch[i]
			if h.file.SessionInfo = info; info.Partial && longerHead[h.length] > 0 && ends[i].Tail > 0 {
				f.waiting = append(f.waiting, head{h.file, longerHead[h.length]})
			}
		}
		f.identifyMore()
	}, pieces...)
}

// finish acts on files that have all been identified. A lone session needs no choosing.
func (f *Folder) finish() {
	a, list := f.app, &f.app.List
	f.queueDigests()
	switch {
	case f.added:
		f.attachAdded()
	case len(list.Rows) == 1 && list.Query.Find == "" && f.Unreadable == 0 && a.Nav.OnList() && !a.Opener.Busy():
		f.Open(list.Rows[0].File)
	}
}
