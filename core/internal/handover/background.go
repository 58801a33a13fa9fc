package handover

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/notes"
	"carryover/core/internal/summary"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// acceptedPlan is whole if it is still being carried out, and takes no more than a share of the budget. If not, it is abridged.
func (p *past) acceptedPlan() (whole []piece, abridged []*document) {
	const share, mostBytesPerToken = 0.35, 8
	held := p.held(view.AgreedFact)
	if len(held) == 0 {
		return nil, nil
	}
	f, most := held[0], int(share*float64(p.Budget))
	if f.WeightAt(p.end) >= facts.Likely && len(f.Quote) <= mostBytesPerToken*most && p.count(f.Quote) <= most {
		return []piece{{section: notes.Agreed, text: p.Facts.WithoutWithdrawn(f, f.Quote, p.end), source: f.Source(p.end)}}, nil
	}
	d := p.document(f.Source(p.end), f.Quote, planWorth*(1+f.WeightAt(p.end)))
	d.inNotes, d.section = true, notes.Agreed
	return nil, []*document{d}
}

// handsOverPlan is true of a prompt that is the accepted plan, which has a section of its own.
func (p *past) handsOverPlan(prompt *transcript.Item) bool {
	return slices.ContainsFunc(p.Facts.StatedBy(prompt), func(f *facts.Fact) bool {
		return f.Kind == view.AgreedFact && f.Holds(p.end) && strings.Contains(prompt.Text, f.Quote)
	})
}

// standingTexts are the newest copies of what the harness gave the agent to work by.
// Agents read their rules and skills from disk again, so only a system prompt is worth abridging.
func (p *past) standingTexts() []*document {
	const most = 20
	var found []*document
	seen := map[string]bool{}
	for _, item := range slices.Backward(p.Facts.Landmarks(p.end)) {
		isSystem := item.Kind == transcript.System && item.Topic == ""
		if !isSystem && item.Topic != transcript.Rules && item.Topic != transcript.Skill || len(found) == most {
			continue
		}
		if key := item.Label + clip.Head(item.Text, 60); !seen[key] {
			d := p.document(item, item.Text, 1)
			if d.exact, seen[key], found = true, true, append(found, d); !isSystem {
				clear(d.worth)
			}
		}
	}
	return found
}

// earlierSummary is the latest that a model wrote, less what it said of its own moment if work has gone on since.
// It is worth most where the transcript lacks the history that it stands for.
func (p *past) earlierSummary() []*document {
	item := lastOf(p.Facts.Landmarks(p.end), func(item *transcript.Item) bool { return item.Kind == transcript.Summary })
	if item == nil {
		return nil
	}
	isModels := func(other *transcript.Item) bool { return other.FromModel() && !other.Carried }
	first, last := slices.IndexFunc(p.Past, isModels), lastOf(p.Past, isModels)
	isAllThereIs, worth := first < 0 || p.Past[first].ID > item.ID, summaryWorth
	if isAllThereIs {
		worth = typedWorth
	}
	isCurrent := last == nil || last.ID < item.ID
	texts := slices.Concat(p.earlier[notes.Narrative], p.earlier[notes.Summary])
	if !notes.Are(item) {
		texts = nil
		for _, s := range summary.Sections(item.Text) {
			if s.Scope == summary.Lasting || s.Scope == summary.Messages && isAllThereIs || s.Scope == summary.Moment && isCurrent {
				texts = append(texts, strings.TrimPrefix("# "+s.Heading+"\n", "# \n")+s.Text)
			}
		}
	}
	d := p.document(item, strings.Join(texts, "\n"), worth)
	d.inNotes, d.section = true, notes.Summary
	if d.strike(p.endedCommits()); !isCurrent && !notes.Are(item) {
		d.strike([]string{"in progress", "In progress", "IN PROGRESS"})
	}
	d.strikeRetold(p.overturned(item))
	return []*document{d}
}

// overturned is the latest diagnoses that have fallen since an item, and the rules that were withdrawn.
func (p *past) overturned(since *transcript.Item) (ended []*facts.Fact) {
	const most = 50
	for _, f := range p.Facts.Ended(since.ID+1, p.end) {
		if !f.Revised && (f.Kind == view.DecisionFact || f.Kind == view.DirectiveFact && !f.Doubtful) {
			ended = append(ended, f)
		}
	}
	return ended[max(0, len(ended)-most):]
}

// unreported is what subagents and other tools have told the agent since it last reported. Running them again may not be possible.
func (p *past) unreported() []*document {
	const most, shortest = 12, 300
	var found []*document
	for _, item := range slices.Backward(p.Past) {
		if p.latest.Prompt == nil || p.latest.Report() != nil || item.ID < p.latest.Prompt.ID || len(found) == most {
			break
		}
		isMessage := item.Kind == transcript.Injected && item != p.latest.Expansion && belongsInTail(item, false)
		isResult := item.Kind == transcript.Result && item.Tool.Class == transcript.OtherTool && !item.Failed
		if (isMessage || isResult) && len(item.Text) >= shortest && !prose.StartsWithAny(item.Text, "{", "[", "Script ") {
			found = append(found, p.document(item, item.Text, toldWorth))
		}
	}
	return found
}
