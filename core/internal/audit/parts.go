package audit

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/facts/directive"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/view"
)

// part is a piece of a fact that can be lost while its gist is kept.
type part struct {
	text  string
	terms []term
	least float64 // weight of its terms that must be gone
	said  int     // how often the old context must have had a word for it to count
}

var clauseStarts = strings.NewReplacer("(", "\n(", ")", "\n", ", ", "\n", "; ", "\n", " - ", "\n", "—", "\n", ". ", "\n", "? ", "?\n",
	" but ", "\nbut ", " including ", "\nincluding ", " unless ", "\nunless ", " except ", "\nexcept ", " without ", "\nwithout ")

// partsOf lists the steps of a plan, the clauses of what the user said, or what a statement of the agent's is about.
func partsOf(f *facts.Fact, english bool) []part {
	const most = 200
	parts := []part{}
	add := func(text string, least float64, said int) {
		if len(parts) < most {
			parts = append(parts, part{strings.Trim(text, " (.,"), newPhrase(text, false).terms, least, said})
		}
	}
	switch {
	case f.Kind == view.AgreedFact:
		for _, sentence := range directive.Sentences(f.Quote) {
			add(prose.Plain(sentence), fewestTerms, 1)
		}
	case f.IsInstruction() && !english:
		// No negation is seen there, so a name that is only mentioned must not keep a rule.
		const most = 0.7
		whole := newPhrase(f.Quote, false)
		if plain := plainTerms(whole); len(plain) < len(whole.terms) {
			parts = append(parts, part{f.Text, plain, max(2, most*float64(len(plain))), 1})
		}
	case f.IsInstruction(), f.Kind == view.AnswerFact && strings.HasSuffix(f.Text, f.Quote):
		// A word that the agent never took up is most often filler.
		for clause := range strings.SplitSeq(clauseStarts.Replace(strings.ReplaceAll(f.Quote, "\n", " ")), "\n") {
			if !strings.HasPrefix(clause, "(") {
				add(clause, 2, 2)
			} else if !prose.IsQuestion(clause) { // an aside is there for the sake of a word or two
				add(clause, 1, 2)
			}
		}
	case f.Kind == view.DecisionFact || f.Kind == view.QuestionFact:
		first, _, _ := strings.Cut(f.Quote, " ")
		if title := titleOf(f.Quote, " — "); title != "" {
			add(title, 1, 1)
		} else if words := newPhrase(first, false).words; len(words) == 1 && words[0].is(name) {
			add(first, 1, 2)
		}
	}
	return parts
}

// plainTerms leaves out names, and the words that they are made of.
func plainTerms(p *phrase) []term {
	return slices.DeleteFunc(slices.Clone(p.terms), func(t term) bool {
		return !slices.ContainsFunc(p.words, func(w word) bool { return w.stem == t.stem && !w.is(name) })
	})
}

func (c *Compaction) lacks(s Subject) string {
	if f, isFact := s.(factSubject); isFact {
		return f.index.lacks(f.Fact, c.seen, c.after)
	}
	return ""
}

// lacks words the parts of a fact of which at least half the words are nowhere in a context. The old context may be nil.
func (x *Index) lacks(f *facts.Fact, old, now *context) string {
	const longest = 600
	after := now.document()
	var gone []string
	for _, each := range x.parts(f) {
		var weight, total float64
		for _, t := range each.terms {
			total += t.weight
			if len(after.byStem[t.stem]) == 0 && (old == nil || len(old.document().byStem[t.stem])*int(max(1, t.weight)) >= each.said) {
				weight += t.weight
			}
		}
		if weight >= each.least && 2*weight >= total && !slices.Contains(gone, each.text) && !after.has(unjoined(each.text)) {
			gone = append(gone, each.text)
		}
	}
	if len(gone) == 0 || x.Fact(f).translatable(now) {
		return ""
	}
	return clip.Line(strings.Join(gone, "; "), longest)
}

// isWeaklyKept reports whether a fact that a context comes close to may still be missing, as a whole or in a clause. A summary on the
// same subject has many of its words by chance. The agent's are retold freely, so less is asked of them.
func (x *Index) isWeaklyKept(f *facts.Fact, now *context) bool {
	p, m := x.phrase(f), near(x.Fact(f), now)
	scattered := p.pointed && 2*m.terms < len(p.terms)
	if f.Author != facts.User {
		return scattered && !m.sure
	}
	if !m.sure || scattered || isParted(f, now.document()) || isBareBan(p, now.document()) {
		return true
	}
	return f.Kind != view.AgreedFact && slices.ContainsFunc(x.parts(f), func(clause part) bool {
		return len(clause.terms) > fewestTerms && !now.document().search(query{newPhrase(clause.text, false), facts.Open}).close
	})
}

// isBareBan tells one that has a single telling word, such as "Never push.", which a document nowhere negates.
func isBareBan(p *phrase, d *document) bool {
	isNegated := func(at int32) bool { return d.word(at).is(negated) }
	return p.rule && len(p.terms) == 1 && p.terms[0].sense == forbidden && !slices.ContainsFunc(d.byStem[p.terms[0].stem], isNegated)
}

// isParted tells a short answer that no sentence has together with a word of its question. Either alone says nothing.
func isParted(f *facts.Fact, d *document) bool {
	question, typed := strings.CutSuffix(f.Text, f.Quote)
	if f.Kind != view.AnswerFact || !typed {
		return false
	}
	answer, asked := newPhrase(f.Quote, false).terms, newPhrase(question, false).terms
	if len(answer) == 0 || len(answer) >= fewestTerms || len(asked) == 0 {
		return false
	}
	return !slices.ContainsFunc(answer, func(said term) bool {
		places := d.byStem[said.stem]
		return len(places) >= tooCommon || slices.ContainsFunc(places, func(at int32) bool {
			s := d.sentences[d.words[at].sentence]
			return slices.ContainsFunc(asked, func(t term) bool { return t.stem != said.stem && s.hasStem(t.stem) })
		})
	})
}

func (x *Index) parts(f *facts.Fact) []part {
	p := x.phrase(f)
	if p.parts == nil {
		p.parts = partsOf(f, x.isEnglish(f))
	}
	return p.parts
}

// unjoined is a text with its names in their words, as a summary may spell them.
func unjoined(text string) *phrase {
	return newPhrase(strings.ReplaceAll(jointed(text), "_", " "), false)
}
