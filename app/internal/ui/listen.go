package ui

import (
	"encoding/json"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/folder"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/compare"
	"carryover/app/internal/ui/el"
	"carryover/app/internal/ui/sessions"
)

// listen sends the state what happens outside go-app's elements.
func (b *browser) listen(ctx app.Context) {
	b.ctx = ctx
	el.Bridge().Set("onDeath", b.callback(func(args []app.Value) { b.state.Worker.Died(args[0].String()) }))
	el.Bridge().Call("onFiles", b.callback(b.takeFiles))
	el.Bridge().Call("onInput", b.callback(b.takeInput))
	el.Bridge().Call("onWarmUp", b.callback(b.warmUp))
	el.Bridge().Set("onTravel", b.callback(func(args []app.Value) {
		b.state.History.GoTo(state.Place{View: args[0].String(), Session: args[1].String()})
	}))
	el.Bridge().Set("onEscape", b.callback(func([]app.Value) { b.state.Escape() }))
	app.Window().Call("addEventListener", "keydown", app.FuncOf(b.takeKey))
}

// takeInput has the arguments of offer in web/intake.js.
func (b *browser) takeInput(args []app.Value) {
	content, name, failure, refused := args[0], args[1].String(), args[2].String(), args[3]
	b.state.Opener.Open(state.Input{
		Name:    name,
		Size:    content.Get("size").Int(),
		Content: el.Blob{JS: content},
		Fetched: content.Get("name").IsUndefined(), // a user's File has a name
		Failure: failure,
		Refused: func() { refused.Invoke() },
	})
}

// takeFiles has those of receive in web/folder.js.
func (b *browser) takeFiles(args []app.Value) {
	handles, described, adding, failure := args[0], args[1].String(), args[2].Bool(), args[3].String()
	var files []*folder.File
	if err := json.Unmarshal([]byte(described), &files); err != nil {
		failure = err.Error()
	}
	contents := el.Each(files, func(i int, _ *folder.File) state.Blob { return el.Blob{JS: handles.Index(i)} })
	switch {
	case failure != "":
		b.state.Alert.Fail(failure)
	case adding:
		b.state.Folder.Add(files, contents)
	default:
		b.state.Folder.Choose(files, contents)
	}
}

// warmUp draws the idle worker's sample, and takes it away in the same task, so that it is never painted. The browser
// compiles a function at its first call, and loads a font at its first use, which would otherwise delay the first result.
func (b *browser) warmUp(args []app.Value) {
	sample := b.state.WarmUp(args[0].String())
	if sample == nil {
		return
	}
	unseen := app.Div().Body(newWorkspace(sample).draw())
	b.unseen = unseen
	b.ctx.Defer(func(app.Context) {
		unseen.JSValue().Get("offsetHeight") // which lays it out
		unseen.JSValue().Call("replaceChildren")
		b.later(func() {})
	})
}

func (b *browser) takeKey(_ app.Value, args []app.Value) any {
	event, nav := args[0], &b.state.Nav
	var action func()
	switch {
	case event.Get("key").IsUndefined(): // as from autofill
	case event.Get("altKey").Bool() || event.Get("ctrlKey").Bool() || event.Get("metaKey").Bool():
	case nav.OnList():
		action = sessions.KeyAction(b.state, event)
	case nav.InTranscript() && nav.View == state.CompareView:
		action = compare.KeyAction(b.state, event)
	}
	if action != nil {
		event.Call("preventDefault")
		b.later(action)
	}
	return nil
}
