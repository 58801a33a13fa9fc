package replay

import (
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/text/markdown"
	"carryover/core/view"
)

// Report writes a comparison as Markdown, whose tables also line up in a terminal.
func Report(c view.Comparison) []byte {
	var out strings.Builder
	out.WriteString("# Compaction replayed by Carryover\n\n")
	for _, file := range c.Files {
		fmt.Fprintf(&out, "- %s: %s, %s, a window of %s",
			literal(file.File), literal(file.Agent), view.Plural(file.Requests, "request"), view.Number(file.Window))
		if file.SweepOnly {
			out.WriteString(" (in the sweep only)")
		}
		out.WriteByte('\n')
	}
	out.WriteString("\n" + view.HeldFixed + "\n")
	if len(c.Strategies) > 0 {
		out.WriteString("\n" + table("Strategy", c.Strategies, view.Replay.Label))
	}
	if len(c.Sweep) > 0 {
		writeSweep(&out, c.Sweep)
	}
	for _, file := range c.Files {
		if len(file.Strategies) > 0 {
			fmt.Fprintf(&out, "\n## In %s\n\n%s", literal(file.File), table("Strategy", file.Strategies, view.Replay.Label))
		}
	}
	writeNotes(&out, c)
	for _, r := range c.Strategies {
		if len(r.Quotes) > 0 {
			fmt.Fprintf(&out, "\n## Lost under %s\n\n", literal(r.Label()))
			for _, quote := range r.Quotes {
				out.WriteString("    " + oneLine(quote) + "\n") // a code block, which nothing can close
			}
		}
	}
	return []byte(out.String())
}

func writeSweep(out *strings.Builder, sweep []view.Replay) {
	label := func(r view.Replay) string { return r.Label() + " at " + r.Sweep.Value }
	fmt.Fprintf(out, "\n## Sweep of %s\n\n%s", literal(sweep[0].Sweep.Key), table("Setting", sweep, label))
	for _, r := range sweep {
		if r.AgentSetting != "" {
			fmt.Fprintf(out, "\n%s:\n\n    %s\n", literal(label(r)), strings.ReplaceAll(r.AgentSetting, "\n", "\n    "))
		}
	}
}

func writeNotes(out *strings.Builder, c view.Comparison) {
	notes := []string{"Sizes and costs are estimates. In a range of losses, " +
		"the top also counts what was left to a stand-in or an encrypted summary, or may have been paraphrased."}
	for _, r := range c.Strategies {
		for _, warning := range r.Warnings {
			notes = append(notes, r.Label()+": "+warning)
		}
	}
	for _, file := range c.Files {
		for _, price := range file.Prices {
			if !slices.Contains(notes, price.String()) {
				notes = append(notes, price.String())
			}
		}
		own := file.Notes
		if file.Check != nil {
			own = append([]string{file.Check.Describe(file.Unit)}, own...)
		}
		for _, note := range own {
			if len(c.Files) > 1 {
				note = file.File + ": " + note
			}
			notes = append(notes, note)
		}
	}
	out.WriteString("\n## Notes\n\n")
	for _, note := range notes {
		out.WriteString("- " + literal(note) + "\n")
	}
}

func table(first string, replays []view.Replay, label func(view.Replay) string) string {
	t := view.Table{Head: []string{first}, Right: func(column int) bool { return column > 0 }, Padded: true}
	for _, r := range replays {
		t.Rows = append(t.Rows, []string{literal(label(r))})
	}
	for _, measure := range view.Measures(replays[0].Unit) {
		t.Head = append(t.Head, measure.Title)
		for i, r := range replays {
			t.Rows[i] = append(t.Rows[i], measure.Of(r))
		}
	}
	return t.String()
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

var markup = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "[", `\[`, "]", `\]`, "<", "&lt;", "&", "&amp;", "|", `\|`,
	"@", "@&#8203;", "://", ":&#8203;//")

// literal keeps a name from a file from becoming markup, a link or a mention.
func literal(text string) string {
	return markdown.Inert(markup.Replace(oneLine(text)))
}
