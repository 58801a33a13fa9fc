package ui

import (
	"encoding/json"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/folder"
	"carryover/app/internal/protocol"
)

// shelf is the folder, or the several files, that the user gave. The page holds
// only the browser's handles to them.
type shelf struct {
	files   []*folder.File
	handles map[*folder.File]app.Value
	index   *folder.Index

	waiting           []glimpse // the files still to glance at, newest first
	glancing          int       // how many more are with the worker
	batches           int
	glanced, listedAt int // glances so far, and when the rows were last made
	unreadable        int
	added             bool // the last files were given for the open transcript
	missed            int  // and it then lacked so many

	shown  bool // the list is the first screen
	query  folder.Query
	rows   []folder.Row
	active int // the row that the keys act on
	top    int // the first row in view
}

// glimpse is a file, and how much of its start to read.
type glimpse struct {
	file *folder.File
	head int
}

const shortHead, tailLength = 64 << 10, 16 << 10

// longerHead is what to read if a head ended before the first prompt. Codex opens with
// tens of kilobytes of instructions, and a prompt can hold a picture.
var longerHead = map[int]int{shortHead: 160 << 10, 160 << 10: 1 << 20}

func newShelf() *shelf {
	return &shelf{handles: map[*folder.File]app.Value{}, index: folder.NewIndex(nil), query: folder.Query{Order: folder.ByDate, Expanded: map[*folder.File]bool{}}}
}

func (d *desk) listenForFiles() {
	d.shelf = newShelf()
	bridge().Call("onFiles", d.callback(func(args []app.Value) { d.shelve(args[0], args[1].String(), args[2].Bool(), args[3].String()) }))
}

// shelve lists files, or adds them to those at hand for the sake of the open transcript.
func (d *desk) shelve(handles app.Value, described string, adding bool, failure string) {
	var files []*folder.File
	if err := json.Unmarshal([]byte(described), &files); err != nil {
		failure = err.Error()
	}
	if d.problem = sentence(failure); failure != "" {
		return
	}
	if !adding {
		d.shelf = newShelf()
		d.showList()
	}
	s := d.shelf
	if adding && d.opened != nil {
		s.missed = countMissing(d.relatives())
	}
	s.files, s.added = append(s.files, files...), adding
	for i, file := range files {
		s.handles[file] = handles.Index(i)
		if file.MayBeSession() {
			s.waiting = append(s.waiting, glimpse{file, shortHead})
		}
	}
	slices.SortStableFunc(s.waiting, func(a, b glimpse) int { return b.file.Modified.Compare(a.file.Modified) })
	d.glanceOn(s)
}

// glanceOn keeps two batches with the worker, so that it reads one while it looks at
// the other. They are small enough for a click on the list not to wait long.
func (d *desk) glanceOn(s *shelf) {
	const batchBytes, batchFiles = 8 << 20, 125
	for s.batches < 2 && len(s.waiting) > 0 {
		n := 0
		for bytes := 0; n < min(len(s.waiting), batchFiles) && bytes < batchBytes; n++ {
			bytes += min(s.waiting[n].head, s.waiting[n].file.Size)
		}
		batch := slices.Clone(s.waiting[:n])
		s.waiting = s.waiting[n:]
		d.glance(s, batch)
	}
	// Sorting a large list after every batch would take longer than reading it.
	if s.pending() == 0 || s.glanced >= s.listedAt*5/4 {
		s.index, s.listedAt = folder.NewIndex(s.files), s.glanced
		s.relist()
	}
	if s.pending() == 0 {
		d.shelved(s)
	}
}

func (d *desk) glance(s *shelf, batch []glimpse) {
	var pieces []any
	var ends []protocol.Ends
	for _, g := range batch {
		handle, size := s.handles[g.file], g.file.Size
		if size <= g.head+tailLength {
			pieces, ends = append(pieces, handle), append(ends, protocol.Ends{Head: size})
		} else {
			pieces = append(pieces, handle.Call("slice", 0, g.head), handle.Call("slice", size-tailLength))
			ends = append(ends, protocol.Ends{Head: g.head, Tail: tailLength})
		}
	}
	s.glancing, s.batches = s.glancing+len(batch), s.batches+1
	d.ask(coreWorker, protocol.Request{Identify: ends}, bridge().Call("join", pieces...), func(a answer) {
		s.glancing, s.batches, s.glanced = s.glancing-len(batch), s.batches-1, s.glanced+len(a.Identify)
		switch {
		case s != d.shelf:
			return
		case a.stopped:
			s.waiting, d.problem = nil, sentence(a.Error)
		case a.Error != "" && len(batch) > 1: // one file that a running agent has changed spoils its batch
			d.glance(s, batch[:len(batch)/2])
			d.glance(s, batch[len(batch)/2:])
		case a.Error != "":
			s.unreadable++
		}
		for i, glance := range a.Identify {
			g := batch[i]
			if g.file.SessionInfo = glance; glance.Partial && longerHead[g.head] > 0 && ends[i].Tail > 0 {
				s.waiting = append(s.waiting, glimpse{g.file, longerHead[g.head]})
			}
		}
		d.glanceOn(s)
	})
}

// shelved acts on files that have all been glanced at. A lone session needs no choosing.
func (d *desk) shelved(s *shelf) {
	switch {
	case s.added:
		d.attachAdded()
	case len(s.rows) == 1 && s.query.Find == "" && s.unreadable == 0 && d.onList() && len(d.opening) == 0:
		d.openFile(s.rows[0].File)
	}
}

func (s *shelf) pending() int { return len(s.waiting) + s.glancing }

// relist applies the query. The keys stay on their row, unless that is the top one.
func (s *shelf) relist() {
	var active *folder.File
	if s.active > 0 {
		active = s.rows[s.active].File
	}
	s.rows = s.index.List(s.query)
	s.active = max(0, slices.IndexFunc(s.rows, func(row folder.Row) bool { return row.File == active }))
}
