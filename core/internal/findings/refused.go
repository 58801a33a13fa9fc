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
	Harm: view.Broken,
	Run: func(p *Pass) {
		if p.Stuck.Cause.IsLike(provider.MissingResult) {
			return
		}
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
		for _, f := range []view.Finding{calls, results} {
			f.Priority = view.Medium
			f.Explanation = "Providers refuse a history in which calls and results do not pair up. " +
				"The agent may have patched it as it sent each request, but another program that reads this file will not."
			if len(f.Positions) > 0 && p.isInLastReply(*f.Positions[0].Item) {
				f.Priority = view.Low
				f.Explanation = "The file ends before the tool answered: the session was stopped, or is still running. " +
					"A provider refuses this history until the call has a result."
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
	Doc:  "A thinking block that Anthropic's API would refuse: unsigned or out of place, in the last reply.",
	Harm: view.Broken,
	Run: func(p *Pass) {
		if !p.Stuck.Cause.IsThinking() {
			f := view.Finding{Priority: view.High, Title: "A thinking block that will be refused"}
			p.foresee(f, provider.ThinkingAhead(p.Transcript, p.Last))
		}
	},
}

var refusedBlock = Check{
	Name: "refused-block",
	Doc:  "An image, a PDF or a text that breaks a limit of the provider's, and has yet to be sent.",
	Harm: view.Broken,
	Run: func(p *Pass) {
		if p.Stuck.Cause == "" {
			p.foresee(view.Finding{Priority: view.Medium, Title: "A block that may be refused"}, provider.Ahead(p.Transcript, p.Last))
		}
	},
}

// foresee reports faults that no request has been refused for yet.
func (p *Pass) foresee(f view.Finding, faults []provider.Fault) {
	if len(faults) == 0 {
		return
	}
	for _, fault := range faults {
		f.Positions = append(f.Positions, p.atItem(fault.Item))
	}
	f.Explanation = fmt.Sprintf("The history holds %s. A request with it is refused, which puts the whole context out of reach.", faults[0])
	p.remedy(&f, view.RepairStrategy, "It "+faults[0].Remedy+", and keeps all the rest.")
	p.Report(f)
}
