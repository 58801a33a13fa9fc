// Package view holds what core returns and what a caller chooses: plain data
// that survives a trip through JSON. It depends on nothing else in Carryover.
package view

import (
	"fmt"
	"slices"
)

const (
	// MaxInput is the size, in bytes, of the largest input that can be opened, with its linked files.
	MaxInput = 256 << 20
	// MaxTokens bounds every number of tokens that is read or set. It is far
	// above any real one, and keeps sums from overflowing.
	MaxTokens = 100_000_000
)

// ErrTooLarge refuses an input over MaxInput.
var ErrTooLarge = fmt.Errorf("the input is over the limit of %d MB", MaxInput>>20)

// Input is a transcript to open.
type Input struct {
	Name   string `json:"name"`   // only for display, and for references back to the file
	Format string `json:"format"` // one of Catalog.Inputs, or empty to recognise it from the content
	Data   []byte `json:"-"`
	// NoCopy lets the session keep Data itself, which must then never change.
	NoCopy bool `json:"-"`
	// Linked holds the files that Overview.Links asked for, by their ID.
	Linked map[string]Linked `json:"-"`
}

// Size is the number of bytes that count towards MaxInput.
func (in Input) Size() int {
	size := len(in.Data)
	for _, file := range in.Linked {
		size += len(file.Data)
	}
	return size
}

// Cut says where to compact, and under which limits. A zero field means the
// default: the transcript's end, its own window and its own output limit.
type Cut struct {
	// At is a request, counted from 1. The cut falls just before it is sent,
	// and before any summary that the transcript records there. If a summary
	// follows the last request, the one that is still to come counts too.
	At        int `json:"at"`
	Window    int `json:"window"`
	MaxOutput int `json:"max_output"`
	// Replayed compacts the context that the strategy itself would have had at
	// request At, after its earlier compactions, in place of the recorded one.
	Replayed bool `json:"replayed,omitempty"`
}

// OutputLimitError refuses an output limit that leaves no room in the window.
func OutputLimitError(limit, window int) error {
	return fmt.Errorf("an output limit of %s leaves no room in a window of %s: it must be the smaller", Number(limit), Number(window))
}

// Choice is a strategy with the user's settings.
type Choice struct {
	Strategy string            `json:"strategy"`
	Preset   string            `json:"preset"` // empty for the strategy's first or, in a replay, for Overview.Nearest
	Set      map[string]string `json:"set"`    // parameters, by key
	// File is the text of a strategy file, which then defines the strategy. Strategy only names it in errors.
	File string `json:"file,omitempty"`
	// Configs are for a strategy with a ConfigFile. A later one wins, and Set wins over all.
	Configs []Config `json:"configs,omitempty"`
	// Pins are items, by id, that a strategy with a budget must keep whole (true) or leave out of every export (false).
	Pins map[int]bool `json:"pins,omitempty"`
	// Unpinned are items that are to be treated as any other, though their file, or their call or result, pins them.
	Unpinned []int `json:"unpinned,omitempty"`

	// Summariser is who writes the summary. Empty means the stand-in, or Supplied
	// if there is a Summary. Where it has none to give, the stand-in takes over.
	Summariser   Author `json:"summariser,omitempty"`
	Template     string `json:"template,omitempty"`      // a Template's id; empty for the strategy's own
	TemplateText string `json:"template_text,omitempty"` // the user's edit of it, as Prompt.Text writes one
	Summary      string `json:"summary"`                 // a text to use at any cut
	// Answers are a Supplied or Model summariser's, by SummaryRequest.ID. Each is
	// used only by a run that would send that same request.
	Answers map[string]string `json:"answers,omitempty"`
}

// Catalog lists what can be chosen.
type Catalog struct {
	Strategies []Strategy `json:"strategies"`
	Inputs     []Format   `json:"inputs"`
	Formats    []Format   `json:"formats"` // of exports
}

// Strategy describes one way to compact.
type Strategy struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	About   string   `json:"about"`
	Default bool     `json:"default,omitempty"` // it is judged unless others are named
	Presets []Preset `json:"presets"`
	Steps   []string `json:"steps"` // as a strategy file names them
	// ConfigFile is the name of the agent's own configuration file, if the strategy can read it.
	ConfigFile string `json:"config_file,omitempty"`

	// What a Choice's strategy file sets, and remarks on it and on its config files.
	Template     string   `json:"template,omitempty"`
	TemplateText string   `json:"template_text,omitempty"`
	Notes        []string `json:"notes,omitempty"`
}

// Preset is the one with an id, or else the first.
func (s Strategy) Preset(id string) Preset {
	return s.Presets[max(0, slices.IndexFunc(s.Presets, func(p Preset) bool { return p.ID == id }))]
}

// Preset is a strategy's parameters as one version or mode of its agent sets them.
type Preset struct {
	ID         string      `json:"id"`
	About      string      `json:"about"`
	Parameters []Parameter `json:"parameters"`
}

// Progress reports on long work: the stage, and the share of the whole that is done.
type Progress struct {
	Stage string  `json:"stage"`
	Done  float64 `json:"done"`
}
