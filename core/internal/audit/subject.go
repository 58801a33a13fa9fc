package audit

import (
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Subject is something whose fate can be judged: a fact, or a text that the user typed.
type Subject interface {
	// sources lists the items that state it, among the first so many.
	sources(items int) []*transcript.Item
	// in reports whether a context holds it word for word.
	in(c *context) bool
	// like is the words of which a paraphrase would keep most, if it can have one.
	like() phrase
}

// closeEnough is the share of a subject's words that makes a passage worth the user's judgement.
const closeEnough = 0.6

// near finds the passage of a context that is most like the subject.
func near(s Subject, c *context) match {
	if p := s.like(); len(p.stems) > 1 {
		return c.asProse().closest(p)
	}
	return match{}
}

// isIn reports whether a context holds the subject, or what may be a paraphrase of it.
func isIn(s Subject, c *context) bool { return s.in(c) || near(s, c).share >= closeEnough }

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
		return f.Kind == view.FailureFact && f.index.document(e).closest(f.index.phrase(f.Fact)).share == 1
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
	return stated || c.asProse().has(f.index.phrase(f.Fact))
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

func (f factSubject) like() phrase {
	switch f.Kind {
	case view.NameFact, view.ReadFact, view.ChangedFact, view.RulesFact:
		return phrase{}
	default:
		return f.index.phrase(f.Fact)
	}
}
