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
	if c.Advice.Sentence != "" {
		out.WriteString("**" + literal(c.Advice.Sentence) + "**\n\n")
		writeList(&out, c.Advice.Reasons)
	}
	if len(c.Strategies) > 0 {
		out.WriteString(table("Strategy", c.Strategies, strategyLabels(c)) + "\n")
	}
	out.WriteString(view.HeldFixed + "\n")
	if len(c.Files) > 1 && c.Advice.Compacting > 0 {
		writeSpread(&out, c)
	}
	if len(c.Sweep) > 0 {
		writeSweep(&out, c)
	}
	writeFiles(&out, c)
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

func writeList(out *strings.Builder, lines []string) {
	for _, line := range lines {
		out.WriteString("- " + literal(line) + "\n")
	}
	if len(lines) > 0 {
		out.WriteByte('\n')
	}
}

// strategyLabels numbers strategies as the advice does, and says how each comes out.
func strategyLabels(c view.Comparison) []string {
	labels := view.ReplayNames(c.Strategies)
	for i, r := range c.Strategies {
		r.Name = labels[i]
		if labels[i] = r.Label(); i < len(c.Advice.Standings) {
			labels[i] = marked(labels[i], c.Advice.Standings[i].Marks())
		}
	}
	return labels
}

func marked(label, marks string) string { return strings.TrimSuffix(label+": "+marks, ": ") }

func writeSpread(out *strings.Builder, c view.Comparison) {
	t := figureTable(append([]string{"Strategy"}, view.SpreadTitles[:]...))
	for i, s := range c.Advice.Standings {
		if spread := s.Spread(); !c.Strategies[i].IsReference() {
			t.Rows = append(t.Rows, append([]string{literal(s.Name)}, spread[:]...))
		}
	}
	fmt.Fprintf(out, "\n## Spread over the %s in which strategies compact\n\n%s", view.Plural(c.Advice.Compacting, "session"), t)
}

func writeSweep(out *strings.Builder, c view.Comparison) {
	fmt.Fprintf(out, "\n## Sweep of %s\n\n", literal(c.Sweep[0].Sweep.Key))
	var rows []view.SweptValue
	var sentences []string
	for _, advice := range c.SweepAdvice {
		rows, sentences = append(rows, advice.Rows(c.Sweep)...), append(sentences, advice.Sentence)
	}
	if len(rows) == 0 { // nobody asked for the current value
		for _, r := range c.Sweep {
			rows = append(rows, view.SweptValue{Replay: r})
		}
	}
	var replays []view.Replay
	var labels []string
	var settings strings.Builder
	for _, row := range rows {
		label := row.Label() + " at " + row.Sweep.Value
		if replays, labels = append(replays, row.Replay), append(labels, marked(label, row.Marks())); row.AgentSetting != "" {
			fmt.Fprintf(&settings, "\n%s:\n\n    %s\n", literal(label), strings.ReplaceAll(row.AgentSetting, "\n", "\n    "))
		}
	}
	writeList(out, sentences)
	out.WriteString(table("Setting", replays, labels) + settings.String())
}

func writeFiles(out *strings.Builder, c view.Comparison) {
	var lines []string
	for _, file := range c.Files {
		line := fmt.Sprintf("%s: %s, %s, a window of %s", file.File, file.Agent, view.Plural(file.Requests, "request"), view.Number(file.Window))
		lines = append(lines, line+". "+file.Sentence)
	}
	for _, skipped := range c.Skipped {
		lines = append(lines, skipped.File+" was skipped: "+skipped.Why)
	}
	out.WriteString("\n## Files\n\n")
	writeList(out, lines)
}

func writeNotes(out *strings.Builder, c view.Comparison) {
	notes := []string{view.AboutFigures}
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
		for _, note := range file.Remarks() {
			if len(c.Files) > 1 {
				note = file.File + ": " + note
			}
			notes = append(notes, note)
		}
	}
	out.WriteString("## Notes\n\n")
	for _, note := range notes {
		out.WriteString("- " + literal(note) + "\n")
	}
}

func figureTable(head []string) view.Table {
	return view.Table{Head: head, Right: func(column int) bool { return column > 0 }, Padded: true}
}

func table(first string, replays []view.Replay, labels []string) string {
	t := figureTable([]string{first})
	for _, label := range labels {
		t.Rows = append(t.Rows, []string{literal(label)})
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
