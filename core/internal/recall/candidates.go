package recall

import (
	"math"
	"slices"
	"strings"

	"carryover/core/internal/text/prose"
)

// candidate is one of the best passages.
type candidate struct {
	at     int
	stems  []int // numbered; nil once it has been tried
	tokens int
}

// ranked lists the passages that are worth a fifth of the best or more, the best first.
func (s *search) ranked() (ranked []int) {
	best := 0.0
	for _, p := range s.passages {
		best = max(best, p.value)
	}
	for at, p := range s.passages {
		if p.value > best/5 {
			ranked = append(ranked, at)
		}
	}
	slices.SortFunc(ranked, func(a, b int) int {
		if order := s.passages[b].value - s.passages[a].value; order != 0 {
			return int(math.Copysign(1, order))
		}
		return a - b
	})
	return ranked
}

// candidates lists the best passages, each text once, and counts their stems.
func (s *search) candidates() (found []candidate, stems int) {
	seen, numbers := map[string]int{}, map[string]int{}
	for _, at := range s.ranked() {
		text := s.textOf(at)
		if len(found) >= min(200+s.budget/20, 2000) {
			break
		}
		if seen[text]++; seen[text] > 1 {
			continue
		}
		c := candidate{at: at, tokens: s.count(quoted(s.shown(at, at+1)))}
		add := func(stem string) {
			n, known := numbers[stem]
			if !known {
				n = len(numbers)
				numbers[stem] = n
			}
			if !slices.Contains(c.stems, n) {
				c.stems = append(c.stems, n)
			}
		}
		eachWord(text, nil, func(word string, _ bool) { add(stemOf(word)) })
		for _, word := range unspacedWords(text) {
			add(word)
		}
		found = append(found, c)
	}
	s.dropCopies(found)
	return found, len(numbers)
}

// dropCopies drops the candidates that a state put together from the sentences of an earlier source's.
func (s *search) dropCopies(candidates []candidate) {
	const telling = 12 // bytes; a shorter line may recur by chance
	earlier := ""
	for source := 0; source < len(s.sources) && len(s.sources) > 1; source++ {
		var texts []string
		for i, c := range candidates {
			if s.entries[s.passages[c.at].entry].source != source {
				continue
			}
			text, copied, own := prose.Plain(s.shown(c.at, c.at+1)), 0, 0
			for _, line := range strings.Split(strings.ReplaceAll(text, gap, "\n"), "\n") {
				switch words := strings.TrimSpace(prose.Unmarked(line)); {
				case len(words) >= telling && strings.Contains(earlier, words):
					copied += len(words)
				case !leadsOn(line):
					own += len(words)
				}
			}
			if texts = append(texts, text); copied > 0 && own < telling {
				candidates[i].stems = nil
			}
		}
		earlier += strings.Join(texts, "\n")
	}
}
