package handover

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// failure is a call that failed at least once. It keeps its number from one state to the next.
type failure struct {
	number int
	call   string
	latest *facts.Failure // nil if only earlier notes know of it
	line   string
}

func (p *past) targetOf(tool *transcript.Tool) string {
	return clip.Line(p.relative(strings.TrimPrefix(tool.Target, "cd "+p.Directory+" && ")), 140)
}

func (p *past) callOf(tool *transcript.Tool) string {
	call := "`" + p.targetOf(tool) + "`"
	if tool.Class != transcript.ShellTool {
		call = tool.Name + " " + call
	}
	return call
}

// readFailures leaves out misused tools, such as an edit whose text did not match.
// The newest come first, and the fixed last.
func (p *past) readFailures() []*failure {
	var all []*failure
	byCall, number := map[string]*failure{}, 0
	for _, line := range p.earlier[failuresSection] {
		digits, rest, _ := strings.Cut(line, ". ")
		call, _, _ := strings.Cut(rest, " → ")
		if n, err := strconv.Atoi(digits); err == nil {
			byCall[call], number = &failure{number: n, call: call, line: line}, max(number, n)
			all = append(all, byCall[call])
		}
	}
	for _, f := range facts.Failures(p.entries) {
		tool := f.Result.Item.Tool
		if tool.Class != transcript.ShellTool && tool.Class != transcript.OtherTool && !isRejection(f.Result.Text) || tool.Target == "" {
			continue
		}
		call := p.callOf(tool)
		if byCall[call] == nil {
			number++
			byCall[call] = &failure{number: number, call: call}
			all = append(all, byCall[call])
		}
		byCall[call].latest, byCall[call].line = f, ""
	}
	rank := func(f *failure) int {
		switch {
		case f.latest == nil:
			return f.number - number - 1
		case f.latest.Fixed:
			return f.latest.Result.Item.ID - 2*len(p.Past) - number
		}
		return f.latest.Result.Item.ID
	}
	slices.SortStableFunc(all, func(a, b *failure) int { return rank(b) - rank(a) })
	return all
}

func (s *selection) failureLines() iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for _, f := range s.failures {
			p := piece{section: failuresSection, order: f.number}
			if f.latest != nil {
				if p.source = f.latest.Result.Item; f.line == "" {
					f.line = fmt.Sprintf("%d. %s → %s", f.number, f.call, s.describeFailure(f.latest))
				}
			}
			if p.line = f.line; !yield(p) {
				return
			}
		}
	}
}

func isRejection(result string) bool {
	head := clip.Head(result, 200)
	return strings.Contains(head, "user") && strings.Contains(head, "rejected")
}

// rejectionWords are what the user typed on refusing a call, which the agent files in its result.
func rejectionWords(result *transcript.Item) string {
	if result.Kind != transcript.Result || !result.Failed || !isRejection(result.Text) {
		return ""
	}
	for _, lead := range []string{"user said:", "following feedback:"} {
		if _, words, found := strings.Cut(result.Text, lead); found {
			return strings.TrimSpace(words)
		}
	}
	return ""
}

func (p *past) describeFailure(f *facts.Failure) string {
	if isRejection(f.Result.Text) {
		return "the user refused it."
	}
	text := p.errorOf(f.Result.Item)
	switch {
	case f.Fixed:
		text += " (It worked later.)"
	case f.Remark != "":
		text += " Then: " + clip.Line(p.relative(f.Remark), 200)
	}
	return text
}
