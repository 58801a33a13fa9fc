// Package transcript is the model of an agent session that every reader
// produces and every strategy reads. A Transcript is never changed once read.
package transcript

import (
	"fmt"
	"time"
)

// Transcript is the live branch of a session's main thread, from its start.
type Transcript struct {
	Format    string // the id of the format that it was read from
	Agent     string
	Version   string
	Title     string
	Directory string
	Provider  string
	Model     string // the last model used
	Window    int    // the context window, where the file states it
	MaxOutput int    // the output limit, where the file states it

	Items       []*Item
	Requests    []Request
	Compactions []Compaction
	Refusals    []Refusal
	Warnings    []Warning
	Links       []Link

	// UnsentCalls counts the calls of replies that failed. The model issued
	// them, but was never sent them again, so they are not among the items.
	UnsentCalls int

	// Lacks says what a lossy format leaves out, and what that does to the figures.
	Lacks string
	// CutOff says at which end the file is incomplete, if it is.
	CutOff string
	// Midway is set where the first prompt seems to have held history that the file lacks.
	Midway bool

	Saved *Saved // set when the file is a state that Carryover wrote
}

// Point is a moment of a session: after so many items and compactions.
type Point struct {
	Items       int
	Compactions int
}

// Request is one model call that got a reply. Summariser calls are not
// requests: their usage is on the Compaction.
type Request struct {
	Line  int   // where the reply starts; 0 if it is inherited from an origin
	Sent  Point // the reply's items start at Sent.Items
	Time  time.Time
	Model string
	Usage Usage
	// DropsUnstored is set where the session was resumed from the file, and so lost the last compaction's Unstored.
	DropsUnstored bool
}

// Usage is what the provider reported for one call. Zero means not recorded.
type Usage struct {
	Prompt     int // the whole prompt, cached or not
	CacheRead  int
	CacheWrite int
	// LongCacheWrite is the part of CacheWrite that went to a one-hour cache.
	LongCacheWrite int
	Output         int // includes Reasoning
	Reasoning      int
	// OmitsOldReasoning is set where Codex assumes that Prompt leaves out the
	// reasoning of earlier turns, and so adds its own estimate of that.
	OmitsOldReasoning bool
	// Iterated is set where the provider ran the model again after its own tools, so that Prompt holds their results too.
	Iterated bool
}

// Compaction is a change that the agent really made to its context.
type Compaction struct {
	Line    int
	Origin  *Origin // in place of Line, if a fork inherits the compaction
	Time    time.Time
	Trigger string // "auto", "manual", or empty where the file does not say
	Tokens  int    // the size that the agent recorded beforehand, or 0
	Usage   Usage  // the summariser's call

	// Unstored is what it put back without storing it in the file, as far as the rest of the file tells.
	Unstored []*Unstored

	// KeepsRefused is set where opencode's tail ends with the empty message of the refused request that set it off.
	KeepsRefused bool

	From int // the items that the compaction itself added are Items[From:To]
	To   int

	// Partial is set when old results were cleared and nothing was summarised.
	// Entries then lists those results; otherwise it is the whole new context.
	Partial bool
	Entries []Entry
}

// Unstored is a text that the model was sent, but that is no item. Several compactions can share one.
type Unstored struct {
	Text string // as it was sent
	// File is the bare content of a file, which was sent only if that takes at most Limit of the model's tokens.
	File  string
	Limit int
	// Times is how many times longer than Text and File the whole was, where only a part is known.
	Times float64
}

// Refusal is a request that ended in an error instead of a reply. It is no item: the model is never sent it.
type Refusal struct {
	Line   int
	Origin *Origin // in place of Line, if a fork inherits the error
	Time   time.Time
	Items  int    // the number of items before it
	Text   string // the error, as the agent stored it
	Source string // the record that it was read from
	// Compaction is set where the request was for a summary, so that a compaction failed.
	Compaction bool
}

// Place says where the error is recorded, as Item.Place does.
func (r Refusal) Place() string { return place(r.Line, r.Origin) }

// Place says where the compaction is recorded, as Item.Place does.
func (c *Compaction) Place() string { return place(c.Line, c.Origin) }

// Saved is how a state file came about.
type Saved struct {
	Source     string
	Strategy   string
	Parameters []string // as key=value
	Steps      []string // one sentence each

	// The scale of the source's calibration; Ratio is 0 for plain counts.
	Overhead       int
	Ratio, Framing float64
}

// Warning is something in the file that was skipped or repaired.
type Warning struct {
	Line int
	Text string
}

func (w Warning) String() string {
	return fmt.Sprintf("line %d: %s", w.Line, w.Text)
}
