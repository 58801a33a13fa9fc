package core

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"carryover/core/internal/facts"
	"carryover/core/internal/secret"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/write"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Credentials are masked in one place, the transcript, before anything is made from it.
// So no strategy, note or preview can cut one short, or escape it past recognition.

// masking is what a session does with credentials.
type masking int

const (
	maskOutgoing masking = iota // in findings, reminders, reports and summary requests; the rest shows the transcript as it is
	maskAll
	maskNothing
)

// secrets is what the sessions of one file share. Each part is worked out when it is first asked for.
type secrets struct {
	masker func() *secret.Masker
	masked func() *Session
}

func newSecrets(s *Session) *secrets {
	masker := sync.OnceValue(func() *secret.Masker { return secret.Search(s.name, s.transcript) })
	return &secrets{masker: masker, masked: sync.OnceValue(func() *Session {
		t := masker().Transcript(s.transcript)
		if t == s.transcript {
			return s
		}
		return s.with(masker().Mask(s.name), t, maskAll)
	})}
}

// with is the session of the same items under other texts. It has the same scale, so each item keeps its size.
func (s *Session) with(name string, t *transcript.Transcript, masks masking) *Session {
	return &Session{
		name: name, transcript: t, masks: masks, repeats: reviewOf(t), facts: facts.Lazy(t),
		scale: s.scale, counter: s.counter, window: s.window, windowSource: s.windowSource, secrets: s.secrets,
	}
}

// Masked is the session with a label such as [masked GitHub token] in place of each credential, in all that it returns.
func (s *Session) Masked() *Session { return s.secrets.masked() }

// KeepingSecrets is the session with credentials left in its findings, reminders, reports and summary requests too.
func (s *Session) KeepingSecrets() *Session { return s.with(s.name, s.transcript, maskNothing) }

// outgoing is the session to make a text from that is meant for somebody else.
func (s *Session) outgoing() *Session {
	if s.masks == maskNothing {
		return s
	}
	return s.Masked()
}

// Masker applies what a session knows of its credentials to other texts, such as a path or a finished report.
type Masker interface {
	Mask(text string) string
	// Kinds names the credentials that the texts hold, masked or not.
	Kinds(texts ...string) []string
}

// Masker returns the session's.
func (s *Session) Masker() Masker { return s.secrets.masker() }

// Mask replaces the credentials in a text that belongs to no session, such as the error of opening one.
func Mask(text string) string { return secret.Mask(text) }

// label prepares a name for a report.
func (s *Session) label(name string) string {
	if s.masks != maskNothing {
		name = s.secrets.masker().With(name).Mask(name)
	}
	return clip.Line(name, 255)
}

// withMaskingNote ends a report or a reminder by saying what its labels are, if it has any.
func withMaskingNote(text string) string {
	kinds := map[string]bool{}
	for _, label := range secret.Labels(text) {
		if !strings.ContainsAny(label.Kind, "<>`*&@:\\") { // a transcript can hold a label of its own making
			kinds[label.Kind] = true
		}
	}
	if len(kinds) == 0 {
		return text
	}
	return text + "\n" + write.MaskingNote(slices.Sorted(maps.Keys(kinds))) + "\n"
}

// restore fills the placeholders of a model's answer.
func (s *Session) restore(answer string) string {
	if s.masks == maskAll {
		return s.secrets.masker().With(answer).MaskAnswer(answer)
	}
	return s.secrets.masker().Restore(answer)
}

func (s *Session) holdsSecret(text string) bool { return s.secrets.masker().Count(text) > 0 }

// maskingRoom is how many more tokens a state may take once it is masked.
func (s *Session) maskingRoom(entries []transcript.Entry) int {
	const longestLabel, noteHeading = 12, 20
	masker, held := s.secrets.masker(), 0
	var texts []string
	for _, e := range entries {
		if n := masker.Count(e.Text); n > 0 {
			held, texts = held+n, append(texts, e.Text)
		}
	}
	if held == 0 {
		return 0
	}
	room := s.counter.bpe.Count(write.MaskingNote(masker.Kinds(texts...))) + noteHeading
	if s.masks != maskAll {
		room += longestLabel * held
	}
	return room
}

// Masked is the same run on the masked session.
func (r *Result) Masked() (*Result, error) {
	defer r.session.counter.lock()()
	return r.mask()
}

// masker also knows the credentials that a supplied summary brought.
func (r *Result) masker() *secret.Masker {
	if r.run.Summary == nil {
		return r.session.secrets.masker()
	}
	return r.session.secrets.masker().With(r.run.Summary.Answer)
}

func (r *Result) mask() (*Result, error) {
	if r.masked != nil {
		return r.masked, nil
	}
	s, plan := r.session.Masked(), r.plan
	if s == r.session && r.masker() == s.secrets.masker() || r.session.masks == maskAll {
		return r, nil
	}
	if r.recorded != nil {
		return s.recordedRun(r.run.Input.Cut, *r.recorded)
	}
	if s.masks != maskAll { // only the summary holds any
		s = s.with(s.name, s.transcript, maskAll)
	}
	if summary := r.run.Summary; summary != nil && summary.Answer != "" { // its id is that of the unmasked request
		plan.Summary, plan.Answers = summary.Answer, nil
	}
	masked, err := s.compact(r.run.Input.Cut, plan)
	if small, is := errors.AsType[*view.BudgetError](err); is {
		plan.Values = maps.Clone(plan.Values)
		plan.Values[view.BudgetKey] = float64(small.Least)
		if masked, err = s.compact(r.run.Input.Cut, plan); err == nil {
			warning := "With its credentials masked, the state needs a budget of " + view.Number(small.Least) + " tokens, and takes that."
			masked.run.Trace.Warnings = append(masked.run.Trace.Warnings, warning)
		}
	}
	r.masked = masked
	return masked, err
}
