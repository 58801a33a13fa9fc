package view

import (
	"strings"
	"unicode/utf8"
)

// Table is a Markdown table. Its cells are Markdown already, so text from a file must be escaped first.
type Table struct {
	Head  []string
	Right func(column int) bool // which columns hold figures
	Rows  [][]string
	// Padded makes the columns line up in a terminal too.
	Padded bool
}

func (t Table) String() string {
	widths := make([]int, len(t.Head))
	if t.Padded {
		for _, row := range append([][]string{t.Head}, t.Rows...) {
			for i, cell := range row {
				widths[i] = max(widths[i], utf8.RuneCountInString(cell))
			}
		}
	}
	var out strings.Builder
	writeRow := func(row []string) {
		for i, cell := range row {
			if padding := strings.Repeat(" ", max(0, widths[i]-utf8.RuneCountInString(cell))); t.Right(i) {
				cell = padding + cell
			} else {
				cell += padding
			}
			if cell != "" {
				cell += " "
			}
			out.WriteString("| " + cell)
		}
		out.WriteString("|\n")
	}
	writeRow(t.Head)
	if rule := t.rule(widths); t.Padded {
		writeRow(rule)
	} else {
		out.WriteString("|" + strings.Join(rule, "|") + "|\n")
	}
	for _, row := range t.Rows {
		writeRow(row)
	}
	return out.String()
}

func (t Table) rule(widths []int) []string {
	rule := make([]string, len(widths))
	for i, width := range widths {
		end := "-"
		if t.Right(i) {
			end = ":"
		}
		rule[i] = strings.Repeat("-", max(2, width-1)) + end
	}
	return rule
}
