package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"carryover/app/internal/state"
	"carryover/core/view"
)

// Sweep is the controls of one strategy's replay over several values of a parameter. An empty one means its default.
type Sweep struct {
	Open bool // nothing is swept until it is

	line   string // its name
	key    string
	values string
	picked string // the value whose setting is shown
}

// Swept is the sweep as its controls stand, and its results once all have come.
type Swept struct {
	Line       Line
	Parameters []view.Parameter
	Parameter  view.Parameter
	Values     string
	Problem    string
	Progress   Progress // through the folder
	Sentence   string
	Rows       []view.SweptValue
	Picked     view.SweptValue // the user's, or else the best

	all view.Comparison
}

// SetOpen opens or closes the sweep.
func (s *Sweep) SetOpen(open bool) { s.Open = open }

// SetLine sweeps the line of that name.
func (s *Sweep) SetLine(name string) { *s = Sweep{Open: s.Open, line: name} }

// SetParameter sweeps the parameter with that key, over the values as the user typed them, or else over suggested ones.
func (s *Sweep) SetParameter(key, values string) {
	s.key, s.values, s.picked = key, strings.TrimSpace(values), ""
}

// Pick shows the setting for a value.
func (s *Sweep) Pick(value string) { s.picked = value }

// controls fills in the defaults: the transcript's own agent, and its trigger.
func (s *Sweep) controls(a *state.App, lines []Line) Swept {
	name := cmp.Or(s.line, a.Transcript.Overview.Agent)
	l := lines[max(0, slices.IndexFunc(lines, func(l Line) bool { return l.Name == name && !l.IsReference() }))]
	preset := l.Strategy.Preset(a.Transcript.Overview.Nearest.For(l.Choice).Preset)
	swept := Swept{Line: l, Values: s.values}
	swept.Parameters = append([]view.Parameter{view.WindowParameter}, preset.Parameters...)
	at := slices.IndexFunc(swept.Parameters, func(p view.Parameter) bool { return p.Key == s.key })
	if at < 0 {
		swept.Values = ""
		at = slices.IndexFunc(swept.Parameters, func(p view.Parameter) bool {
			return p.Key == "trigger_percent" || strings.HasSuffix(p.Key, "threshold")
		})
	}
	swept.Parameter = swept.Parameters[max(0, at)]
	swept.Values = cmp.Or(swept.Values, strings.Join(suggestedValues(swept.Parameter, a.Screen.Budget.Window), ", "))
	return swept
}

func (s *State) lookUpSweep(r *Results) {
	if !s.Sweep.Open {
		return
	}
	r.Sweep = s.Sweep.controls(s.app, r.Lines)
	swept := &r.Sweep
	values, err := swept.Parameter.ParseSweep(swept.Values)
	if err != nil {
		swept.Problem = state.Sentence(err.Error())
		return
	}
	var queries []view.ReplayQuery
	for _, value := range append(values, "") { // and the current one
		query := s.query(swept.Line.Choice)
		query.Sweep = view.Setting{Key: swept.Parameter.Key, Value: value}
		queries = append(queries, query)
	}
	all := s.compare(r, queries)
	swept.all, swept.Problem, swept.Progress = all.Comparison, all.failure, all.progress
	for _, each := range all.runs {
		swept.Problem = cmp.Or(swept.Problem, each.failure)
	}
	for _, skipped := range all.Skipped {
		if len(all.Files) > 0 && !slices.Contains(r.Comparison.Skipped, skipped) {
			swept.Problem = cmp.Or(swept.Problem, state.Sentence("Skipped "+skipped.File+": "+skipped.Why))
		}
	}
	for _, advice := range all.SweepAdvice {
		swept.Sentence, swept.Rows = advice.Sentence, advice.Rows(all.Sweep)
		at := slices.IndexFunc(swept.Rows, func(row view.SweptValue) bool { return row.Sweep.Value == s.Sweep.picked })
		if at < 0 {
			at = slices.IndexFunc(swept.Rows, func(row view.SweptValue) bool { return row.Best })
		}
		swept.Picked = swept.Rows[at]
	}
}

// suggestedValues spread over a parameter's useful range.
func suggestedValues(p view.Parameter, window int) []string {
	base, factors := p.Default, []float64{0.25, 0.5, 1, 2, 4}
	switch {
	case p.Switch:
		return []string{"false", "true"}
	case p.Fraction:
		return []string{fmt.Sprint(p.Min), fmt.Sprintf("%.2g", (2*p.Min+p.Max)/3), fmt.Sprintf("%.2g", (p.Min+2*p.Max)/3), fmt.Sprint(p.Max)}
	case strings.HasSuffix(p.Key, "_percent"):
		base, factors = 100, []float64{0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1}
	case p.Key == view.WindowKey || base == 0 && (strings.HasSuffix(p.Key, "_limit") || strings.HasSuffix(p.Key, "_cap")):
		base, factors = float64(window), []float64{0.5, 0.6, 0.7, 0.8, 0.9, 1}
	case base <= 0 && strings.HasSuffix(p.Key, "turns"):
		base = 4
	case base <= 0:
		base = 20_000
	}
	var values []string
	for _, factor := range factors {
		value := int(base*factor + 0.5)
		text := strconv.Itoa(value)
		if value >= 10_000 {
			value = value / 1000 * 1000
			text = strconv.Itoa(value/1000) + "k"
		}
		if float64(value) >= p.Min && float64(value) <= p.Max {
			values = append(values, text)
		}
	}
	return slices.Compact(values)
}
