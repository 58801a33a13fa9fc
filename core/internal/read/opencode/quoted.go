package opencode

import (
	"strings"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/read/pasted"
	"carryover/core/internal/text/markdown"
	"carryover/core/transcript"
)

// fencing is what the code fences between two marks say of where the text stands.
type fencing struct {
	odd      bool // one is unmatched
	output   bool // it has a tool's output
	unclosed bool // and no fence that could end it
	bare     bool // the last names no language, so it could close a block
	last     bool // and nothing follows it
}

func fencingOf(text string) (f fencing) {
	opening := false
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\n")
		switch fence, info := markdown.CutFence(line); {
		case fence != "" && !strings.Contains(info, "`"):
			f.odd, f.bare, f.last = !f.odd, info == "", info == ""
			f.unclosed, opening = opening || f.unclosed && line != markdown.Backticks, false
		case !f.output && (line == "**Output:**" || line == "**Error:**"):
			f.output, opening = true, true
		case line != "" && line != "---":
			f.last = false
		}
	}
	return f
}

// withoutQuoted removes the marks that stand in a tool's output or in a code block, as when the agent has printed another export.
// Outputs can hold unmatched fences, so an open one counts only where a later one is left over to close it.
func withoutQuoted(b *parse.Builder, p *pasted.Prose, marks []opencodeMark) (own []opencodeMark) {
	parts, nextOdd := make([]fencing, len(marks)), make([]int, len(marks))
	end, odd := len(p.Text), 0
	for i := len(marks) - 1; i >= 0; i-- {
		parts[i], nextOdd[i] = fencingOf(p.Text[marks[i].line.Start:end]), odd
		if end = marks[i].line.Start; parts[i].odd {
			odd = i
		}
	}
	for i := 0; i < len(marks); i++ {
		own = append(own, marks[i])
		part, closer := parts[i], nextOdd[i]
		inOutput := part.output && marks[i].kind == transcript.Call
		closes := closer > 0 && parts[closer].bare && !parts[closer].output
		switch {
		case i+1 == len(marks):
			continue
		case inOutput && part.unclosed && closer == 0: // the file ends inside it, or its fences do not add up
			for closer = i + 1; closer+1 < len(marks) && !parts[closer].bare; {
				closer++
			}
		case inOutput && part.unclosed, part.odd && closes:
		case inOutput && marks[i+1].kind == transcript.User && closes && (parts[closer].last || closer == i+1):
			// The output wrote its own closing fence.
		default:
			continue
		}
		b.Warn(marks[i+1].line.Number, "this heading stands inside a code fence, so it was read as text, like any others up to line %d",
			marks[closer].line.Number)
		i = closer
	}
	return own
}
