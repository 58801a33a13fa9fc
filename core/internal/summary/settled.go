package summary

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// gatherSettled takes the agent's statements of how something now behaves, and
// the checks that passed. A later line on the same subject replaces an earlier one.
func (g *gatherer) gatherSettled(seen []transcript.Entry) {
	lines := g.earlier[settled]
	edited := false // in this turn: a review's remarks are not the settled state
	for _, e := range seen {
		switch tool := e.Item.Tool; {
		case e.Item.IsPrompt() || e.Item.Kind == transcript.Call:
			edited = !e.Item.IsPrompt() && (edited || tool.Class == transcript.EditTool)
		case e.Item.Kind == transcript.Assistant && edited:
			for _, sentence := range prose.Sentences(clip.Head(e.Text, 6000)) {
				if g.rejected[e.Item] == "" && statesBehaviour(sentence) {
					lines = append(lines, g.relative(clip.Line(sentence, 320)))
				}
			}
		case facts.HasOutcome(e) && tool.Class == transcript.ShellTool && !strings.Contains(tool.Target, "\n"):
			parts := partsOf(tool)
			place := ""
			if folder, moves := strings.CutPrefix(parts[0], "cd "); moves && folder != g.directory {
				place = "cd " + folder + " && "
			}
			checks, outcome := slices.DeleteFunc(parts, func(part string) bool { return !isCheck(part) }), "`. It passed when last run."
			if len(checks) > 0 && facts.HasFailed(e) {
				checks, outcome = []string{strings.Join(checks, " && ")}, "`. It failed when last run."
			}
			for _, check := range checks {
				lines = append(lines, checkWith+g.relative(place+check)+outcome)
			}
		}
	}
	const mostChecks = 4
	subjects, checks := map[string]bool{}, 0
	for _, line := range slices.Backward(lines) {
		subject, _, _ := strings.Cut(line, " now ")
		subject, _, _ = strings.Cut(subject, " no longer ")
		isCheck := strings.HasPrefix(line, checkWith)
		if isCheck {
			subject, _, _ = strings.Cut(line, "`. It ")
		}
		if subject = normal(subject); !subjects[subject] && (!isCheck || checks < mostChecks) {
			if g.add(settled, line); isCheck {
				checks++
			}
		}
		subjects[subject] = true
	}
	slices.Reverse(g.fresh[settled])
	g.earlier[settled] = nil
}

func statesBehaviour(sentence string) bool {
	const shortest = 30
	words := prose.Spaced(sentence)
	opening, _, _ := strings.Cut(sentence, " ") // "Checking that…" is narration
	if len(sentence) <= shortest || strings.HasSuffix(opening, "ing") || strings.HasSuffix(sentence, ":") {
		return false
	}
	return prose.ContainsAny(words, " now ", " no longer ") &&
		!prose.StartsWithAny(words, " now ", " it ", " this ", " that ", " they ", " but ", " and ", " so ", " right now") &&
		!prose.ContainsAny(words, " i ", " i'", " me ", " we ", " let's ", " for now ", " right now ", " is now clear")
}

var (
	neverChecks = []string{"git", "gh", "grep", "rg", "ls", "cat", "cd", "find", "rm", "mkdir", "echo", "which", "test", "sed"}
	checkWords  = []string{"test", "pytest", "vitest", "jest", "build", "lint", "vet", "check", "tsc", "typecheck", "make", "unittest"}
)

// isCheck reports whether a command is a short one that tests, builds or lints.
func isCheck(command string) bool {
	const longest = 160
	words := slices.DeleteFunc(strings.Fields(command), func(word string) bool { return strings.Contains(word, "=") })
	if len(command) > longest || len(words) == 0 || slices.Contains(neverChecks, words[0]) {
		return false
	}
	return slices.ContainsFunc(words[:min(4, len(words))], func(word string) bool {
		word, _, _ = strings.Cut(word, ":")
		return slices.Contains(checkWords, word)
	})
}
