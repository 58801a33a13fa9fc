package view

const (
	// DefaultTurns is how far a duplication review projects, unless told otherwise.
	DefaultTurns = 300
	// MaxTurns is the farthest that it projects.
	MaxTurns = 1_000_000
)

// Repeats is the duplication review: text that a harness sends again although
// the model still has it. No token is in two blocks, so their figures add up.
type Repeats struct {
	Turns          int      `json:"turns"` // in the transcript
	TokensPerTurn  int      `json:"tokens_per_turn"`
	Total          int      `json:"total"`
	ProjectedTurns int      `json:"projected_turns"`
	Projected      int      `json:"projected"`
	About          string   `json:"about"`  // how the tokens were counted
	Blocks         []Repeat `json:"blocks"` // the costliest so far first
}

// Repeat is one thing that is sent again and again.
type Repeat struct {
	// Kind is system-prompt, block, history, metadata, near-duplicate or growing-list.
	Kind     string   `json:"kind"`
	Title    string   `json:"title"`
	Priority Priority `json:"priority"`
	// Text is one copy, with credentials masked, and Position is where that copy is.
	Text       string   `json:"text"`
	Position   Position `json:"position"`
	Duplicates string   `json:"duplicates"` // what the model already had
	Fix        string   `json:"fix"`

	Copies        int `json:"copies"` // messages that need not have held it
	TokensPerTurn int `json:"tokens_per_turn"`
	Total         int `json:"total"`
	Projected     int `json:"projected"`
}
