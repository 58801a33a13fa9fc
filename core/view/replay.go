package view

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// The baselines, which can be replayed as strategies are.
const (
	RecordedBaseline = "recorded" // what really happened, with the real summaries
	NoneBaseline     = "none"     // nothing is ever removed
)

// HeldFixed is the one assumption behind every replay.
const HeldFixed = "The agent’s later actions are held fixed: " +
	"under every strategy it makes the calls and gets the results that the transcript records. " +
	"A real agent that had forgotten something would have acted differently."

// AboutFigures says how to read a table of replays.
const AboutFigures = "Sizes and costs are estimates. Loss is judged by hindsight: each time that a tool call used a file name or an " +
	"identifier from earlier in the session, that name was kept, left to a summary that cannot be scored, or gone. " +
	"The advice counts two thirds of those left to a summary as lost. " +
	"“Recorded” and “No compaction” are references, and never the advice."

// ReplayQuery asks for the whole transcript under one strategy or baseline.
type ReplayQuery struct {
	Cut    Cut    `json:"cut"` // only its limits apply
	Choice Choice `json:"choice"`
	// Prices override the built-in ones, by the keys of PriceKeys.
	Prices map[string]string `json:"prices,omitempty"`
	// Sweep sets one parameter, or "window", and asks for the real agent's setting. Without a value it keeps the current one.
	Sweep Setting `json:"sweep,omitzero"`
	Quote bool    `json:"quote,omitempty"` // the text of what was lost, with credentials masked
}

// Setting is a parameter with a value, as a user writes it.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Replay is a transcript, or the total of several, under one strategy.
// Sizes are on the calibrated scale.
type Replay struct {
	ID     string            `json:"id"`
	Name   string            `json:"name"`
	Preset string            `json:"preset,omitempty"`
	Set    map[string]string `json:"set,omitempty"`
	Sweep  Setting           `json:"sweep,omitzero"`
	// SweptAt is the swept value as a number, and Current says that the query left it as it was.
	SweptAt float64 `json:"swept_at,omitempty"`
	Current bool    `json:"current,omitempty"`
	// AgentSetting is what to give the real agent for the swept value; empty if it has no such setting.
	AgentSetting string `json:"agent_setting,omitempty"`

	Compactions []Drop `json:"compactions"`    // set off by the trigger
	Clearings   []Drop `json:"clearings"`      // of old items, without the trigger
	CutOnEntry  int    `json:"cut_on_arrival"` // results

	Peak       int `json:"peak"`
	Over       int `json:"requests_over_window"`
	Sent       int `json:"tokens_sent"`
	Cached     int `json:"tokens_cached"`     // of those sent
	Summariser int `json:"summariser_tokens"` // in and out

	// Cost is in Unit. InputUnits is the same cost as a number of uncached input tokens.
	Cost       float64 `json:"cost"`
	Unit       string  `json:"unit"`
	InputUnits float64 `json:"cost_in_input_tokens"`

	// Names is the loss by which strategies are ranked.
	Names Names `json:"names"`
	// A fact is lost once no wording has it. Directives, which are among the facts, include corrections.
	FactsLost      Range `json:"facts_lost"`
	DirectivesLost Range `json:"directives_lost"`
	// NeededAgain counts the calls that fetched again what had been dropped.
	NeededAgain       int      `json:"needed_again"`
	NeededAgainTokens int      `json:"needed_again_tokens"`
	Quotes            []string `json:"quotes,omitempty"` // of lost facts and names, each on one line

	Sizes    []int    `json:"sizes,omitempty"` // of each request
	Warnings []string `json:"warnings"`
}

// Names counts the times that a reply's tool calls used a file name or an identifier
// from earlier in the session, by what the strategy had made of it by then.
type Names struct {
	Kept       int `json:"kept"`
	Summarised int `json:"left_to_summariser"` // whose work is a stand-in, or encrypted
	Gone       int `json:"gone"`
}

// Plus adds two counts.
func (n Names) Plus(other Names) Names {
	return Names{n.Kept + other.Kept, n.Summarised + other.Summarised, n.Gone + other.Gone}
}

// Range is a count that is only partly knowable. What was left to a stand-in, or
// to a summary that is encrypted or in another language, counts in Most alone.
type Range struct {
	Least int `json:"least"`
	Most  int `json:"most"`
}

func (r Range) String() string {
	if r.Least == r.Most {
		return Number(r.Least)
	}
	return Number(r.Least) + " to " + Number(r.Most)
}

// Drop is one occasion on which a replayed context was cut down.
type Drop struct {
	File    string `json:"file,omitempty"` // in a total of several
	Request int    `json:"request"`        // the first reply after it, counted from 1
	Line    int    `json:"line"`           // where that reply starts
	Before  int    `json:"before"`
	After   int    `json:"after"`
	Summary Author `json:"summary,omitempty"`
}

// Basis is what all replays of one transcript share.
type Basis struct {
	File      string  `json:"file"`
	Agent     string  `json:"agent"` // with its version
	Requests  int     `json:"requests"`
	Window    int     `json:"window"`
	MaxOutput int     `json:"max_output"`
	Unit      string  `json:"unit"`   // of cost
	Prices    []Price `json:"prices"` // of each model used
	// Check is nil where the file records no usage.
	Check *CostCheck `json:"cost_check,omitempty"`
	Notes []string   `json:"notes"`
}

// Remarks are the cost check, if there is one, and the notes.
func (b Basis) Remarks() []string {
	if b.Check == nil {
		return b.Notes
	}
	return append([]string{b.Check.Describe(b.Unit)}, b.Notes...)
}

// Comparison is one or more transcripts under several strategies.
type Comparison struct {
	Advice      Advice           `json:"advice,omitzero"`
	Strategies  []Replay         `json:"strategies"` // totals over the files
	Sweep       []Replay         `json:"sweep,omitempty"`
	SweepAdvice []SweepAdvice    `json:"sweep_advice,omitempty"` // for each strategy that was swept
	Files       []FileComparison `json:"files"`
	Skipped     []Skipped        `json:"skipped,omitempty"`
}

// FileComparison is one transcript's part of a Comparison.
type FileComparison struct {
	Basis
	// These two are left out where there is only one file.
	Sentence   string   `json:"sentence,omitempty"` // of the advice on this file alone
	Strategies []Replay `json:"strategies,omitempty"`
}

// Skipped is a file of a folder that was not replayed.
type Skipped struct {
	File string `json:"file"`
	Why  string `json:"why"`
}

// OwnValue stands for a preset or a current value that the files of a total do not share.
const OwnValue = "each file’s own"

// WindowKey sweeps the window itself, which is no strategy's parameter.
const WindowKey = "window"

// WindowParameter describes the window, for a sweep of it.
var WindowParameter = Parameter{Key: WindowKey, About: "The context window.", Min: 1, Max: MaxTokens}

// MostSweepValues bounds a sweep.
const MostSweepValues = 24

// ParseSweep checks a list of values for the parameter, and returns them as written.
func (p Parameter) ParseSweep(list string) ([]string, error) {
	values := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
	if len(values) == 0 || len(values) > MostSweepValues {
		return nil, fmt.Errorf("give from 1 to %d values, with commas between them", MostSweepValues)
	}
	for _, value := range values {
		if len(value) == len("000") && value[0] == '0' && value[1] != '.' {
			return nil, errors.New("commas separate the values here, so write 20,000 as 20000 or 20k")
		}
		if _, err := p.Parse(value); err != nil {
			return nil, err
		}
	}
	return values, nil
}
