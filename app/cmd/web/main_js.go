// Web is the page and its workers. They are one program, so that Go's runtime and libraries are downloaded and compiled once.
package main

import (
	"runtime/debug"
	"syscall/js"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/tokenview"
	"carryover/app/internal/ui"
	"carryover/app/internal/worker"
	"carryover/app/internal/worker/port"
	"carryover/core"
)

func main() {
	switch global := js.Global(); {
	case global.Get("document").Truthy():
		debug.SetGCPercent(400)               // the heap is a few megabytes, and each collection stalls the screen
		app.RouteWithRegexp(".*", ui.NewPage) // the site may be hosted under any path
		app.RunWhenOnBrowser()
	case global.Get("name").String() == state.TokenWorker:
		port.Serve(tokenview.New(port.Vocabulary).Handle)
	default:
		counter, err := core.NewCounter(core.O200kBase, port.Vocabulary(core.O200kBase))
		if err != nil {
			panic(err)
		}
		port.Serve(worker.New(counter).Handle)
	}
}
