// Package replay is the state of the Replay view: the whole transcript under each column's strategy, and the sweep.
package replay

import (
	"maps"
	"slices"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/core/view"
)

// The buttons that copy, as State.Copied names them.
const (
	CopyReport  = "report"
	CopySetting = "setting"
)

// State is the view's controls, and the worker's answers so far. All but the prices start afresh with each transcript.
type State struct {
	Prices       map[string]string // the user's, by view.PriceKeys
	ShownPrices  []view.Price      // the last known, so that their form stays while it is edited
	PriceProblem string
	Focus        string // the name of the line that is picked out
	Quote        bool   // what was lost, in the report
	Copied       string // the button that has just copied
	Sweep        Sweep

	app     *state.App
	answers map[string]*Answer // by the encoded request
}

// Answer is one piece of the view, or why it could not be had.
type Answer = protocol.Reply[*protocol.Replayed]

// New adds the view's state to a page.
func New(a *state.App) *State {
	s := &State{}
	reset := func() {
		*s = State{app: a, answers: map[string]*Answer{}, Prices: s.Prices, Sweep: Sweep{app: a, lastKey: s.Sweep.lastKey}}
	}
	reset()
	a.OnShow(reset)
	a.Worker.OnReopen(s.Sweep.resendFiles)
	query := state.NewQuery(a, protocol.AskReplay, s.nextMissing)
	query.Receive = func(request string, reply state.Reply[*protocol.Replayed]) { s.answers[request] = &reply.Reply }
	return s
}

// nextMissing asks for one piece at a time, so that a changed control or another view waits for no more than that.
func (s *State) nextMissing() (protocol.Replay, bool) {
	if s.app.Nav.View != state.ReplayView {
		return protocol.Replay{}, false
	}
	r := s.Results()
	if r.Complete() {
		return protocol.Replay{}, false
	}
	const mostKept = 200 // answers to controls that have since changed
	if len(s.answers) > len(r.wanted)+mostKept {
		maps.DeleteFunc(s.answers, func(key string, _ *Answer) bool { return !r.wanted[key] })
	}
	return r.missing[0], true
}

// Line is a row of the table, and its line in the chart.
type Line struct {
	Name     string
	Strategy string        // its id, or that of a baseline
	Column   *state.Column // nil for a baseline
	Answer   *Answer       // nil until the worker has replayed it
}

// Run is the line's replay, or nil if that has not come or has failed.
func (l Line) Run() *view.Replay {
	if l.Answer == nil || l.Answer.Error != "" {
		return nil
	}
	return &l.Answer.Answer.Run
}

// Results is all that the view shows, as far as it is known.
type Results struct {
	Basis *view.Basis // nil if it has not come or has failed
	Lines []Line      // the columns in order, then the baselines
	Sweep Swept

	answers map[string]*Answer
	missing []protocol.Replay // in the order in which to ask
	wanted  map[string]bool
}

// Complete is true once the worker has answered for all of it.
func (r *Results) Complete() bool { return len(r.missing) == 0 }

// Results puts together the answers to the controls as they stand.
func (s *State) Results() *Results {
	r := &Results{answers: s.answers, wanted: map[string]bool{}}
	if r.Basis = r.basis(0, s.query(view.Choice{})); r.Basis != nil {
		s.ShownPrices = r.Basis.Prices
	}
	add := func(l Line, choice view.Choice) {
		query := s.query(choice)
		query.Quote = true
		l.Answer = r.lookUp(protocol.Replay{Run: &query})
		r.Lines = append(r.Lines, l)
	}
	for _, c := range s.app.Columns.All {
		if c.Strategy.ID != view.RepairStrategy { // a replay is never stuck
			add(Line{Name: s.LineName(c), Strategy: c.Strategy.ID, Column: c}, c.Choice)
		}
	}
	add(Line{Name: "Recorded", Strategy: view.RecordedBaseline}, view.Choice{Strategy: view.RecordedBaseline})
	add(Line{Name: "No compaction", Strategy: view.NoneBaseline}, view.Choice{Strategy: view.NoneBaseline})
	s.lookUpSweep(r)
	return r
}

// LineName is a strategy's name, numbered where two columns share it.
func (s *State) LineName(c *state.Column) string {
	differs := func(other *state.Column) bool { return other.Strategy.Name != c.Strategy.Name }
	same := slices.DeleteFunc(slices.Clone(s.app.Columns.All), differs)
	if len(same) > 1 {
		return c.Strategy.Name + " " + view.Number(slices.Index(same, c)+1)
	}
	return c.Strategy.Name
}

// ToggleFocus picks out a line, or stops.
func (s *State) ToggleFocus(name string) { s.Focus = state.Toggle(s.Focus, name) }

// SetQuote says whether the report quotes what was lost.
func (s *State) SetQuote(quote bool) { s.Quote = quote }

// SetPrice takes a price as the user typed it. An empty one is the list price.
func (s *State) SetPrice(key, text string) {
	prices := map[string]string{}
	maps.Copy(prices, s.Prices)
	if prices[key] = strings.TrimSpace(text); prices[key] == "" {
		delete(prices, key)
	}
	if _, err := view.ParsePrices(prices); err != nil {
		s.PriceProblem = state.Sentence(err.Error())
		return
	}
	s.Prices, s.PriceProblem = prices, ""
}

// ResetPrices goes back to the list prices.
func (s *State) ResetPrices() { s.Prices, s.PriceProblem = nil, "" }

// DownloadReport saves the figures that are on screen.
func (s *State) DownloadReport() { s.report(s.app.Save) }

// CopyReport copies them.
func (s *State) CopyReport() {
	s.report(func(_ view.File, content state.Blob) { s.app.Copy(content, &s.Copied, CopyReport) })
}

// CopySetting copies the setting of a real agent that gives a point of the sweep.
func (s *State) CopySetting(setting string) { s.app.Copy(state.Text(setting), &s.Copied, CopySetting) }

func (s *State) report(deliver func(view.File, state.Blob)) {
	r := s.Results()
	if !r.Complete() || r.Basis == nil {
		return
	}
	c := view.Comparison{Files: []view.FileComparison{{Basis: *r.Basis}}, Sweep: r.Sweep.Points}
	for _, basis := range r.Sweep.bases {
		c.Files = append(c.Files, view.FileComparison{Basis: basis, SweepOnly: true})
	}
	for _, l := range r.Lines {
		if l.Run() != nil {
			run := *l.Run()
			if run.Sizes = nil; !s.Quote {
				run.Quotes = nil
			}
			c.Strategies = append(c.Strategies, run)
		}
	}
	state.Fetch(s.app, protocol.AskReplayReport, c, deliver)
}

func (s *State) query(choice view.Choice) view.ReplayQuery {
	return view.ReplayQuery{Cut: view.Cut{Window: s.app.Cut.Window, MaxOutput: s.app.Cut.MaxOutput}, Choice: choice, Prices: s.Prices}
}

// lookUp returns the answer to a request, or nil and notes that it is missing.
func (r *Results) lookUp(request protocol.Replay) *Answer {
	key, _ := protocol.AskReplay.Encode(request) // plain data
	known := r.answers[key]
	if r.wanted[key] = true; known == nil {
		r.missing = append(r.missing, request)
	}
	return known
}

func (r *Results) basis(file int, query view.ReplayQuery) *view.Basis {
	if known := r.lookUp(protocol.Replay{File: file, Basis: &query}); known != nil && known.Error == "" {
		return &known.Answer.Basis
	}
	return nil
}
