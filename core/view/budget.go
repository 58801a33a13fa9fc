package view

import "strings"

// Overhead is the band for what no file shows. Every other band is a kind of item.
const Overhead = "overhead"

// Bands are the parts of a budget, in the order in which they are stacked.
var Bands = [...]string{Overhead, "system", "injected", "summary", "opaque", "user", "assistant", "thinking", "media", "call", "result"}

// Split is a number of tokens for each of Bands.
type Split [len(Bands)]int

// Total adds up the bands.
func (s Split) Total() int {
	total := 0
	for _, tokens := range s {
		total += tokens
	}
	return total
}

// Overview describes a whole transcript.
type Overview struct {
	Name        string       `json:"name"`
	Format      string       `json:"format"`
	FormatName  string       `json:"format_name"`
	Agent       string       `json:"agent,omitempty"`
	Version     string       `json:"version,omitempty"`
	Title       string       `json:"title,omitempty"`
	Model       string       `json:"model,omitempty"`
	Counts      Counts       `json:"counts"`
	Calibration Calibration  `json:"calibration"`
	Compactions []Compaction `json:"recorded_compactions"`
	Warnings    []string     `json:"warnings"`
	Errors      []APIError   `json:"errors,omitempty"` // the latest first
	Links       []Link       `json:"links,omitempty"`
	// Lacks says what a lossy format leaves out, and what that does to the figures.
	Lacks string `json:"lacks,omitempty"`
	// CutOff says at which end the file is incomplete, if it is.
	CutOff string `json:"cut_off,omitempty"`
	// Nearest names the strategy of the file's own agent, and its preset for the file's version. Replays use it where none is named.
	Nearest Nearest `json:"nearest_preset,omitzero"`
	// Unchecked says so if that version is newer than any that the strategy was checked against.
	Unchecked string `json:"unchecked_version,omitempty"`
	// History tells how a reopened state was made, a line for each step.
	History []string `json:"history,omitempty"`
}

// Nearest is a strategy's preset.
type Nearest struct {
	Strategy string `json:"strategy"`
	Preset   string `json:"preset"`
}

// About says which preset the agent has.
func (n Nearest) About(agent string) string {
	return agent + "’s preset is " + n.Preset + ", the nearest to this file, unless another is named."
}

// For gives a choice of that strategy the preset, unless it names one.
func (n Nearest) For(choice Choice) Choice {
	if choice.Preset == "" && choice.File == "" && strings.EqualFold(choice.Strategy, n.Strategy) {
		choice.Preset = n.Preset
	}
	return choice
}

// Ordinal places one of Compactions among those of its kind, as a clearing is not counted as a compaction.
func (o *Overview) Ordinal(index int) string {
	partial, place, count := o.Compactions[index].Partial, 0, 0
	for i, c := range o.Compactions {
		if c.Partial == partial {
			if count++; i == index {
				place = count
			}
		}
	}
	if partial {
		return "Clearing " + Number(place) + " of " + Number(count)
	}
	return "Compaction " + Number(place) + " of " + Number(count)
}

// Counts cover the main thread's live branch, from its start.
type Counts struct {
	Prompts     int `json:"prompts"`
	ToolCalls   int `json:"tool_calls"`
	Compactions int `json:"compactions"` // full ones
	Requests    int `json:"requests"`
}

// Calibration is how counted text is turned into the provider's tokens.
type Calibration struct {
	Calibrated bool    `json:"calibrated"` // false: the figures are plain counts
	Encoding   string  `json:"encoding"`
	Overhead   int     `json:"overhead"`
	Ratio      float64 `json:"ratio"`
	Framing    float64 `json:"framing"` // tokens added for each item
	// Error is the median relative error over the second half of the requests,
	// predicted from the first. It is nil where there are too few to tell.
	Error *float64 `json:"error"`
	// HighError is the error that nine in ten of those requests are within.
	HighError *float64 `json:"high_error"`
	About     string   `json:"about"`
}

// Compaction is one that the transcript records.
type Compaction struct {
	Request int    `json:"request"` // the first one after it
	At      int    `json:"at"`      // the Cut.At at which strategies compare with it
	Line    int    `json:"line"`
	Place   string `json:"place"`   // "line 12", or "line 12 of FILE" if it is inherited and so has no Line
	Partial bool   `json:"partial"` // results were cleared, with no summary
	Trigger string `json:"trigger,omitempty"`
}

// Request is the size of the prompt behind one model reply.
type Request struct {
	Line      int  `json:"line"` // 0 if the reply is inherited from an origin
	Recorded  *int `json:"recorded"`
	Estimated int  `json:"estimated"` // from the size recorded before it, on the scale fitted to the whole file
}

// Budget is how the window is used at a cut.
type Budget struct {
	Cut                 // with the defaults filled in; At stays 0 for the end
	WindowSource string `json:"window_source"`
	Used         int    `json:"used"`
	Free         int    `json:"free"` // negative when over the window
	// Recorded is set when Used is the provider's own figure. The bands are always estimates.
	Recorded bool `json:"recorded"`
	// Margin is the percentage that an estimate of Used is seldom out by. It is 0 for a recorded size or a plain count.
	Margin  int    `json:"margin_percent"`
	Basis   string `json:"basis"`
	Bands   []Band `json:"bands"`
	Largest []Row  `json:"largest"`
}

// Band is one part of a budget.
type Band struct {
	Kind   string `json:"kind"`
	Tokens int    `json:"tokens"`
	About  string `json:"about,omitempty"`
}
