package ui

import (
	"fmt"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/folder"
	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// desk is the page's state: what the user has set, and the worker's last answer to it.
type desk struct {
	ctx app.Context

	shelf    *shelf
	source   source // of the open transcript
	opened   *protocol.Opened
	opening  []string // the names of the inputs being read
	progress view.Progress
	choosing bool // the first screen is shown over an open transcript
	problem  string
	refused  refusal
	work     workState

	view      string // the name of one of mainViews
	cut       view.Cut
	shrunk    shrunk
	step      int
	stepped   bool // by the user; until then a column points at its last step that did something
	find      string
	columns   []*columnState
	showcase  bool // the columns are a sample’s own
	lastKey   int
	tab       int // the key of the column that a phone shows
	selection *protocol.Selection
	pins      map[int]bool // as in view.Choice
	continued *continued

	screen     *protocol.Screen
	rowsInView int // of the tallest list
	// One question is with the worker at a time; changes meanwhile are asked together.
	asking, stale, staleRows, busy bool

	tokens    tokenState
	forgotten forgottenState
	review    reviewState
	replay    replayState
}

// columnState is one column's controls.
type columnState struct {
	protocol.ColumnQuery
	strategy   view.Strategy
	editing    bool
	mistakes   map[string]mistake // by parameter key
	copied     string             // the button that has just copied
	savedNotes []string           // on the settings file that was last downloaded
	rewind     bool               // scroll to the top when the next rows arrive

	summariser summariserState
}

// mistake is a value that was typed, and refused.
type mistake struct{ text, problem string }

func (d *desk) listenForInput() {
	bridge().Call("onInput", d.callback(func(args []app.Value) {
		file := &folder.File{Path: args[1].String(), Size: args[0].Get("size").Int()}
		d.open(newSource(file, args[0]), args[2].String(), func() { args[3].Invoke() })
	}))
}

func (d *desk) open(src source, failure string, refused func()) {
	name := src.Name
	if failure == "" && src.size > view.MaxInput {
		failure = view.ErrTooLarge.Error()
	}
	refuse := func(cause string) {
		if refused(); cause != "" { // or else the user cancelled
			d.problem = fmt.Sprintf("Could not open %s. %s", name, sentence(cause))
		}
	}
	if failure != "" {
		refuse(failure)
		return
	}
	if slices.ContainsFunc(d.work.waiting, (*question).isWork) {
		d.stop("")
	}
	d.work.restarted, d.work.paused, d.work.notice = false, "", ""
	d.opening, d.problem, d.progress = append(d.opening, name), "", view.Progress{Stage: "Loading"}
	d.ask(coreWorker, protocol.Request{Open: &src.Open}, bridge().Call("join", src.blobs...), func(a answer) {
		d.opening = d.opening[1:]
		if a.Error != "" {
			refuse(a.Error)
			if d.refused = (refusal{src, d.problem, a.Inputs}); !a.stopped {
				d.refresh()
			}
			return
		}
		d.remember(refuse)
		src.read, d.work.lost = a.input, false
		d.opened, d.screen, d.selection, d.cut, d.choosing, d.problem = a.Open, nil, nil, view.Cut{}, false, ""
		d.source, d.progress = src, view.Progress{Stage: "Compacting", Done: 1}
		d.resetForgotten()
		if len(d.columns) == 0 || d.showcase {
			d.addDefaultColumns()
		}
		for _, c := range d.columns {
			c.Choice.Pins, c.Rows = nil, protocol.RowQuery{}
			c.forgetAnswers()
		}
		d.step, d.stepped, d.find, d.pins, d.shrunk = lastStep, false, "", nil, shrunk{}
		d.showOff(src)
		d.attach()
		d.refresh()
	})
}

// lastStep stands for the last step of however many columns there are.
const lastStep = 1000

func (d *desk) addDefaultColumns() {
	d.columns, d.showcase = nil, false
	for _, strategy := range d.opened.Catalog.Strategies {
		if strategy.Default {
			d.addColumn(strategy, strategy.Presets[0].ID)
		}
	}
	d.tab = d.columns[0].Key
}

func (d *desk) addColumn(strategy view.Strategy, preset string) {
	d.lastKey++
	d.tab = d.lastKey
	d.columns = append(d.columns, &columnState{strategy: strategy, mistakes: map[string]mistake{}, ColumnQuery: protocol.ColumnQuery{
		Key: d.lastKey, Export: view.Export{Format: d.opened.Catalog.Formats[0].ID}, Choice: view.Choice{Strategy: strategy.ID, Preset: preset, Pins: d.pins, Set: map[string]string{}},
	}})
}

func (d *desk) removeColumn(c *columnState) {
	c.summariser.model.cancel()
	d.columns = slices.DeleteFunc(d.columns, func(other *columnState) bool { return other == c })
	d.tab = d.columns[0].Key
	if d.selection != nil && d.selection.Column == c.Key {
		d.selection = nil
	}
	d.refresh()
}

// shown is the worker's last answer for a column, or nil.
func (d *desk) shown(c *columnState) *protocol.Column {
	at := slices.IndexFunc(d.screen.Columns, func(shown protocol.Column) bool { return shown.Key == c.Key })
	if at < 0 {
		return nil
	}
	return &d.screen.Columns[at]
}

// steps is the length of the longest column.
func (d *desk) steps() int {
	most := 0
	for _, shown := range d.screen.Columns {
		most = max(most, len(shown.Trace.Steps))
	}
	return most
}

func (d *desk) currentStep() int { return min(d.step, d.steps()) }

func (d *desk) goToStep(step int) {
	d.step, d.stepped = max(1, min(step, d.steps())), true
	last := d.step == d.steps()
	for _, c := range d.columns {
		c.Rows.Fate, c.Rows.RevealTouched, c.rewind = "", !last && d.selection == nil, last && d.selection == nil
	}
	if last {
		d.step = lastStep
	}
	d.revealSelection()
	d.refresh()
}

func (d *desk) setCut(cut view.Cut) {
	d.cut = cut
	d.rewind()
}

// rewind shows every column's rows from their top.
func (d *desk) rewind() {
	for _, c := range d.columns {
		c.rewind = true
	}
	d.refresh()
}

func (d *desk) selectItem(column, item int) {
	tab := protocol.TextTab
	if d.selection != nil {
		tab = d.selection.Tab
	}
	d.selection = &protocol.Selection{Column: column, Item: item, Tab: tab}
	d.revealSelection()
	d.refresh()
}

func (d *desk) revealSelection() {
	for _, c := range d.columns {
		if s := d.selection; s != nil && (s.Item >= 0 || s.Column == c.Key) {
			c.Rows.Reveal = &s.Item
		}
	}
}

func (d *desk) deselect() {
	d.selection = nil
	d.refresh()
}
