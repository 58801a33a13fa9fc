// Package core is Carryover as a library: open a transcript, inspect its budget,
// compact it and export the result. It is deterministic, and touches no file,
// clock or network.
//
// A Counter, a Session and a Result may each be shared between goroutines. Calls
// that use the same Counter run one at a time, so give each session a Counter of
// its own to work on several at once. What a call returns may be shared with the
// session, and must not be changed.
package core

import (
	"carryover/core/internal/audit"
	"carryover/core/internal/facts"
	"carryover/core/internal/handover"
	"carryover/core/internal/read"
	"carryover/core/internal/repeats"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/tokens"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Session is an open transcript.
type Session struct {
	name         string
	transcript   *transcript.Transcript
	scale        *tokens.Scale
	counter      *Counter
	window       int
	windowSource string
	cache        handover.Cache
	secrets      *secrets
	masks        masking
	facts        func() *facts.Index
	index        *audit.Index // see audit
	repeats      func() *repeats.Review
}

// Open reads a transcript and counts it. Progress may be nil.
func Open(input view.Input, counter *Counter, progress func(view.Progress)) (*Session, error) {
	if input.Size() > view.MaxInput {
		return nil, view.ErrTooLarge
	}
	report := func(stage string, done float64) {
		if progress != nil {
			progress(view.Progress{Stage: stage, Done: done})
		}
	}
	const reading = 0.7 // of the time, roughly
	report("Reading", 0)
	t, err := read.WithProgress(input, func(done float64) { report("Reading", reading*done) })
	if err != nil {
		return nil, err
	}
	report("Counting tokens", reading)
	defer counter.lock()()
	scale := tokens.NewScale(t, counter.bpe, func(done float64) {
		counter.mutex.Unlock() // the caller's function may count too
		defer counter.mutex.Lock()
		report("Counting tokens", reading+(1-reading)*done)
	})
	s := &Session{name: clip.Line(input.Name, 255), transcript: t, scale: scale, counter: counter, repeats: reviewOf(t), facts: facts.Lazy(t)}
	s.secrets = newSecrets(s)
	s.window, s.windowSource = tokens.Window(t)
	return s, nil
}

// Transcript is what was read. It must not be changed.
func (s *Session) Transcript() *transcript.Transcript { return s.transcript }

// Identify describes the session in a file, given only its first and its last
// bytes. They may overlap, and the tail may be empty.
func Identify(head, tail []byte) view.SessionInfo { return read.Identify(string(head), string(tail)) }
