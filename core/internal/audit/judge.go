package audit

import (
	"fmt"
	"slices"

	"carryover/core/internal/compact"
	"carryover/core/internal/facts"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Compaction is a change of context, recorded or simulated, ready to be judged.
type Compaction struct {
	index         *Index
	Point         transcript.Point // just before it
	End           transcript.Point // just after a recorded one
	before, after *context
	seen          *context    // by the summariser
	author        view.Author // of the summary, if there is one

	name   string        // of a recorded one
	found  []*facts.Fact // see had
	scored []Fate

	run     *compact.Result // a simulated one
	stages  []*context
	reasons map[change]string
}

// Recorded is the transcript's own compaction with the given index. Its
// summariser is taken to have seen the whole context.
func (x *Index) Recorded(i int) *Compaction {
	if x.recorded[i] != nil {
		return x.recorded[i]
	}
	t := x.transcript
	recorded := t.Compactions[i]
	end, next := recorded.To, len(t.Items)
	if i+1 < len(t.Compactions) {
		next = min(next, t.Compactions[i+1].From)
	}
	for end < next && (t.Items[end].Kind == transcript.Injected || t.Items[end].Kind == transcript.System) {
		end++ // what the agent puts back can follow the record
	}
	c := &Compaction{index: x, Point: t.Before(i), seen: x.context(0, nil), name: "the recorded clearing at " + recorded.Place()}
	c.End = transcript.Point{Items: end, Compactions: i + 1}
	c.before, c.after = x.context(c.Point.Items, t.Context(c.Point)), x.context(c.Point.Items, t.Context(c.End))
	if c.before.transient, c.after.transient = true, recorded.Partial; !recorded.Partial {
		c.seen, c.author, c.name = c.before, view.Recorded, "the recorded compaction at "+recorded.Place()
		if c.after.hasEncrypted() {
			c.author = view.Encrypted
		}
	}
	x.recorded[i] = c
	return c
}

// Simulated is a strategy's run.
func (x *Index) Simulated(run *compact.Result) *Compaction {
	items := run.Input.Point.Items
	c := &Compaction{
		index: x, Point: run.Input.Point, run: run, stages: make([]*context, len(run.Stages)), author: run.Trace.Summary,
		before: x.context(items, slices.Clone(run.Input.Start)), seen: x.context(0, nil),
		after: x.context(items, compact.Plain(run.Stages[len(run.Stages)-1].Entries)),
	}
	if run.Summary != nil {
		c.seen = x.context(items, slices.Clone(run.Summary.Seen))
	}
	return c
}

// Author is who wrote the summary, if there is one.
func (c *Compaction) Author() view.Author { return c.author }

// Met reports whether the subject was in the context when the compaction began.
func (c *Compaction) Met(s Subject) bool { return isIn(s, c.before) }

// Had is Met beyond doubt. No compaction is blamed for what an earlier summary only just came close to.
func (c *Compaction) Had(s Subject) bool {
	return s.in(c.before) || near(s, c.before).sure
}

// Verdict is the fate of a subject that the compaction met.
func (c *Compaction) Verdict(s Subject) view.Verdict {
	if s.in(c.after) {
		return view.Verbatim
	}
	switch seen := isIn(s, c.seen); {
	case seen && c.author == view.StandIn:
		return view.Deferred
	case seen && c.author == view.Encrypted:
		return view.Unknowable
	case near(s, c.after).close && c.lacks(s) == "":
		return view.Close
	case seen && s.translatable(c.after):
		return view.Unknowable
	case seen:
		return view.LeftOut
	}
	return view.NeverSeen
}

// Judge gives the fate of any subject from before the compaction, and what is responsible.
func (c *Compaction) Judge(s Subject) view.Judgement {
	if s.in(c.after) {
		return view.Judgement{Verdict: view.Verbatim}
	}
	sources := s.sources(c.Point.Items)
	var j view.Judgement
	switch {
	case s.in(c.before):
		j.Verdict = c.Verdict(s)
		j.By, j.Why = c.responsible(s, sources)
	case len(sources) > 0 && c.Met(s): // only as what may be a paraphrase
		if j.Verdict = c.Verdict(s); j.Verdict != view.Close {
			j.By, j.Why = c.responsible(s, sources)
		} else if reworded := c.earlier(s, sources, view.Verbatim); reworded.Verdict == view.Close {
			j = reworded
		}
	case len(sources) > 0:
		j = c.earlier(s, sources, view.Verbatim, view.Close)
	case near(s, c.after).close:
		j.Verdict = view.Close
	default:
		j.Verdict = view.Absent
	}
	c.explain(&j, s)
	return j
}

// explain gives a judgement the nearest passage, wherever that helps the user to check it.
func (c *Compaction) explain(j *view.Judgement, s Subject) {
	translated := j.Verdict == view.Unknowable && !c.after.hasEncrypted() && s.translatable(c.after)
	if j.Verdict != view.Close && j.Verdict != view.LeftOut && !translated {
		return
	}
	m := near(s, c.after)
	if j.Translated = translated; m.differs && !translated {
		j.Why = "the nearest passage differs in a negation or a number"
	}
	if m.close && j.Verdict == view.LeftOut {
		j.Lacks = c.lacks(s)
	}
	related := m.terms > 1 && 2*m.terms >= len(s.like().terms) // fewer words in common are chance
	if m.close || m.differs || related || translated && m.terms > 0 {
		c.after.document().quote(j, m)
	} else if translated {
		f, isFact := s.(factSubject)
		c.after.quoteLikeliest(j, isFact && isTask(f.Fact))
	}
}

// survival is a subject's way through the recorded compactions from one on, where so many verdicts let it pass.
// Each later compaction would follow it again from the start.
type survival struct {
	subject       Subject
	first, passed int
}

// earlier finds the first recorded compaction since the subject was last stated whose verdict is none of those given.
func (c *Compaction) earlier(s Subject, sources []*transcript.Item, passed ...view.Verdict) view.Judgement {
	if c.run != nil && c.run.Input.Cut.Replayed {
		return c.earlierInReplay()
	}
	source := sources[len(sources)-1]
	compactions := c.index.transcript.Compactions[:c.Point.Compactions]
	first, _ := slices.BinarySearchFunc(compactions, source.ID+1, func(r transcript.Compaction, id int) int { return r.From - id })
	key := survival{s, first, len(passed)}
	for i := max(first, c.index.survived[key]); i < len(compactions); i++ {
		recorded := c.index.Recorded(i)
		if i == first && !recorded.Met(s) {
			break
		}
		verdict := recorded.Verdict(s)
		if slices.Contains(passed, verdict) {
			c.index.survived[key] = i + 1
			continue
		}
		j := view.Judgement{Verdict: verdict, By: recorded.name, Earlier: true}
		if verdict == view.Unknowable && !c.after.hasEncrypted() && c.before.hasEncrypted() {
			j.Verdict, j.Why = view.NeverSeen, "it went into an encrypted summary, which this strategy cannot read and drops"
		}
		return j
	}
	return view.Judgement{Verdict: view.NeverSeen, By: "the agent itself, which cut it or did not send it", Earlier: true}
}

// earlierInReplay is for a context that the strategy itself has compacted before.
// Only the last of those summaries is at hand, so it stands for them all.
func (c *Compaction) earlierInReplay() view.Judgement {
	j := view.Judgement{Verdict: view.NeverSeen, By: "the strategy's own earlier edits in this replay", Earlier: true}
	for _, e := range c.run.Input.Start {
		switch {
		case isStandIn(e.Item):
			j.Verdict = view.Deferred
		case e.Item.Kind == transcript.Opaque:
			j.Verdict = view.Unknowable
		case e.Item.Kind == transcript.Summary:
			j.Verdict = view.LeftOut
		}
	}
	return j
}

// responsible names the step after which neither the model nor the summariser would have the subject.
func (c *Compaction) responsible(s Subject, sources []*transcript.Item) (by, why string) {
	if c.run == nil {
		return c.name, ""
	}
	held := func(stage int) bool { return isIn(s, c.stage(stage)) }
	if s.in(c.before) {
		held = func(stage int) bool { return s.in(c.stage(stage)) }
	}
	step := len(c.stages) - 1
	for step > 1 && !held(step-1) {
		step--
	}
	if len(sources) > 0 {
		why = c.reason(step, sources[len(sources)-1])
	}
	return fmt.Sprintf("step %d, “%s”", step, c.run.Trace.Steps[step-1].Title), why
}

// stage is what is still on its way to the model or to the summariser after so many steps.
func (c *Compaction) stage(steps int) *context {
	if c.stages[steps] == nil {
		var entries []transcript.Entry
		for _, e := range c.run.Stages[steps].Entries {
			if e.Mark != view.Unseen {
				entries = append(entries, transcript.Entry{Item: e.Item, Text: e.Seen()})
			}
		}
		c.stages[steps] = c.index.context(c.Point.Items, entries)
	}
	return c.stages[steps]
}

type change struct{ step, item int }

// reason is why a step changed an item, in its own words.
func (c *Compaction) reason(step int, item *transcript.Item) string {
	if c.reasons == nil {
		c.reasons = map[change]string{}
		for i, record := range c.run.Trace.Steps {
			for _, each := range record.Changes {
				if each.Fate != view.Summarised { // the verdict says as much
					c.reasons[change{i + 1, each.Item}] = each.Reason
				}
			}
		}
	}
	return c.reasons[change{step, item.ID}]
}
