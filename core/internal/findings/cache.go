package findings

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"carryover/core/internal/models"
	"carryover/core/transcript"
	"carryover/core/view"
)

// cause is why a request did not find its predecessor's prompt in the cache.
type cause int

const (
	idle cause = iota
	cleared
	otherModel
	unrecorded
)

// miss is a request that paid again for what the one before it had sent.
type miss struct {
	request, tokens int
	gap             time.Duration
}

// misses reads the recorded usage. A full compaction is meant to replace the prompt, so it is no miss.
func (p *Pass) misses(wanted cause) []miss {
	const fewestTokens = 5000
	var found []miss
	long, isCached := false, false
	var latest transcript.Request // with usage, which an aborted request lacks
	for i, r := range p.Requests {
		if r.Usage.Prompt == 0 {
			continue
		}
		before := latest
		latest = r
		isCached = isCached || before.Usage.CacheRead+before.Usage.CacheWrite > 0
		if before.Usage.CacheWrite > 0 {
			long = 2*before.Usage.LongCacheWrite > before.Usage.CacheWrite
		}
		edits := p.Compactions[before.Sent.Compactions:r.Sent.Compactions]
		shared := min(before.Usage.Prompt, r.Usage.Prompt)
		m := miss{request: i, tokens: shared - r.Usage.CacheRead}
		summarised := slices.ContainsFunc(edits, func(c transcript.Compaction) bool { return !c.Partial })
		if !isCached || m.tokens < max(fewestTokens, shared/4) || summarised {
			continue
		}
		if !before.Time.IsZero() && !r.Time.IsZero() {
			m.gap = r.Time.Sub(before.Time)
		}
		why := unrecorded
		switch {
		case r.Model != before.Model:
			why = otherModel
		case m.gap > models.CacheOf(cmp.Or(r.Model, p.Model), long).Lifetime():
			why = idle
		case len(edits) > 0:
			why = cleared
		case r.Usage.CacheWrite == 0 && r.Usage.Prompt >= before.Usage.Prompt:
			continue // a cache that needs no writes is best effort, and misses by chance
		}
		if why == wanted {
			found = append(found, m)
		}
	}
	return found
}

// reportMisses adds the positions and tokens of misses to a finding.
func (p *Pass) reportMisses(f view.Finding, misses []miss, why string) {
	for _, m := range misses {
		f.Positions, f.Tokens = append(f.Positions, p.atRequest(m.request)), f.Tokens+m.tokens
	}
	f.Explanation = fmt.Sprintf("%s So %s paid in full for %s tokens that had been cached.",
		why, view.Plural(len(misses), "request"), view.Number(f.Tokens))
	p.Report(f)
}

var idleCache = Check{
	Name: "cache-idle",
	Doc:  "In the recorded usage, a large cache miss after a pause.",
	Harm: view.Waste,

	NeedsUsage: true,
	Run: func(p *Pass) {
		misses := p.misses(idle)
		if len(misses) == 0 {
			return
		}
		shortest := slices.MinFunc(misses, func(a, b miss) int { return int(a.gap - b.gap) }).gap
		why := "The prompt cache expired during a pause of " + spell(shortest) + "."
		if len(misses) > 1 {
			why = "The prompt cache expired during pauses of " + spell(shortest) + " or more."
		}
		p.reportMisses(view.Finding{
			Title: "A pause let the cache expire",
			Fix:   "Compact before a long break, while the cache is warm, or use a longer-lived cache where the provider has one.",
		}, misses, why)
	},
}

func spell(d time.Duration) string {
	switch {
	case d < 2*time.Hour:
		return view.Plural(int(d.Minutes()), "minute")
	case d < 48*time.Hour:
		return view.Plural(int(d.Hours()), "hour")
	}
	return view.Plural(int(d.Hours()/24), "day")
}

var editedCache = Check{
	Name: "cache-edit",
	Doc:  "In the recorded usage, a large cache miss with no pause: results were cleared, or the model or the prompt changed.",
	Harm: view.Waste,

	NeedsUsage: true,
	Run: func(p *Pass) {
		p.reportMisses(view.Finding{
			Title: "Clearing results broke the cache",
			Fix:   "Clear seldom and much at once, or only after a pause has expired the cache anyway.",
		}, p.misses(cleared), "The agent cleared old results, and all that follows an edit is sent anew.")
		p.reportMisses(view.Finding{
			Title: "A change of model broke the cache",
			Fix:   "Change models just after a compaction, when the context is small.",
		}, p.misses(otherModel), "Each model has a cache of its own.")
		p.reportMisses(view.Finding{
			Title: "An edit broke the cache",
			Fix:   "Keep the system prompt, the tools and earlier messages the same from request to request, and put what changes at the end.",
		}, p.misses(unrecorded), "With no long pause, the cache stopped matching early in the prompt. The file does not show what changed: "+
			"usually the tools, the system prompt, a mode, or old thinking that was left out.")
	},
}
