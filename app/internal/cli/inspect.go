//go:build !js

package cli

import (
	"cmp"
	"fmt"
	"strings"

	"carryover/core/view"
)

type inspectCommand struct {
	JSON bool `name:"json" help:"Print JSON, with a row for every request."`
	cutFlags
	sessionArg
}

type inspectReport struct {
	view.Overview
	Budget   view.Budget    `json:"budget"`
	Requests []view.Request `json:"requests"`
	Findings []view.Finding `json:"findings"`
}

func (c *inspectCommand) Run(term *terminal) error {
	if err := c.orNewest(term); err != nil {
		return err
	}
	session, err := term.files.Open(c.File)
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
	report := inspectReport{session.Overview(), budget, session.Requests(), findings}
	term.warn(report.Warnings...)
	if c.JSON {
		return printJSON(term, report)
	}
	if len(report.Links) == 0 {
		return term.print(report.text())
	}
	places, err := term.files.Locate(c.File, report.Links)
	if err != nil {
		return err
	}
	return term.print(report.text() + linksText(report.Links, places))
}

func (r inspectReport) text() string {
	var out strings.Builder
	b, counts := r.Budget, r.Counts
	fmt.Fprintf(&out, "%s: %s\n", r.Name, strings.Join(strings.Fields(r.FormatName+" "+r.Version+" "+r.Model), " "))
	fmt.Fprintf(&out, "%s, %s, %s, %s\n\n", view.Plural(counts.Prompts, "prompt"), view.Plural(counts.Requests, "request"),
		view.Plural(counts.ToolCalls, "tool call"), view.Plural(counts.Compactions, "compaction"))
	if note := strings.TrimSpace(r.Lacks + " " + r.Unchecked); note != "" {
		out.WriteString(note + "\n\n")
	}
	fmt.Fprintf(&out, "Window  %11s  %s\n", view.Number(b.Window), b.WindowSource)
	if b.Margin > 0 {
		b.Basis += fmt.Sprintf(" (±%d%%)", b.Margin)
	}
	fmt.Fprintf(&out, "Used    %11s  %s\n", view.Number(b.Used), b.Basis)
	fmt.Fprintf(&out, "Free    %11s\n\nBy kind (estimates)\n", view.Number(b.Free))
	for _, band := range b.Bands {
		percent := 100 * float64(band.Tokens) / float64(b.Used)
		line := fmt.Sprintf("  %-10s %9s  %3.0f%%  %s", band.Kind, view.Number(band.Tokens), percent, band.About)
		fmt.Fprintln(&out, strings.TrimRight(line, " "))
	}
	out.WriteString("\nLargest items (\"carryover serve FILE\" lists all)\n")
	for _, row := range b.Largest {
		place := row.Place()
		if row.Origin != "" {
			place = "inherited"
		}
		fmt.Fprintf(&out, "  %9s  %-11s %s: %.70s\n", view.Number(row.Tokens), place, row.Label, row.Preview)
	}
	fmt.Fprintf(&out, "\n%s\n", r.Calibration.About)
	return out.String() + errorsText(r.Errors) + findingsText(r.Findings)
}

func errorsText(errors []view.APIError) string {
	const most, longest = 5, 300
	if len(errors) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("\nAPI errors, the latest first\n")
	for _, e := range errors[:min(len(errors), most)] {
		fmt.Fprintf(&out, "  %s: %s\n", e.Title(), shortened(e.Text, longest))
	}
	if more := len(errors) - most; more > 0 {
		fmt.Fprintf(&out, "  and %s more, in --json\n", view.Number(more))
	}
	return out.String()
}

// shortened is the start of a text, on one line.
func shortened(text string, longest int) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > longest {
		line = append(line[:longest], '…')
	}
	return string(line)
}

func findingsText(findings []view.Finding) string {
	if len(findings) == 0 {
		return "\nNo findings.\n"
	}
	var out strings.Builder
	out.WriteString("\n" + view.FindingsHeadline(findings) + "\n\nFindings\n")
	for _, f := range findings {
		var places []string
		for _, position := range f.FirstPositions() {
			places = append(places, position.Label)
		}
		if more := f.Count - len(places); more > 0 {
			places = append(places, "and "+view.Number(more)+" more, in --json")
		}
		fmt.Fprintf(&out, "\n  %-6s  %s (%s)", strings.ToUpper(string(f.Priority)), f.Title, f.Check)
		if f.Harm == view.Waste {
			fmt.Fprintf(&out, ", about %s tokens", view.Number(f.Tokens))
		}
		out.WriteString("\n")
		lines := []string{"At " + strings.Join(places, ", ") + ".", f.Explanation}
		if f.Quote != "" {
			lines = append(lines, "“"+shortened(f.Quote, 100)+"”")
		}
		for _, line := range append(lines, "Fix: "+f.Fix) {
			fmt.Fprintf(&out, "          %s\n", line)
		}
	}
	return out.String()
}

// linksText says where each of a transcript's other files is.
func linksText(links []view.Link, places []string) string {
	var out strings.Builder
	out.WriteString("\nRelated files\n")
	for i, link := range links {
		fmt.Fprintf(&out, "  %-12s  %s\n", link.Kind, cmp.Or(places[i], link.Name+" (missing)"))
	}
	return out.String()
}
