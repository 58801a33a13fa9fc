// Package notes is the text with which Carryover's own state opens. It is read again
// when a resumed session is compacted, so its headings and labels are a stored format.
package notes

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"carryover/core/internal/text/markdown"
	"carryover/core/transcript"
)

// Opening starts the notes. The line that it ends on may close with the working folder.
const Opening = "# Handover notes\nComputed from the whole session."

const directoryLabel = " Paths are relative to "

// Section is a heading of the notes.
type Section int

// The sections, in the order in which they are written.
const (
	Briefing Section = iota
	Instructions
	Remarks
	Answers
	Agreed
	Narrative
	Changed
	Declared
	Commits
	Checks
	Failures
	Steps
	Decisions
	DeadEnds
	Summary
	Read
	Index
	Sections // their number
)

var headings = [Sections]string{
	Briefing:     "Briefing",
	Instructions: "The user's instructions (a later one wins)",
	Remarks:      "Also from the user, perhaps for one turn only",
	Answers:      "The user's answers",
	Agreed:       "The accepted plan",
	Narrative:    "Narrative",
	Changed:      "Files changed",
	Declared:     "Added to those files",
	Commits:      "Commits",
	Checks:       "Last tests and builds",
	Failures:     "Commands that failed",
	Steps:        "Last steps",
	Decisions:    "Decisions",
	DeadEnds:     "Dead ends",
	Summary:      "From an earlier summary (anything later wins)",
	Read:         "Files read",
	Index:        "Index",
}

// The labels of the lines that are read back.
const (
	Goal        = "Goal: "
	Began       = "This task began with: "
	Started     = "In progress: "
	ToDo        = "To do: "
	Open        = "Open: "
	Unanswered  = "Not yet answered: "
	EditedSince = " (not rerun since the last edit)"
	Branch      = "Branch: "
	Deleted     = " (deleted)"
)

// Title is the section's heading, without its mark.
func (s Section) Title() string { return headings[s] }

// Heading is the line that starts the section.
func (s Section) Heading() string { return "## " + headings[s] }

// Intro is the first two lines, for a state that holds so many of the user's messages.
func Intro(prompts int, directory string) string {
	text := Opening + fmt.Sprintf(" They are newer than the abridged messages below (user messages: %d).", prompts) +
		" Read a file again before you edit it."
	if directory != "" && !strings.Contains(directory, "\n") {
		text += directoryLabel + markdown.Inert(directory)
	}
	return text + "\n"
}

// Bullet keeps a text word for word, in a fence if it has several lines or could be taken for markup.
func Bullet(text string) string {
	if !strings.Contains(text, "\n") && markdown.Inert(text) == text {
		return "- " + text
	}
	fence := markdown.FenceFor(text, markdown.Tildes)
	return fence + "\n" + text + "\n" + fence
}

// Are reports whether an item is the notes of a state.
func Are(item *transcript.Item) bool {
	return item.Kind == transcript.Summary && strings.HasPrefix(item.Text, Opening)
}

func introOf(text string) string {
	intro, isNotes := strings.CutPrefix(text, Opening)
	if !isNotes {
		return ""
	}
	intro, _, _ = strings.Cut(intro, "\n")
	return intro
}

// Directory is the working folder that notes name, for a format that has no place for one.
func Directory(text string) string {
	_, directory, _ := strings.Cut(introOf(text), directoryLabel)
	return strings.TrimSpace(directory)
}

var promptCount = regexp.MustCompile(`\(user messages: (\d+)\)`)

// Prompts is how many of the user's messages follow the notes, and yet are older.
func Prompts(text string) int {
	found := promptCount.FindStringSubmatch(introOf(text))
	if found == nil {
		return 0
	}
	n, _ := strconv.Atoi(found[1])
	return n
}
