// Package markdown finds code fences, and quotes transcript text so that it stays text.
package markdown

import (
	"strings"

	"carryover/core/internal/text/clip"
)

// Block quotes text in a fence that nothing inside it can close.
func Block(text string) string {
	fence := FenceFor(text, Backticks)
	return "\n" + fence + "text\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n"
}

// Span quotes the start of text within a line.
func Span(text string) string {
	text = clip.Line(text, 200)
	ticks := FenceFor(text, "`")
	if len(ticks) > 1 || text == "" {
		text = " " + text + " "
	}
	return ticks + text + ticks
}
