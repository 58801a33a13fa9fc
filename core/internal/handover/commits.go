package handover

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

var commitLine = regexp.MustCompile(`(?m)^\[([^\]\n]+ [0-9a-f]{7,})\] (.+)$`)

func mayCommit(result *transcript.Item) bool {
	ranGit := result.Tool.Class == transcript.ShellTool && strings.Contains(result.Tool.Target, "git ")
	return ranGit && strings.Contains(clip.Tail(result.Text, 3000), " changed, ")
}

// commitOf is the line for the commit that a result reports, if it does.
func (m *Cache) commitOf(result *transcript.Item) string {
	return m.commits.of(result, func() string {
		if mayCommit(result) {
			if found := commitLine.FindStringSubmatch(clip.Tail(outputOf(result.Text), 3000)); found != nil {
				return "- " + clip.Line(found[1]+": "+found[2], 160)
			}
		}
		return ""
	})
}

func (s *selection) commits() iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for i, e := range slices.Backward(s.entries) {
			if e.Item.Kind != transcript.Result || e.Item.Tool.Class != transcript.ShellTool {
				continue
			}
			if line := s.Cache.commitOf(e.Item); line != "" && !slices.Contains(s.earlier[commitsSection], line) &&
				!yield(piece{section: commitsSection, order: i, line: line, source: e.Item}) {
				return
			}
		}
		s.earlierLines(commitsSection)(yield)
	}
}
