// Package recall finds the passages of a session's whole past that answer a question, with no model and no stored index.
//
// [Answer] reads the past once for each question:
//
//   - past.go lists the items to search, without copies and without the traces of recall itself (traces.go).
//   - pointer.go tells a reference from a question, and item.go returns the item that one names.
//   - split.go cuts the items into passages, and terms.go finds the question's words in them, as words.go reads them.
//   - rank.go values each passage, and choose.go fills the budget.
//   - answer.go joins what was chosen, ended.go marks what a later item ended, and output.go words it.
package recall

import (
	"errors"
	"strconv"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/reference"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Source is one session of the past.
type Source struct {
	Name       string
	Transcript *transcript.Transcript
	Facts      func() *facts.Index
}

// Answer searches the sources, which are oldest first and end with the session that asks. Its text is at most budget by count.
func Answer(sources []Source, question string, budget int, count func(string) int) (view.Recalled, error) {
	if question = strings.TrimSpace(question); question == "" {
		return view.Recalled{}, errors.New("there is no question: ask in words, or give a reference such as \"line 12\"")
	}
	answer, err := newPast(sources, max(budget, view.LeastRecallBudget), count).answer(question)
	if err == nil && budget < view.LeastRecallBudget {
		return view.Recalled{}, tooSmall(view.LeastRecallBudget)
	}
	return answer, err
}

func (p *past) answer(question string) (view.Recalled, error) {
	if to, found := pointerIn(question, p.isTranscript); found {
		return p.item(to)
	}
	if strings.Contains(question, reference.FileOpening) {
		return view.Recalled{}, errors.New("that points to a file, which holds all of the text: read it there")
	}
	return p.search(question)
}

func tooSmall(least int) error {
	return errors.New("the budget cannot hold an answer: the least that works is " + strconv.Itoa(least) + " tokens")
}
