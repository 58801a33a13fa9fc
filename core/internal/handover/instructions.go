package handover

import (
	"iter"
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/facts/directive"
	"carryover/core/transcript"
)

// instruction is a directive or a correction, word for word.
type instruction struct {
	text   string
	prompt *transcript.Item // nil if it comes from earlier notes, or from the refusal of a call
	class  instructionClass
}

// instructionClass decides how soon an instruction gets room.
type instructionClass struct {
	rule   bool // it stands, and makes sense alone
	pasted bool // its prompt is long, and so may not be all the user's own words
}

func newInstruction(text string, prompt *transcript.Item) instruction {
	return instruction{text, prompt, instructionClass{
		rule: len(text) <= medium && facts.IsStandingRule(text), pasted: prompt != nil && len(prompt.Text) > medium/2,
	}}
}

func (m *Cache) instructionsOf(prompt *transcript.Item) []instruction {
	return m.instructions.of(prompt, func() (found []instruction) {
		for _, span := range directive.Find(prompt.Text) {
			found = append(found, newInstruction(span.In(prompt.Text), prompt))
		}
		return found
	})
}

// readInstructions lists each once, where it was last given, from the newest.
func (p *past) readInstructions() []instruction {
	var all []instruction
	for _, text := range p.earlier.texts(directivesSection) {
		all = append(all, newInstruction(text, nil))
	}
	for _, e := range p.entries {
		if e.Item.Kind == transcript.User {
			all = append(all, p.Cache.instructionsOf(e.Item)...)
		} else if words := rejectionWords(e.Item); words != "" {
			all = append(all, newInstruction("On refusing "+p.callOf(e.Item.Tool)+": "+words, nil))
		}
	}
	slices.Reverse(all)
	said := map[string]bool{}
	return slices.DeleteFunc(all, func(x instruction) bool {
		again, isHeading := said[x.text], strings.HasSuffix(strings.TrimRight(x.text, "*"), ":")
		said[x.text] = true
		return again || isHeading || len(x.text) > medium
	})
}

// instructions offers those of one class. A rule is listed even if its prompt is held, so that it
// stands out. Any other may mean nothing alone, and only stands in for a prompt that is not held.
func instructions(class instructionClass) func(*selection) iter.Seq[piece] {
	return func(s *selection) iter.Seq[piece] {
		return func(yield func(piece) bool) {
			for i, x := range s.instructions {
				if x.class != class || !class.rule && s.holds(x.prompt, x.text) {
					continue
				}
				p := piece{section: directivesSection, order: -i, line: bullet(x.text), source: x.prompt}
				if !class.rule {
					p.quote = x.text
				}
				if !yield(p) {
					return
				}
			}
		}
	}
}
