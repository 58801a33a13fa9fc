package handover

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// declaration is what a read or an edit tells of a file's functions.
type declaration struct {
	file  string
	event declarationEvent
	text  string
}

type declarationEvent int

const (
	declared  declarationEvent = iota // text is a function's first line
	removed                           // text was one
	reworded                          // text is part of a line, which was replaced
	rewritten                         // nothing that was known of the file still holds
)

// declarationsOf lists what an item with a path tells, in the order in which it takes effect.
func (m *Cache) declarationsOf(item *transcript.Item) []declaration {
	return m.declarations.of(item, func() []declaration {
		text, file := clip.Head(item.Text, mostOfAnItem), item.Tool.Paths[0]
		if item.Kind == transcript.Call {
			return declarationsOfEdit(text, file)
		}
		return declarationsIn(text, file, declared)
	})
}

func declarationsOfEdit(input, file string) []declaration {
	var found []declaration
	for field, text := range facts.InputFields(input) {
		switch {
		case field == "" || strings.Contains(clip.Head(text, 400), "*** Begin Patch"):
			found = append(found, declarationsOfPatch(text, file)...)
		case strings.HasPrefix(field, "old") || field == "search":
			if found = append(found, declarationsIn(text, file, removed)...); text != "" && !strings.Contains(text, "\n") {
				found = append(found, declaration{file, reworded, text})
			}
		case field == "content" || field == "file_text":
			found = append(append(found, declaration{file, rewritten, ""}), declarationsIn(text, file, declared)...)
		default:
			found = append(found, declarationsIn(text, file, declared)...)
		}
	}
	// The new text may be given ahead of the old.
	slices.SortStableFunc(found, func(a, b declaration) int { return int(b.event - a.event) })
	return found
}

func declarationsOfPatch(patch, file string) []declaration {
	var found []declaration
	for line := range strings.Lines(patch) {
		if action, name, isHeader := strings.Cut(line, " File: "); isHeader && strings.HasPrefix(action, "*** ") {
			if file = strings.TrimSpace(name); action != "*** Update" {
				found = append(found, declaration{file, rewritten, ""})
			}
		} else if old, isOld := strings.CutPrefix(line, "-"); isOld {
			found = append(found, declarationsIn(old, file, removed)...)
		} else {
			found = append(found, declarationsIn(line, file, declared)...)
		}
	}
	return found
}

var functionOpenings = []string{
	"func ", "def ", "async def ", "fn ", "pub fn ", "pub async fn ",
	"function ", "async function ", "export function ", "export async function ",
}

func declarationsIn(text, file string, event declarationEvent) []declaration {
	var found []declaration
	for line := range strings.Lines(text) {
		line = withoutMargin(line)
		if len(line) > 6 && strings.IndexByte("fdeap", line[0]) >= 0 && prose.StartsWithAny(line, functionOpenings...) {
			line, _, _ = strings.Cut(line, " //")
			found = append(found, declaration{file, event, strings.TrimRight(line, " {:\r\n")})
		}
	}
	return found
}

// withoutMargin drops indentation, a line number and a patch's mark.
func withoutMargin(line string) string {
	for line != "" {
		switch c := line[0]; {
		case c == ' ' || c == '\t' || '0' <= c && c <= ':' || c == '|' || c == '+':
			line = line[1:]
		case strings.HasPrefix(line, "→"):
			line = line[len("→"):]
		default:
			return line
		}
	}
	return line
}
