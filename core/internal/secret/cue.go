package secret

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// nextCue passes over what no rule would have a use for, which is nearly all. A cue is a word, or the first byte of a mark.
// It calls nothing, as a call costs more in WebAssembly than the work.
func nextCue(text string, at int) (start, end int) {
	for at < len(text) {
		if c := text[at]; !wordBytes[c] {
			if at++; !markStarts[c] || at == len(text) {
				continue
			}
			next := text[at]
			if c == '\\' && (next == 'n' || next == 'r' || next == 't') { // the letter of an escape is no part of the next word
				at++
			} else if markPairs[int(c)<<8|int(next)] {
				return at - 1, at
			}
			continue
		}
		start = at
		for at < len(text) && wordBytes[text[at]] {
			at++
		}
		n, last := at-start, at-1
		var next byte
		if at < len(text) {
			next = text[at]
		}
		if n > 1 && (n >= shortestKey || next == '.') {
			opening := shapeStarts[startIndex(text[start], text[start+1])]
			if opening == dottedStart || n >= shortestKey && (opening == keyStart || text[start] == '-') {
				return start, at
			}
		}
		if n < 3 || !followsCue[next] {
			if n == 2 && shortCues[startIndex(text[start], text[last])] {
				return start, at
			}
			continue
		}
		for last > start+2 && (text[last] <= '9' || text[last] == '_') { // as in API_KEY_2
			last--
		}
		ending := endingNumbers[endOf(text[last-2], text[last-1], text[last])]
		if ending != 0 && endings[ending].fits(text, start, last, next) {
			return start, at
		}
		// Any variable of the environment, and any field of a query.
		if next == '=' && (n > 6 && text[at-1] <= 'Z' || start > 0 && startsField[text[start-1]]) {
			return start, at
		}
	}
	return len(text), len(text)
}

const shortestKey = 20

// endOf numbers a word's last three letters, in either case.
func endOf(a, b, c byte) int { return int(a&31)<<10 | int(b&31)<<5 | int(c&31) }

// ending says which of the words that end in the same three letters are cues.
type ending struct {
	fourths  uint32 // a bit for each letter that stands ahead of the three in a name's ending
	shortest int    // of those endings
	lengths  uint32 // a bit for the length of each whole word
	assigned bool   // any long name is one, ahead of an operator
}

func (e *ending) fits(text string, start, last int, next byte) bool {
	return e.lengths>>(last+1-start)&1 != 0 || last+1-start >= e.shortest && e.fourths>>(text[max(start, last-3)]&31)&1 != 0 ||
		e.assigned && last-start > 7 && (next != ' ' || text[last] <= 'Z') && next != '('
}

var endingNumbers, endings = func() (numbers [1 << 15]byte, all [256]ending) {
	var count byte
	of := func(word string) *ending {
		number := &numbers[endOf(word[len(word)-3], word[len(word)-2], word[len(word)-1])]
		if *number == 0 {
			count++
			*number = count
		}
		return &all[*number]
	}
	for _, word := range slices.Concat(nameEndings(), loginEndings) {
		if len(word) < 3 {
			continue
		}
		e, fourths := of(word), uint32(math.MaxUint32)
		if len(word) > 3 {
			fourths = 1 << (word[len(word)-4] & 31)
		}
		e.fourths, e.shortest = e.fourths|fourths, min(cmp.Or(e.shortest, len(word)), len(word))
	}
	for _, word := range slices.Concat(slices.Collect(maps.Keys(wordRules)), slices.Collect(maps.Keys(commands))) {
		if len(word) > 2 {
			of(word).lengths |= 1<<len(word) | 1<<len("--"+word)
		}
	}
	of("begin").lengths |= 0b11 << len("-----begin") // with one more dash in a diff
	for _, word := range append(slices.Collect(maps.Keys(afterParts)), slices.Collect(maps.Keys(sessionNames))...) {
		of(word).assigned = true
	}
	of("sid").lengths |= 1 << len("sid")
	return numbers, all
}()

var shortCues = func() (short [1 << 14]bool) {
	for word := range strings.FieldsSeq("pw Pw PW -p -P 7z") {
		short[startIndex(word[0], word[1])] = true
	}
	return short
}()

var (
	// followsCue is what can stand after a word that a rule has a use for. The last starts a full-width colon.
	followsCue  = bytesOf(" \t\r\n<>:=\"'`\\*(?\xef")
	startsField = bytesOf("?&;")
	wordBytes   = bytesOf("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")
)

func bytesOf(text string) (table [256]bool) {
	for i := range len(text) {
		table[text[i]] = true
	}
	return table
}

var markStarts, markPairs = func() (starts [256]bool, pairs [1 << 16]bool) {
	starts['\\'] = true
	for _, rule := range markRules {
		for _, text := range rule.marks {
			starts[text[0]] = true
			for next := range 256 {
				if len(text) == 1 || text[1] == byte(next) {
					pairs[int(text[0])<<8|next] = true
				}
			}
		}
	}
	return starts, pairs
}()
