package audit

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Subject is something whose fate can be judged: a fact, or a text that the user typed.
type Subject interface {
	// sources lists the items that state it, among the first so many.
	sources(items int) []*transcript.Item
	// in reports whether a context holds it word for word.
	in(c *context) bool
	// like is the words of which a paraphrase would keep most, or nil if it can have none.
	like() *phrase
	// translatable reports whether a context's summaries may hold it in another language.
	translatable(c *context) bool
}

// near finds the passage of a context that is most like the subject.
func near(s Subject, c *context) match {
	if s.like() == nil {
		return match{}
	}
	return c.document().closest(queryFor(s, c))
}

// queryFor leaves out the messages that were written once a recorded compaction had removed the subject. They only happen to be like it.
func queryFor(s Subject, c *context) query {
	if sources := s.sources(c.items); len(sources) > 0 {
		return query{s.like(), c.index.nextSummary(sources[len(sources)-1])}
	}
	return query{s.like(), facts.Open}
}

// isIn reports whether a context holds the subject, or what may be a paraphrase of it.
func isIn(s Subject, c *context) bool { return s.in(c) || near(s, c).close }

type factSubject struct {
	*facts.Fact
	index *Index
}

// Fact makes a subject of a fact.
func (x *Index) Fact(f *facts.Fact) Subject { return factSubject{f, x} }

func (f factSubject) sources(items int) []*transcript.Item { return f.Before(items) }

func (f factSubject) in(c *context) bool {
	stated := c.anyOf(f.Sources, func(e transcript.Entry) bool {
		if e.Text == e.Item.Text || strings.Contains(e.Text, f.Quote) {
			return true
		}
		// An error can be put together from two lines.
		lacks := func(word string) bool { return !strings.Contains(e.Text, word) }
		return (f.Kind == view.FailureFact || f.Failed) && !slices.ContainsFunc(strings.Fields(f.Quote), lacks)
	})
	if f.Kind == view.NameFact && !stated { // its sources are all the transcript's items that have it
		for _, e := range c.entries {
			if e.Item.ID >= 0 {
				break
			}
			if hasName(e.Text, f.Quote) {
				return true
			}
		}
		return false
	}
	return stated || c.document().has(f.index.phrase(f.Fact))
}

func hasName(text, name string) bool {
	for from := 0; ; {
		at := strings.Index(text[from:], name)
		if at < 0 {
			return false
		}
		at, from = from+at, from+at+len(name)
		if (at == 0 || !isLetter(rune(text[at-1]))) && (from == len(text) || !isLetter(rune(text[from]))) {
			return true
		}
	}
}

// wording is the words that tell a fact. An answer means nothing without its question, nor "Which one?" without its options.
func wording(f *facts.Fact) string {
	if f.Kind == view.AnswerFact || f.Kind == view.QuestionFact && prose.IsQuestion(f.Quote) && partOf(f.Quote) == nil {
		return f.Text
	}
	return f.Quote
}

// phraseOf asks most of the paraphrase of a sure rule. Of all else a summary gives only the gist.
func phraseOf(f *facts.Fact) *phrase {
	const gist, faint, short = 0.85, 0.6, 15
	p := newPhrase(wording(f), f.IsInstruction())
	switch {
	case isOpening(f, 0):
		p.enough *= faint
	case !f.IsInstruction() || f.Doubtful:
		p.enough *= gist
	}
	p.pointed = len(p.terms) <= short && (f.IsInstruction() || f.Kind == view.QuestionFact || f.Kind == view.DecisionFact)
	switch {
	case isTask(f) && p.sentences > 1:
		p.part = partOf(split(f.Quote)[0].In(f.Quote))
	case f.Kind == view.AnswerFact:
		if p.part = partOf(titleOf(f.Text, " — ", ": ") + " " + f.Quote); p.part != nil {
			p.part.enough *= gist
		}
	case f.Kind == view.QuestionFact:
		if title := newPhrase(titleOf(f.Quote, " — ", " - "), false); len(title.terms) > 1 {
			p.part, title.enough = title, 0.95
		}
	case f.Kind == view.AgreedFact, f.Kind == view.CommitFact:
		p.part = partOf(f.Text) // its title, or its subject
	case f.Failed:
		if p.part = partOf(f.Text); p.part != nil { // a summary names the check or its tests more often than it quotes the error
			p.part.failure = true
		}
	}
	return p
}

// titleOf is the few words with which a text says what it is about, before one of some marks, or is empty.
func titleOf(text string, marks ...string) string {
	const longest = 40
	for _, mark := range marks {
		if title, _, found := strings.Cut(text, mark); found && len(title) <= longest {
			return title
		}
	}
	return ""
}

// fewestTerms is what it takes to say something.
const fewestTerms = 3

// partOf is nil for a text that says too little to stand for a whole fact.
func partOf(text string) *phrase {
	if p := newPhrase(text, false); len(p.terms) >= fewestTerms {
		return p
	}
	return nil
}

// hasWording tells a fact that can be put in other words from a name, or a file that is kept whole or not at all.
func hasWording(f *facts.Fact) bool {
	return harm[f.Kind] > 0 && f.Kind != view.RulesFact || f.Kind == view.CommitFact
}

func (f factSubject) like() *phrase {
	if !hasWording(f.Fact) {
		return nil
	}
	return f.index.phrase(f.Fact)
}

func (f factSubject) translatable(c *context) bool {
	if !hasWording(f.Fact) {
		return false
	}
	r := c.retelling()
	if isTask(f.Fact) { // a line can give its gist, with none of its names
		return r.text != "" && r.english != f.index.isEnglish(f.Fact)
	}
	return r.mayTranslate(wording(f.Fact), f.index.isEnglish(f.Fact))
}
