package replay

import (
	"carryover/core/internal/compact"
	"carryover/core/view"
)

// AgentSetting is what makes the real agent use a plan's value of a key, or empty if nothing does.
func AgentSetting(plan compact.Plan, key string, window int) string {
	switch write := plan.Settings[key]; {
	case write == nil:
		return ""
	case key == view.WindowKey:
		return write(float64(window), window)
	default:
		return write(plan.Values[key], window)
	}
}
