package read

import (
	"iter"
	"strings"

	"carryover/core/internal/text/markdown"
)

// fencedLines yields each line that is not blank, and the fence whose body or closing line it is.
func (p *prose) fencedLines() iter.Seq2[textLine, *markdown.CodeBlock] {
	return func(yield func(textLine, *markdown.CodeBlock) bool) {
		fences := p.fences()
		for l := range p.lines() {
			for len(fences) > 0 && fences[0].End <= l.start {
				fences = fences[1:]
			}
			var within *markdown.CodeBlock
			if len(fences) > 0 && fences[0].From <= l.start {
				within = &fences[0]
			}
			if !yield(l, within) {
				return
			}
		}
	}
}

// opensFence reports whether the marks at the offset follow a list's marker, or end a turn's first line, as in "User: ```go".
func opensFence(line string, at int) bool {
	before, fence := line[:at], line[at:]
	if at <= 3 && strings.Trim(before, "-*+.) 0123456789") == "" {
		return true
	}
	if _, labelled := parseLabel(before); !labelled || len(strings.Fields(fence)) != 1 {
		return false
	}
	namesLanguage := len(strings.Trim(fence, "`~ \n.")) > 1
	return namesLanguage || strings.HasSuffix(strings.TrimRight(before, " *"), ":")
}
