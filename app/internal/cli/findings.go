//go:build !js

package cli

import (
	"fmt"
	"strings"

	"carryover/core/view"
)

func findingsText(findings []view.Finding) string {
	if len(findings) == 0 {
		return "\nNo findings.\n"
	}
	var out strings.Builder
	out.WriteString("\nFindings\n")
	for _, f := range findings {
		var places []string
		for _, position := range f.Positions {
			places = append(places, position.Label)
		}
		if more := f.Count - len(places); more > 0 {
			places = append(places, "and "+view.Number(more)+" more")
		}
		fmt.Fprintf(&out, "\n  %-6s  %s (%s), about %s tokens\n", strings.ToUpper(string(f.Priority)), f.Title, f.Check, view.Number(f.Tokens))
		for _, line := range []string{"At " + strings.Join(places, ", ") + ".", f.Explanation, "Fix: " + f.Fix} {
			fmt.Fprintf(&out, "          %s\n", line)
		}
	}
	return out.String()
}
