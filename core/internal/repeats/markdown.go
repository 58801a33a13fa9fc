package repeats

import (
	"fmt"
	"strconv"
	"strings"

	"carryover/core/internal/text/markdown"
	"carryover/core/view"
)

// Markdown writes the review of the transcript with the given name.
func Markdown(name string, review view.Repeats) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Duplication review\n\n%s, %s.\n\n", markdown.Span(name), view.Plural(review.Turns, "turn"))
	if len(review.Blocks) == 0 {
		return out.String() + "No injected text repeats what the model already has.\n"
	}
	projection := "Over " + view.Plural(review.ProjectedTurns, "turn")
	fmt.Fprintf(&out, "**%s tokens per turn** repeat what the model already has: %s so far, and **%s** %s.\n\n",
		view.Number(review.TokensPerTurn), view.Number(review.Total), view.Number(review.Projected), strings.ToLower(projection))
	table := view.Table{
		Head:  []string{"", "Priority", "Finding", "Per turn", "So far", projection},
		Right: func(column int) bool { return column == 0 || column > 2 },
	}
	for i, b := range review.Blocks {
		table.Rows = append(table.Rows, []string{
			strconv.Itoa(i + 1), strings.ToUpper(string(b.Priority)), b.Title,
			view.Number(b.TokensPerTurn), view.Number(b.Total), view.Number(b.Projected),
		})
	}
	fmt.Fprintf(&out, "%s\n%s\n", table, review.About)
	for i, b := range review.Blocks {
		b.Duplicates, b.Position.Label = markdown.Inert(b.Duplicates), markdown.Inert(b.Position.Label) // they can name a file
		fmt.Fprintf(&out, "\n## %d. %s (%s)\n\n- **Duplicates** %s.\n- **Costs** %s tokens per turn, in %s.\n- **Fix:** %s\n\nAs at %s:\n%s",
			i+1, b.Title, strings.ToUpper(string(b.Priority)), b.Duplicates, view.Number(b.TokensPerTurn), view.Plural(b.Copies, "message"), b.Fix,
			b.Position.Label, markdown.Block(b.Text))
	}
	return out.String()
}
