// Package recall finds the passages of a session's whole past that answer a question, with no model and no stored index.
//
// [Answer] reads the past once for each question:
//
//   - past.go lists the items to search, without copies and without the traces of recall itself (traces.go).
//   - pointer.go tells a reference from a question, and item.go returns the item that one names.
//   - split.go cuts the items into passages, and terms.go finds the question's words in them.
//   - rank.go values each passage, and choose.go fills the budget.
//   - ended.go marks what a later item ended, and output.go words the answer.
package recall

import (
	"errors"
	"strconv"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Source is one session of the past.
type Source struct {
	Name       string
	Transcript *transcript.Transcript
	Facts      func() *facts.Index
}

// leastBudget holds the opening, a header and a line or two.
const leastBudget = 100

// Answer searches the sources, which are oldest first and end with the session that asks. Its text is at most budget by count.
func Answer(sources []Source, question string, budget int, count func(string) int) (view.Recalled, error) {
	if question = strings.TrimSpace(question); question == "" {
		return view.Recalled{}, errors.New("there is no question: ask in words, or give a reference such as \"line 12\"")
	}
	if budget < leastBudget {
		return view.Recalled{}, tooSmall(budget, leastBudget)
	}
	p := newPast(sources, budget, count)
	if to, found := p.pointerIn(question); found {
		return p.item(to)
	}
	return p.search(question)
}

func tooSmall(budget, least int) error {
	return errors.New("a budget of " + strconv.Itoa(budget) + " tokens cannot hold an answer: the least that works is " + strconv.Itoa(least))
}
