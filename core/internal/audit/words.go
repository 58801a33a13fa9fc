package audit

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"carryover/core/internal/text/clip"
)

// word is one word of a text, in lower case.
type word struct {
	whole, stem uint64 // hashes of it, and of its first letters
	start, end  int32
}

const (
	hashStart  = 14695981039346656037
	hashFactor = 1099511628211
	stemLength = 5
)

// split finds the words of a text. A name such as tide_table or tide-table is one word.
func split(text string) []word {
	words := make([]word, 0, len(text)/7)
	for i := 0; i < len(text); {
		w, letters := word{whole: hashStart, start: int32(i)}, 0
		for i < len(text) {
			r, size := rune(text[i]), 1
			if r >= utf8.RuneSelf {
				r, size = utf8.DecodeRuneInString(text[i:])
			}
			alone := r >= 0x2E80 && unicode.IsLetter(r) // written without spaces
			joins := (r == '_' || r == '-') && letters > 0 && i+1 < len(text) && isLetter(rune(text[i+1]))
			if !isLetter(r) && !joins || alone && letters > 0 {
				if letters == 0 {
					i += size
				}
				break
			}
			if w.whole = (w.whole ^ uint64(unicode.ToLower(r))) * hashFactor; letters < stemLength {
				w.stem = w.whole
			}
			if letters, i = letters+1, i+size; alone {
				break
			}
		}
		if w.end = int32(i); letters > 0 {
			words = append(words, w)
		}
	}
	return words
}

func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

var commonWords = func() map[uint64]bool {
	const words = "a about all also an and any are as at be been but by can could d did do does for from had has have i if in into is " +
		"it its just let ll m me my no not now of on or our please re s should so t than that the their them then there " +
		"these they this to too us ve was we were what when which will with would yeah yes you your"
	common := map[uint64]bool{}
	for _, w := range split(words) {
		common[w.whole] = true
	}
	return common
}()

// phrase is words to look for.
type phrase struct {
	words []word
	stems []uint64 // of those that carry meaning, each once
}

func newPhrase(text string) phrase {
	p := phrase{words: split(text)}
	for _, w := range p.words {
		if !commonWords[w.whole] {
			p.stems = append(p.stems, w.stem)
		}
	}
	slices.Sort(p.stems)
	p.stems = slices.Compact(p.stems)
	return p
}

// document is a text to look in.
type document struct {
	text   string
	words  []word
	places map[uint64][]int32 // of each stem, in words

	exact   map[uint64][]int32 // of each whole word, once stems have proved too common
	indexed int                // words that exact covers
}

func newDocument(text string) *document {
	d := &document{text: text, places: map[uint64][]int32{}}
	d.add(split(text), 0)
	return d
}

// add takes in the words of the part of the text that starts at an offset.
func (d *document) add(words []word, offset int) {
	d.words = slices.Grow(d.words, len(words))
	for _, w := range words {
		w.start, w.end = w.start+int32(offset), w.end+int32(offset)
		d.places[w.stem], d.words = append(d.places[w.stem], int32(len(d.words))), append(d.words, w)
	}
}

// has reports whether the phrase's words are there in a row, whatever their case and punctuation.
func (d *document) has(p phrase) bool {
	if len(p.words) == 0 || len(p.words) > len(d.words) {
		return false
	}
	rarest, places := p.rarest(func(w word) []int32 { return d.places[w.stem] })
	if len(places) >= tooCommon {
		rarest, places = p.rarest(d.placesOf)
	}
	return slices.ContainsFunc(places, func(at int32) bool {
		from := int(at) - rarest
		return from >= 0 && from+len(p.words) <= len(d.words) &&
			slices.EqualFunc(d.words[from:from+len(p.words)], p.words, func(a, b word) bool { return a.whole == b.whole })
	})
}

// A stem this common is no evidence, and would make a search quadratic.
const tooCommon = 300

// rarest is the index of the word with the fewest places, and those.
func (p phrase) rarest(placesOf func(word) []int32) (rarest int, places []int32) {
	for i, w := range p.words {
		if others := placesOf(w); i == 0 || len(others) < len(places) {
			rarest, places = i, others
		}
		if len(places) == 0 {
			break
		}
	}
	return rarest, places
}

func (d *document) placesOf(wanted word) []int32 {
	if d.exact == nil {
		d.exact = map[uint64][]int32{}
	}
	for ; d.indexed < len(d.words); d.indexed++ {
		whole := d.words[d.indexed].whole
		d.exact[whole] = append(d.exact[whole], int32(d.indexed))
	}
	return d.exact[wanted.whole]
}

// match is a stretch of a document, and the share of a phrase's stems that it has.
type match struct {
	share      float64
	start, end int // bytes
}

// closest finds the stretch, of about twice the phrase's length, with most of its stems.
func (d *document) closest(p phrase) match {
	type hit struct{ at, stem int32 }
	var hits []hit
	distinctive := 0
	for i, stem := range p.stems {
		if places := d.places[stem]; len(places) < tooCommon {
			distinctive++
			for _, at := range places {
				hits = append(hits, hit{at, int32(i)})
			}
		}
	}
	if len(hits) == 0 || 2*distinctive < len(p.stems) {
		return match{}
	}
	slices.SortFunc(hits, func(a, b hit) int { return int(a.at - b.at) })
	width, counts := int32(2*len(p.words)+6), make([]int, len(p.stems))
	var best match
	first, distinct := 0, 0
	for _, h := range hits {
		if counts[h.stem]++; counts[h.stem] == 1 {
			distinct++
		}
		for ; h.at-hits[first].at > width || counts[hits[first].stem] > 1; first++ {
			if counts[hits[first].stem]--; counts[hits[first].stem] == 0 {
				distinct--
			}
		}
		if share := float64(distinct) / float64(distinctive); share > best.share {
			best = match{share, int(d.words[hits[first].at].start), int(d.words[h.at].end)}
		}
	}
	return best
}

// excerpt is text[start:end] on one line, with the rest of its line as far as there is room.
func excerpt(text string, start, end int) string {
	const margin, longest = 70, 420
	before, after := clip.Tail(text[:start], margin), clip.Head(text[end:], margin)
	if at := strings.LastIndexByte(before, '\n'); at >= 0 {
		before = before[at+1:]
	} else if len(before) < start {
		before = "…" + before[strings.IndexByte(before, ' ')+1:]
	}
	if at := strings.IndexByte(after, '\n'); at >= 0 {
		after = after[:at]
	} else if end+len(after) < len(text) {
		after = after[:strings.LastIndexByte(after, ' ')+1] + "…"
	}
	return clip.Line(before+text[start:end]+after, longest)
}
