package handover

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/facts/shell"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// lastSteps offers the latest calls that worked, with what they gave if that is short. Files, checks and commits have their own lists.
func (s *selection) lastSteps() []piece {
	const most, latest, furthest, short = 30, 3, 400, 140
	isListed := func(f *facts.Fact) bool { return f.Kind != view.BranchFact }
	var pieces []piece
	seen := map[string]bool{}
	for _, item := range slices.Backward(s.Past[max(0, len(s.Past)-furthest):]) {
		tool := item.Tool
		if item.Kind != transcript.Result || item.Failed || slices.ContainsFunc(s.Facts.StatedBy(item), isListed) || !isStep(tool) {
			continue
		}
		line := s.callOf(tool)
		isLatest := len(seen) < latest
		if seen[line] || tool.Class == transcript.SearchTool && !isLatest {
			continue
		}
		seen[line] = true
		if !isLatest && s.isOldLook(item) { // what it printed may have changed since
			continue
		}
		switch output := shell.Output(item); {
		case len(output) <= short || isLatest:
			line = strings.TrimSuffix(line+" → "+s.opening(item), " → ")
		case len(output) <= 10*short && link.In(output): // such as that of what it has made
			line += " → " + s.line(link.Find(output), short)
		}
		if pieces = append(pieces, piece{section: notes.Steps, order: item.ID, text: line, source: item}); len(pieces) == most {
			break
		}
	}
	return pieces
}

// isOldLook is true of a command of an earlier request that only printed something.
func (s *selection) isOldLook(result *transcript.Item) bool {
	return s.latest.Prompt != nil && result.ID < s.latest.Prompt.ID && result.Tool.Class == transcript.ShellTool &&
		!slices.ContainsFunc(shell.Parse(result.Tool.Target, ""), shell.Command.Acts)
}

var link = pattern.New(`https?://[^\s"'<>)\\]+`)

// isStep is false of a call that only waits for a command that is running.
func isStep(tool *transcript.Tool) bool {
	isPoll := tool.Name == "wait" || tool.Name == "write_stdin" || strings.Contains(tool.Target, "tools.write_stdin(")
	return !isPoll && tool.Class != transcript.PlanTool && len(tool.Paths) == 0 && tool.Target != ""
}

// mended names the latest tests that failed and now pass, as those are the tests that cover the work.
func (s *selection) mended() []piece {
	const most = 4
	var pieces []piece
	if slices.ContainsFunc(s.held(view.CheckFact), func(f *facts.Fact) bool { return f.Failed }) {
		return nil
	}
	for _, f := range slices.Backward(s.Facts.Ended(0, s.end)) {
		if f.Kind != view.CheckFact || !f.Failed {
			continue
		}
		_, complaint, _ := strings.Cut(f.Text, " FAILED")
		for name := range prose.Names(complaint) {
			isNew := !slices.ContainsFunc(pieces, func(p piece) bool { return p.text == name })
			if prose.StartsWithAny(name, "Test", "test_") && !strings.Contains(name, ".") && isNew {
				pieces = append(pieces, piece{section: notes.Steps, order: -1, label: "Failed earlier, and not since: ", text: name, listed: true})
			}
		}
		if len(pieces) >= most {
			break
		}
	}
	return pieces
}
