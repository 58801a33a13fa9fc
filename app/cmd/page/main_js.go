// Page is the inspector's user interface.
package main

import (
	"runtime/debug"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/ui"
)

func main() {
	debug.SetGCPercent(400)                                              // the heap is a few megabytes, and each collection stalls the screen
	app.RouteWithRegexp(".*", func() app.Composer { return &ui.Page{} }) // the site may be hosted under any path
	app.RunWhenOnBrowser()
}
