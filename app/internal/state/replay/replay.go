// Package replay is the state of the Replay view: the transcript, or the folder, under each strategy, and the sweep.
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
	Folder       Folder

	app     *state.App
	answers map[string]*Answer // by the encoded request
}

// Answer is one piece of the view, or why it could not be had.
type Answer = protocol.Reply[*protocol.Replayed]

// New adds the view's state to a page.
func New(a *state.App) *State {
	s := &State{}
	reset := func() {
		*s = State{app: a, answers: map[string]*Answer{}, Prices: s.Prices}
		s.Folder = Folder{app: a, answers: map[fileJob]protocol.Reply[protocol.ReplayedFile]{}}
	}
	reset()
	a.OnShow(reset)
	query := state.NewQuery(a, protocol.AskReplay, s.nextMissing)
	query.Receive = func(request string, reply state.Reply[*protocol.Replayed]) { s.answers[request] = &reply.Reply }
	files := state.NewQuery(a, protocol.AskReplayFile, s.nextFile)
	files.Input, files.Receive = s.Folder.input, s.Folder.receive
	return s
}

// nextMissing asks for one piece at a time, so that a changed control or another view waits for no more than that.
func (s *State) nextMissing() (protocol.Replay, bool) {
	if s.app.Nav.View != state.ReplayView {
		return protocol.Replay{}, false
	}
	r := s.Results()
	if len(r.missing) == 0 {
		return protocol.Replay{}, false
	}
	const mostKept = 200 // answers to controls that have since changed
	if len(s.answers) > len(r.wanted)+mostKept {
		maps.DeleteFunc(s.answers, func(key string, _ *Answer) bool { return !r.wanted[key] })
	}
	return r.missing[0], true
}

func (s *State) nextFile() (protocol.ReplayFile, bool) {
	if s.app.Nav.View != state.ReplayView || !s.Folder.Shown {
		return protocol.ReplayFile{}, false
	}
	return s.Folder.next(s.Results())
}

// ShowDrop opens a line's compaction in Compare, and adds its column if there is none.
func (s *State) ShowDrop(l Line, request int) {
	if columns := &s.app.Columns; l.Column == nil && !l.IsReference() {
		columns.Add(l.Strategy)
		l.Column = columns.All[len(columns.All)-1]
	}
	s.app.Nav.ShowDrop(l.Column, request)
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
	c := r.Comparison
	if !r.Complete() || len(c.Files) == 0 {
		return
	}
	c.Strategies, c.Sweep, c.SweepAdvice = slices.Clone(c.Strategies), r.Sweep.all.Sweep, r.Sweep.all.SweepAdvice
	for i := range c.Strategies {
		if c.Strategies[i].Sizes = nil; !s.Quote {
			c.Strategies[i].Quotes = nil
		}
	}
	state.Fetch(s.app, protocol.AskReplayReport, c, deliver)
}
