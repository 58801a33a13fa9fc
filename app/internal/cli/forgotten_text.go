//go:build !js

package cli

import (
	"cmp"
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

// listedOfAKind bounds each list of the text; the JSON has all.
const listedOfAKind = 8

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

func tallyText(t view.Tally) string {
	return fmt.Sprintf("lost %s of %s", t.Range(), view.Plural(t.Total(), "fact"))
}

func (r forgottenReport) text(at int) string {
	var out strings.Builder
	if len(r.Recorded) == 0 {
		out.WriteString("No compaction is recorded.\n\n")
	}
	for _, a := range r.Recorded {
		out.WriteString(recordedTitle(a.Compaction))
		if !a.Time.IsZero() {
			out.WriteString(", " + a.Time.UTC().Format(time.DateTime) + " UTC")
		}
		fmt.Fprintf(&out, "\nAbout %s → %s tokens; %s.\n", view.Number(a.Before), view.Number(a.After), tallyText(a.Tally))
		if a.Author == view.Encrypted {
			out.WriteString("Its summary is encrypted, so what went into it is unknowable.\n")
		}
		listFacts(&out, a.Facts, func(row view.FactRow) string { return fmt.Sprintf("%-13s", row.Fates[0].Verdict) })
		listNeeds(&out, a.Needs)
		out.WriteString("\n")
	}

	fmt.Fprintf(&out, "Simulated %s\n", cutName(at))
	first := slices.IndexFunc(r.Facts.Columns, func(c view.FactColumn) bool { return c.Strategy != "" })
	for i, column := range r.Facts.Columns[first:] {
		fmt.Fprintf(&out, "  %d. %s: %s", i+1, column.Name, tallyText(column.Tally))
		if column.Earlier > 0 {
			fmt.Fprintf(&out, ", %s of them already in a recorded compaction", view.Number(column.Earlier))
		}
		out.WriteString("\n")
	}
	listFacts(&out, r.Facts.Rows, func(row view.FactRow) string {
		var marks []string
		for _, fate := range row.Fates[first:] {
			marks = append(marks, fate.Verdict.Sign())
		}
		return strings.Join(marks, " ")
	})
	out.WriteString("\nA sign for each strategy, in order:")
	for _, verdict := range view.Verdicts {
		fmt.Fprintf(&out, "\n  %s %s", verdict.Sign(), verdict)
	}
	return out.String() + "\n"
}

func listFacts(out *strings.Builder, rows []view.FactRow, fate func(view.FactRow) string) {
	for _, kind := range view.FactKinds {
		ofKind := slices.DeleteFunc(slices.Clone(rows), func(row view.FactRow) bool { return row.Kind != kind })
		if len(ofKind) > 0 {
			fmt.Fprintf(out, "  %s (%s)\n", kind.Heading(), view.Number(len(ofKind)))
		}
		for _, row := range ofKind[:min(len(ofKind), listedOfAKind)] {
			fmt.Fprintf(out, "    %s  %-11s %s\n", fate(row), row.Source.At(), shorten(row.Text))
		}
		listRest(out, len(ofKind))
	}
}

func listNeeds(out *strings.Builder, needs []view.Need) {
	if len(needs) > 0 {
		calls, tokens := view.Plural(len(needs), "call"), view.Number(view.NeedsTokens(needs))
		fmt.Fprintf(out, "  Dropped and then needed (%s, about %s tokens)\n", calls, tokens)
	}
	largest := slices.SortedStableFunc(slices.Values(needs), func(a, b view.Need) int { return cmp.Compare(b.Tokens, a.Tokens) })
	for _, need := range largest[:min(len(needs), listedOfAKind)] {
		fmt.Fprintf(out, "    %-13s  %-11s %s (%s)\n", need.What, need.Call.At(), shorten(need.Target), view.Number(need.Tokens))
	}
	listRest(out, len(needs))
}

func listRest(out *strings.Builder, count int) {
	if count > listedOfAKind {
		fmt.Fprintf(out, "    and %s more, in --json\n", view.Number(count-listedOfAKind))
	}
}

func shorten(text string) string {
	if short := fmt.Sprintf("%.110s", text); short != text {
		return short + "…"
	}
	return text
}
