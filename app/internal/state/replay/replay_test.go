//go:build !js

package replay_test

import (
	"strings"
	"testing"

	"carryover/app/internal/folder"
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

// replayed has one column. With Carryover and the baselines, it takes a basis and four lines.
func replayed(p *statetest.Page) page {
	v := replay.New(p.App)
	p.Opener.Open(statetest.File("chat.json", chat))
	p.Settle()
	return narrowed(page{p, v})
}

func narrowed(p page) page {
	for len(p.Columns.All) > 1 {
		p.Columns.Remove(p.Columns.All[1])
	}
	p.Nav.Show(state.ReplayView)
	return p
}

func (p page) names() string {
	var names []string
	for _, l := range p.view.Results().Lines {
		names = append(names, l.Name)
	}
	return strings.Join(names, ", ")
}

func TestReplay(t *testing.T) {
	statetest.Check(t, replayed, []statetest.Rule[page]{{
		Name: "answers are kept, so going back to a window asks for none",
		Do: func(p page) {
			p.Cut.SetWindow(50_000)
			p.Settle()
			p.Cut.SetWindow(0)
		},
		Asks: "Screen " + pieces(5) + " Screen",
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
		Asks: "Replay Open Screen Replay Screen " + pieces(4),
		Then: func(p page) { statetest.Is(p.T, p.view.Results().Comparison.Files[0].Unit, view.Dollars) },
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
		Name: "Carryover is replayed without a column, and a drop of its line adds one",
		Do: func(p page) {
			statetest.Is(p.T, p.names(), "Claude Code, Carryover, Recorded, No compaction")
			p.view.ShowDrop(p.view.Results().Lines[1], 1)
		},
		Asks: "Screen Screen",
		Then: func(p page) {
			statetest.Is(p.T, p.Columns.Tab, p.Column("carryover").Key)
			statetest.Is(p.T, p.names(), "Claude Code, Carryover, Recorded, No compaction")
		},
	}, {
		Name: "only the prices outlast the transcript",
		Do: func(p page) {
			p.view.SetPrice("input", "7")
			p.view.ToggleFocus("Recorded")
			p.Opener.Open(statetest.File("other.json", chat))
			p.Settle()
			p.Nav.Show(state.ReplayView)
		},
		Asks: "Open Screen Screen " + pieces(5),
		Then: func(p page) { statetest.Is(p.T, p.view.Prices["input"]+p.view.Focus, "7") },
	}, {
		Name: "the report has the lines on screen",
		Do:   func(p page) { p.view.DownloadReport() },
		Asks: "ReplayReport",
		Then: func(p page) {
			statetest.Has(p.T, p.Downloads[0].Text, "Claude Code")
			statetest.Has(p.T, p.Downloads[0].Text, "**"+p.view.Results().Comparison.Advice.Sentence+"**")
		},
	}})
}

func TestSweep(t *testing.T) {
	const key = "trigger_percent"
	opened := func(base *statetest.Page) page {
		p := replayed(base)
		p.view.Sweep.SetOpen(true)
		p.view.Sweep.SetParameter(key, "50, 80")
		return p
	}
	rows := func(p page) string {
		var rows []string
		for _, row := range p.view.Results().Sweep.Rows {
			rows = append(rows, strings.TrimSpace(row.Sweep.Value+" "+row.Marks()))
		}
		return strings.Join(rows, "; ")
	}
	statetest.Check(t, opened, []statetest.Rule[page]{{
		Name: "only a new value is replayed, and the current one is always there",
		Do:   func(p page) { p.view.Sweep.SetParameter(key, "50, 80, 90") },
		Asks: "Replay",
		Then: func(p page) { statetest.Is(p.T, rows(p), "50; 80; 90; 100 current, best") },
	}, {
		Name: "the current value is the column's",
		Do:   func(p page) { p.Columns.All[0].Choice.Set[key] = "80" },
		Asks: pieces(4),
		Then: func(p page) { statetest.Is(p.T, rows(p), "50; 80 current, best") },
	}, {
		Name: "mistaken values give a problem and no rows",
		Do:   func(p page) { p.view.Sweep.SetParameter(key, "half") },
		Then: func(p page) {
			statetest.Is(p.T, p.view.Results().Sweep.Problem != "", true)
			statetest.Is(p.T, rows(p), "")
		},
	}, {
		Name: "another parameter starts from its suggested values",
		Do:   func(p page) { p.view.Sweep.SetParameter(view.WindowKey, "") },
		Asks: pieces(7),
		Then: func(p page) { statetest.Is(p.T, rows(p), "100k; 120k; 140k; 160k; 180k; 200,000 current, best") },
	}})
}

func TestFolder(t *testing.T) {
	inFolder := func(base *statetest.Page) page {
		p := page{base, replay.New(base.App)}
		var files []*folder.File
		var contents []state.Blob
		for _, file := range [][2]string{
			{"f/one/codex.jsonl", p.Sample("codex.jsonl")}, {"f/two/codex.jsonl", p.Sample("codex.jsonl")},
			{"f/chat.json", chat}, {"f/broken.json", "{"}, {"f/main.go", "package main"},
		} {
			files, contents = append(files, &folder.File{Path: file[0], Size: len(file[1])}), append(contents, state.Text(file[1]))
		}
		p.Folder.Choose(files, contents)
		p.Settle()
		p.Folder.Open(files[2])
		p.Settle()
		p.Cut.SetWindow(100_000)
		return narrowed(p)
	}
	const each = "ReplayFile ReplayFile ReplayFile"
	statetest.Check(t, inFolder, []statetest.Rule[page]{{
		Name: "one action replays each session, and names the file that it skips",
		Do:   func(p page) { p.view.Folder.Show(true) },
		Asks: each,
		Then: func(p page) {
			c := p.view.Results().Comparison
			statetest.Is(p.T, c.Advice.Compacting, 2)
			statetest.Is(p.T, len(c.Files), 3)
			statetest.Is(p.T, len(c.Skipped), 1)
			statetest.Is(p.T, c.Skipped[0].File, "broken.json")
		},
	}, {
		Name: "the open transcript is still the worker's",
		Do: func(p page) {
			p.view.Folder.Show(true)
			p.Settle()
			p.view.Folder.Show(false)
			p.Cut.SetWindow(90_000)
		},
		Asks: each + " Screen " + pieces(5),
		Then: func(p page) { statetest.Is(p.T, p.view.Results().Comparison.Files[0].File, "chat.json") },
	}, {
		Name: "a session that no longer opens is named too",
		Do: func(p page) {
			p.Folder.Add([]*folder.File{{Path: "f/odd.json", Size: 1}}, []state.Blob{state.Text("{")})
			p.Settle()
			p.Folder.Files[5].Agent = "Codex" // as if it had been cut off since
			p.Asked()
			p.view.Folder.Show(true)
		},
		Asks: each + " ReplayFile",
		Then: func(p page) { statetest.Is(p.T, p.view.Results().Comparison.Skipped[1].File, "odd.json") },
	}, {
		Name: "leaving the view stops it, with no advice from a part",
		Do: func(p page) {
			p.view.Folder.Show(true)
			p.Sync()
			p.Nav.Show(state.CompareView)
		},
		Asks: "ReplayFile Screen",
		Then: func(p page) {
			statetest.Is(p.T, p.view.Results().Progress, replay.Progress{Done: 1, Total: 3})
			statetest.Is(p.T, p.view.Results().Comparison.Advice.Sentence, "")
		},
	}, {
		Name: "the sweep covers the folder",
		Do: func(p page) {
			p.view.Folder.Show(true)
			p.view.Sweep.SetOpen(true)
		},
		Asks: each + " " + each,
		Then: func(p page) {
			r := p.view.Results()
			statetest.Is(p.T, r.Sweep.Rows[len(r.Sweep.Rows)-1].Sent, r.Lines[0].Run.Sent)
		},
	}})
}

func TestAnAnswerBelongsToTheSettingsThatWereAskedAbout(t *testing.T) {
	p := replayed(statetest.New(t))
	column := p.Columns.All[0]
	parameter := column.Preset().Parameters[0]
	p.Sync()
	for len(p.view.ShownPrices) == 0 { // after which the column's line is with the worker
		p.Answer()
	}
	for _, value := range []string{"40", ""} {
		column.SetParameter(parameter, value)
		p.Settle()
		results := p.view.Results()
		statetest.Is(t, results.Complete(), true)
		statetest.Is(t, results.Lines[0].Run.Set[parameter.Key], value)
	}
}
