package findings

import (
	"slices"

	"carryover/core/internal/provider"
	"carryover/core/transcript"
	"carryover/core/view"
)

var lastError = Check{
	Name: "last-error",
	Doc:  "A session that ends on an error which is not known to lie in its history, such as a rate limit.",
	Harm: view.Broken,
	Run: func(p *Pass) {
		unanswered := provider.Unanswered(p.Transcript, p.End())
		if len(unanswered) == 0 || p.Stuck.Cause != "" {
			return
		}
		last := unanswered[len(unanswered)-1]
		refusals := p.refusalsLike(last)
		f := view.Finding{Explanation: p.told(refusals, last) + " "}
		if _, outside := provider.Classify(last.Text); outside != "" {
			f.Priority, f.Title = view.Low, "The session ended on "+string(outside)
			f.Explanation += "The history is not the cause."
			f.Fix = "Resume the session as it is, once what the error names has passed or been put right."
		} else {
			f.Priority, f.Title = view.Medium, "The session ended on "+string(provider.Unknown)
			f.Explanation += p.justBefore(&f, refusals[0])
			p.remedy(&f, view.RepairStrategy, "Do so only if a retry fails too: one error does not show that the history is the cause.")
		}
		p.addRefusals(&f, refusals)
		p.Report(f)
	},
}

var failedCompaction = Check{
	Name: "failed-compaction",
	Doc:  "A compaction that failed, where the session went on and none has succeeded since.",
	Harm: view.Broken,
	Run: func(p *Pass) {
		since, answered := 0, p.Refusals[:len(p.Refusals)-len(provider.Unanswered(p.Transcript, p.End()))]
		if boundary := p.Boundary(p.End()); boundary != nil {
			since = boundary.To
		}
		failed := slices.DeleteFunc(slices.Clone(answered), func(r transcript.Refusal) bool { return !r.Compaction || r.Items < since })
		if len(failed) == 0 {
			return
		}
		f := view.Finding{Priority: view.Medium, Title: "A compaction failed", Tokens: p.estimator.Measure(p.Last).Total()}
		f.Explanation = p.told(failed, failed[len(failed)-1]) + " Later requests got through, with a history that has only grown."
		p.remedy(&f, ownStrategy, "Do so if the next compaction fails too: it needs no summary request.")
		p.addRefusals(&f, failed)
		p.Report(f)
	},
}
