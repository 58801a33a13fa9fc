package recall

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"carryover/core/internal/text/prose"
)

// eachWord gives the words of a text without case or accents, where wanted is nil or wants their opening. A name in camelCase,
// snake_case or kebab-case gives its parts, and then itself without its joints. It passes over the scripts that have no spaces.
// Unlike prose.Words it copies nothing of what is not wanted, as it reads the whole past for each question.
func eachWord(text string, wanted func(opening int) bool, yield func(word string, isName bool)) {
	give := func(word string, isPlain, isName bool) {
		if !isPlain {
			word = folded(word)
		}
		if word != "" && (wanted == nil || wanted(openingOf(word))) {
			if isName {
				word = joints.Replace(word)
			}
			yield(strings.ToLower(word), isName)
		}
	}
	for at := 0; at < len(text); {
		name, start, isPlain, wasLower := at, at, true, false
		size := 1
		for ; at < len(text); at += size {
			c := text[at]
			if size = 1; c-'a' < 26 || c-'0' < 10 {
				wasLower = true
				continue
			}
			if c >= utf8.RuneSelf {
				var r rune
				if r, size = utf8.DecodeRuneInString(text[at:]); !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsDigit(r) ||
					prose.IsUnspaced(r) {
					break
				}
				isPlain = false
				continue
			}
			next := byte(' ')
			if at+1 < len(text) {
				next = text[at+1]
			}
			if c-'A' < 26 {
				if at > start && (wasLower || isPlain && next-'a' < 26 && next != 's') { // HTTPServer, but not IDs
					give(text[start:at], isPlain, false)
					start = at
				}
				wasLower = false
				continue
			}
			if c != '_' && c != '-' || at == start || (next|0x20)-'a' >= 26 && next-'0' >= 10 {
				break
			}
			give(text[start:at], isPlain, false)
			start = at + 1
		}
		if at > start {
			if give(text[start:at], isPlain, false); start > name {
				give(text[name:at], isPlain, true)
			}
		}
		at += size
	}
}

// unspacedWords lists what eachWord passes over.
func unspacedWords(text string) (found []string) {
	if !strings.ContainsFunc(text, prose.IsUnspaced) {
		return nil
	}
	for _, word := range prose.Words(text) {
		if strings.ContainsFunc(word, prose.IsUnspaced) {
			found = append(found, word)
		}
	}
	return found
}

var joints = strings.NewReplacer("_", "", "-", "")

// accented is pairs of a plain letter and the letters that are typed as it.
const accented = "aàáâãäåāăąạảấầẩẫậắằẳẵặ cçćč dďđ eèéêëēėęěẹẻẽếềểễệ gğ iìíîïīįıĩỉị lłľ nñńň oòóôõöøōőơọỏốồổỗộớờởỡợ rř sśşšș tťţț " +
	"uùúûüūůűũưụủứừửữự yýÿỳỵỷỹ zźżž её αά εέ ηή ιίϊ οό υύϋ ωώ σς اأإآ يى هة"

// folded is a word in lower case, without accents, vowel marks or the Arabic article.
func folded(word string) string {
	word = strings.Map(func(r rune) rune {
		switch r = unicode.ToLower(r); {
		case r < utf8.RuneSelf || r >= 'а' && r <= 'я':
		case r < 'ऀ' && (unicode.IsMark(r) || r == 'ـ'): // the marks of the scripts from there on are vowels that are always written
			return -1
		default:
			if at := strings.IndexRune(accented, r); at >= 0 {
				r, _ = utf8.DecodeRuneInString(accented[strings.LastIndexByte(accented[:at], ' ')+1:])
			}
		}
		return r
	}, word)
	if before, rest, found := strings.Cut(word, "ال"); found && len(before) <= len("و") && len(rest) >= len("ملف") {
		return rest
	}
	return strings.ReplaceAll(word, "ß", "ss")
}
