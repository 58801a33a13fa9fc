package recall

import (
	"path"
	"strconv"
	"strings"

	"carryover/core/internal/text/pathname"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
)

// pointer is a reference to an item.
type pointer struct {
	file       string // as it was written; empty for the session's own
	line, part int
}

// In the first three, the groups are the line and the file.
var (
	// wholePointer is how states, reminders and exports word one, in the midst of other text.
	wholePointer = pattern.New(`(?m)(?:All of it is at|read it whole at|\. See) line (\d+) of (the transcript|.*? of the transcript|.*)`,
		"line ")
	// barePointer is all of a question. It may be a header of an answer or of a zip's history.
	barePointer = pattern.New(`(?i)^(?:(?:all of it is|read it whole|see|show|read) )?(?:at )?line (\d+(?:,\d{3})*)(?: of (.+))?$`)
	shortForm   = pattern.New(`^(.+):(\d+)$`)
	header      = pattern.New(`^\[(line \d+), .*\]$|^## (Line \d+.*?): .*|^For the rest, ask for (".*").*`)
	partEnding  = pattern.New(`(?i),? part (\d+)$`)
)

// FileIn is the name in what may be a reference, or empty. Whether it is a transcript's is for the caller to find out.
func FileIn(question string) string {
	to, _ := pointerIn(question, func(string) bool { return true })
	return to.file
}

// pointerIn reads a question as a reference, if it is nothing more.
func pointerIn(question string, isTranscript func(name string) bool) (to pointer, found bool) {
	const wrapping = " \t\n[]()<>\"'`“”.,"
	text := strings.Trim(header.Replace(question, "$1$2$3"), wrapping)
	if to.part = 1; partEnding.In(text) {
		match := partEnding.Groups(text)
		text, to.part = strings.Trim(strings.TrimSuffix(text, match[0]), wrapping), number(match[1])
	}
	match, worded := wholePointer.Groups(text), true
	if match == nil {
		match, worded = barePointer.Groups(text), false
	}
	if match == nil {
		if match = shortForm.Groups(text); match == nil || !isTranscript(match[1]) { // auth.go:12 is something to search for
			return to, false
		}
		match[1], match[2] = match[2], match[1]
	}
	name := strings.TrimSuffix(strings.TrimRight(match[2], wrapping), " of the transcript")
	if to.line, to.file = number(match[1]), strings.Trim(name, "` \"“"); name == "the transcript" {
		to.file = ""
	}
	return to, worded || !strings.ContainsAny(to.file, " ?") || isTranscript(to.file)
}

// number is 0 for too many digits, which no line or part has.
func number(digits string) int {
	n, err := strconv.Atoi(strings.ReplaceAll(digits, ",", ""))
	if err != nil {
		return 0
	}
	return n
}

// isTranscript reports whether a name is that of a session, be it none of the past's.
func (p *past) isTranscript(name string) bool {
	_, known := p.fileNamed(name)
	return known || strings.HasSuffix(strings.TrimSuffix(name, ".zst"), ".jsonl") || strings.HasPrefix(name, sessionID)
}

// sessionID starts the id of an opencode session, which is in no file of its own.
const sessionID = "ses_"

// fileNamed finds the latest file of the past that goes by a name.
func (p *past) fileNamed(name string) (file string, found bool) {
	for i := len(p.entries) - 1; i >= 0; i-- {
		e := &p.entries[i]
		if i > 0 && p.entries[i-1].file == e.file && e.ID > 2 { // a file's first records tell
			continue
		}
		if isNamed(e.file, name) || strings.HasPrefix(name, sessionID) && prose.ContainsAny(e.Source, `ID":"`+name+`"`, `ID": "`+name+`"`) {
			return e.file, true
		}
	}
	return "", false
}

// isNamed reports whether a name is a file's, with or without its folder and its extension.
func isNamed(file, name string) bool {
	_, file = pathname.Split(strings.TrimSuffix(file, ".zst"))
	_, name = pathname.Split(strings.TrimSuffix(name, ".zst"))
	return name != "" && (name == file || name == strings.TrimSuffix(file, path.Ext(file)))
}
