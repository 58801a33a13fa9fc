package view

import (
	"slices"
	"strings"
)

// RepairStrategy is the id of the strategy that mends a stuck session. A replay does not compare it unless asked to.
const RepairStrategy = "repair"

// Finding is something in a transcript that deserves a change.
type Finding struct {
	Check       string   `json:"check"` // the name of the check that reports it
	Harm        Harm     `json:"harm"`
	Priority    Priority `json:"priority"`
	Title       string   `json:"title"`
	Explanation string   `json:"explanation"`
	Tokens      int      `json:"tokens"` // at stake; an estimate, or 0 where size is not the point
	Fix         string   `json:"fix"`
	Strategy    string   `json:"strategy,omitempty"` // the id of the one that Fix names, if it names one
	Quote       string   `json:"quote,omitempty"`    // one copy of a text that is sent again and again
	// Positions holds at least one place, and Count is their number.
	Positions []Position `json:"positions"`
	Count     int        `json:"count"`
}

// FirstPositions are as many as a screen lists.
func (f Finding) FirstPositions() []Position {
	const most = 12
	return f.Positions[:min(len(f.Positions), most)]
}

// Harm is what a finding does to the user.
type Harm string

// The harms.
const (
	Broken Harm = "broken" // the session has stopped or lost its memory, or may
	Leak   Harm = "leak"
	Waste  Harm = "waste" // of tokens, whose share of the session sets the priority
)

// Harms lists them, from the gravest.
var Harms = [...]Harm{Broken, Leak, Waste}

// FindingsHeadline says in one sentence what is broken or wasteful, given the findings in their order.
func FindingsHeadline(findings []Finding) string {
	if len(findings) == 0 {
		return "Nothing was found that is broken or wasteful."
	}
	first := findings[0]
	what := strings.ToLower(first.Title[:1]) + first.Title[1:]
	switch {
	case strings.HasPrefix(what, "stuck"):
		return "The session is " + what + "."
	case first.Harm == Broken:
		return "Something is wrong: " + what + "."
	case first.Harm == Leak:
		return "The transcript holds credentials in plain text."
	}
	waste := "largest waste is about " + Number(first.Tokens) + " tokens: " + what + "."
	switch {
	case slices.ContainsFunc(findings, func(f Finding) bool { return f.Harm == Broken && f.Priority != Low }):
		return "Something may be broken, and the " + waste
	case first.Priority == Low:
		return "Nothing is broken, and little is wasted."
	}
	return "Nothing is broken, and the " + waste
}

// Check is one thing that is looked for in every transcript.
type Check struct {
	Name  string `json:"name"`
	About string `json:"about"`
	// NeedsUsage is set if it can find nothing in a file that records no usage.
	NeedsUsage bool `json:"needs_usage,omitempty"`
}

// Priority says how soon something deserves attention.
type Priority string

// The priorities.
const (
	High   Priority = "high"
	Medium Priority = "medium"
	Low    Priority = "low"
)

// Priorities lists them, from the most urgent.
var Priorities = [...]Priority{High, Medium, Low}

// Position is a place in a transcript.
type Position struct {
	Line  int    `json:"line"`  // 0 for a place that is inherited from another file
	Label string `json:"label"` // such as "line 12" or "request 7"
	// At is a Cut.At that shows the place: a request, or 0 for the transcript's end.
	At int `json:"at"`
	// Item is the message there: for a request its reply, and for a compaction its summary. Where the
	// file holds neither, it is the message before.
	Item *int `json:"item"`
	// Error is set in place of Item at an API error, and is its index among the transcript's Refusals.
	Error *int `json:"error,omitempty"`
}
