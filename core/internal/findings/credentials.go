package findings

import (
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/secret"
	"carryover/core/view"
)

var credentials = Check{
	Name: "credentials",
	Doc:  "A key, token or password anywhere in the transcript's text.",
	Run: func(p *Pass) {
		f := view.Finding{Priority: view.High, Title: "Credentials in the transcript"}
		var kinds []string
		for _, item := range p.Items {
			found := secret.Find(item.Original())
			if len(found) == 0 {
				continue
			}
			p.addItem(&f, item)
			for _, s := range found {
				if !slices.Contains(kinds, s.Kind) {
					kinds = append(kinds, s.Kind)
				}
			}
		}
		f.Explanation = fmt.Sprintf("Found in %s: %s. They are in this file as plain text, and a summary or an export can carry them on.",
			view.Plural(len(f.Positions), "item"), strings.Join(kinds[:min(len(kinds), 8)], ", "))
		f.Fix = "Replace any that are real before you share the file. For an export, choose “Mask secrets”, or pass --mask-secrets."
		p.Report(f)
	},
}
