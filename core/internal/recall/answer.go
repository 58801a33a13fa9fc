package recall

import (
	"slices"
	"strings"
	"unicode"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/view"
)

func (p *past) search(question string) (view.Recalled, error) {
	p.read()
	s := &search{past: p, query: newQuery(question)}
	s.scan()
	s.rank()
	for i, word := range s.absent {
		s.absent[i] = asTyped(word, question)
	}
	note := "No passage has these words, so try others: " + clip.Line(strings.Join(s.absent, ", "), 80) + ".\n"
	if s.absent == nil || p.count(note) > p.budget/8 {
		note = ""
	}
	room := p.budget - p.count(opening+"\n"+note)
	if s.strays { // what it finds is then a hint at most
		room = min(room, view.DefaultRecallBudget/4)
	}
	order := s.choose(room)
	if len(order) == 0 {
		return view.Recalled{Text: noMatch + " Try the words that were used then, or a name.\n", Passages: []view.Passage{}}, nil
	}
	return s.fit(order, note)
}

// asTyped is a word as the question spells it, with its case and its accents.
func asTyped(word, question string) string {
	for typed := range strings.FieldsFuncSeq(clip.Head(question, 2000), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M) }) {
		same := false
		if eachWord(typed, nil, func(folded string, _ bool) { same = same || folded == word }); same {
			return typed
		}
	}
	return word
}

// fit words the passages that were chosen, and gives up the last chosen until all of the text is within the budget.
func (s *search) fit(order []int, note string) (view.Recalled, error) {
	for {
		var byEntry []int
		for _, at := range order {
			if e := s.passages[at].entry; !slices.Contains(byEntry, e) {
				byEntry = append(byEntry, e)
			}
		}
		inTime := slices.Clone(byEntry)
		slices.Sort(inTime)
		best, ordered := make([]view.Passage, len(byEntry)), make([]view.Passage, len(byEntry))
		for i, e := range byEntry {
			best[i] = s.passage(e, s.excerpt(&s.entries[e]))
			ordered[slices.Index(inTime, e)] = best[i]
		}
		text := s.render(ordered) + note
		over := s.count(text) - s.budget
		if over <= 0 {
			return view.Recalled{Text: text, Passages: best}, nil
		}
		if len(order) == 1 {
			return s.shortened(best[0])
		}
		for ; over > 0 && len(order) > 1; order = order[:len(order)-1] {
			last := order[len(order)-1]
			s.passages[last].taken, over = false, over-s.count(s.textOf(last))
		}
	}
}

// shortened is the start of a passage that is too long for the budget even alone.
func (s *search) shortened(only view.Passage) (view.Recalled, error) {
	const shortest = 12 // characters
	for text := only.Text; ; text = clip.Head(text, clip.Units(text)*3/4) {
		only.Text = strings.TrimSuffix(text, " "+gap) + " " + gap
		answer := view.Recalled{Passages: []view.Passage{only}}
		answer.Text = s.render(answer.Passages)
		if tokens := s.count(answer.Text); tokens <= s.budget {
			return answer, nil
		} else if clip.Units(text) <= shortest {
			return view.Recalled{}, tooSmall(tokens)
		}
	}
}

// excerpt joins the passages that were taken of an entry, and marks where some are left out.
func (s *search) excerpt(e *entry) string {
	var runs []string
	for at := e.first; at < e.end; at++ {
		from := at
		for at < e.end && s.passages[at].taken {
			at++
		}
		if at == from {
			continue
		}
		run := s.shown(from, at)
		if from > e.first && runs == nil {
			run = gap + " " + run
		}
		if at < e.end {
			run += " " + gap
		}
		runs = append(runs, run)
	}
	return strings.Join(runs, "\n")
}

// shown is neighbouring passages without what costs tokens and says nothing. The user's words stay as they are.
func (s *search) shown(from, to int) string {
	e := &s.entries[s.passages[from].entry]
	text := e.text[s.passages[from].Start:s.passages[to-1].End]
	if !e.IsPrompt() {
		if text = s.relative(e, text); e.Tool == nil {
			text = prose.Plain(text)
		}
	}
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
