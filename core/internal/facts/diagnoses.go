package facts

import (
	"cmp"
	"slices"
	"strings"

	"carryover/core/internal/facts/reasons"
	"carryover/core/internal/facts/shell"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// readPrompt ends the diagnoses that the user rejects, and what has had its day.
func (d *findings) readPrompt(item *transcript.Item) {
	now := len(d.b.turns)
	rejected := func(f *finding) bool {
		return f.turn == now-1 && (f.Kind == reasons.Cause || f.Kind == reasons.Guess || f.Kind == reasons.Verdict)
	}
	if at := d.latest(rejected); at != nil {
		if said := reasons.Rebuttal(item.Text, at.topic); said != "" {
			d.giveUp(item, "the user said: “"+clip.Line(said, 200)+"”", at.edited || at.fixed || at.Kind == reasons.Verdict,
				func(f *finding) bool { return rejected(f) && f.source == at.source && f.Kind == at.Kind })
			d.lapse(item, func(f *finding) bool {
				return (f.Kind == reasons.Reason || f.Kind == reasons.Verdict) && !f.done && !f.edited
			})
		}
	}
	for _, f := range d.held {
		if f.isDiagnosis() && f.edited && f.turn == now-1 && f.fact != nil && !f.Announced && !f.Symptom {
			d.settle(item, f, actedMark)
		}
	}
	d.lapse(item, func(f *finding) bool { return f.isSpent(now - f.turn) })
}

// isSpent reports whether a finding has nothing to tell a successor, so many prompts after it was stated.
func (f *finding) isSpent(prompts int) bool {
	const few, many = 3, 8
	switch {
	case f.explains():
		return f.edited || prompts > few && (!f.closes || f.fact == nil)
	case f.Kind == reasons.Reason && !f.closes:
		return f.edited || prompts > few
	case f.Kind == reasons.Reason || f.Kind == reasons.Verdict:
		return !f.done && prompts > few
	}
	return f.Kind == reasons.Choice && !f.done && !f.edited && prompts > many // a proposal that nobody took up
}

// supersede ends the earlier diagnoses for which nothing has been changed, as they are of the same trouble. One that the agent
// had reported may be another link in the same chain, so it is given up only for a cause that is called the real one.
func (d *findings) supersede(item *transcript.Item, cause *finding) {
	earlier := func(old *finding) bool {
		return old.isDiagnosis() && old.source != item && !old.edited && old.turn >= cause.turn-4
	}
	rival := func(old *finding) bool { return earlier(old) && old.topic.Overlap(cause.topic) < 0.3 }
	if at := d.latest(earlier); at != nil && cause.Overrules && at.closes && rival(at) {
		d.giveUp(item, "the agent then found: “"+d.b.brief(cause.Text, 240)+"”", false,
			func(f *finding) bool { return rival(f) && f.source == at.source })
	}
	d.drop(item, func(old *finding) bool { return rival(old) && (old.fact == nil || !old.closes) })
	d.lapse(item, func(old *finding) bool { return earlier(old) || old.Kind == reasons.Verdict && old.source != item })
}

// retract ends the diagnoses that a sentence names, or else the latest unless it is about something else.
func (d *findings) retract(item *transcript.Item, r *finding) {
	named := reasons.TopicOf(r.Quote)
	falls := func(f *finding) bool {
		return f.source != item && f.Kind != reasons.Abandoned && !f.isRemark() && f.topic.Overlap(named) >= 0.5
	}
	if d.latest(falls) == nil {
		plain := reasons.TopicOf(strings.Join(slices.DeleteFunc(prose.Words(r.Quote), isFile), " "))
		at := d.suspect(func(f *finding) bool {
			return f.source != item && f.turn >= r.turn-1 && (len(named) <= 2 || f.topic.Overlap(plain) > 0)
		})
		falls = func(f *finding) bool { return at != nil && f.explains() && f.source == at.source }
	}
	if d.latest(falls) != nil {
		d.giveUp(item, "the agent then said: “"+d.b.brief(r.Text, 300)+"”", false, falls)
	} else if len(named) > 1 {
		d.b.report(item, Fact{Kind: view.DeadEndFact, Author: Agent, Text: d.b.brief(r.Quote, 400), Quote: r.Quote, Weight: d.weigh(r)})
	}
}

func isFile(word string) bool { return strings.Contains(word, ".") }

// suspect is the latest diagnosis that matches, or failing that the latest remark.
func (d *findings) suspect(matches func(*finding) bool) *finding {
	return cmp.Or(d.latest(func(f *finding) bool { return f.isDiagnosis() && matches(f) }),
		d.latest(func(f *finding) bool { return f.isRemark() && matches(f) }))
}

// ruleOut ends the latest diagnosis if a message clears what it blamed, though nothing was changed.
func (d *findings) ruleOut(item *transcript.Item) bool {
	at := d.suspect(func(f *finding) bool { return !f.edited })
	if at == nil {
		return false
	}
	said := reasons.RulingOut(item.Text, at.topic)
	if said != "" {
		d.giveUp(item, "the agent then said: “"+d.b.brief(said, 300)+"”", false, func(f *finding) bool { return f == at })
	}
	return said != ""
}

// overturn ends the diagnoses that a mended check does not bear out, and keeps the agent's later word, on which it made the change.
// Either the change did not touch what they blame, which shows in any language, or that word denies it.
func (d *findings) overturn(item *transcript.Item) {
	tried := func(f *finding) bool { return f.explains() && f.edited && f.failure == d.failure }
	last := d.latest(tried)
	falls := func(f *finding) bool {
		return tried(f) && f.source != last.source && (!f.blamed || last.isRemark() && reasons.Denies(last.Text, f.topic))
	}
	if last == nil || d.latest(falls) == nil {
		return
	}
	if d.drop(item, falls); last.isRemark() {
		text := fixedMark + d.b.brief(last.Text, 500)
		d.b.report(last.source, Fact{Kind: view.DecisionFact, Author: Agent, Text: text, Quote: last.Quote, Weight: bygone, from: item.ID})
	}
}

// readRun tries the diagnoses that were acted on by what a command did, which takes no words.
func (d *findings) readRun(item *transcript.Item, run *shell.Run, checked trial, committed bool) {
	tried := func(f *finding) bool { return f.isDiagnosis() && f.edited }
	if checked.mended && d.failure != "" {
		d.overturn(item)
	}
	undo := slices.IndexFunc(run.Commands, shell.Command.Undoes)
	switch at := d.latest(tried); {
	case at == nil:
	case undo >= 0 && run.Status == shell.Succeeded:
		d.giveUp(item, "the change was undone by "+d.b.spelled(run.Commands[undo:undo+1]), false, func(f *finding) bool { return f == at })
	case checked.failure != "" && checked.failure == at.failure:
		d.giveUp(item, "the check failed in the same way after the change", true, func(f *finding) bool { return f == at })
	case checked.passed:
		d.drop(item, func(f *finding) bool {
			return tried(f) && f.Symptom && (!checked.mended || strings.Contains(f.Quote, " because it"))
		})
		// Edits that come long after a diagnosis may be for something else.
		d.lapse(item, func(f *finding) bool { return tried(f) && (f.fact == nil || f.turn < len(d.b.turns)-1) })
		for _, f := range d.held {
			if tried(f) {
				d.settle(item, f, fixedMark)
			}
		}
	case committed:
		d.lapse(item, tried)
	}
	if checked.passed || committed {
		d.lapse(item, func(f *finding) bool { return f.Kind == reasons.Reason && f.isSpent(0) })
	}
	if checked.passed || checked.failure != "" {
		d.failure = checked.failure
		d.lapse(item, func(f *finding) bool { return f.isRemark() && (f.edited || checked.passed) })
	}
}

// settle keeps a cause as history. Of "it fails because…" only the reason is still true.
func (d *findings) settle(item *transcript.Item, f *finding, mark string) {
	old, text, quote := f.fact, f.fact.Text, f.Quote
	if _, reason, found := strings.Cut(f.Quote, " because "); found && f.Symptom {
		text, quote = d.b.brief(reason, 500), reason
	}
	f.fixed, f.fact = true, d.b.revise(item, old, func(fact *Fact) { fact.Text, fact.Quote, fact.Weight = mark+text, quote, bygone })
	old.Revised = !f.Symptom
}

// giveUp ends some findings, and states a dead end that says what the first of them was and why it fell. It is
// unsure where a fix did not help, as the cause may have been one of several.
func (d *findings) giveUp(item *transcript.Item, why string, unsure bool, falls func(*finding) bool) {
	if at := slices.IndexFunc(d.held, falls); at >= 0 {
		belief := d.held[at]
		d.drop(item, falls)
		weight, label := binding, "Given up: “"
		if unsure {
			weight = passing
		}
		if unsure && belief.Kind != reasons.Verdict {
			label = "Acting on this did not fix it: “"
		}
		text := label + d.b.brief(belief.Text, 240) + "”; " + why
		d.b.report(item, Fact{Kind: view.DeadEndFact, Author: Agent, Text: text, Quote: belief.Quote, Weight: weight})
	}
}

func attempt(tool *transcript.Tool) string {
	return string(tool.Class) + " " + tool.Name + " " + tool.Target
}
