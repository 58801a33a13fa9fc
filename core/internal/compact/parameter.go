package compact

import (
	"fmt"
	"strconv"

	"carryover/core/internal/text/jsonc"
	"carryover/core/view"
)

// Where a parameter's default comes from.
const (
	Observed   = "observed"
	Documented = "documented"
	Fitted     = "fitted"
	Chosen     = "chosen" // by us, where there is no agent to follow
)

// Number makes a whole-number parameter.
func Number(key string, value, lowest, highest float64, source, about string) view.Parameter {
	return view.Parameter{Key: key, Default: value, Min: lowest, Max: highest, Source: source, About: about}
}

// Switch makes a parameter that is on (1) or off (0).
func Switch(key string, value float64, source, about string) view.Parameter {
	return view.Parameter{Key: key, Default: value, Max: 1, Switch: true, Source: source, About: about}
}

// InjectOnce is a parameter of every strategy.
var InjectOnce = Switch("inject_once", 0, Chosen,
	"Send injected text once, and again only after a compaction. No agent does this: it shows what a harness could save.")

// ReadValue reads a parameter from a file, in which a number or a switch has no quotes.
func ReadValue(p view.Parameter, value jsonc.Value) (float64, error) {
	parsed, err := p.Parse(value.String())
	switch {
	case err != nil:
		return 0, value.Errorf("%s must be %s, not %s", p.Key, p.Range(), value.Shown())
	case p.Switch && !value.IsBool() || !p.Switch && !value.IsNumber():
		return 0, value.Errorf("%s must be %s, with no quotes, not %s", p.Key, p.Range(), value.Shown())
	}
	return parsed, nil
}

// WriteValue writes a parameter's value for a file, whatever a screen shows.
func WriteValue(p view.Parameter, value float64) string {
	switch {
	case p.Switch:
		return strconv.FormatBool(value != 0)
	case p.Fraction:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return strconv.Itoa(int(value))
}

// Setting writes what a real agent needs to use a parameter's value, or nothing if it would not accept it.
type Setting func(value float64, window int) string

// NumberSetting puts a value in place of a format's %d. A negative one is unset.
func NumberSetting(format string) Setting {
	return func(value float64, _ int) string {
		if value < 0 {
			return ""
		}
		return fmt.Sprintf(format, int(value))
	}
}

// SwitchSetting puts a value in place of a format's %t.
func SwitchSetting(format string) Setting {
	return func(value float64, _ int) string { return fmt.Sprintf(format, value != 0) }
}

// Between limits a setting to the values that the agent accepts.
func (s Setting) Between(low, high float64) Setting {
	return func(value float64, window int) string {
		if value < low || value > high {
			return ""
		}
		return s(value, window)
	}
}
