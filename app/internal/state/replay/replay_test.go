//go:build !js

package replay_test

import (
	"strings"
	"testing"

	"carryover/app/internal/state"
	"carryover/app/internal/state/replay"
	"carryover/app/internal/state/statetest"
	"carryover/core/view"
)

type page struct {
	*statetest.Page
	view *replay.State
}

const chat = `[{"role":"user","content":"Fix the login."},{"role":"assistant","content":"Done."}]`

// pieces is so many questions about a replay.
func pieces(n int) string { return strings.TrimSpace(strings.Repeat("Replay ", n)) }

// replayed has one column, whose sweep has two values. So it takes a basis, three lines and two points.
func replayed(p *statetest.Page) page {
	v := replay.New(p.App)
	p.Opener.Open(statetest.File("chat.json", chat))
	p.Settle()
	for len(p.Columns.All) > 1 {
		p.Columns.Remove(p.Columns.All[1])
	}
	v.Sweep.SetValues("50, 80")
	p.Nav.Show(state.ReplayView)
	return page{p, v}
}

func TestReplay(t *testing.T) {
	statetest.Check(t, replayed, []statetest.Rule[page]{{
		Name: "answers are kept, so going back to a window asks for none",
		Do: func(p page) {
			p.Cut.SetWindow(50_000)
			p.Settle()
			p.Cut.SetWindow(0)
		},
		Asks: "Screen " + pieces(6) + " Screen",
		Then: func(p page) { statetest.Is(p.T, p.view.Results().Complete(), true) },
	}, {
		Name: "leaving the view abandons the rest",
		Do: func(p page) {
			p.view.SetPrice("input", "7")
			p.Sync()
			p.Nav.Show(state.CompareView)
		},
		Asks: "Replay Screen",
		Then: func(p page) { statetest.Is(p.T, p.view.Results().Complete(), false) },
	}, {
		Name: "a piece that was cancelled is asked for again",
		Do: func(p page) {
			p.view.SetPrice("input", "7")
			p.Sync()
			p.Worker.Cancel()
			p.Worker.Resume()
		},
		Asks: "Replay Open Screen Replay Screen " + pieces(5),
		Then: func(p page) { statetest.Is(p.T, p.view.Results().Basis.Unit, view.Dollars) },
	}, {
		Name: "a mistaken price changes nothing",
		Do:   func(p page) { p.view.SetPrice("input", "cheap") },
		Then: func(p page) {
			statetest.Is(p.T, p.view.PriceProblem != "", true)
			statetest.Is(p.T, len(p.view.Prices), 0)
		},
	}, {
		Name: "two columns of one strategy are numbered, and share their replay",
		Do:   func(p page) { p.Columns.Add(p.Columns.All[0].Strategy) },
		Asks: "Screen",
		Then: func(p page) { statetest.Is(p.T, p.view.Results().Lines[1].Name, "Claude Code 2") },
	}, {
		Name: "only the prices outlast the transcript",
		Do: func(p page) {
			p.view.SetPrice("input", "7")
			p.view.ToggleFocus("Recorded")
			p.Opener.Open(statetest.File("other.json", chat))
			p.Settle()
			p.Nav.Show(state.ReplayView)
		},
		Asks: "Open Screen Screen " + pieces(11),
		Then: func(p page) { statetest.Is(p.T, p.view.Prices["input"]+p.view.Focus, "7") },
	}, {
		Name: "the report has the lines on screen",
		Do:   func(p page) { p.view.DownloadReport() },
		Asks: "ReplayReport",
		Then: func(p page) { statetest.Has(p.T, p.Downloads[0].Text, "Claude Code") },
	}})
}

func TestSweep(t *testing.T) {
	add := func(p page, inputs ...state.Input) {
		p.view.Sweep.AddFiles(inputs)
		p.Settle()
	}
	statetest.Check(t, replayed, []statetest.Rule[page]{{
		Name: "only a new value is replayed",
		Do:   func(p page) { p.view.Sweep.SetValues("50, 80, 90") },
		Asks: "Replay",
		Then: func(p page) { statetest.Is(p.T, len(p.view.Results().Sweep.Points), 3) },
	}, {
		Name: "mistaken values give a problem and no points",
		Do:   func(p page) { p.view.Sweep.SetValues("half") },
		Then: func(p page) {
			statetest.Is(p.T, p.view.Results().Sweep.Problem != "", true)
			statetest.Is(p.T, len(p.view.Results().Sweep.Points), 0)
		},
	}, {
		Name: "another parameter starts from its suggested values",
		Do:   func(p page) { p.view.Sweep.SetParameter(0) },
		Asks: pieces(6),
		Then: func(p page) { statetest.Is(p.T, p.view.Results().Sweep.Parameter.Key, view.WindowKey) },
	}, {
		Name: "a file that cannot be read is refused, and the next is added",
		Do:   func(p page) { add(p, statetest.File("empty.json", ""), statetest.File("more.json", chat)) },
		Asks: "AddFile AddFile " + pieces(3),
		Then: func(p page) {
			statetest.Has(p.T, p.Alert.Text, "Could not add empty.json.")
			statetest.Is(p.T, len(p.view.Sweep.Files), 1)
		},
	}, {
		Name: "a new worker is given the added files too",
		Do: func(p page) {
			add(p, statetest.File("more.json", chat))
			p.Asked()
			p.Worker.Died("out of memory")
			p.Settle()
			p.view.Sweep.SetValues("90")
		},
		Asks: "Open AddFile Screen " + pieces(2),
		Then: func(p page) { statetest.Is(p.T, p.view.Results().Sweep.Problem, "") },
	}, {
		Name: "a removed file is freed",
		Do: func(p page) {
			add(p, statetest.File("more.json", chat))
			p.view.Sweep.RemoveFile(p.view.Sweep.Files[0])
		},
		Asks: "AddFile " + pieces(3) + " RemoveFile",
		Then: func(p page) { statetest.Is(p.T, len(p.view.Sweep.Files), 0) },
	}})
}

func TestAnAnswerBelongsToTheSettingsThatWereAskedAbout(t *testing.T) {
	p := replayed(statetest.New(t))
	column := p.Columns.All[0]
	parameter := column.Preset().Parameters[0]
	p.Sync()
	for p.view.Results().Basis == nil { // after which the column's line is with the worker
		p.Answer()
	}
	for _, value := range []string{"40", ""} {
		column.SetParameter(parameter, value)
		p.Settle()
		results := p.view.Results()
		statetest.Is(t, results.Complete(), true)
		statetest.Is(t, results.Lines[0].Run().Set[parameter.Key], value)
	}
}
