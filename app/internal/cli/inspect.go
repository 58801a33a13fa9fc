//go:build !js

package cli

import (
	"fmt"
	"strings"

	"carryover/core/view"
)

type inspectCommand struct {
	JSON bool `name:"json" help:"Print JSON, with a row for every request."`
	cutFlags
	File string `arg:"" help:"The transcript, or - for standard input."`
}

type inspection struct {
	view.Overview
	Budget   view.Budget    `json:"budget"`
	Requests []view.Request `json:"requests"`
	Findings []view.Finding `json:"findings"`
}

func (c *inspectCommand) Run(term *terminal) error {
	session, err := term.open(c.File)
	if err != nil {
		return err
	}
	budget, err := session.Budget(c.cut())
	if err != nil {
		return err
	}
	findings, err := session.Findings(int(c.Window))
	if err != nil {
		return err
	}
	report := inspection{session.Overview(), budget, session.Requests(), findings}
	term.warn(report.Warnings...)
	if c.JSON {
		return printJSON(term, report)
	}
	related, err := describeLinks(report.Links, c.File, term.with)
	if err != nil {
		return err
	}
	return term.print(report.text() + related)
}

func (r inspection) text() string {
	var out strings.Builder
	b, counts := r.Budget, r.Counts
	fmt.Fprintf(&out, "%s: %s\n", r.Name, strings.Join(strings.Fields(r.FormatName+" "+r.Version+" "+r.Model), " "))
	fmt.Fprintf(&out, "%s, %s, %s, %s\n\n", view.Plural(counts.Prompts, "prompt"), view.Plural(counts.Requests, "request"),
		view.Plural(counts.ToolCalls, "tool call"), view.Plural(counts.Compactions, "compaction"))
	if r.Lacks != "" {
		out.WriteString(r.Lacks + "\n\n")
	}
	fmt.Fprintf(&out, "Window  %11s  %s\n", view.Number(b.Window), b.WindowSource)
	fmt.Fprintf(&out, "Used    %11s  %s\n", view.Number(b.Used), b.Basis)
	fmt.Fprintf(&out, "Free    %11s\n\nBy kind (estimates)\n", view.Number(b.Free))
	for _, band := range b.Bands {
		line := fmt.Sprintf("  %-10s %9s  %3.0f%%  %s", band.Kind, view.Number(band.Tokens), 100*float64(band.Tokens)/float64(b.Used), band.About)
		fmt.Fprintln(&out, strings.TrimRight(line, " "))
	}
	out.WriteString("\nLargest items\n")
	for _, row := range b.Largest {
		place := row.Place()
		if row.Origin != "" {
			place = "inherited"
		}
		fmt.Fprintf(&out, "  %9s  %-11s %s: %.70s\n", view.Number(row.Tokens), place, row.Label, row.Preview)
	}
	fmt.Fprintf(&out, "\n%s\n", r.Calibration.About)
	return out.String() + findingsText(r.Findings)
}
