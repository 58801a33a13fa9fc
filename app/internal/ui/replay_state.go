package ui

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

const replayView = "Replay"

// replayState is the Replay view's controls, and the worker's answers so far.
type replayState struct {
	opened  *protocol.Opened // that the rest belongs to
	answers map[string]*answer
	asking  bool

	prices       map[string]string
	shownPrices  []view.Price // the last known, so that their form stays while it is edited
	priceProblem string
	focus        string // the name of the line that is picked out
	quote        bool   // in the report
	copied       string
	chart        drawnLines
	sweep        sweepState
}

// line is a row of the table, and its line in the chart.
type line struct {
	name    string
	class   string
	column  *columnState // nil for a baseline
	*answer              // nil until the worker has replayed it
}

func (l line) ready() bool { return l.answer != nil && l.Error == "" }

// replayed is all that the view shows, as far as it is known.
type replayed struct {
	basis   *answer
	lines   []line
	sweep   sweepAnswers
	missing []protocol.Replay // in the order in which to ask
	wanted  map[string]bool
}

// replaying returns the state, which starts afresh with each transcript. Prices stay.
func (d *desk) replaying() *replayState {
	if r := &d.replay; r.opened != d.opened {
		*r = replayState{opened: d.opened, answers: map[string]*answer{}, asking: r.asking, prices: r.prices, sweep: sweepState{lastFile: r.sweep.lastFile}}
	}
	return &d.replay
}

func keyOf(request protocol.Replay) string {
	key, _ := json.Marshal(request) // plain data
	return string(key)
}

// lookUp returns the answer to a request, or nil and notes that it is missing.
func (r *replayed) lookUp(state *replayState, request protocol.Replay) *answer {
	key := keyOf(request)
	known := state.answers[key]
	if r.wanted[key] = true; known == nil {
		r.missing = append(r.missing, request)
	}
	return known
}

func (d *desk) replayQuery(choice view.Choice) view.ReplayQuery {
	return view.ReplayQuery{Cut: view.Cut{Window: d.cut.Window, MaxOutput: d.cut.MaxOutput}, Choice: choice, Prices: d.replaying().prices}
}

func (d *desk) replayed() *replayed {
	state, r := d.replaying(), &replayed{wanted: map[string]bool{}}
	r.basis = r.lookUp(state, protocol.Replay{Basis: new(d.replayQuery(view.Choice{}))})
	add := func(l line, choice view.Choice) {
		query := d.replayQuery(choice)
		query.Quote = true
		l.answer = r.lookUp(state, protocol.Replay{Run: &query})
		r.lines = append(r.lines, l)
	}
	for i, c := range d.columns {
		add(line{name: d.lineName(c), class: "line" + string(rune('a'+i%6)), column: c}, c.Choice)
	}
	add(line{name: "Recorded", class: "real"}, view.Choice{Strategy: view.RecordedBaseline})
	add(line{name: "No compaction", class: "untouched"}, view.Choice{Strategy: view.NoneBaseline})
	d.lookUpSweep(r)
	return r
}

// lineName is a strategy's name, numbered where two columns share it.
func (d *desk) lineName(c *columnState) string {
	same := slices.DeleteFunc(slices.Clone(d.columns), func(other *columnState) bool { return other.strategy.Name != c.strategy.Name })
	return c.strategy.Name + when(len(same) > 1, " "+view.Number(slices.Index(same, c)+1))
}

// askReplay asks for the next missing piece. One is with the worker at a time, so
// a changed control or another view waits for no more than that.
func (d *desk) askReplay() {
	if d.opened == nil || d.screen == nil || d.held() || d.currentView().name != replayView || d.replaying().asking {
		return
	}
	state, r := d.replaying(), d.replayed()
	if len(r.missing) == 0 {
		return
	}
	const mostKept = 200 // answers to controls that have since changed
	if len(state.answers) > len(r.wanted)+mostKept {
		maps.DeleteFunc(state.answers, func(key string, _ *answer) bool { return !r.wanted[key] })
	}
	answers, key := state.answers, keyOf(r.missing[0])
	state.asking = true
	d.ask(coreWorker, protocol.Request{Replay: &r.missing[0]}, app.Null(), func(a answer) { answers[key], d.replay.asking = &a, false })
}

// openDrop shows a compaction of a column's replay in the Compare view or, without a column, a recorded one.
func (d *desk) openDrop(c *columnState, request int) {
	d.step, d.selection = lastStep, nil
	if c != nil {
		d.cut.At, d.cut.Replayed, d.tab = request, true, c.Key
	}
	d.show(compareView)
	for i, recorded := range slices.Backward(d.opened.Overview.Compactions) {
		if c == nil && recorded.Request == request {
			d.showCompaction(i)
			break
		}
	}
}
