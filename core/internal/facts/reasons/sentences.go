package reasons

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"carryover/core/internal/text/markdown"
	"carryover/core/internal/text/prose"
)

// sentence is one of a message's, with what its markup says of it.
type sentence struct {
	text     string
	listed   bool // it is in a list or a heading
	stressed bool // much of it is in bold
}

// The length of a sentence that can say something alone, in bytes.
const shortest, longest = 30, 500

func sentencesOf(text string) []sentence {
	var all []sentence
	fenced := false
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); markdown.IsFence(line) {
			fenced = !fenced
		}
		if fenced || line == "" {
			continue
		}
		parts := strings.Split(line, "**")
		for _, text := range prose.Sentences(line) {
			s := sentence{text: text, listed: prose.Unmarked(line) != line && !strings.HasPrefix(line, "**")}
			for i := 1; i < len(parts); i += 2 {
				s.stressed = s.stressed || 2*len(parts[i]) > len(text) && !strings.Contains(text, "](") && strings.Contains(text, parts[i])
			}
			all = append(all, s)
		}
	}
	return all
}

// isStatement tells one from a question, a lead-in or a fragment.
func (s sentence) isStatement() bool {
	first, _ := utf8.DecodeRuneInString(s.text)
	last, _ := utf8.DecodeLastRuneInString(s.text)
	return len(s.text) >= shortest && len(s.text) <= longest && !strings.ContainsRune(":?：？؟", last) && !unicode.IsLower(first) && first != '['
}

// isWhole reports whether it has a closing mark, which a title lacks.
func (s sentence) isWhole() bool {
	last, _ := utf8.DecodeLastRuneInString(s.text)
	return unicode.Is(unicode.Sentence_Terminal, last)
}

// withNext adds to a short sentence the one that explains it.
func withNext(sentences []sentence, at int) string {
	own := sentences[at].text
	if at+1 < len(sentences) && len(own) < 120 && sentences[at+1].isWhole() && !isChatter(prose.Spaced(sentences[at+1].text)) {
		return own + " " + sentences[at+1].text
	}
	return own
}

// withoutThinking drops the reasoning that some models write into a message.
func withoutThinking(text string) string {
	if _, said, found := strings.Cut(text, "</thinking>"); found || strings.HasPrefix(text, "<thinking>") {
		return said
	}
	return text
}

// withoutAsides drops what stands in brackets, where a cue only describes.
func withoutAsides(sentence string) string {
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(sentence, " (")
		_, after, closed := strings.Cut(rest, ")")
		if !closed {
			return kept.String() + sentence
		}
		kept.WriteString(before)
		sentence = after
	}
}
