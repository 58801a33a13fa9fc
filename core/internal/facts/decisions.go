package facts

import (
	"slices"
	"strings"

	"carryover/core/internal/facts/reasons"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// findings keeps the agent's choices and the causes that it found, and makes dead ends of those that fall.
type findings struct {
	b       *builder
	held    []*finding // oldest first
	refused map[string]*Fact
	edited  bool   // in this turn
	failure string // the latest check, if it failed
}

type finding struct {
	reasons.Statement
	fact    *Fact // nil for a guess, which matters only once it has fallen
	source  *transcript.Item
	topic   prose.Terms
	turn    int
	closes  bool   // it is in a closing report
	failure string // the check that was failing when it was stated
	done    bool   // it explains changes that its turn had made
	edited  bool   // files have changed since
	blamed  bool   // one is a file that it names or, if it names none, the change has a word of it
	fixed   bool   // and a check has passed, or they were committed
}

// The weights of a finding. Only one that binds is a loss when it is forgotten.
const (
	binding = 0.7
	passing = 0.4
	bygone  = 0.3
)

// The marks of a cause for which files were changed, with and without a check that passed.
const fixedMark, actedMark = "Since fixed: ", "Acted on: "

// isDiagnosis reports whether it is a cause, or a guess at one, that nothing has borne out yet.
func (f *finding) isDiagnosis() bool {
	return (f.Kind == reasons.Cause || f.Kind == reasons.Guess) && !f.fixed
}

// isRemark reports whether only its place marks it as a diagnosis: it was said while a check was failing.
func (f *finding) isRemark() bool { return f.Kind == 0 }

// explains reports whether it is either of those.
func (f *finding) explains() bool { return f.isDiagnosis() || f.isRemark() }

func (d *findings) read(item *transcript.Item) {
	switch {
	case item.Carried:
	case item.Kind == transcript.User:
		d.edited = false
		d.readPrompt(item)
	case item.Kind == transcript.Assistant:
		m := reasons.Message{Text: item.Text, Closes: d.b.endsTurn()}
		if prompt := d.b.turn(0).Prompt; m.Closes && prompt != nil && !d.edited {
			m.Answers = len(prompt.Text) < 1000 && prose.HasQuestion(prompt.Text)
		}
		const most = 8 // of one message
		statements := reasons.Read(m)
		statements = slices.DeleteFunc(statements, func(s reasons.Statement) bool { return s.Kind == reasons.Verdict && d.edited })
		if !slices.ContainsFunc(statements, func(s reasons.Statement) bool { return s.Kind == reasons.Retraction }) && d.ruleOut(item) {
			statements = slices.DeleteFunc(statements, func(s reasons.Statement) bool { return reasons.Clears(s.Quote) })
		} else if len(statements) == 0 && d.failure != "" {
			statements = reasons.Remark(item.Text)
		}
		for _, s := range statements[:min(most, len(statements))] {
			d.readStatement(item, &finding{
				Statement: s, source: item, topic: reasons.TopicOf(s.Text), turn: len(d.b.turns), closes: m.Closes,
				done: d.edited,
			})
		}
	case item.Kind == transcript.Result && !item.Failed && len(d.refused) > 0:
		if refused := d.refused[attempt(item.Tool)]; refused != nil {
			d.b.end(item, keyOf(refused))
		}
	}
}

// noteEdit ends the verdicts, which were on the code as it stood.
func (d *findings) noteEdit(item *transcript.Item) {
	d.edited = true
	d.lapse(item, func(f *finding) bool { return f.Kind == reasons.Verdict })
	for _, f := range d.held {
		f.edited = true
		if f.explains() && f.failure != "" && !f.blamed {
			f.blamed = f.blames(d.b.calls[item.Tool])
		}
	}
}

func (f *finding) blames(edit *transcript.Item) bool {
	change := strings.ToLower(strings.Join(edit.Tool.Paths, " ") + " " + clip.Head(edit.Text, 4000))
	if files := slices.DeleteFunc(prose.Words(f.Text), func(word string) bool { return !isFile(word) }); len(files) > 0 {
		return prose.ContainsAny(change, files...)
	}
	return prose.ContainsAny(change, f.topic...)
}

func (d *findings) readStatement(item *transcript.Item, f *finding) {
	fact := Fact{Kind: view.DecisionFact, Author: Agent, Text: d.b.brief(f.Text, 500), Quote: f.Quote, Weight: d.weigh(f)}
	switch f.Kind {
	case reasons.Retraction:
		d.retract(item, f)
		return
	case reasons.Abandoned:
		fact.Kind = view.DeadEndFact
		d.drop(item, func(old *finding) bool { return old.source != item && !old.fixed && old.topic.Overlap(f.topic) >= 0.5 })
	case reasons.Cause:
		f.fixed, f.failure = f.closes && d.edited && !f.Overrules, d.failure
		d.supersede(item, f)
	case reasons.Guess, reasons.Choice, reasons.Reason, reasons.Verdict:
	}
	if f.isRemark() {
		f.failure = d.failure
	} else if f.Kind != reasons.Guess {
		d.dropRepeated(item, f)
		f.fact = d.b.report(item, fact)
	}
	d.hold(item, f)
}

// weigh prefers what the agent kept for its closing report to what it said on the way.
func (d *findings) weigh(f *finding) float64 {
	switch {
	case f.Kind == reasons.Cause && f.closes && d.edited && !f.Overrules:
		return bygone // it reports what it has just mended
	case !f.closes && f.Kind != reasons.Abandoned, f.Kind == reasons.Reason, f.Kind == reasons.Verdict && !f.RulesOut:
		return passing
	case f.Kind == reasons.Verdict:
		return Likely
	}
	return binding
}

// hold adds a finding, and lets go of the oldest that weighs least.
func (d *findings) hold(item *transcript.Item, f *finding) {
	const most = 40
	if d.held = append(d.held, f); len(d.held) <= most {
		return
	}
	oldest := d.held[max(0, slices.IndexFunc(d.held[:most/2], func(old *finding) bool { return old.fact == nil || old.fact.Weight < Likely }))]
	d.lapse(item, func(old *finding) bool { return old == oldest })
}

// dropRepeated lets a finding take the place of those that it says again.
func (d *findings) dropRepeated(item *transcript.Item, f *finding) {
	d.lapse(item, func(old *finding) bool {
		return old.source != item && old.fact != nil && (f.closes || !old.closes) && len(old.topic) > 2 && old.topic.Overlap(f.topic) >= 0.7
	})
}

func (d *findings) latest(matches func(*finding) bool) *finding {
	for _, f := range slices.Backward(d.held) {
		if matches(f) {
			return f
		}
	}
	return nil
}

// drop ends findings that are no longer true. A guess enters the index only now, never to hold, so that its words are struck too.
func (d *findings) drop(item *transcript.Item, falls func(*finding) bool) {
	d.held = slices.DeleteFunc(d.held, func(f *finding) bool {
		if !falls(f) {
			return false
		}
		if f.fact == nil {
			f.fact = d.b.report(f.source, Fact{Kind: view.DecisionFact, Author: Agent, Text: f.Text, Quote: f.Quote, from: item.ID})
		}
		d.b.end(item, keyOf(f.fact))
		return true
	})
}

// lapse ends findings whose words are still true.
func (d *findings) lapse(item *transcript.Item, passes func(*finding) bool) {
	d.held = slices.DeleteFunc(d.held, func(f *finding) bool {
		gone := passes(f)
		if gone && f.fact != nil && f.fact.Until == Open {
			f.fact.Revised = true
			d.b.end(item, keyOf(f.fact))
		}
		return gone
	})
}

// refuse makes a dead end of a call that the user did not allow, until the same is allowed.
func (d *findings) refuse(result *transcript.Item, typed string) {
	tool := result.Tool
	if tool.Class == transcript.ReadTool || tool.Class == transcript.SearchTool || prose.ContainsAny(strings.ToLower(tool.Name), "question") {
		return
	}
	target := d.b.brief(tool.Target, 140)
	f := Fact{Kind: view.DeadEndFact, Author: Agent, Text: "The user refused " + tool.Name, Quote: errorQuote(target), Weight: passing}
	if target == "" {
		f.Quote = tool.Name
	} else {
		f.Text += " `" + strings.ReplaceAll(target, "`", "'") + "`"
	}
	if tool.Class == transcript.ShellTool && len(tool.Target) < 140 { // a longer one is a script, which would not be tried twice
		f.Weight = binding
	}
	if typed != "" {
		f.Text += ", and said: “" + clip.Line(typed, 240) + "”"
	}
	if old := d.refused[attempt(tool)]; old != nil && old.Text != f.Text {
		d.b.end(result, keyOf(old))
	}
	d.refused[attempt(tool)] = d.b.report(result, f)
}

func (d *findings) adopt(fact *Fact) {
	if slices.ContainsFunc(d.held, func(f *finding) bool { return f.fact == fact }) {
		return
	}
	source := fact.Sources[len(fact.Sources)-1]
	text, fixed := strings.CutPrefix(fact.Text, fixedMark)
	fixed = fixed || strings.HasPrefix(text, actedMark)
	f := &finding{fact: fact, source: source, topic: reasons.TopicOf(text), turn: len(d.b.turns), closes: true, done: true, fixed: fixed}
	f.Kind, f.Text, f.Quote = reasons.Choice, text, text
	if read := reasons.Read(reasons.Message{Text: text, Closes: true}); len(read) > 0 && read[0].Kind == reasons.Cause {
		f.Kind, f.Symptom = reasons.Cause, read[0].Symptom
	}
	if fixed {
		fact.Weight = bygone
	}
	d.hold(source, f)
}
