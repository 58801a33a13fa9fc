package summary

import (
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
)

// accumulate lays out the two lists that a handover accumulates, which get room
// before all else. Failures shrink before anything goes. If even then they do
// not fit, the oldest and the newest stay.
func (d *draft) accumulate(room int) (chosen [slots][]line, omitted [slots]int, used int) {
	var rules []string
	known := map[string]bool{}
	for _, text := range slices.Concat(d.earlier[directives], d.fresh[directives]) {
		if key := normal(wordingOf(text)); !known[key] {
			known[key], rules = true, append(rules, "- "+strings.TrimPrefix(text, userDirective))
		}
	}
	if !d.template.has(directives) {
		rules = nil
	}

	most := room * 4 / 5 // the rest says what the work is
	var failed []string
	for _, length := range []int{600, 300, 200, 140, 100, 70, 48} {
		failed = failed[:0]
		for _, a := range d.attempts {
			failed = append(failed, fmt.Sprintf("%d. %s", a.number, clip.Line(a.text, length)))
		}
		if size := sizeOf(failed); size <= min(room*2/5, most-sizeOf(rules)) || length <= 200 && size <= most-sizeOf(rules) {
			break
		}
	}
	chosen[directives], omitted[directives], used = fromBothEnds(directives, rules, most-min(sizeOf(failed), most/3))
	var more int
	chosen[attempts], omitted[attempts], more = fromBothEnds(attempts, failed, most-used)
	return chosen, omitted, used + more
}

func sizeOf(lines []string) int {
	size := 0
	for _, line := range lines {
		size += len(line) + 1
	}
	return size
}

// fromBothEnds takes the newest and the oldest lines in turn, while they fit.
func fromBothEnds(s slot, texts []string, room int) (lines []line, omitted, used int) {
	for n := range texts {
		i := n / 2
		if n%2 == 0 {
			i = len(texts) - 1 - i
		}
		if size := len(texts[i]) + 1; used+size <= room {
			lines, used = append(lines, line{slot: s, text: texts[i], order: i, marked: true}), used+size
		}
	}
	return lines, len(texts) - len(lines), used
}
