package prose

import "iter"

// Names yields the file names and identifiers in text, in order, with repeats:
// the matches, of six characters or more, of
//
//	[A-Za-z_][\w-]*\.[a-z]{1,4}\b|[A-Za-z]+(?:[a-z][A-Z]|_[A-Za-z])\w+
//
// It takes linear time, and allocates nothing.
func Names(text string) iter.Seq[string] {
	const shortest = 6
	return func(yield func(string) bool) {
		// Every start within one run has the same outcome, so each run is walked once.
		stemEnd, fileEnd := 0, 0
		for i := 0; i < len(text); {
			if !is(text, i, letter|underscore) {
				i++
				continue
			}
			if i >= stemEnd {
				var rest class // of the run, past its first character
				for stemEnd = i + 1; is(text, stemEnd, word|hyphen); stemEnd++ {
					rest |= classes[text[stemEnd]]
				}
				fileEnd = extensionEnd(text, stemEnd)
				if fileEnd == 0 && (rest&(upper|underscore) == 0 || stemEnd-i < shortest) { // a plain word, as most are
					i = stemEnd
					continue
				}
			}
			end := fileEnd
			if end == 0 {
				lettersEnd := skip(text, i, letter)
				if !isCompound(text, i, lettersEnd) {
					i = max(i+1, lettersEnd)
					continue
				}
				end = skip(text, lettersEnd, word)
			}
			if end-i >= shortest && !yield(text[i:end]) {
				return
			}
			i = end
		}
	}
}

// extensionEnd is where a file extension that starts at dot ends, or 0.
func extensionEnd(text string, dot int) int {
	if dot == len(text) || text[dot] != '.' {
		return 0
	}
	if end := skip(text, dot+1, lower); end > dot+1 && end <= dot+5 && !is(text, end, word) {
		return end
	}
	return 0
}

// isCompound reports whether a run of letters starts a camelCase or snake_case name.
func isCompound(text string, from, to int) bool {
	if to > from && is(text, to, underscore) && is(text, to+1, letter) && is(text, to+2, word) {
		return true
	}
	for i := from + 2; i < to; i++ {
		if is(text, i, upper) && is(text, i-1, lower) && is(text, i+1, word) {
			return true
		}
	}
	return false
}

type class uint8

const (
	lower class = 1 << iota
	upper
	digit
	underscore
	hyphen
	letter = lower | upper
	word   = letter | digit | underscore
)

var classes = func() (table [256]class) {
	for i := range 26 {
		table['a'+i], table['A'+i], table['0'+i%10] = lower, upper, digit
	}
	table['_'], table['-'] = underscore, hyphen
	return table
}()

func is(text string, i int, c class) bool { return i < len(text) && classes[text[i]]&c != 0 }

func skip(text string, i int, c class) int {
	for is(text, i, c) {
		i++
	}
	return i
}
