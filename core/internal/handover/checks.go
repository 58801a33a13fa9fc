package handover

import (
	"iter"
	"regexp"
	"slices"

	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// commandStart is where a command begins, past its environment and whatever only launches it.
const commandStart = `(^|[;&|] *)` +
	`(\w+=\S+ |env |time |timeout \d+ |npx |(uv|poetry) run |python3? -m |(bundle|pnpm) exec |mise (exec|x) -- )*`

// The programs that run a named task, such as "test".
const (
	lintRunners  = `go|cargo|npm|pnpm|yarn|bun|make|just|mise`
	buildRunners = lintRunners + `|mvn|\S*gradlew?|dotnet|swift|zig|bazel`
	testRunners  = buildRunners + `|deno|mix|rake`
)

// checkCommands match a run of the tests, of the build and of the linter.
var checkCommands = []*regexp.Regexp{
	checkCommand(testRunners, `test|check|ci`, `pytest|unittest|jest|vitest|rspec|phpunit|ctest|tox`),
	checkCommand(buildRunners, `build|compile|typecheck`, `tsc|xcodebuild`),
	checkCommand(lintRunners, `lint|vet|clippy`, `golangci-lint|eslint|ruff|mypy`),
}

// checkCommand matches one of the runners with one of the tasks, or one of the programs.
func checkCommand(runners, tasks, programs string) *regexp.Regexp {
	return regexp.MustCompile(commandStart + `((` + runners + `)( -\S+)*( run)? (` + tasks + `)|` + programs + `)\b`)
}

// checkCues spare most commands the patterns.
var checkCues = []string{
	"test", "check", " ci", "spec", "jest", "tox", "unit",
	"build", "compile", "tsc",
	"lint", "vet", "clippy", "ruff", "mypy",
}

// checkKinds has a bit for each of checkCommands.
type checkKinds uint8

func (m *Cache) checksOf(command *transcript.Tool) checkKinds {
	return m.checks.of(command, func() (kinds checkKinds) {
		if !prose.ContainsAny(command.Target, checkCues...) {
			return 0
		}
		for i, pattern := range checkCommands {
			if pattern.MatchString(command.Target) {
				kinds |= 1 << i
			}
		}
		return kinds
	})
}

// checks give the last run of the tests, of the build and of the linter.
func (s *selection) checks() iter.Seq[piece] {
	const furthest = 300 // commands back
	var pieces []piece
	wanted, edits, commands := checkKinds(1<<len(checkCommands)-1), 0, 0
	for i, e := range slices.Backward(s.entries) {
		tool := e.Item.Tool
		switch {
		case e.Item.Kind != transcript.Result || wanted == 0 || commands == furthest:
		case tool.Class == transcript.EditTool && !e.Item.Failed:
			edits++
		case tool.Class == transcript.ShellTool && len(tool.Paths) == 0:
			commands++
			if kinds := s.Cache.checksOf(tool); kinds&wanted != 0 {
				wanted &^= kinds
				line := "- " + s.callOf(tool) + " → " + s.outcome(i)
				if edits > 0 {
					line += " " + view.Plural(edits, "edit") + " since."
				}
				pieces = append(pieces, piece{section: checksSection, order: i, line: line, source: e.Item})
			}
		}
	}
	if len(pieces) == 0 {
		return s.earlierLines(checksSection)
	}
	return slices.Values(pieces)
}
