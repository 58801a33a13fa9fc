package findings

import (
	"fmt"

	"carryover/core/internal/provider"
	"carryover/core/transcript"
	"carryover/core/view"
)

const resumeFromExport = "Resume from a state downloaded here: "

var unpaired = Check{
	Name: "unpaired-call",
	Doc:  "A call without its result, or a result without its call, in the context that a resumed session sends.",
	Run: func(p *Pass) {
		calls := view.Finding{
			Title: "A call without its result",
			Fix:   resumeFromExport + "every export answers such a call with a placeholder.",
		}
		results := view.Finding{
			Title: "A result without its call",
			Fix:   resumeFromExport + "every export turns such a result into plain text.",
		}
		for _, fault := range transcript.Validate(p.Last) {
			f := &calls
			if fault.Item.Kind == transcript.Result {
				f = &results
			}
			p.addItem(f, fault.Item)
		}
		stuck := provider.StuckAt(p.Transcript, p.End())
		if stuck.Cause == provider.MissingResult {
			calls.Positions = append(calls.Positions, p.atRefusal(stuck.Refusal))
		}
		for _, f := range []view.Finding{calls, results} {
			if len(f.Positions) == 0 {
				continue
			}
			switch first := f.Positions[0]; {
			case stuck.Cause == provider.MissingResult:
				f.Priority, f.Tokens = view.High, p.Size(p.End()).Total()
				f.Explanation = "The provider refused the last request because calls and results do not pair up. " +
					"It will refuse every retry, so the whole context is out of reach."
			case p.isInLastReply(*first.Item):
				f.Priority = view.Low
				f.Explanation = "The file ends before the tool answered: the session was stopped, or is still running. " +
					"A provider refuses this history until the call has a result."
			default:
				f.Priority = view.Medium
				f.Explanation = "Providers refuse a history in which calls and results do not pair up. " +
					"The agent may have patched it as it sent each request, but another program that reads this file will not."
			}
			p.Report(f)
		}
	},
}

func (p *Pass) isInLastReply(item int) bool {
	return p.Items[item].Kind == transcript.Call && p.Items[item].Request == len(p.Requests)-1 && !p.Items[len(p.Items)-1].IsPrompt()
}

var refusedThinking = Check{
	Name: "refused-thinking",
	Doc:  "A thinking block that Anthropic's API has refused, or would refuse: unsigned, or out of place in the last reply.",
	Run: func(p *Pass) {
		f := view.Finding{
			Priority: view.High,
			Title:    "A thinking block that will be refused",
			Fix:      resumeFromExport + "the exports leave thinking blocks out.",
		}
		for _, fault := range provider.ThinkingFaults(p.Transcript, p.Last) {
			if f.Positions = append(f.Positions, p.atItem(fault.Item)); f.Explanation == "" {
				f.Explanation = fmt.Sprintf("The history holds %s. "+
					"Anthropic's API refuses a request with such a block, which puts the whole context out of reach.", fault.Problem)
			}
		}
		if stuck := provider.StuckAt(p.Transcript, p.End()); stuck.Cause.IsThinking() {
			f.Title, f.Positions = "Stuck on a thinking block", append(f.Positions, p.atRefusal(stuck.Refusal))
			f.Explanation = fmt.Sprintf("The provider refused the last request for %s. "+
				"It will refuse every retry, so the whole context is out of reach.", stuck.Cause)
		}
		f.Tokens = p.estimator.Measure(p.Last).Total()
		p.Report(f)
	},
}
