package parse

import (
	"fmt"
	"slices"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// Accepted ends a refusal, by saying what would be read.
const Accepted = "Carryover reads the sessions of Claude Code, Codex, opencode, pi, Gemini CLI, Cursor, Cline and aider, " +
	"SWE-agent trajectories, Anthropic and OpenAI requests and logs of them, copied chats and its own exports."

// mostWarnings keeps a badly damaged file from burying the page in them.
const mostWarnings = 200

type repeatedWarning struct{ index, more int }

// Warn notes something at a line that was skipped or repaired.
func (b *Builder) Warn(line int, format string, args ...any) {
	b.Warnings = append(b.Warnings, transcript.Warning{Line: line, Text: fmt.Sprintf(format, args...)})
}

// WarnOnce is for what may recur on every line: later ones are only counted.
func (b *Builder) WarnOnce(line int, text string) {
	if repeat := b.repeats[text]; repeat != nil {
		repeat.more++
		b.accounted++
		return
	}
	b.repeats[text] = &repeatedWarning{index: len(b.Warnings)}
	b.Warn(line, "%s", text)
}

// WarnUnknown notes a skipped part, such as a "role", by its name.
func (b *Builder) WarnUnknown(line int, what, name string) {
	b.WarnOnce(line, fmt.Sprintf("skipped an unknown %s %q", what, clip.Line(name, 60)))
}

// WarnOfAnotherSession notes the header of a second session in one file.
func (b *Builder) WarnOfAnotherSession(line int) {
	b.WarnOnce(line, "another session starts here, and was read as part of the first. Open one file at a time")
}

// WarnOfMissingStart notes that the first record is no header.
func (b *Builder) WarnOfMissingStart(line int) {
	b.Warn(line, "the session's header is missing, so its start may be cut off. Only what follows is shown")
	b.CutOff, b.Midway = StartCutOff, true
}

// What Transcript.CutOff says.
const (
	StartCutOff = "This file lacks the start of its session. Only what follows is shown."
	endCutOff   = "This file is cut off in the middle of line %d. Only what comes before is shown."
)

// summariseWarnings counts the repeated ones, puts all in the file's order, and cuts off a flood.
func (b *Builder) summariseWarnings() {
	for _, repeat := range b.repeats {
		if repeat.more > 0 {
			b.Warnings[repeat.index].Text += fmt.Sprintf(" (and %d more like it)", repeat.more)
		}
	}
	slices.SortStableFunc(b.Warnings, func(x, y transcript.Warning) int { return x.Line - y.Line })
	if extra := len(b.Warnings) - mostWarnings; extra > 1 {
		b.Warnings[mostWarnings].Text = fmt.Sprintf("%d more warnings from here on", extra)
		b.Warnings = b.Warnings[:mostWarnings+1]
	}
}
