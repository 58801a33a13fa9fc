package findings

import (
	"fmt"

	"carryover/core/view"
)

var repeatedText = Check{
	Name: "repeated-text",
	Doc:  "Text that the agent or its harness sends again and again, although the model still has it.",
	Harm: view.Waste,
	Run: func(p *Pass) {
		var all []view.Finding
		for _, r := range p.repeats {
			all = append(all, view.Finding{
				Title: r.Title, Tokens: r.Total, Quote: r.Text, Fix: r.Fix, Positions: []view.Position{r.Position},
				Explanation: fmt.Sprintf("Sent needlessly in %s. It duplicates %s.", view.Plural(r.Copies, "message"), r.Duplicates),
			})
		}
		p.reportLargest(all, func(n int) view.Finding {
			return view.Finding{
				Title: "More repeated text", Explanation: view.Number(n) + " more texts are sent again and again.",
				Fix: "The duplication review quotes each, with its fix: `carryover repeats FILE`.",
			}
		})
	},
}
