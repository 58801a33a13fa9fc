//go:build !js

package state_test

import (
	"errors"
	"slices"
	"testing"

	"carryover/app/internal/endpoint"
	"carryover/app/internal/state"
	"carryover/app/internal/state/statetest"
	"carryover/core/view"
)

// editing is a page, and the column whose settings are open.
type editing struct {
	*page
	c *state.Column
}

func (e editing) set(key, text string) {
	parameters := e.c.Preset().Parameters
	e.c.SetParameter(parameters[slices.IndexFunc(parameters, func(p view.Parameter) bool { return p.Key == key })], text)
	e.Settle()
}

func (e editing) request() string { return e.c.Shown().Summariser.Request.ID }

func editingColumn(strategy string) func(*page) editing {
	return func(p *page) editing {
		p.Open("codex.jsonl")
		all := p.Transcript.Catalog.Strategies
		p.Columns.Add(all[slices.IndexFunc(all, func(s view.Strategy) bool { return s.ID == strategy })])
		return editing{p, p.Columns.All[len(p.Columns.All)-1]}
	}
}

func summarisedBy(author view.Author) func(*page) editing {
	return func(p *page) editing {
		e := editingColumn("opencode")(p)
		e.c.ShowSettings(true)
		e.c.SetSummariser(author)
		return e
	}
}

func TestParameters(t *testing.T) {
	statetest.Check(t, editingColumn("claude-code"), []statetest.Rule[editing]{{
		Name: "an edit changes only its own column",
		Do:   func(e editing) { e.set("trigger_percent", "50") },
		Asks: "Screen",
		Then: func(e editing) {
			statetest.Is(e.T, e.c.Shown().Trace.Trigger.Threshold < e.Column("claude-code").Shown().Trace.Trigger.Threshold, true)
		},
	}, {
		Name: "the default is no edit",
		Do: func(e editing) {
			e.set("trigger_percent", "50")
			e.set("trigger_percent", "100")
		},
		Asks: "Screen Screen",
		Then: func(e editing) { statetest.Is(e.T, len(e.c.Choice.Set), 0) },
	}, {
		Name: "a mistake is kept beside the last good value, until a preset is chosen",
		Do: func(e editing) {
			e.set("trigger_percent", "50")
			e.set("trigger_percent", "half")
		},
		Asks: "Screen Screen",
		Then: func(e editing) {
			statetest.Is(e.T, e.c.Choice.Set["trigger_percent"]+" "+e.c.Mistakes["trigger_percent"].Text, "50 half")
			e.c.SetPreset(e.c.Strategy.Presets[1].ID)
			statetest.Is(e.T, len(e.c.Choice.Set)+len(e.c.Mistakes), 0)
		},
	}, {
		Name: "a saved strategy file loads as a new column",
		Do: func(e editing) {
			e.set("trigger_percent", "50")
			e.c.SaveStrategy()
			e.Settle()
			e.Columns.AddFile("mine.json", e.Downloads[0].Text)
		},
		Asks: "Screen StrategyFile Strategy Screen",
		Then: func(e editing) {
			statetest.Is(e.T, e.Screen.Columns[4].Trace.Trigger.Threshold, e.c.Shown().Trace.Trigger.Threshold)
		},
	}, {
		Name: "a strategy file that does not run adds no column",
		Do:   func(e editing) { e.Columns.AddFile("mine.json", "{") },
		Asks: "Strategy",
		Then: func(e editing) {
			statetest.Has(e.T, e.Alert.Text, "Could not load mine.json.")
			statetest.Is(e.T, len(e.Columns.All), 4)
		},
	}})
}

func TestConfigFiles(t *testing.T) {
	const config = `{"experimental": {"aggressive_truncation": true}}`
	statetest.Check(t, editingColumn("oh-my-opencode"), []statetest.Rule[editing]{{
		Name: "what a file sets replaces the user's edit",
		Do: func(e editing) {
			e.set("aggressive_truncation", "true")
			e.c.SetFile("project", config)
		},
		Asks: "Screen Strategy Screen",
		Then: func(e editing) {
			statetest.Is(e.T, e.c.FileText("project"), config)
			statetest.Is(e.T, len(e.c.Choice.Set), 0)
		},
	}, {
		Name: "a refused text is kept as a mistake, and the last good one stays in use",
		Do: func(e editing) {
			e.c.SetFile("project", config)
			e.Settle()
			e.c.SetFile("project", "{")
		},
		Asks: "Strategy Screen Strategy",
		Then: func(e editing) { statetest.Is(e.T, e.c.FileText("project")+e.c.Mistakes["project"].Text, config+"{") },
	}})
}

func TestAPastedSummary(t *testing.T) {
	statetest.Check(t, summarisedBy(view.Supplied), []statetest.Rule[editing]{{
		Name: "it is used for its request, and goes with the transcript",
		Do:   func(e editing) { e.c.PasteAnswer(e.request(), "The key was wrong.") },
		Asks: "Screen",
		Then: func(e editing) {
			statetest.Is(e.T, e.c.Shown().Trace.Summary, view.Supplied)
			e.Open("claude-code.jsonl")
			statetest.Is(e.T, e.Column(e.c.Strategy.ID).Shown().Trace.Summary, view.StandIn)
			e.Opener.Return()
			e.Settle()
			statetest.Is(e.T, e.c.Shown().Trace.Summary, view.Supplied)
		},
	}, {
		Name: "it belongs to the request that was copied, wherever the cut has moved",
		Do: func(e editing) {
			e.c.CopyRequest()
			e.Cut.MoveTo(30)
			e.Settle()
			statetest.Is(e.T, e.c.PasteAnswer(e.request(), "The key was wrong."), true)
		},
		Asks: "SummaryRequest Screen Screen",
		Then: func(e editing) {
			statetest.Is(e.T, e.c.Shown().Trace.Summary, view.StandIn)
			e.c.UseStrayed(e.request())
			e.Settle()
			statetest.Is(e.T, e.c.Shown().Trace.Summary, view.Supplied)
		},
	}, {
		Name: "a request whose size the user has not seen is not handed out",
		Do: func(e editing) {
			e.Cut.MoveTo(30)
			e.c.SaveRequest()
		},
		Asks: "Screen SummaryRequest",
		Then: func(e editing) {
			statetest.Has(e.T, e.Alert.Text, "has just changed")
			statetest.Is(e.T, len(e.Downloads), 0)
		},
	}, {
		Name: "a template with no message is not used",
		Do:   func(e editing) { e.c.EditTemplate("Be brief.", " ") },
		Then: func(e editing) { statetest.Has(e.T, e.c.Choice.TemplateText+e.c.Summary.Mistake, "cannot be empty") },
	}})
}

func TestTheUsersModel(t *testing.T) {
	sent := func(p *page) editing {
		e := summarisedBy(view.Model)(p)
		e.Settle()
		e.c.Model.SetURL("http://localhost:1/v1")
		e.c.Model.SetName("small")
		e.c.Model.SetKey("secret")
		e.c.Model.Send()
		return e
	}
	statetest.Check(t, sent, []statetest.Rule[editing]{{
		Name: "its answer becomes the summary",
		Do:   func(e editing) { e.ModelCalls[0].Done(endpoint.Answer{Text: "The key was wrong."}, nil) },
		Asks: "Screen",
		Then: func(e editing) {
			statetest.Is(e.T, e.c.Shown().Trace.Summary, view.Model)
			statetest.Is(e.T, e.c.Model.Call, nil)
		},
	}, {
		Name: "a failure keeps the last result",
		Do:   func(e editing) { e.ModelCalls[0].Done(endpoint.Answer{}, errors.New("it is down")) },
		Then: func(e editing) { statetest.Is(e.T, e.c.Model.Failure, "It is down. The column keeps its last result.") },
	}, {
		Name: "an answer after a cancel is dropped",
		Do: func(e editing) {
			e.c.Model.Cancel()
			e.ModelCalls[0].Done(endpoint.Answer{Text: "Too late."}, nil)
		},
		Then: func(e editing) {
			statetest.Is(e.T, e.ModelCalls[0].Cancelled, true)
			statetest.Is(e.T, len(e.c.Choice.Answers), 0)
		},
	}, {
		Name: "removing the column cancels its request",
		Do:   func(e editing) { e.Columns.Remove(e.c) },
		Asks: "Screen",
		Then: func(e editing) { statetest.Is(e.T, e.ModelCalls[0].Cancelled, true) },
	}, {
		Name: "the key stays with its host",
		Do:   func(e editing) { e.c.Model.SetURL("http://localhost:1/v2") },
		Then: func(e editing) {
			statetest.Is(e.T, e.c.Model.Key, "secret")
			statetest.Is(e.T, e.c.Model.SetURL("https://example.com"), true)
			statetest.Is(e.T, e.c.Model.Key, "")
		},
	}, {
		Name: "another column starts from the same endpoint",
		Do:   func(e editing) { e.Column("codex").SetSummariser(view.Model) },
		Asks: "Screen",
		Then: func(e editing) { statetest.Is(e.T, e.Column("codex").Model.Endpoint, e.ModelCalls[0].To) },
	}})
}
