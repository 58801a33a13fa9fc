package view

import (
	"fmt"
	"strings"

	"carryover/core/internal/text/jsonscan"
)

// MaxDepth bounds the nesting of JSON and of Markdown. It is far above any real
// one, and keeps parsers that recurse within a browser's stack.
const MaxDepth = 500

// ErrTooDeep refuses JSON over MaxDepth.
var ErrTooDeep = fmt.Errorf("the JSON is nested deeper than the limit of %d levels", MaxDepth)

// JSONDeeperThan reports whether text, which need not be valid, has more than so many brackets open at once.
func JSONDeeperThan(text string, most int) bool { return jsonscan.DeeperThan(text, most) }

// MarkdownTooDeep reports whether a line opens with enough marks and indentation to lie in over MaxDepth lists and quotes.
func MarkdownTooDeep(text string) bool {
	for line := range strings.Lines(text) {
		if len(line) <= MaxDepth/2 {
			continue
		}
		margin := line[:len(line)-len(strings.TrimLeft(line, " \t>-+*.)0123456789"))]
		if strings.Count(margin, ">")+strings.Count(margin, " ")+2*strings.Count(margin, "\t") > MaxDepth {
			return true
		}
	}
	return false
}
