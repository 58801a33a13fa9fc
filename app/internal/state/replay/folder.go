package replay

import (
	"maps"
	"path"

	"carryover/app/internal/folder"
	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/core/view"
)

// Folder replays the sessions of the user's folder. The worker reads one at a time, and the page keeps only their figures.
type Folder struct {
	Shown bool // in place of the open transcript

	app     *state.App
	answers map[fileJob]protocol.Reply[protocol.ReplayedFile]
	asked   fileJob
	serial  int
}

// fileJob is one session, and what it is asked, encoded.
type fileJob struct {
	file    *folder.File
	queries string
}

// Progress is how many of a folder's sessions have been replayed.
type Progress struct{ Done, Total int }

// Count is the number of sessions to replay. It is 0 while they are being found, or where there is only one.
func (f *Folder) Count() int {
	if sessions, _ := f.app.Folder.Sessions(); f.app.Folder.Pending() == 0 && len(sessions) > 1 {
		return len(sessions)
	}
	return 0
}

// Show switches between the folder and the open transcript.
func (f *Folder) Show(shown bool) { f.Shown = shown }

// compare gathers the sessions' answers. Until all have come, it notes in r the first that is missing.
func (f *Folder) compare(r *Results, queries []view.ReplayQuery) (view.Comparison, Progress) {
	key, _ := protocol.AskReplayFile.Encode(protocol.ReplayFile{Queries: queries}) // plain data
	sessions, skipped := f.app.Folder.Sessions()
	var bases []view.Basis
	var runs [][]view.Replay
	r.wanted[key] = true
	for done, file := range sessions {
		job := fileJob{file, key}
		switch reply, known := f.answers[job]; {
		case file.Size > view.MaxInput:
			skipped = append(skipped, view.Skipped{File: file.Path, Why: view.ErrTooLarge.Error()})
		case !known:
			if r.missingFile.file == nil {
				r.missingFile, r.missingQueries = job, queries
			}
			return view.Comparison{}, Progress{done, len(sessions)}
		case reply.Error != "":
			skipped = append(skipped, view.Skipped{File: file.Path, Why: reply.Error})
		default:
			bases, runs = append(bases, reply.Answer.Basis), append(runs, reply.Answer.Runs)
		}
	}
	var c view.Comparison
	if len(bases) > 0 {
		c = view.NewComparison(bases, runs)
	}
	for _, s := range skipped {
		c.Skipped = append(c.Skipped, view.Skipped{File: path.Base(s.File), Why: s.Why})
	}
	return c, Progress{len(sessions), len(sessions)}
}

// next is the request for the first session that is missing.
func (f *Folder) next(r *Results) (protocol.ReplayFile, bool) {
	if f.asked = r.missingFile; f.asked.file == nil {
		return protocol.ReplayFile{}, false
	}
	maps.DeleteFunc(f.answers, func(job fileJob, _ protocol.Reply[protocol.ReplayedFile]) bool { return !r.wanted[job.queries] })
	open, _ := f.app.Folder.Source(f.asked.file)
	return protocol.ReplayFile{Serial: f.serial, Open: open, Queries: r.missingQueries}, true
}

func (f *Folder) input() []state.Blob {
	_, content := f.app.Folder.Source(f.asked.file)
	return content
}

func (f *Folder) receive(_ string, reply state.Reply[protocol.ReplayedFile]) {
	f.answers[f.asked] = reply.Reply
	f.serial++
}
