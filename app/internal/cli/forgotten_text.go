//go:build !js

package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"carryover/core/view"
)

// forgottenReport is what the forgotten command prints, as JSON or as text.
type forgottenReport struct {
	Recorded []view.Forgotten `json:"recorded"`
	Facts    view.FactTable   `json:"facts"`
}

func recordedTitle(c view.Compaction) string {
	what := strings.TrimSpace(c.Trigger + " compaction")
	if c.Partial {
		what = "clearing of old results"
	}
	return fmt.Sprintf("Recorded %s, %s", what, c.Place)
}

func cutName(request int) string {
	if request == 0 {
		return "at the end"
	}
	return "before request " + view.Number(request)
}

// forgottenText writes a report for a terminal.
type forgottenText struct {
	strings.Builder
	all bool // nothing is folded into a count
}

func (c *forgottenCommand) text(r forgottenReport) string {
	out := &forgottenText{all: c.All}
	if len(r.Recorded) == 0 {
		out.WriteString("No compaction is recorded.\n\n")
	}
	for _, f := range r.Recorded {
		out.recorded(f)
	}
	out.simulated(r.Facts, int(c.At), c.All || len(c.Strategy) > 0 || len(r.Recorded) == 0)
	if !c.All {
		out.WriteString("\n--all lists every fact, and prints the real summaries.\n")
	}
	if slices.ContainsFunc(r.Recorded, func(f view.Forgotten) bool { return f.Reminder != "" }) {
		out.WriteString("--reminder prints what the agent still lacks, as a message to paste.\n")
	}
	return out.String()
}

func (out *forgottenText) recorded(f view.Forgotten) {
	out.WriteString(recordedTitle(f.Compaction))
	if !f.Time.IsZero() {
		out.WriteString(", " + f.Time.UTC().Format(time.DateTime) + " UTC")
	}
	fmt.Fprintf(out, "\n%s\n", f.Headline())
	out.facts("Lost", f.Losses())
	out.facts(f.DoubtsHeading(), f.Doubts())
	if out.all {
		out.facts("Kept in other words", f.Reworded())
		out.facts("Not scored", slices.DeleteFunc(slices.Clone(f.Facts), func(row view.FactRow) bool { return !row.Minor }))
		out.needs(f.Needs)
	} else {
		out.facts(view.RemarksHeading, f.FewRemarks())
	}
	fmt.Fprintf(out, "\n  About %s → %s tokens; %s.\n", view.Number(f.Before), view.Number(f.After), f.Tally.Score())
	if n := len(f.Reworded()); n > 0 && !out.all {
		fmt.Fprintf(out, "  Kept in other words: %s.\n", view.Plural(n, "fact"))
	}
	if folded := f.Folded(); folded != "" && !out.all {
		out.WriteString("  " + folded + "\n")
	}
	if len(f.Needs) > 0 {
		fmt.Fprintf(out, "  Dropped and then needed: %s, about %s tokens.\n",
			view.Plural(len(f.Needs), "call"), view.Number(view.NeedsTokens(f.Needs)))
	}
	if out.all && f.Summary != "" {
		fmt.Fprintf(out, "\n  Its summary\n    │ %s\n", strings.ReplaceAll(f.Summary, "\n", "\n    │ "))
	}
	out.WriteString("\n")
}

// list writes a heading and the first rows, and says how to see the rest.
func (out *forgottenText) list(heading string, rows []view.FactRow, write func(view.FactRow)) {
	if len(rows) == 0 {
		return
	}
	shown := rows
	if !out.all {
		shown = view.Few(rows)
	}
	out.WriteString("\n  " + heading + "\n")
	for _, row := range shown {
		write(row)
	}
	if rest := len(rows) - len(shown); rest > 0 {
		fmt.Fprintf(out, "    and %s more, with --all\n", view.Number(rest))
	}
}

func (out *forgottenText) facts(heading string, rows []view.FactRow) {
	out.list(heading, rows, func(row view.FactRow) {
		fate := row.Fates[0]
		sign := ""
		if row.Minor && out.all { // whose list mixes verdicts
			sign = fate.Verdict.Sign() + " "
		}
		fmt.Fprintf(out, "    %s%-10s %s: %s\n", sign, row.Source.At(), row.Label(), row.Text)
		if gone := row.Gone(); gone != "" {
			fmt.Fprintf(out, "    %-10s gone: %s\n", "", gone)
		}
		if fate.Passage != "" && !row.Minor {
			fmt.Fprintf(out, "    %-10s nearest: %s\n", "", fate.Passage)
		}
	})
}

func (out *forgottenText) needs(needs []view.Need) {
	if len(needs) > 0 {
		out.WriteString("\n  Needed again\n")
	}
	for _, need := range needs {
		target := strings.Join(strings.Fields(need.Target), " ")
		fmt.Fprintf(out, "    %-10s %s: %s (%s)\n", need.Call.At(), need.What, target, view.Plural(need.Tokens, "token"))
	}
}

// simulated scores each strategy and, in detail, lists the facts that one of them does not keep.
func (out *forgottenText) simulated(table view.FactTable, at int, inDetail bool) {
	fmt.Fprintf(out, "Simulated %s\n", cutName(at))
	first := slices.IndexFunc(table.Columns, func(c view.FactColumn) bool { return c.Strategy != "" })
	for i, column := range table.Columns[first:] {
		fmt.Fprintf(out, "  %d. %s: %s", i+1, column.Name, column.Tally.Score())
		if column.Earlier > 0 {
			fmt.Fprintf(out, ", %s of them already in a recorded compaction", view.Number(column.Earlier))
		}
		if caveat := column.Caveat(); caveat != "" {
			out.WriteString(" (" + caveat + ")")
		}
		out.WriteString("\n")
	}
	if !inDetail {
		return
	}
	isGone := func(j view.Judgement) bool { return !j.Verdict.Kept() }
	rows := slices.DeleteFunc(slices.Clone(table.Rows), func(row view.FactRow) bool {
		return !out.all && (row.Minor || !slices.ContainsFunc(row.Fates[first:], isGone))
	})
	used := map[view.Verdict]bool{}
	out.list("Under each, in that order", rows, func(row view.FactRow) {
		out.WriteString("   ")
		for _, fate := range row.Fates[first:] {
			used[fate.Verdict] = true
			out.WriteString(" " + fate.Verdict.Sign())
		}
		fmt.Fprintf(out, "  %-10s %s: %s\n", row.Source.At(), row.Label(), row.Text)
	})
	var key []string
	for _, verdict := range view.Verdicts {
		if used[verdict] || out.all {
			key = append(key, verdict.Sign()+" "+string(verdict))
		}
	}
	if len(key) > 0 {
		out.WriteString("\n  " + strings.Join(key, "   ") + "\n")
	}
}
