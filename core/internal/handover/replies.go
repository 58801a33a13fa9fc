package handover

import (
	"iter"
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/summary"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// sentences offers the agent's sentences that are wanted, from the newest.
func (s *selection) sentences(in section, entries []transcript.Entry, wanted func(*transcript.Item) []string) iter.Seq[piece] {
	const perMessage, mostMessages = 1000, 400
	return func(yield func(piece) bool) {
		said, messages := map[string]bool{}, 0
		for _, line := range s.earlier[in] {
			said[line] = true
		}
		for _, e := range slices.Backward(entries) {
			if e.Item.Kind != transcript.Assistant || s.held[e.Item] == e.Text {
				continue
			}
			if messages++; messages > mostMessages {
				return
			}
			for i, sentence := range wanted(e.Item) {
				if s.holds(e.Item, sentence) {
					continue
				}
				line := "- " + clip.Line(s.relative(sentence), 320)
				order := e.Item.ID*perMessage + min(i, perMessage-1)
				if !said[line] && !yield(piece{section: in, order: order, line: line, source: e.Item, quote: sentence}) {
					return
				}
				said[line] = true
			}
		}
	}
}

func (m *Cache) decisionsOf(said *transcript.Item) []string {
	return m.decisions.of(said, func() []string {
		return slices.DeleteFunc(prose.Sentences(clip.Head(said.Text, long)), func(sentence string) bool { return !facts.IsDecision(sentence) })
	})
}

func (s *selection) decisions() iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for p := range s.sentences(decisionsSection, s.entries, s.Cache.decisionsOf) {
			if !yield(p) {
				return
			}
		}
		s.earlierLines(decisionsSection)(yield)
	}
}

// openQuestions are those of the agent's last message, if the user has not replied to it.
func (s *selection) openQuestions() iter.Seq[piece] {
	var last []transcript.Entry
	if n := len(s.turns); n > 0 && s.turns[n-1].answer != nil {
		last = []transcript.Entry{{Item: s.turns[n-1].answer, Text: s.turns[n-1].answer.Text}}
	}
	return s.sentences(questionsSection, last, func(item *transcript.Item) []string {
		sentences := prose.Sentences(clip.Tail(item.Text, long))
		return slices.DeleteFunc(sentences, func(sentence string) bool { return !strings.HasSuffix(sentence, "?") })
	})
}

// narrative is a model's account: one written for this state, or else one that
// stands for history which the transcript does not hold.
func (s *selection) narrative() iter.Seq[piece] {
	text := s.Narrative
	for _, e := range s.entries {
		if e.Item.FromModel() || text != "" {
			break
		}
		if e.Item.Kind == transcript.Summary && !IsNotes(e.Item) {
			text = summary.Unframed(e.Text)
		}
	}
	if text == "" {
		text = strings.Join(s.earlier.texts(narrativeSection), "\n")
	}
	return func(yield func(piece) bool) {
		if text == "" {
			return
		}
		for length := opening; length/3 < len(text); length += length / 2 {
			if !yield(piece{section: narrativeSection, line: strings.TrimPrefix(bullet(bothEnds(text, length, "[…]")), "- ")}) {
				return
			}
		}
	}
}

// next says how the session stood when it was cut.
func (p *past) next() string {
	for _, e := range slices.Backward(p.entries) {
		switch {
		case e.Item.Kind == transcript.User:
			return "Answer the user's last message, which has had no reply."
		case e.Item.Kind == transcript.Assistant:
			return "The agent has replied to the last request. Wait for the user, unless that reply or the plan leaves work to do."
		case e.Item.Tool != nil:
			return "The agent was still working on the user's last request. Go on from its last step."
		}
	}
	return "Wait for the user."
}
