package render

import (
	"strings"
	"unicode/utf8"
)

// Diff marks what a cut took out of before, and what it put in. Every cut keeps
// a start, an end or both, so no search for moved lines is needed.
func Diff(before, after string) string {
	const anchor, context = 24, 6000
	opening := 0 // a notice can stand ahead of the kept start
	if len(before) >= anchor {
		opening = max(0, strings.Index(after, before[:anchor]))
	}
	notice, after := after[:opening], after[opening:]

	head := 0
	for head < min(len(before), len(after)) && before[head] == after[head] {
		head++
	}
	for head < len(before) && !utf8.RuneStart(before[head]) {
		head--
	}
	tail := 0
	for tail < min(len(before), len(after))-head && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(before[len(before)-tail]) {
		tail--
	}
	if before != after && head+tail < min(anchor, len(before)/4) { // a chance likeness
		head, tail = 0, 0
	}

	wrap := func(tag, text string) string {
		if text == "" {
			return ""
		}
		return "<" + tag + ">" + abridged(text, context) + "</" + tag + ">"
	}
	return pre(wrap("ins", notice) + wrap("span", before[:head]) + wrap("ins", after[head:len(after)-tail]) +
		wrap("del", before[head:len(before)-tail]) + wrap("span", before[len(before)-tail:]))
}
