package recall

import (
	"slices"
	"strings"
	"unicode/utf8"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
)

// query is the terms of a question. A word gives its stem, itself and its pair with the word before, so that
// a name or a phrase matches by its parts, and better whole.
type query struct {
	terms  []term
	byText map[string]int // the place in terms, counted from 1
	dense  []uint8        // the terms that are looked for as they are, as their scripts set no word apart
	opens  [openings]bool // by the first bytes of each word, which rule out most words of a text

	// What it asks about, besides its words.
	ofPresent, ofBeginning, ofUser bool
}

type term struct {
	text   string
	word   string // as it was asked, on the stem of one that names the subject
	weight float64
}

// These keep the terms of one word apart in byText.
const (
	wholeMark = "="
	pairMark  = " "
)

// These lists are English. In another language the words that any question has weigh little for being frequent.
const (
	askingWords = " a about after agent all also am an and any anything are as at be been before being both but by can could did do does " +
		"for from get got had has have he her his how i if in into is it its may me might must my of on or our s shall she should so some " +
		"t than that the their them then there these they this those to us user was we were what when where whether which " +
		"who whom whose why will with would you your "
	presentWords = " current currently doing far just last latest left newest next now open pending recent recently remain remaining " +
		"remains stand stands status still unfinished waiting yet "
	beginningWords = " begin beginning first goal initial initially original originally overall start started "
	userWords      = " i me my user "
)

func newQuery(question string) *query {
	q := &query{byText: map[string]int{}}
	question = clip.Head(question, 2000)
	for _, word := range unspacedWords(question) {
		if q.add(term{text: word, weight: 0.7}) {
			q.dense = append(q.dense, uint8(len(q.terms)-1))
		}
	}
	if q.read(question, askingWords); len(q.terms) == 0 && !q.ofUser {
		q.read(question, "")
	}
	return q
}

func (q *query) read(question, skipped string) {
	previous := ""
	eachWord(question, nil, func(word string, isName bool) {
		among := func(words string) bool { return strings.Contains(words, " "+word+" ") }
		q.ofPresent, q.ofBeginning = q.ofPresent || among(presentWords), q.ofBeginning || among(beginningWords)
		if q.ofUser = q.ofUser || among(userWords); among(skipped) {
			return
		}
		if q.opens[openingOf(word)] = true; isName {
			q.add(term{text: wholeMark + singular(word), weight: 1})
			return
		}
		stem := term{text: stemOf(word), word: word, weight: 1}
		if among(presentWords) || among(beginningWords) {
			stem.word, stem.weight = "", 0.5
		}
		q.add(stem)
		q.add(term{text: wholeMark + singular(word), weight: stem.weight / 2})
		if previous != "" {
			q.add(term{text: previous + pairMark + stem.text, weight: 0.5})
		}
		previous = stem.text
	})
}

func (q *query) add(t term) bool {
	const most = 256 // so that a byte numbers them
	isNew := q.byText[t.text] == 0 && len(q.terms) < most
	if isNew {
		q.terms = append(q.terms, t)
		q.byText[t.text] = len(q.terms)
	}
	return isNew
}

// in lists the terms that a text holds, each once.
func (q *query) in(text string) (found []uint8) {
	const pairReach = 3 // words, as the question's own pairs skip some
	note := func(text string) bool {
		at := q.byText[text]
		if at > 0 && !slices.Contains(found, uint8(at-1)) {
			found = append(found, uint8(at-1))
		}
		return at > 0
	}
	previous, since := "", 0
	eachWord(text, func(opening int) bool { since++; return q.opens[opening] }, func(word string, isName bool) {
		if note(wholeMark + singular(word)); isName {
			return
		}
		if stem := stemOf(word); note(stem) {
			if since <= pairReach && previous != "" {
				note(previous + pairMark + stem)
			}
			previous, since = stem, 0
		}
	})
	for _, at := range q.dense {
		if strings.Contains(text, q.terms[at].text) {
			found = append(found, at)
		}
	}
	return found
}

func singular(word string) string { return strings.TrimSuffix(word, "s") }

// stemOf leaves a number or a hash whole. A Korean word is two syllables as a rule, and then its endings.
func stemOf(word string) string {
	switch first, _ := utf8.DecodeRuneInString(word); {
	case strings.ContainsAny(word, "0123456789"):
		return word
	case first >= '가' && first <= '힣':
		return clip.Head(word, 2)
	case first >= 'а' && first <= 'я': // most end in a vowel that tells their case
		return prose.Stem(word[:max(min(len(word), len("баз")), len(strings.TrimRight(word, "аеийоуыьюя")))], 5)
	}
	return prose.Stem(word, 6)
}

const openings = 1 << 12

// openingOf hashes the first three bytes of a word in either case, which all its forms share.
func openingOf(word string) (hash int) {
	for i := range min(len(word), 3) {
		hash = hash*37 + int(word[i]|0x20)
	}
	return hash % openings
}
