package facts

import (
	"strings"
	"unicode"

	"carryover/core/internal/facts/shell"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// isNarration reports whether a sentence only announces the agent's next move.
func isNarration(sentence string) bool {
	words := prose.Spaced(sentence)
	return prose.ContainsAny(words, " let me ") || prose.StartsWithAny(words, " if you want", " i'm checking", " i'm reading", " i'll check")
}

// IsDecision reports whether a sentence of the agent's gives a choice, a cause or a dead end.
func IsDecision(sentence string) bool {
	const shortest = 40
	if len(sentence) <= shortest || strings.ContainsAny(sentence[len(sentence)-1:], ":?") {
		return false
	}
	if unicode.IsLower(rune(sentence[0])) || sentence[0] == '[' { // a fragment, or a link's title
		return false
	}
	words := withoutAsides(prose.Spaced(sentence))
	return (concludes(words) || weighs(words)) && !isNarration(sentence) && !isProgress(words) && !isGuess(words) && !isToolMisuse(words)
}

func concludes(words string) bool {
	return prose.ContainsAny(words,
		" because ", " root cause", " the cause ", " the bug is", " the problem is", " the issue is", " the fix is", " turns out",
		" decided", " i chose ", " we chose ", " opted ", " going with ", " stays for now", " stay for now",
		" won't work", " doesn't work", " does not work", " dead end", " reverting", " giving up", " i'm dropping ")
}

// weighs reports whether one way is preferred to another.
// With no chooser and no reason, "instead of" only describes a change or a bug.
func weighs(words string) bool {
	if !prose.ContainsAny(words, " instead", " rather than ") {
		return false
	}
	return prose.StartsWithAny(words, " using ", " keeping ", " switching ", " restoring ") || prose.ContainsAny(words,
		" since ", " so that ", " to avoid ", " otherwise ",
		" i'm using ", " i'm reusing ", " i'm keeping ", " i'm leaving ", " i'm treating ", " i'm switching to ", " i'm sticking ",
		" i am using ", " i am keeping ",
		"'ll use ", "'ll keep ", "'ll switch ", "'ll go with ", " will use ", " will keep ", " let's use ", " let's keep ",
		" i used ", " i kept ", " i left ", " i switched ", " i went with ", " reverted ")
}

// isProgress reports whether a sentence tells how the work is going.
func isProgress(words string) bool {
	return prose.ContainsAny(words, " then i'll ", " next step", " while they ", " while that runs",
		" i'm running ", " i'm rerunning ", " i'm watching ", " i'm waiting ", " i'm getting ", " i'm starting ", " i'm pulling ",
		" i'm reading ", " i'm checking ", " i'm looking ", " i'm inspecting ", " i'm reviewing ", " i'm verifying ",
		" i'm locating ", " i'm opening ", " i'm reopening ", " i'm searching ",
		" the fix is committed", " the fix is pushed", " the fix is in place",
		" the fix is done", " the fix is validated", " the fix is complete")
}

func isGuess(words string) bool {
	return prose.ContainsAny(words,
		" maybe ", " perhaps ", " might ", " i bet ", " i wonder ", " i suspect ", " should now ", " should let ")
}

// isToolMisuse reports whether a sentence is about the agent's handling of its own tools, which teaches nothing of the project.
func isToolMisuse(words string) bool {
	return prose.ContainsAny(words,
		" the sed ", " my sed ", " shell quoting",
		" the edit failed", " the edit didn't", " my edit ", " old_string",
		" the patch failed", " the patch didn't", " the patch missed", " context mismatch")
}

// withoutAsides drops what stands in brackets, where a cue only describes.
func withoutAsides(sentence string) string {
	before, rest, _ := strings.Cut(sentence, " (")
	if _, after, closed := strings.Cut(rest, ")"); closed {
		return before + withoutAsides(after)
	}
	return sentence
}

type findings struct{ b *builder }

func (d *findings) read(item *transcript.Item) {
	if item.Kind != transcript.Assistant {
		return
	}
	for _, sentence := range prose.Sentences(clip.Head(item.Text, 6000)) {
		if len(sentence) <= 400 && IsDecision(sentence) {
			d.b.say(item, Agent, view.DecisionFact, sentence)
		}
	}
}
func (d *findings) adopt(*Fact)                                {}
func (d *findings) refuse(call, item *transcript.Item)         {}
func (d *findings) readRun(*transcript.Item, *shell.Run, bool) {}
