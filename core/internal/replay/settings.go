package replay

import (
	"carryover/core/internal/compact"
	"carryover/core/view"
)

// AgentSetting is what makes the real agent use a plan's value of a key, or empty if nothing does.
func AgentSetting(plan compact.Plan, key string, window int) string {
	switch write := plan.Settings[key]; {
	case write == nil || plan.LacksSetting != nil && plan.LacksSetting(plan.Values, key):
		return ""
	case key == view.WindowKey:
		return write(float64(window), window)
	default:
		return write(plan.Values[key], window)
	}
}

// Swept is the parameter of a key, which may be the window's, and the value that a plan runs at.
func Swept(plan compact.Plan, key string, window int) (view.Parameter, float64) {
	for _, preset := range plan.Describe().Presets {
		for _, parameter := range preset.Parameters {
			if parameter.Key == key {
				return parameter, plan.Values[key]
			}
		}
	}
	return view.WindowParameter, float64(window)
}
