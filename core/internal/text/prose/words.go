package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"
)

// Words lists the words and numbers of a text in lower case, by Unicode's rules (UAX #29): "don't", "tide.go" and "max_size" are
// one each. In a script without spaces, where it takes a dictionary to find words, each two neighbouring characters stand for one.
func Words(text string) []string {
	found := make([]string, 0, len(text)/5+1)
	for text = folded(text); text != ""; {
		start := 0
		for start < len(text) && isMark(text[start]) {
			start++
		}
		end := skip(text, start, letter|digit)
		if goesOn(text[end:]) {
			for end < len(text) && text[end] != ' ' && text[end] != '\n' {
				end++
			}
			found = appendWords(found, text[start:end])
		} else if end > start { // as most are: plain letters, which need no rules
			found = append(found, text[start:end])
		}
		text = text[end:]
	}
	return found
}

// goesOn reports whether the rest of a text may join the letters before it.
func goesOn(rest string) bool {
	return rest != "" && (!isMark(rest[0]) || len(rest) > 1 && rest[0] != ' ' && !isMark(rest[1]) && strings.IndexByte(".,:;'", rest[0]) >= 0)
}

func isMark(c byte) bool { return c < utf8.RuneSelf && classes[c]&word == 0 }

func appendWords(found []string, text string) []string {
	run, previous := 0, 0 // how many unspaced characters came just before, and where the last starts
	for each := words.FromString(text); each.Next(); {
		word := each.Value()
		switch first, _ := utf8.DecodeRuneInString(word); {
		case !IsUnspaced(first) || unicode.Is(unicode.Katakana, first): // a run of katakana is a word
			if run = 0; strings.ContainsFunc(word, isAlphanumeric) {
				found = append(found, word)
			}
			continue
		case run == 0:
			found = append(found, word)
		case run == 1:
			found[len(found)-1] = text[previous:each.End()]
		default:
			found = append(found, text[previous:each.End()])
		}
		run, previous = run+1, each.Start()
	}
	return found
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// IsUnspaced reports whether a character is of a script that puts no spaces between words.
func IsUnspaced(r rune) bool {
	return r >= 'ก' &&
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// Stem cuts a word down to what its forms share: an English ending goes, and then all but so many letters, which serves
// other languages too.
func Stem(word string, longest int) string {
	const shortest = 3
	for _, ending := range [...]string{"'s", "ies", "ied", "ing", "es", "ed", "ly", "s", "e", "y"} {
		if stem, found := strings.CutSuffix(word, ending); found && len(stem) >= shortest {
			word = stem
			break
		}
	}
	if n := len(word); n > shortest && word[n-1] == word[n-2] { // running, stopped
		word = word[:n-1]
	}
	letters := 0
	for at := range word {
		if letters++; letters > longest {
			return word[:at]
		}
	}
	return word
}
