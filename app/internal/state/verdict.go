package state

import (
	"cmp"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// Tone is how much a verdict should worry the user.
type Tone string

// The tones.
const (
	Bad     Tone = "bad"
	Warning Tone = "warning"
	Good    Tone = "good"
)

// Verdict is the one thing that matters most about the open transcript.
type Verdict struct {
	Tone       Tone
	Lead, Text string
	Actions    []Action // the first is the thing to do
	Pending    bool     // Text is still to come
}

// Action is a button of a verdict.
type Action struct {
	Label string
	View  string // that it only leads to, so that it is not offered there
	Do    func()
}

// Verdict picks the most urgent of: no transcript, stuck, lost something, nearly full, cut off.
func (a *App) Verdict() Verdict {
	t := a.Transcript
	full := view.Fullness{Used: t.Used, Window: cmp.Or(a.Cut.ownWindow(), t.Window)}
	fullness := "It fills " + share(full) + " of its window"
	if a.Screen.Budget.WindowAssumed() {
		fullness = "It fills " + share(full) + " of an assumed window"
	}
	compacted := t.Overview.Counts.Compactions > 0
	switch loss := a.Forgotten.loss.Answer; {
	case t.isPlainText():
		return a.noTranscript()
	case t.Stuck != nil:
		return a.stuck()
	case compacted && (loss == nil || loss.Tally.Lost > 0):
		return a.compacted(loss)
	case full.NearlyFull():
		lead, text := "Nearly full.", fullness+", so the agent will soon compact it."
		if full.Used > full.Window {
			lead, text = "Over its window.", fullness+", so the agent must compact it now."
		}
		return Verdict{Tone: Warning, Lead: lead, Text: text, Actions: []Action{a.goTo("Move to a new session", ContinueView)}}
	case compacted:
		return a.compacted(loss)
	case t.Overview.CutOff != "":
		return Verdict{Tone: Warning, Lead: "Incomplete.", Text: t.Overview.CutOff, Actions: a.wayBack()}
	}
	past := ", and has not been compacted."
	if len(t.Overview.Compactions) > 0 {
		past = ", and only old results have been cleared."
	}
	return Verdict{Tone: Good, Lead: "All is well with its context.", Text: fullness + past}
}

func (a *App) noTranscript() Verdict {
	name := a.Transcript.Overview.Name
	if a.Transcript.pasted() {
		name = "The pasted text"
	}
	v := Verdict{Tone: Warning, Lead: name + " is not a transcript.", Text: "It has no turns, and no agent’s records.", Actions: a.wayBack()}
	v.Actions = append(v.Actions, Action{Label: "Open a transcript…", Do: a.Nav.ChooseAnother})
	return v
}

func (a *App) stuck() Verdict {
	f := a.Transcript.Stuck
	remedy := "Repair it"
	if f.Strategy != view.RepairStrategy {
		remedy = "Move to a new session"
	}
	return Verdict{
		Tone: Bad, Lead: f.Title + ", at " + f.Positions[0].Label + ".", Text: "The provider refuses the session as it is.",
		Actions: []Action{a.goTo(remedy, ContinueView), a.goTo("See why", FindingsView)},
	}
}

// compacted tells of one compaction. Loss is nil until the worker has judged it.
func (a *App) compacted(loss *protocol.Loss) Verdict {
	o := &a.Transcript.Overview
	v := Verdict{Tone: Warning, Lead: "Compacted " + times(o.Counts.Compactions) + ".", Text: "Checking what it lost…", Pending: loss == nil}
	see := Action{Label: "See what was lost", View: ForgottenView, Do: func() { a.Nav.Show(ForgottenView) }}
	if loss == nil {
		v.Actions = []Action{see}
		return v
	}
	at := "at request " + view.Number(o.Compactions[loss.Index].Request)
	if o.Compactions[loss.Index].Request > o.Counts.Requests {
		at = "at the very end"
	}
	if v.Lead, v.Text = "Compacted once, "+at+".", loss.Headline; o.Counts.Compactions > 1 {
		v.Lead, v.Text = "Compacted "+times(o.Counts.Compactions)+".", "A"+at[1:]+", "+strings.ToLower(v.Text[:1])+v.Text[1:]
	}
	switch {
	case loss.Tally.Lost > 0:
	case loss.Tally.Unsure > 0:
		see.Label = "See what may be lost"
	default:
		v.Tone, see.Label = Good, "See what it kept"
	}
	see.Do = func() { a.Forgotten.Show(loss.Index) }
	v.Actions = []Action{see}
	if shown := a.Columns.Recorded; shown == nil || *shown.Recorded != loss.Index || a.Nav.View != CompareView {
		v.Actions = append(v.Actions, Action{Label: "Compare at that point", View: ForgottenView, Do: func() { a.Columns.CompareAt(loss.Index) }})
	}
	return v
}

func (a *App) goTo(label, name string) Action {
	return Action{Label: label, View: name, Do: func() { a.Nav.Show(name) }}
}

// wayBack leads to the session that the open one replaced, if there is one.
func (a *App) wayBack() []Action {
	if name := a.Opener.Earlier(); name != "" {
		return []Action{{Label: "Back to " + name, Do: a.Opener.Return}}
	}
	return nil
}

func share(f view.Fullness) string {
	if f.Percent() == 0 {
		return "under 1%"
	}
	return view.Number(f.Percent()) + "%"
}

func times(n int) string {
	if n <= 2 {
		return []string{"once", "twice"}[n-1]
	}
	return view.Number(n) + " times"
}
