package ui

import (
	"encoding/json"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/folder"
	"carryover/app/internal/protocol"
)

// listenForRehearsal reads and renders the idle worker's sample, unseen. The browser
// compiles a function at its first call, which would otherwise delay the first result.
func (d *desk) listenForRehearsal() {
	bridge().Call("onRehearsal", d.callback(func(args []app.Value) {
		var reply protocol.Reply
		if d.opened != nil || len(d.opening) > 0 || json.Unmarshal([]byte(args[0].String()), &reply) != nil || reply.Screen == nil {
			return
		}
		stage := &desk{ctx: d.ctx, shelf: d.shelf, source: newSource(&folder.File{}, app.Null()), opened: reply.Open, screen: reply.Screen}
		stage.addDefaultColumns()
		_, _ = json.Marshal(protocol.Request{}) // it always encodes
		d.ctx.After(0, func(app.Context) { app.HTMLString(workspace(Shared{Desk: stage})) })
	}))
}
