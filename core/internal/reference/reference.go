// Package reference words the pointers from a state back to what was cut from
// it, so that an export can find them again and point them elsewhere.
package reference

import (
	"regexp"
	"strconv"
	"strings"

	"carryover/core/transcript"
)

// Line points to one record of the transcript with the given file name.
func Line(line int, name string) string {
	return "All of it is at line " + strconv.Itoa(line) + " of " + name + "."
}

// Item points to an item of the transcript with the given file name, or of the origin that it is inherited from.
func Item(item *transcript.Item, name string) string {
	if origin := item.Origin; origin != nil {
		return Line(origin.Line, origin.File)
	}
	return Line(item.Line, name)
}

// FileOpening starts a File.
const FileOpening = "All of it is in "

// File points to a file that holds one text.
func File(path string) string { return FileOpening + path + "." }

// TranscriptOpening starts a Transcript.
const TranscriptOpening = "For anything that the summary leaves out, the full transcript is "

// Transcript points to the whole of it.
func Transcript(name string) string { return TranscriptOpening + name + "." }

// Origins follows the Transcript of a fork, whose own file holds only its later turns.
func Origins(names []string) string {
	return " Its earlier turns are in " + strings.Join(names, " and ") + "."
}

var (
	toOutput = regexp.MustCompile(`(?m)All of it is (at line \d+ of|in) .*\.$`)
	// Ours, or Claude Code's pointer to its session file. The group is what may follow ours.
	toTranscript = regexp.MustCompile(`(?m)the full transcript (?:is .*?(\. The latest messages|\. Carry on with|\.$)|at: .*\.jsonl)`)
)

// ToFile makes a cut text point to the file that holds all of it.
func ToFile(text, path string) string {
	pointer := File(path)
	if at := toOutput.FindStringIndex(text); at != nil {
		return text[:at[0]] + pointer + text[at[1]:]
	}
	return text + "\n" + pointer
}

// ToHistory makes a summary point to the file that holds what it stands for.
// The path must hold no $.
func ToHistory(summary, path string) string {
	if toTranscript.MatchString(summary) {
		return toTranscript.ReplaceAllString(summary, "the full transcript is "+path+"${1}")
	}
	return summary + "\n\n" + Transcript(path)
}

var absolutePath = regexp.MustCompile(`^(/|~/|[A-Za-z]:[\\/])`)

// IsAbsolute reports whether a path, of any system, means the same from every folder.
func IsAbsolute(path string) bool { return absolutePath.MatchString(path) }
