// Page is the inspector's user interface.
package main

import (
	"runtime/debug"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/ui"
)

func main() {
	// The heap is a few megabytes, and each collection stalls the screen.
	debug.SetGCPercent(400)
	app.RouteWithRegexp(".*", ui.NewPage) // the site may be hosted under any path
	app.RunWhenOnBrowser()
}
