package recall

import (
	"strings"
	"unicode/utf8"

	"carryover/core/internal/text/prose"
)

// passage is the least of an entry that is returned: a few lines or sentences.
type passage struct {
	prose.Span
	entry int
	terms []uint8 // of the question, that it holds
	value float64
	taken bool
}

func (s *search) textOf(at int) string {
	return s.passages[at].In(s.entries[s.passages[at].entry].text)
}

// passageEnd is where the passage that starts a text ends: at a paragraph, a line, a sentence or a word, the first that there is.
func passageEnd(text string) int {
	const shortest, longest = 80, 260 // bytes; a line or a sentence may be half as long again
	near := text[:min(len(text), longest)]
	for at := shortest; at < len(near); {
		blank := strings.Index(near[at:], "\n\n")
		if blank < 0 {
			break
		}
		if at += blank + 2; !leadsOn(near[:at]) {
			return at
		}
	}
	if len(near) == len(text) {
		return len(text)
	}
	for end := len(near); ; {
		if end = strings.LastIndexByte(near[:end], '\n'); end < shortest {
			break
		} else if !leadsOn(near[:end]) {
			return end + 1
		}
	}
	if line := strings.IndexByte(text[longest:min(len(text), longest*3/2)], '\n'); line >= 0 {
		return longest + line + 1
	}
	near = text[:min(len(text), longest*3/2)]
	if strings.Contains(near, ". ") || !strings.Contains(near, " ") || near[len(near)-1] >= utf8.RuneSelf {
		if sentences := prose.Split(near, prose.Span{End: len(near)}); len(sentences) > 1 && sentences[len(sentences)-1].Start >= shortest {
			return sentences[len(sentences)-1].Start
		}
	}
	if len(near) == len(text) {
		return len(text)
	}
	if space := strings.LastIndexAny(near, " ,"); space >= shortest {
		return space + 1
	}
	end := len(near)
	for end > longest && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

// leadsOn reports whether a text ends in a heading or a colon, which belong with what follows.
func leadsOn(text string) bool {
	text = strings.TrimRight(text, " \r\n")
	line := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.HasPrefix(line, "#") || strings.HasSuffix(line, ":") || strings.HasSuffix(line, "**") && strings.HasPrefix(line, "**")
}
