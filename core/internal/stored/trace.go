package stored

// Trace is the record of the run that made a state.
type Trace struct {
	Strategy   string             `json:"strategy"`
	Name       string             `json:"name"`
	Preset     string             `json:"preset"`
	Parameters map[string]float64 `json:"parameters"`
	Cut        Cut                `json:"cut"`
	Trigger    Trigger            `json:"trigger"`
	Routine    bool               `json:"routine,omitempty"`
	Before     int                `json:"before"`
	After      int                `json:"after"`
	Summary    string             `json:"summary,omitempty"` // who wrote it
	Template   string             `json:"template,omitempty"`
	Handover   *Handover          `json:"handover,omitempty"`
	Steps      []Step             `json:"steps"`
	Warnings   []string           `json:"warnings"`
}

// Cut is where the source was compacted, and for which limits.
type Cut struct {
	At        int  `json:"at"`
	Window    int  `json:"window"`
	MaxOutput int  `json:"max_output"`
	Replayed  bool `json:"replayed,omitempty"`
}

// Trigger is the strategy's decision to compact.
type Trigger struct {
	Count     int  `json:"count"`
	Threshold int  `json:"threshold"`
	Fires     bool `json:"fires"`
}

// Handover is how Carryover's own strategy spent its budget.
type Handover struct {
	Budget  int   `json:"budget"`
	Tokens  int   `json:"tokens"`
	Index   int   `json:"index"`
	Pinned  []int `json:"pinned"`
	LeftOut []int `json:"left_out"`
}

// Step is what one step did, and why.
type Step struct {
	ID      string   `json:"id"`
	Job     string   `json:"job"`
	Title   string   `json:"title"`
	Skipped bool     `json:"skipped"`
	Brief   string   `json:"brief"`
	Note    string   `json:"note"`
	Facts   []Fact   `json:"facts,omitempty"`
	Before  int      `json:"before"`
	After   int      `json:"after"`
	Changes []Change `json:"changes,omitempty"`
}

// Fact is a field of the record that an agent keeps of its compaction.
type Fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Change is what a step did to one item.
type Change struct {
	Item   int    `json:"item"`
	Line   int    `json:"line"`
	Fate   string `json:"fate"`
	Reason string `json:"reason"`
	Before int    `json:"before"`
	After  int    `json:"after"`
}
