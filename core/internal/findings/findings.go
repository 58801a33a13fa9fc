// Package findings checks a transcript for what wastes its window or would stop
// it from resuming. A check is a value that knows nothing of its driver.
package findings

import (
	"cmp"
	"slices"

	"carryover/core/internal/provider"
	"carryover/core/internal/secret"
	"carryover/core/internal/tokens"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Check looks for one kind of fault.
type Check struct {
	Name string // stable, since scripts filter by it
	Doc  string // what it reports, with its thresholds
	Harm view.Harm
	Run  func(*Pass)

	NeedsUsage bool
}

// Checks is every check.
var Checks = []Check{
	stuck, lastError, failedCompaction,
	emptySummary, rereadLoop, compactionLoop, weakCompaction,
	unpaired, refusedThinking, refusedBlock, summaryOverflow,
	idleCache, editedCache,
	overhead, hugeResult, reread, repeatedText,
	credentials,
}

// Pass is what a check may read, and where it reports.
type Pass struct {
	*transcript.Transcript
	Window int
	Last   []transcript.Entry // the context at the end, which a resumed session sends
	Stuck  provider.Stuck     // at the end

	repeats      []view.Repeat
	sessionSize  int
	refusalIndex map[transcript.Refusal]int
	masker       *secret.Masker // knows the credentials, which the transcript may hold masked
	scale        *tokens.Scale
	estimator    *tokens.Estimator
	reported     []view.Finding
}

func newPass(t *transcript.Transcript, scale *tokens.Scale, window int) Pass {
	last, refusalIndex := t.Context(t.End()), map[transcript.Refusal]int{}
	for i, r := range t.Refusals {
		refusalIndex[r] = i
	}
	return Pass{
		Transcript: t, Window: window, Last: last, Stuck: provider.StuckAt(t, t.End()), scale: scale, estimator: scale.At(t.End(), last),
		refusalIndex: refusalIndex,
	}
}

// Run applies every check. The findings are in order of priority, then of harm, then of size.
func Run(t *transcript.Transcript, scale *tokens.Scale, window int, masker *secret.Masker, repeats []view.Repeat) []view.Finding {
	found := []view.Finding{}
	shared := newPass(t, scale, window)
	shared.masker, shared.repeats, shared.sessionSize = masker, repeats, SessionSize(t, scale)
	for _, check := range Checks {
		found = append(found, shared.run(check)...)
	}
	rank := func(f view.Finding) int {
		if f.Check == stuck.Name {
			return -1
		}
		return slices.Index(view.Priorities[:], f.Priority)*len(view.Harms) + slices.Index(view.Harms[:], f.Harm)
	}
	slices.SortStableFunc(found, func(a, b view.Finding) int { return cmp.Or(rank(a)-rank(b), b.Tokens-a.Tokens) })
	return found
}

// Stuck is the first finding of a session that is stuck, without the cost of the other checks.
func Stuck(t *transcript.Transcript, scale *tokens.Scale, window int) view.Finding {
	return newPass(t, scale, window).run(stuck)[0]
}

// run applies one check, on a copy of the pass.
func (p Pass) run(check Check) []view.Finding {
	check.Run(&p)
	for i := range p.reported {
		f := &p.reported[i]
		f.Check, f.Harm, f.Count = check.Name, check.Harm, len(f.Positions)
		f.Priority = cmp.Or(f.Priority, WastePriority(f.Tokens, p.sessionSize))
	}
	return p.reported
}

// Report adds a finding, unless it has no position: a check can gather
// positions, and report whatever it has. Without a priority, it gets its WastePriority.
func (p *Pass) Report(f view.Finding) {
	if len(f.Positions) > 0 {
		p.reported = append(p.reported, f)
	}
}

// addItem adds an item's position and size to a finding.
func (p *Pass) addItem(f *view.Finding, item *transcript.Item) {
	f.Positions = append(f.Positions, p.atItem(item))
	f.Tokens += p.Tokens(item)
}

// Tokens is the size of one item.
func (p *Pass) Tokens(item *transcript.Item) int {
	return p.estimator.Measure([]transcript.Entry{{Item: item, Text: item.Text}}).Each[0]
}

// Prompt is the size of a request, as recorded or else as estimated.
func (p *Pass) Prompt(request int) int {
	return cmp.Or(p.Requests[request].Usage.Prompt, p.scale.Estimate(request))
}

// Size measures the context at a point.
func (p *Pass) Size(point transcript.Point) tokens.Size {
	context := p.Context(point)
	return p.scale.At(point, context).Measure(context)
}

func percent(part, whole int) int { return (200*part/max(1, whole) + 1) / 2 }
