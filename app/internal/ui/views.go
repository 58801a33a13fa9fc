package ui

import (
	"carryover/app/internal/state"
	"carryover/app/internal/ui/compare"
	"carryover/app/internal/ui/continuation"
	"carryover/app/internal/ui/el"
	"carryover/app/internal/ui/findings"
	"carryover/app/internal/ui/forgotten"
	"carryover/app/internal/ui/replay"
)

// views is every view, in the order of its tab. Each function adds its own state to the page's.
var views = []func(*state.App) el.View{
	compare.View,
	forgotten.View,
	replay.View,
	findings.View,
	continuation.View,
}
