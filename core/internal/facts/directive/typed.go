package directive

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"carryover/core/internal/text/prose"
)

// Typed finds the sentences that a prompt's author typed, in order and without their bullets. It goes by form, in any language.
// Of a slash command they are its arguments.
func Typed(prompt string) []prose.Span {
	var spans []prose.Span
	for _, s := range sentencesOf(prompt) {
		if !s.inDocument {
			spans = append(spans, s.Span)
		}
	}
	return spans
}

// Sentences lists the sentences of a brief or a plan, without its headings, code and output.
func Sentences(text string) (found []string) {
	for _, s := range sentencesOf(text) {
		if !s.heading && !introduces(s.In(text)) {
			found = append(found, s.In(text))
		}
	}
	return found
}

// Pasted finds the stretches of whole lines that a prompt's author did not type: code, logs, diffs, tables, quotations and documents.
func Pasted(prompt string) []prose.Span {
	var spans []prose.Span
	within := false
	for _, l := range linesOf(prompt) {
		switch {
		case l.form != own && within:
			spans[len(spans)-1].End = l.End
		case l.form != own:
			spans = append(spans, l.Span)
		}
		within = l.form != own
	}
	return spans
}

// sentence is one of a prompt's, and its place there.
type sentence struct {
	prose.Span
	paragraph  int
	listed     bool // it is in an item of a list
	heading    bool
	underRules bool // below a heading such as "Rules:"
	handedOver bool // in the paragraph after a colon, or straight after output, where it may be someone else's
	inDocument bool
}

func sentencesOf(prompt string) []sentence {
	var found []sentence
	for _, block := range outermost(blocksOf(prompt)) {
		start, open := len(found), false
		for _, span := range prose.Split(prompt, block.Span) {
			if open && span.End-found[len(found)-1].Start < longestSentence {
				found[len(found)-1].End = span.End
			} else {
				block.Span = span
				found = append(found, block)
			}
			open = isOpenQuotation(found[len(found)-1].In(prompt))
		}
		if n := len(found); open && n > start { // a stray mark, which joins nothing
			last := found[n-1]
			found = found[:n-1]
			for _, last.Span = range prose.Split(prompt, last.Span) {
				found = append(found, last)
			}
		}
	}
	return found
}

// longestSentence is in bytes. A longer run without a stop is data.
const longestSentence = 2000

// blocksOf joins the wrapped lines of a prompt's prose, and notes what each stands under.
func blocksOf(prompt string) []sentence {
	var blocks []sentence
	var above line
	rules, handed := false, -1
	for _, l := range linesOf(prompt) {
		text, previous := l.In(prompt), above
		if above = l; l.form > document {
			continue
		}
		n, marker := len(blocks), markerLength(text)
		follows := n > 0 && blocks[n-1].End == previous.End
		first, _ := utf8.DecodeRuneInString(text)
		hangs := follows && blocks[n-1].listed && l.indented && unicode.IsLower(first) && !isTitle(blocks[n-1].In(prompt))
		if follows && previous.paragraph == l.paragraph && marker == 0 && (hangs || wraps(previous.In(prompt), text)) {
			blocks[n-1].End = l.End
			continue
		}
		if follows && l.indented && marker == 0 && blocks[n-1].listed && isTitle(blocks[n-1].In(prompt)) {
			blocks[n-1].heading = true
		}
		s := sentence{Span: prose.Span{Start: l.Start + marker, End: l.End}, paragraph: l.paragraph, inDocument: l.form == document}
		s.heading = isHeading(text)
		s.listed = marker > 0 && !s.heading
		if follows && introduces(previous.In(prompt)) && !rules && !asides.in(wordsOf(previous.In(prompt)).text) {
			handed = l.paragraph
		}
		if previous.form >= output && previous.paragraph == l.paragraph {
			handed = l.paragraph
		}
		s.handedOver = handed == l.paragraph && !s.listed
		if s.heading || introduces(text) && !s.listed {
			rules = namesRules(text)
		} else if n > 0 && !s.listed && blocks[n-1].underRules && blocks[n-1].paragraph != l.paragraph {
			rules = false
		}
		s.underRules = rules && !s.heading && !introduces(text)
		blocks = append(blocks, s)
	}
	return blocks
}

// isTitle knows a few words that each have a capital, and no stop.
func isTitle(text string) bool {
	words := strings.Fields(text)
	return len(words) <= 4 && !strings.HasSuffix(text, ".") &&
		!slices.ContainsFunc(words, func(word string) bool { return word[0] < 'A' || word[0] > 'Z' || word == strings.ToUpper(word) })
}

// wraps tells a wrapped line from the next of several that someone typed in small letters, each on a line of its own.
func wraps(above, text string) bool {
	return prose.Wraps(above, text) && !introduces(above) && !opensWithOrder(text)
}

// outermost keeps as much prose from each end of a prompt as anyone types.
func outermost(blocks []sentence) []sentence {
	const most = 32 << 10
	total, before := 0, 0
	for _, b := range blocks {
		total += b.End - b.Start
	}
	return slices.DeleteFunc(blocks, func(b sentence) bool {
		before += b.End - b.Start
		return before > most && total-before+b.End-b.Start > most
	})
}

// quoteMarks pairs each mark that opens a quotation or code with those that close it.
var quoteMarks = map[rune]string{'`': "`", '"': `"`, '“': "”", '„': "“”", '«': "»", '「': "」", '『': "』"}

// placeholder stands for a quotation or code, whose words are not the author's.
const placeholder = "Q"

// masked replaces each quotation in a text with the placeholder.
func masked(text string) string {
	result, _ := mask(text)
	return result
}

func isOpenQuotation(text string) bool {
	_, open := mask(text)
	return open
}

func mask(text string) (result string, open bool) {
	var out strings.Builder
	for {
		at := strings.IndexFunc(text, func(r rune) bool { return (r == '`' || r == '"' || r >= '«') && quoteMarks[r] != "" })
		if at < 0 {
			break
		}
		mark, size := utf8.DecodeRuneInString(text[at:])
		length := strings.IndexAny(text[at+size:], quoteMarks[mark])
		if open = length < 0; open {
			break
		}
		_, closing := utf8.DecodeRuneInString(text[at+size+length:])
		out.WriteString(text[:at] + placeholder)
		text = text[at+size+length+closing:]
	}
	return out.String() + text, open
}
