package compact

import (
	"fmt"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Recorded sets the context after a real compaction against the one before, as a run of one step.
// Each has its own estimator, so the sizes are those that the transcript has there. The author is empty for a clearing.
func Recorded(before, after Input, author view.Author) *Result {
	first, last := unchanged(before), unchanged(after)
	was := make(map[*transcript.Item]string, len(first.Entries))
	for _, e := range first.Entries {
		was[e.Item] = e.Text
	}
	cut := 0
	for i := range last.Entries {
		e := &last.Entries[i]
		text, present := was[e.Item]
		switch delete(was, e.Item); {
		case !present:
			e.Fate, e.Step, e.Reason = view.Added, 1, "the agent put it there"
		case text != e.Text && author == "":
			e.Fate, e.Step, e.Reason, cut = view.Offloaded, 1, "the agent cleared it", cut+1
		case text != e.Text:
			e.Fate, e.Step, e.Reason = view.Shortened, 1, "the agent cut it"
		}
	}
	for _, e := range first.Entries {
		if _, gone := was[e.Item]; gone {
			e.Fate, e.Step, e.Reason, e.Tokens = view.Summarised, 1, "the summary took its place", 0
			if e.Text == clip.Cleared {
				e.Fate, e.Reason = departure(e)
			}
			last.Gone = append(last.Gone, e)
		}
	}
	step := view.Step{
		ID: "compact", Job: Apply, Title: "Summarise", Brief: view.Plural(len(last.Gone), "item"),
		Before: first.Size.Total(), After: last.Size.Total(), Changes: changesOf(first, last, 1),
	}
	step.Note = fmt.Sprintf("The agent’s own summary took the place of %s. The file does not say how much of them it saw.", step.Brief)
	if author == "" {
		step.ID, step.Job, step.Title, step.Brief = "clear", Offload, "Clear old results", view.Plural(cut, "result")
		step.Note = "The agent cleared " + step.Brief + ", and wrote no summary."
	}
	return &Result{Input: before, Stages: []Stage{first, last}, Trace: view.Trace{
		Strategy: view.RecordedBaseline, Name: "Recorded", Cut: before.Cut, Trigger: view.Trigger{Count: step.Before, Fires: true},
		Before: step.Before, After: step.After, Summary: author, Steps: []view.Step{step}, Warnings: []string{},
	}}
}

func unchanged(input Input) Stage {
	stage := Stage{Entries: make([]Entry, len(input.Start)), Size: input.Estimator.Measure(input.Start)}
	for i, e := range input.Start {
		stage.Entries[i] = Entry{Entry: e, Fate: view.Kept, Tokens: stage.Size.Each[i]}
	}
	return stage
}
