package view

// RepairStrategy is the id of the strategy that mends a stuck session. A replay does not compare it unless asked to.
const RepairStrategy = "repair"

// Finding is something in a transcript that deserves a change.
type Finding struct {
	Check       string   `json:"check"` // the name of the check that reports it
	Priority    Priority `json:"priority"`
	Title       string   `json:"title"`
	Explanation string   `json:"explanation"`
	Tokens      int      `json:"tokens"` // at stake; an estimate, or 0 where size is not the point
	Fix         string   `json:"fix"`
	Strategy    string   `json:"strategy,omitempty"` // the id of the one that Fix names, if it names one
	// Positions holds at least one place, and Count is their number.
	Positions []Position `json:"positions"`
	Count     int        `json:"count"`
}

// FirstPositions are as many as a screen lists.
func (f Finding) FirstPositions() []Position {
	const most = 12
	return f.Positions[:min(len(f.Positions), most)]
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
	At   int  `json:"at"`
	Item *int `json:"item"` // nil where the place is the request itself
}
