package state

import (
	"cmp"
	"slices"
	"time"

	"carryover/app/internal/folder"
	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// digests is the reading of a folder's sessions whole, one at a time. It has a worker
// of its own, so nothing waits for it, and ends that worker to give its memory back.
type digests struct {
	queue     []*folder.File
	digesting *folder.File
	wanted    bool // the list has been seen
	stops     int  // how often the worker was ended, which tells a late answer
	typed     int  // bytes, over all files
}

const (
	// hugeFile is a size from which a file waits for all others, and its worker is not used again.
	hugeFile = 64 << 20
	// digestTimeout is far more than the largest file takes.
	digestTimeout = 3 * time.Minute
)

// mostTyped bounds the text that is kept for the search.
var mostTyped = 64 << 20

// Undigested is the number of files that have yet to be read whole.
func (f *Folder) Undigested() int {
	if f.digesting != nil {
		return len(f.queue) + 1
	}
	return len(f.queue)
}

// queueDigests puts the sessions before the subagents, and the newest first. A fork is read again, as its origin may have come.
func (f *Folder) queueDigests() {
	f.stopDigests()
	f.queue = nil
	for _, file := range f.Files {
		if file.IsSession() && (file.Digest == nil || file.Origin != "") {
			f.typed -= file.Typed.Len()
			file.Digest, file.Typed, file.Problem = nil, folder.Typed{}, ""
			f.queue = append(f.queue, file)
		}
	}
	turn := func(file *folder.File) int {
		switch {
		case file.Size >= hugeFile:
			return 2
		case file.Subagent:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(f.queue, func(a, b *folder.File) int { return cmp.Or(turn(a)-turn(b), b.Date().Compare(a.Date())) })
}

func (f *Folder) stopDigests() {
	f.digesting, f.stops = nil, f.stops+1
	f.app.browser.Stop(DigestWorker)
}

// digestMore starts on the next file, but leaves the processor to what the user is waiting for.
func (f *Folder) digestMore() {
	a := f.app
	if f.digesting != nil || len(f.queue) == 0 || a.Opener.Busy() || a.Transcript != nil && a.Screen.Busy() {
		return
	}
	if f.wanted = f.wanted || a.Nav.OnList(); !f.wanted {
		return
	}
	file := f.queue[0]
	f.digesting, f.queue = file, f.queue[1:]
	if file.Size > view.MaxInput {
		f.digested(nil, view.ErrTooLarge.Error())
		return
	}
	src, _ := f.withLinked(newSource(file, f.handles[file]), f.index.Origins(file), view.MaxInput)
	askDigester(f, protocol.AskDigest, src.Open, src.blobs, func(answer protocol.Digested) { f.takeTyped(&answer.Digest, answer.Typed) })
}

func (f *Folder) takeTyped(digest *view.Digest, part protocol.Typed) {
	switch file := f.digesting; {
	case file.Subagent: // an agent wrote its prompts
		f.digested(digest, "")
	case f.typed+len(part.Text) > mostTyped:
		f.digested(digest, "there is no room to search all that was typed in it")
	default:
		file.Typed.Add(part.Text)
		if f.typed += len(part.Text); part.More {
			askDigester(f, protocol.AskTyped, struct{}{}, nil, func(next protocol.Typed) { f.takeTyped(digest, next) })
		} else {
			f.digested(digest, "")
		}
	}
}

func (f *Folder) digested(digest *view.Digest, problem string) {
	file := f.digesting
	file.Digest, file.Problem, f.digesting = digest, Sentence(problem), nil
	if len(f.queue) == 0 || file.Size >= hugeFile {
		f.stopDigests()
	}
	f.app.List.update(file)
	f.digestMore()
}

// askDigester asks about the file being read. Any failure, the worker's death too, costs only that file.
func askDigester[Q, A any](f *Folder, question protocol.Question[Q, A], asked Q, input []Blob, take func(A)) {
	browser, about, stops := f.app.browser, f.files, f.stops
	current := func() bool { return about.stops == stops }
	encoded, _ := question.Encode(asked) // the worker refuses what fails to encode
	stopTimer := browser.After(digestTimeout, func() {
		if current() {
			browser.Stop(DigestWorker) // which fails the call
		}
	})
	browser.Call(DigestWorker, encoded, input, func(view.Progress) {}, func(response Response) {
		if stopTimer(); !current() {
			return
		}
		reply := question.Decode(response.Reply)
		if problem := cmp.Or(response.Failure, reply.Error); problem != "" {
			f.digested(nil, problem)
		} else {
			take(reply.Answer)
		}
	})
}
