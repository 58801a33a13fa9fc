// Package worker answers the page's requests with core. It holds the open
// transcript, which the page never sees whole.
package worker

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"carryover/app/internal/protocol"
	"carryover/app/internal/render"
	"carryover/app/internal/worker/column"
	"carryover/core"
	"carryover/core/view"
)

// Worker is the state behind one page.
type Worker struct {
	counter *core.Counter
	session *core.Session
	audited audited
	search  column.Search
	runs    map[int]*run          // by column key
	added   map[int]*core.Session // to the sweep, by key
}

// run is a column's result, kept while the user steps and scrolls through it.
type run struct {
	*core.Result
	*column.Run
	cut     view.Cut
	choice  view.Choice
	refusal string                  // of the choice's budget
	exports map[view.Export]preview // by the page's options
	summary summaryState
}

// New returns a worker with no transcript open.
func New(counter *core.Counter) *Worker { return &Worker{counter: counter} }

// Handle answers one request. Input and output are the bytes beside the JSON.
func (w *Worker) Handle(request protocol.Request, input []byte, progress func(view.Progress)) (reply protocol.Reply, output []byte, err error) {
	switch {
	case request.Open != nil:
		if reply.Open, err = w.open(*request.Open, input, progress); err != nil {
			reply.Inputs = core.Catalog().Inputs
		}
	case request.Rehearse:
		reply, err = New(w.counter).rehearse(input)
	case request.Identify != nil:
		reply.Identify, err = identify(request.Identify, input)
	case w.session == nil:
		err = errors.New("no transcript is open")
	case request.Screen != nil:
		reply.Screen, err = w.screen(*request.Screen)
	case request.Replay != nil:
		return w.replay(*request.Replay, input)
	case request.Forgotten != nil:
		reply.Forgotten, err = w.forgotten(*request.Forgotten)
	case request.Review != nil:
		return w.review(*request.Review)
	case request.Settings != nil:
		return w.settings(*request.Settings)
	case request.Rows != nil:
		reply.Rows, err = w.rows(*request.Rows)
	case request.SummaryRequest != nil:
		reply.SummaryRequest, err = w.summaryRequest(*request.SummaryRequest)
	case request.Export != nil:
		return w.export(*request.Export)
	default:
		err = errors.New("the request asks for nothing that this worker does")
	}
	return reply, output, err
}

func (w *Worker) open(request protocol.Open, data []byte, progress func(view.Progress)) (*protocol.Opened, error) {
	input, err := withLinked(view.Input{Name: request.Name, Format: request.Format, Data: data}, request.Linked)
	if err != nil {
		return nil, err
	}
	session, err := core.Open(input, w.counter, progress)
	if err != nil {
		return nil, err
	}
	w.session, w.search, w.runs, w.added = session, column.Search{}, map[int]*run{}, map[int]*core.Session{}
	areas, peak := render.Areas(session.Timeline())
	return &protocol.Opened{Overview: session.Overview(), Areas: areas, Peak: peak, Catalog: core.Catalog()}, nil
}

func (w *Worker) run(cut view.Cut, asked protocol.ColumnQuery) (*run, error) {
	if last := w.runs[asked.Key]; last != nil && last.cut == cut && reflect.DeepEqual(last.choice, asked.Choice) {
		return last, nil
	}
	result, err := w.session.Compact(cut, asked.Choice)
	refusal := ""
	if small, is := errors.AsType[*view.BudgetError](err); is { // the other columns, and the slider, must go on working
		raised := asked.Choice
		raised.Set, refusal = map[string]string{}, small.Error()
		maps.Copy(raised.Set, asked.Choice.Set)
		raised.Set[view.BudgetKey] = strconv.Itoa(small.Least)
		result, err = w.session.Compact(cut, raised)
	}
	if err != nil {
		return nil, err
	}
	w.runs[asked.Key] = &run{
		Result: result, Run: column.New(w.session, result, &w.search),
		cut: cut, choice: asked.Choice, refusal: refusal, exports: map[view.Export]preview{},
	}
	return w.runs[asked.Key], nil
}

func (w *Worker) rows(query protocol.Query) ([]protocol.Rows, error) {
	var rows []protocol.Rows
	for _, column := range query.Columns {
		r, err := w.run(query.Cut, column)
		if err != nil {
			return nil, err
		}
		rows = append(rows, r.Rows(query.Step, column.Rows))
	}
	return rows, nil
}

func (w *Worker) screen(query protocol.Query) (*protocol.Screen, error) {
	budget, err := w.session.Budget(query.Cut)
	if err != nil {
		return nil, err
	}
	screen := &protocol.Screen{Budget: budget}
	if s := query.Selection; s != nil && s.Column == protocol.FromTranscript {
		screen.Selected = w.linked(*s)
	}
	var choices []view.Choice
	for _, column := range query.Columns {
		r, err := w.run(query.Cut, column)
		if err != nil {
			return nil, err
		}
		shown, err := r.column(query.Step, column)
		if err == nil {
			err = r.describeSummary(&shown, column)
		}
		if err != nil {
			return nil, err
		}
		// An item that a strategy made exists only in that strategy's column.
		if s := query.Selection; s != nil && (s.Item >= 0 || s.Column == column.Key) {
			if detail, found := r.Detail(query.Step, s.Item); found {
				shown.Selected = &protocol.Fate{Row: detail.Row, Reason: detail.Reason, Span: detail.Span}
				if s.Column == column.Key {
					screen.Selected = present(detail, s.Tab, column.Rows.Find)
				}
			}
		}
		screen.Columns, choices = append(screen.Columns, shown), append(choices, column.Choice)
	}
	w.drawMaps(screen)
	screen.FiringWindow, err = w.session.FiringWindow(query.Cut, choices)
	return screen, err
}

func (r *run) column(step int, query protocol.ColumnQuery) (protocol.Column, error) {
	preview, err := r.preview(query.Export)
	if err != nil {
		return protocol.Column{}, err
	}
	trace := r.Trace()
	trace.Steps = slices.Clone(trace.Steps)
	for i := range trace.Steps {
		trace.Steps[i].Changes = nil
	}
	return protocol.Column{
		Key: query.Key, Trace: trace, Stage: r.Stage(step), Rows: r.Rows(step, query.Rows), File: preview.file,
		LeftOut: r.LeftOut(protocol.MostLeftOut), Refusal: r.refusal,
	}, nil
}
