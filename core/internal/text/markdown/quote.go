// Package markdown puts transcript text into Markdown, where it must stay text.
package markdown

import (
	"strings"

	"carryover/core/internal/text/clip"
)

// Block quotes text in a fence that nothing inside it can close.
func Block(text string) string {
	fence := strings.Repeat("`", max(3, longestBacktickRun(text)+1))
	return "\n" + fence + "text\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n"
}

// Span quotes the start of text within a line.
func Span(text string) string {
	text = clip.Line(text, 200)
	ticks := strings.Repeat("`", longestBacktickRun(text)+1)
	if len(ticks) > 1 || text == "" {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

func longestBacktickRun(text string) int {
	longest, run := 0, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
