package ui

import (
	"context"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/endpoint"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/compare"
	"carryover/app/internal/ui/detail"
	"carryover/app/internal/ui/el"
	"carryover/app/internal/ui/saved"
	"carryover/app/internal/ui/sessions"
	"carryover/core/view"
)

// browser is the real state.Browser, over web/bridge.js.
type browser struct {
	ctx    app.Context
	state  *state.App
	unseen app.UI // to draw once; see warmUp
}

// later runs change on the page's goroutine, then draws the page.
func (b *browser) later(change func()) { b.ctx.Dispatch(func(app.Context) { change() }) }

// callback makes a function that JavaScript calls, and that may change the state.
func (b *browser) callback(change func(args []app.Value)) app.Func {
	return app.FuncOf(func(_ app.Value, args []app.Value) any {
		b.later(func() { change(args) })
		return nil
	})
}

// once is a callback that is called only once.
func (b *browser) once(change func(args []app.Value)) (callback app.Func) {
	callback = b.callback(func(args []app.Value) {
		callback.Release()
		change(args)
	})
	return callback
}

// beforePaint runs measure once the page has been drawn, in the frame that lays it out anyway.
func (b *browser) beforePaint(measure func()) {
	var frame app.Func
	frame = app.FuncOf(func(app.Value, []app.Value) any {
		frame.Release()
		measure()
		return nil
	})
	b.ctx.Defer(func(app.Context) { app.Window().Call("requestAnimationFrame", frame) })
}

func (b *browser) Call(worker, request string, input []state.Blob, progress func(view.Progress), done func(state.Response)) {
	joined := app.Null()
	if len(input) > 0 {
		joined = el.Bridge().Call("join", el.Each(input, func(_ int, part state.Blob) any { return jsValue(part) })...)
	}
	report := b.callback(func(args []app.Value) { progress(view.Progress{Stage: args[0].String(), Done: args[1].Float()}) })
	finish := b.once(func(args []app.Value) {
		report.Release()
		done(state.Response{Reply: args[0].String(), Output: el.Blob{JS: args[1]}, Failure: args[2].String(), Input: el.Blob{JS: args[3]}})
	})
	el.Bridge().Call("call", worker, request, joined, report, finish)
}

func (b *browser) Stop(worker string) { el.Bridge().Call("stop", worker) }

func (b *browser) After(delay time.Duration, run func()) (cancel func()) {
	timer := time.AfterFunc(delay, func() { b.later(run) })
	return func() { timer.Stop() }
}

func (b *browser) Save(content state.Blob, name, mediaType string) {
	el.Bridge().Call("save", jsValue(content), name, mediaType)
}

func (b *browser) Copy(content state.Blob, done func(allowed bool)) {
	el.Bridge().Call("copy", jsValue(content), b.once(func(args []app.Value) { done(args[0].Bool()) }))
}

func (b *browser) PickText(done func(name, text string)) {
	el.Bridge().Call("pickText", b.once(func(args []app.Value) { done(args[0].String(), args[1].String()) }))
}

func (b *browser) AskModel(
	model endpoint.Endpoint, request view.SummaryRequest, progress func(endpoint.Progress), done func(endpoint.Answer, error),
) (cancel func()) {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		answer, err := model.Ask(ctx, request, func(p endpoint.Progress) { b.later(func() { progress(p) }) })
		b.later(func() { done(answer, err) })
	}()
	return cancel
}

func (b *browser) Reveal(target state.Target) {
	switch target {
	case state.FirstMark:
		b.ctx.Defer(func(app.Context) { detail.ScrollToFirstMark() })
	case state.FirstColumn, state.LastColumn:
		b.beforePaint(func() { compare.ScrollToColumn(target == state.LastColumn) })
	case state.ItemLists:
		b.beforePaint(compare.ScrollToItems)
	case state.SavedState:
		b.beforePaint(saved.Reveal)
	case state.FetchedRows:
		b.beforePaint(func() { compare.PlaceRows(b.state) })
	case state.ActiveSession:
		b.ctx.Defer(func(ctx app.Context) { sessions.ScrollToActive(ctx, b.state) })
	case state.SessionSearch:
		b.ctx.Defer(func(app.Context) { sessions.FocusSearch(b.state) })
	case state.PasteBox:
		b.ctx.Defer(func(app.Context) { el.Bridge().Call("focusBox") })
	}
}

func (b *browser) Visit(place state.Place, replace bool) {
	el.Bridge().Call("visit", place.View, place.Session, el.Address(place.View), replace)
}

func (b *browser) Store(value string) { el.Bridge().Call("store", value) }

func (b *browser) Stored() string { return el.Bridge().Call("stored").String() }

func jsValue(content state.Blob) app.Value {
	if text, is := content.(state.Text); is {
		return app.ValueOf(string(text))
	}
	return content.(el.Blob).JS
}
