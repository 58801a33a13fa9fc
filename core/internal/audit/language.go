package audit

import (
	"strings"
	"unicode"

	"carryover/core/internal/facts"
	"carryover/core/internal/summary"
	"carryover/core/transcript"
)

// usage counts what tells English from other languages.
type usage struct {
	words, markers int
	letters, other int // letters beyond ASCII
}

func (u *usage) add(text string, words []word) {
	for _, w := range words {
		if u.words++; w.is(marker) {
			u.markers++
		}
	}
	for _, r := range text {
		if unicode.IsLetter(r) {
			if u.letters++; r > unicode.MaxASCII {
				u.other++
			}
		}
	}
}

// english reports whether the text is English, and whether it is long enough to tell.
func (u *usage) english() (english, known bool) {
	const few = 12
	switch {
	case 4*u.other > u.letters:
		return false, true
	case 20*u.markers >= u.words && u.markers > 0:
		return true, true
	case 200*u.other > u.letters:
		return false, true
	}
	return u.words < few || 40*u.markers >= u.words, u.words >= few
}

// isEnglish tells a fact's language by its own words or, where they are too few, by all that its author said.
func (x *Index) isEnglish(f *facts.Fact) bool {
	var u usage
	u.add(wording(f), x.phrase(f).words)
	if english, known := u.english(); known || f.Author == facts.Tool {
		return english
	}
	return x.writesEnglish()[f.Author]
}

func (x *Index) findWhoWritesEnglish() map[facts.Author]bool {
	const enough = 5000 // words
	said := map[facts.Author]*usage{facts.User: {}, facts.Agent: {}}
	for _, f := range x.facts().All() {
		if u := said[f.Author]; u != nil && u.words < enough && hasWording(f) {
			u.add(wording(f), x.phrase(f).words)
		}
	}
	english := map[facts.Author]bool{}
	for author, u := range said {
		likely, _ := u.english()
		english[author] = likely && u.markers > 0
	}
	return english
}

// retelling is what a context's summaries could hold in translation.
type retelling struct {
	text    string
	english bool
	trivial bool // a line that lays down nothing holds no fact in any language
}

func (c *context) retelling() *retelling {
	const line = 15 // words
	if c.retold != nil {
		return c.retold
	}
	var u usage
	r := &retelling{trivial: true}
	for _, e := range c.entries {
		if e.Item.Kind != transcript.Summary {
			continue
		}
		body := summary.Unframed(e.Text)
		r.text += body + "\n"
		for _, s := range split(body) {
			u.add(s.In(body), s.words)
			r.trivial = r.trivial && u.words < line && !s.has(negator|contrast|limiting|obliging)
		}
	}
	r.english, _ = u.english()
	c.retold = r
	return r
}

// mayTranslate reports whether the summaries are in another language than a text, and may hold it. A translation keeps names.
func (r *retelling) mayTranslate(text string, english bool) bool {
	if r.trivial || r.english == english {
		return false
	}
	named := false
	for name := range facts.Names(text) {
		if named = true; strings.Contains(r.text, name) {
			return true
		}
	}
	return !named
}
