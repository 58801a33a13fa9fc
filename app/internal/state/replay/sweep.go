package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/core/view"
)

// Sweep is the controls of one column's replay over several values of a parameter. An empty one means its default.
type Sweep struct {
	Loss  int // which kind to plot cost against
	Files []*File

	app     *state.App
	column  int // its key
	key     string
	values  string
	picked  string // the value whose setting is shown
	lastKey int    // of Files
}

// Swept is the sweep as its controls stand, and its points so far.
type Swept struct {
	Column     *state.Column
	Parameters []view.Parameter
	Parameter  view.Parameter
	Values     string
	Problem    string
	Count      int           // of values
	Points     []view.Replay // totals over the files
	bases      []view.Basis  // of the added files
}

// SetColumn sweeps the column at that index.
func (s *Sweep) SetColumn(at int) { s.column, s.key = s.app.Columns.All[at].Key, "" }

// SetParameter sweeps the one of Swept.Parameters at that index, over its suggested values.
func (s *Sweep) SetParameter(at int) { s.key, s.values = s.controls().Parameters[at].Key, "" }

// SetValues takes the values as the user typed them.
func (s *Sweep) SetValues(text string) {
	s.key, s.values = s.controls().Parameter.Key, strings.TrimSpace(text)
}

// SetLoss chooses what to plot cost against.
func (s *Sweep) SetLoss(loss int) { s.Loss = loss }

// Pick shows the setting for a value.
func (s *Sweep) Pick(value string) { s.picked = value }

// Picked is the point whose setting is shown: the user's, or else the cheapest of those that may lose least.
func (s *Sweep) Picked(points []view.Replay) view.Replay {
	if at := slices.IndexFunc(points, func(p view.Replay) bool { return p.Sweep.Value == s.picked }); at >= 0 {
		return points[at]
	}
	return slices.MinFunc(points, func(a, b view.Replay) int {
		return cmp.Or(a.Over-b.Over, a.FactsLost.Most-b.FactsLost.Most, cmp.Compare(a.Cost, b.Cost))
	})
}

// controls fills in the defaults: the transcript's own agent, and its trigger.
func (s *Sweep) controls() Swept {
	columns := s.app.Columns.All
	isSwept := func(c *state.Column) bool {
		return c.Key == s.column || s.column == 0 && c.Strategy.Name == s.app.Transcript.Overview.Agent
	}
	compacts := slices.IndexFunc(columns, func(c *state.Column) bool { return c.Strategy.ID != view.RepairStrategy })
	swept := Swept{Column: columns[max(0, compacts)], Values: s.values}
	if at := slices.IndexFunc(columns, isSwept); at >= 0 {
		swept.Column = columns[at]
	}
	swept.Parameters = append([]view.Parameter{view.WindowParameter}, swept.Column.Preset().Parameters...)
	at := slices.IndexFunc(swept.Parameters, func(p view.Parameter) bool { return p.Key == s.key })
	if at < 0 {
		swept.Values = ""
		at = slices.IndexFunc(swept.Parameters, func(p view.Parameter) bool {
			return p.Key == "trigger_percent" || strings.HasSuffix(p.Key, "threshold")
		})
	}
	swept.Parameter = swept.Parameters[max(0, at)]
	swept.Values = cmp.Or(swept.Values, strings.Join(suggestedValues(swept.Parameter, s.app.Screen.Budget.Window), ", "))
	return swept
}

func (s *State) lookUpSweep(r *Results) {
	r.Sweep = s.Sweep.controls()
	swept := &r.Sweep
	values, err := swept.Parameter.ParseSweep(swept.Values)
	if swept.Count = len(values); err != nil {
		swept.Problem = state.Sentence(err.Error())
		return
	}
	files, names := []int{0}, []string{s.app.Transcript.Overview.Name}
	for _, file := range s.Sweep.Files {
		if !file.Open {
			continue
		}
		files, names = append(files, file.Key), append(names, file.Name)
		if basis := r.basis(file.Key, s.query(view.Choice{})); basis != nil {
			swept.bases = append(swept.bases, *basis)
		}
	}
	for _, value := range values {
		query := s.query(swept.Column.Choice)
		query.Sweep = view.Setting{Key: swept.Parameter.Key, Value: value}
		var runs []view.Replay
		for _, file := range files {
			if known := r.lookUp(protocol.Replay{File: file, Run: &query}); known != nil && known.Error != "" {
				swept.Problem = state.Sentence(known.Error)
			} else if known != nil {
				runs = append(runs, known.Answer.Run)
			}
		}
		if len(runs) == len(files) {
			swept.Points = append(swept.Points, view.Total(names, runs))
		}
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
