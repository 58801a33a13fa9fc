package findings

import (
	"fmt"
	"strings"

	"carryover/core/view"
)

var credentials = Check{
	Name: "credentials",
	Doc:  "A key, token or password anywhere in the transcript's text.",
	Harm: view.Leak,
	Run: func(p *Pass) {
		f := view.Finding{Priority: view.High, Title: "Credentials in the transcript"}
		var texts []string
		for _, item := range p.Items {
			if p.masker.Count(item.Original()) > 0 {
				p.addItem(&f, item)
				texts = append(texts, item.Original())
			}
		}
		f.Explanation = fmt.Sprintf("Found in %s: %s. They are in this file as plain text.",
			view.Plural(len(f.Positions), "item"), strings.Join(p.masker.Kinds(texts...), ", "))
		f.Fix = "Replace any that are real before you share the file. Exports mask them, except a session for the same agent."
		p.Report(f)
	},
}
