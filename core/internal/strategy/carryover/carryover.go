// Package carryover is Carryover's own strategy. Package handover composes the state, and each step here shows a part of it.
package carryover

import (
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/facts"
	"carryover/core/internal/handover"
	"carryover/core/internal/strategy/steps"
	"carryover/core/internal/summary"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Strategy is Carryover's own.
var Strategy = compact.Strategy{
	ID: "carryover", Name: "Carryover", Default: true,
	About: "Your words, notes on what still holds, and the latest messages: from the whole transcript, and with no model.",
	Parameters: []view.Parameter{
		compact.Number(view.BudgetKey, 0, 0, view.MaxTokens, compact.Chosen,
			"Most o200k_base tokens in the exported Markdown; 0 for the lesser of 8,000 and a tenth of the window, with any pins on top."),
		steps.TriggerPercent,
	},
	Presets: []compact.Preset{{ID: "default", About: "Within 8,000 tokens, or a tenth of a small window."}},
	Trigger: steps.PercentTrigger,
	Steps: []compact.Step{
		steps.PercentNotice,
		{ID: "supersede", Job: compact.Offload, Title: "Drop what is outdated", Run: withHandover(dropSuperseded)},
		{ID: "words", Job: compact.Preserve, Title: "Keep your messages", Run: withHandover(keepWords)},
		{ID: "offload", Job: compact.Offload, Title: "Shrink large tool results", Run: withHandover(offloadToLines)},
		{ID: "tail", Job: compact.Boundary, Title: "Keep the latest messages", Run: withHandover(exactTail)},
		{ID: "notes", Job: compact.Apply, Title: "Write the notes", Run: withHandover(writeNotes)},
	},
}

var narrativeTemplate = summary.Own("narrative", view.Prompt{
	System: "You are writing one part of the notes from which another agent will continue this session. " +
		"A program supplies the rest: the user's messages, the files, the plan, the failed commands and the test results. Repeat none of those.",
	User: "In at most 400 words of plain prose, tell how the work came to where it is. " +
		"Give what a program cannot extract: why each approach was chosen or given up, " +
		"what is now believed about the problem and on what evidence, and what is still uncertain. " +
		"Use exact names. Do not guess, and call no tool.",
})

// composed is the one state that all of the strategy's steps show a part of.
type composed struct {
	*handover.State
	narrative *compact.Summary
	pinned    map[*transcript.Item]bool
	held      map[*transcript.Item]string
	dropped   dropped
}

func withHandover(run func(*compact.Context, *composed) compact.Outcome) func(*compact.Context) compact.Outcome {
	return func(c *compact.Context) compact.Outcome {
		h, err := compact.Memoised(c, compose)
		if err != nil {
			return compact.Outcome{Err: err}
		}
		return run(c, h)
	}
}

func compose(c *compact.Context) (*composed, error) {
	past := c.Transcript.Items[:c.Point.Items]
	dropped := findDropped(past, c.Plan.Pins)
	narrative := steps.ChosenSummary(c, narrativeTemplate,
		compact.Where(c.StartEntries(), func(e compact.Entry) bool { return !isSetup(e) && !dropped.hides(e) }))
	for i, warning := range narrative.Warnings {
		narrative.Warnings[i] = strings.Replace(warning, steps.StandInInstead, ", so there is no narrative.", 1)
	}
	if narrative.Text == "" {
		narrative.Author = view.Computed
	}
	in := handover.Input{
		Name: c.Name, Directory: c.Transcript.Directory, Budget: c.Value(view.BudgetKey), Narrative: dropped.strike(narrative.Text),
		Cache: c.Cache, Count: c.Estimator.Count, Export: c.Markdown, HoldsSecret: c.HoldsSecret, MaskingRoom: c.MaskingRoom,
	}
	if in.Past = dropped.removeFrom(past); len(dropped.items) == 0 {
		in.Facts = c.Facts()
	} else {
		in.Facts = facts.NewIndex(in.Past, in.Directory)
	}
	isPinned := func(item *transcript.Item) bool { return item.Pinned }
	if len(c.Plan.Pins) > 0 || slices.ContainsFunc(in.Facts.Landmarks(c.Point.Items), isPinned) {
		in.Pinned = pinned(in.Past, c.Plan)
	}
	if in.Budget == 0 {
		in.Budget, in.Window = defaultBudget(c), c.Cut.Window
	}
	state, err := handover.Compose(in)
	if err != nil {
		return nil, err
	}
	h := &composed{
		State: state, narrative: narrative, pinned: map[*transcript.Item]bool{}, held: map[*transcript.Item]string{}, dropped: dropped,
	}
	for _, item := range in.Pinned {
		h.pinned[item] = true
	}
	if state.NarrativeCut {
		narrative.Warnings = append(narrative.Warnings, fmt.Sprintf("A budget of %s tokens cannot hold the whole summary, so its end is cut. "+
			"Raise the budget by %s to keep it all.", view.Number(state.Budget), view.Number(c.Estimator.Count(in.Narrative))))
	}
	for _, e := range state.Entries {
		h.held[e.Item] = e.Text
	}
	return h, nil
}

func defaultBudget(c *compact.Context) int { return min(view.DefaultBudget, c.Cut.Window/10) }

// pinned lists what the user has pinned, now or in a saved state. A call and its result go together.
func pinned(past []*transcript.Item, plan compact.Plan) []*transcript.Item {
	items, tools := map[*transcript.Item]bool{}, map[*transcript.Tool]bool{}
	for _, item := range past {
		if item.Pinned || len(plan.Pins) > 0 && plan.Pins[item.ID] {
			items[item], tools[item.Tool] = true, item.Tool != nil
		}
	}
	if len(items) == 0 {
		return nil
	}
	for _, item := range past {
		if slices.Contains(plan.Unpinned, item.ID) {
			items[item], tools[item.Tool] = false, false
		}
	}
	return slices.DeleteFunc(slices.Clone(past), func(item *transcript.Item) bool {
		return !tools[item.Tool] && (item.Tool != nil || !items[item])
	})
}

// isSetup is true of what the agent sends in any case, and no export counts.
func isSetup(e compact.Entry) bool {
	return e.Item.Topic == transcript.Setup || e.Item.Topic == transcript.Toolset
}

func (h *composed) holds(e compact.Entry) bool {
	_, held := h.held[e.Item]
	return held
}

func dropSuperseded(c *compact.Context, h *composed) compact.Outcome {
	superseded := handover.Superseded(compact.ItemsOf(c.Entries))
	outcome := steps.Drop(c.Entries, func(e compact.Entry) bool { return superseded[e.Item] != "" && !h.holds(e) && !isSetup(e) }, "")
	if len(outcome.Changes) == 0 {
		return compact.Skipped("nothing repeats", "Before the latest messages, no file was read twice, and no call or text repeated.")
	}
	for i, change := range outcome.Changes {
		outcome.Changes[i].Reason = superseded[change.Item]
	}
	outcome.Brief = view.Plural(len(outcome.Changes), "item") + " dropped"
	outcome.Note = fmt.Sprintf("Dropped %s that later ones replace: older reads of a file, repeated calls, and repeated text.",
		view.Plural(len(outcome.Changes), "item"))
	return outcome
}

func keepWords(c *compact.Context, h *composed) compact.Outcome {
	words := compact.Where(c.Entries, func(e compact.Entry) bool { return h.holds(e) && (e.Item.Kind == transcript.User || h.pinned[e.Item]) })
	outcome := compact.Outcome{
		Changes: compact.Mark(words, view.Stays, "you typed it, or pinned it"),
		Brief:   fmt.Sprintf("%s of %s kept whole", view.Number(h.Prompts-len(h.LeftOut)), view.Number(h.Prompts)),
		Note:    fmt.Sprintf("All that you typed stays word for word: %s, from the transcript's very start.", view.Plural(h.Prompts, "message")),
	}
	if len(h.LeftOut) > 0 {
		outcome.Note = fmt.Sprintf(
			"Your messages do not all fit, with %s. The task, your latest message, instructions and corrections come first.", outcome.Brief)
	}
	if len(h.pinned) > 0 {
		outcome.Brief += ", " + view.Number(len(h.pinned)) + " pinned"
	}
	return outcome
}

func offloadToLines(c *compact.Context, h *composed) compact.Outcome {
	var changes []compact.Change
	for _, e := range compact.Results(c.Entries) {
		if text := h.held[e.Item]; text != "" && text != e.Item.Text {
			changes = append(changes, compact.Replace(e, text, view.Offloaded, "one line says what it was, and how to get it back"))
		}
	}
	if len(changes) == 0 {
		return compact.Skipped("none too large", "The latest messages have no tool result that is too large to keep.")
	}
	count := view.Plural(len(changes), "result")
	return compact.Outcome{
		Changes: changes, Brief: count + " cut short",
		Note: "Shrank " + count + ". A single line names the file or the command, and where the transcript has the rest.",
	}
}

func exactTail(c *compact.Context, h *composed) compact.Outcome {
	tail := compact.Where(c.Entries, func(e compact.Entry) bool { return h.holds(e) && e.Item.ID >= h.TailAt })
	if len(tail) == 0 {
		return compact.Skipped("no room",
			"The last reply does not fit what is left of the budget of %s tokens, so the notes say where the work stood.", view.Number(h.Budget))
	}
	return compact.Outcome{
		Changes: compact.Mark(tail, view.Stays, steps.AmongLatest),
		Brief:   view.Plural(len(tail), "item") + " kept",
		Note: fmt.Sprintf("The end of the conversation stays word for word: %s, from %s on.",
			view.Plural(len(tail), "item"), tail[0].Item.Place()),
	}
}

func writeNotes(c *compact.Context, h *composed) compact.Outcome {
	sections := view.Plural(strings.Count(h.Notes.Text, "\n## "), "section")
	outcome := compact.Outcome{Summary: h.narrative, Handover: h.describe(), Brief: sections}
	present := map[*transcript.Item]compact.Entry{}
	for _, e := range slices.Concat(c.Entries, c.Gone) {
		present[e.Item] = e
	}
	setup := slices.DeleteFunc(compact.Where(slices.Concat(c.System(), compact.Standing(c.Entries)), isSetup), h.dropped.has)
	outcome.Rebuild = compact.ItemsOf(setup)
	for _, e := range h.Entries {
		item := e.Item
		if item.ID < 0 {
			item = compact.NewItem(item.Kind, item.Topic, item.Label, item.Text)
			item.Pinned = e.Item.Pinned
		} else if was, found := present[item]; !found || was.Text != e.Text {
			outcome.Changes = append(outcome.Changes, h.changeOf(e, found))
		}
		outcome.Rebuild = append(outcome.Rebuild, item)
	}
	isKept := compact.SetOf(setup)
	for _, e := range compact.Where(c.Entries, func(e compact.Entry) bool { return !h.holds(e) && !isKept(e) }) {
		fate, reason := h.departure(e.Item)
		outcome.Changes = append(outcome.Changes, compact.Replace(e, e.Text, fate, reason))
	}
	outcome.Note = fmt.Sprintf("The notes open with a briefing, and list what still holds. "+
		"With all that is kept, they take %s of a budget of %s tokens.",
		view.Number(h.Tokens), view.Number(h.Budget))
	if h.BudgetGrew {
		outcome.Warning = fmt.Sprintf(
			"The default of %s tokens cannot hold the essentials, so the budget is the least that does: %s.",
			view.Number(defaultBudget(c)), view.Number(h.Budget))
	}
	return outcome
}

func (h *composed) changeOf(e transcript.Entry, inContext bool) compact.Change {
	change := compact.Change{Item: e.Item, Text: e.Text, Fate: view.Kept, Reason: "brought back whole"}
	if e.Text != e.Item.Text {
		if change.Fate, change.Reason = view.Shortened, "abridged to what the state does not say elsewhere"; e.Item.Kind == transcript.Result {
			change.Fate, change.Reason = view.Offloaded, "one line says how to get it back"
		}
	}
	if !inContext {
		change.Reason += "; an earlier compaction had removed it"
	}
	return change
}

func (h *composed) departure(item *transcript.Item) (view.Fate, string) {
	switch {
	case h.dropped.items[item]:
		return view.Dropped, "you dropped it"
	case h.pinned[item]:
		return view.Summarised, "a copy of it is kept as text, since exports leave out its kind"
	case h.Noted[item] != "":
		return view.Summarised, "it left a line in the notes, under “" + h.Noted[item] + "”"
	case item.Kind == transcript.Thinking:
		return view.Dropped, "reasoning cannot be carried into another session"
	}
	return view.Dropped, "it is not among what the budget holds; pin it to keep it"
}

func (h *composed) describe() *view.Handover {
	described := &view.Handover{
		Budget: h.Budget, Tokens: h.Tokens, Index: h.IndexTokens, Pinned: []int{}, LeftOut: []int{}, Dropped: h.dropped.ids(),
	}
	for item := range h.pinned {
		described.Pinned = append(described.Pinned, item.ID)
	}
	slices.Sort(described.Pinned)
	for _, item := range h.LeftOut {
		described.LeftOut = append(described.LeftOut, item.ID)
	}
	return described
}
