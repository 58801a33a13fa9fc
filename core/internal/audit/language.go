package audit

import (
	"strings"
	"unicode"

	"carryover/core/internal/facts"
	"carryover/core/internal/summary"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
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

// english tells the language of a whole text. A few words of ASCII are taken to be English.
func (u *usage) english() bool {
	const few = 12
	switch {
	case 4*u.other > u.letters:
		return false
	case 200*u.other > u.letters:
		return 12*u.markers >= u.words
	}
	return u.words < few || 30*u.markers >= u.words
}

// isEnglish takes a sentence to be in its author's usual language, unless it plainly is not.
func isEnglish(text string, words []word, usual bool) bool {
	var u usage
	if u.add(text, words); usual {
		return u.other == 0 || u.markers > 0 && 4*u.other <= u.letters
	}
	return u.other == 0 && u.markers > 0 && 4*u.markers >= u.words
}

func (x *Index) isEnglish(f *facts.Fact) bool {
	if f.Author == facts.Tool || f.IsInstruction() && !f.Doubtful { // only English cues make a rule sure
		return true
	}
	return isEnglish(wording(f), x.phrase(f).words, x.writesEnglish()[f.Author])
}

// findWhoWritesEnglish goes by the user's typed sentences and the agent's messages. Of a user who wrote no English word it is false.
func (x *Index) findWhoWritesEnglish() map[facts.Author]bool {
	const enough, longest = 5000, 2000 // words in all, and characters of one message
	var user, agent usage
	for _, f := range x.facts().All() {
		if f.Author == facts.User && f.Kind != view.AgreedFact && user.words < enough {
			user.add(f.Quote, x.phrase(f).words)
		}
	}
	for _, item := range x.transcript.Items {
		if item.Kind == transcript.Assistant && agent.words < enough {
			text := clip.Head(item.Text, longest)
			agent.add(text, newPhrase(text, false).words)
		}
	}
	return map[facts.Author]bool{facts.User: user.markers > 0 && user.english(), facts.Agent: agent.english()}
}

// retelling is what a context's summaries could hold in translation.
type retelling struct {
	text    string
	english bool
	trivial bool // a line that lays down nothing holds no fact in any language

	first, rule passage // its first sentence, and the first that lays something down
}

type passage struct {
	text string
	item *transcript.Item
}

// quoteLikeliest gives a judgement the sentence at which to start reading, where no word is shared to go by.
func (c *context) quoteLikeliest(j *view.Judgement, task bool) {
	r := c.retelling()
	p := r.rule
	if task || p.item == nil {
		p = r.first
	}
	if p.item != nil {
		j.Passage, j.Where = p.text, Place(p.item)
	}
}

func (c *context) retelling() *retelling {
	const line = 15 // words
	if c.retold != nil {
		return c.retold
	}
	var u usage
	r, begun := &retelling{trivial: true}, false
	for _, e := range c.entries {
		if e.Item.Kind != transcript.Summary {
			continue
		}
		body := summary.Unframed(e.Text)
		r.text += body + "\n"
		for _, s := range splitWith(body, c.index.sentencesOfLine) {
			here := passage{clip.Line(s.In(body), 300), e.Item}
			if isBody := !isHeading(s.In(body)) && len(s.words) > 3; r.first.item == nil || isBody && !begun {
				r.first, begun = here, isBody
			}
			if r.rule.item == nil && s.has(negator|obliging) {
				r.rule = here
			}
			u.add(s.In(body), s.words)
			r.trivial = r.trivial && u.words < line && !s.has(negator|contrast|limiting|obliging)
		}
	}
	r.english = u.english()
	c.retold = r
	return r
}

// mayTranslate reports whether the summaries are in another language than a text, and may hold it. A translation keeps names.
func (r *retelling) mayTranslate(text string, english bool) bool {
	if r.trivial || r.english == english {
		return false
	}
	named := false
	for name := range prose.Names(text) {
		if named = true; strings.Contains(r.text, name) {
			return true
		}
	}
	return !named
}
