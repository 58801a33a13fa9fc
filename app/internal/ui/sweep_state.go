package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// sweepState is the sweep's controls. An empty one means its default.
type sweepState struct {
	column   int // its key
	key      string
	values   string
	loss     int    // of sweepLosses
	picked   string // the value whose setting is shown
	files    []*addedFile
	lastFile int
}

// addedFile is a transcript that the sweep covers besides the open one.
type addedFile struct {
	key  int
	name string
	blob app.Value
	open bool
}

// sweepAnswers is the sweep as its controls stand, and its points so far.
type sweepAnswers struct {
	column     *columnState
	parameters []view.Parameter
	parameter  view.Parameter
	values     string
	problem    string
	count      int           // of values
	points     []view.Replay // totals over the files
	bases      []view.Basis  // of the added files
}

func (d *desk) sweepControls() sweepAnswers {
	state, columns := d.replaying().sweep, d.columns
	isSwept := func(c *columnState) bool {
		return c.Key == state.column || state.column == 0 && c.strategy.Name == d.opened.Overview.Agent
	}
	s := sweepAnswers{column: columns[max(0, slices.IndexFunc(columns, isSwept))]}
	presets := s.column.strategy.Presets
	preset := presets[max(0, slices.IndexFunc(presets, func(p view.Preset) bool { return p.ID == s.column.Choice.Preset }))]
	s.parameters = append([]view.Parameter{view.WindowParameter}, preset.Parameters...)
	at := slices.IndexFunc(s.parameters, func(p view.Parameter) bool { return p.Key == state.key })
	if at < 0 {
		state.values = ""
		at = slices.IndexFunc(s.parameters, func(p view.Parameter) bool {
			return p.Key == "trigger_percent" || strings.HasSuffix(p.Key, "threshold")
		})
	}
	s.parameter = s.parameters[max(0, at)]
	s.values = cmp.Or(state.values, strings.Join(suggestedValues(s.parameter, d.screen.Budget.Window), ", "))
	return s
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

func (d *desk) lookUpSweep(r *replayed) {
	state, s := d.replaying(), &r.sweep
	*s = d.sweepControls()
	values, err := s.parameter.ParseSweep(s.values)
	if s.count = len(values); err != nil {
		s.problem = sentence(err.Error())
		return
	}
	files, names := []int{0}, []string{d.opened.Overview.Name}
	for _, file := range state.sweep.files {
		if !file.open {
			continue
		}
		files, names = append(files, file.key), append(names, file.name)
		if a := r.lookUp(state, protocol.Replay{File: file.key, Basis: new(d.replayQuery(view.Choice{}))}); a != nil && a.Error == "" {
			s.bases = append(s.bases, a.Replay.Basis)
		}
	}
	for _, value := range values {
		query := d.replayQuery(s.column.Choice)
		query.Sweep = view.Setting{Key: s.parameter.Key, Value: value}
		var runs []view.Replay
		for _, file := range files {
			if a := r.lookUp(state, protocol.Replay{File: file, Run: &query}); a != nil && a.Error != "" {
				s.problem = sentence(a.Error)
			} else if a != nil {
				runs = append(runs, a.Replay.Run)
			}
		}
		if len(runs) == len(files) {
			s.points = append(s.points, view.Total(names, runs))
		}
	}
}

// addFiles reads the files that the user picked, one after another.
func (d *desk) addFiles(blobs []app.Value) {
	const mostFiles = 30
	sweep := &d.replaying().sweep
	if len(blobs) == 0 {
		return
	}
	name, opened := blobs[0].Get("name").String(), d.opened
	if len(sweep.files) == mostFiles {
		d.refuseFile(name, fmt.Sprintf("the page sweeps at most %d more files; the command “carryover compare” takes any number", mostFiles))
		return
	}
	if blobs[0].Get("size").Float() > view.MaxInput {
		d.refuseFile(name, view.ErrTooLarge.Error())
		d.addFiles(blobs[1:])
		return
	}
	sweep.lastFile++
	file := &addedFile{key: sweep.lastFile, name: name, blob: blobs[0]}
	sweep.files = append(sweep.files, file)
	d.sendFile(file, func() {
		if d.opened == opened {
			d.addFiles(blobs[1:])
		}
	})
}

// sendFile has the worker read a file of the sweep. Next is not called after a cancel.
func (d *desk) sendFile(file *addedFile, next func()) {
	d.ask(coreWorker, protocol.Request{Replay: &protocol.Replay{File: file.key, Add: &protocol.Open{Name: file.name}}}, file.blob, func(a answer) {
		if a.stopped && file.open {
			return
		}
		if file.open = a.Error == ""; !file.open {
			d.refuseFile(file.name, a.Error)
			d.removeFile(file)
		}
		if !a.stopped {
			next()
		}
	})
}

func (d *desk) refuseFile(name, cause string) {
	d.problem = fmt.Sprintf("Could not add %s. %s", name, sentence(cause))
}

func (d *desk) removeFile(file *addedFile) {
	sweep := &d.replaying().sweep
	sweep.files = slices.DeleteFunc(sweep.files, func(other *addedFile) bool { return other == file })
	if file.open {
		d.ask(coreWorker, protocol.Request{Replay: &protocol.Replay{File: file.key, Remove: true}}, app.Null(), func(answer) {})
	}
}
