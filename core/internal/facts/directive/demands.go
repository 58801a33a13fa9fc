package directive

import (
	"strings"

	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
)

// joint precedes a demand within a sentence.
var joint = pattern.New(`(?i)(?:[,;:] +(?:and |but )?| (?:and|but|→) )(?:please )?(?:never|always|don['’]t|do not|avoid) `)

// Demands cuts a text into its sentences, and those again before each "never", "always" or "don't" that starts a clause.
// What lies between two of them only joins them.
func Demands(text string) (found []prose.Span) {
	const longest = 20_000
	at := 0
	for line := range strings.Lines(text) {
		if at += len(line); at > longest {
			break
		}
		start := at - len(strings.TrimLeft(line, " \t"))
		for _, s := range prose.Split(text, prose.Span{Start: start + markerLength(text[start:at]), End: at}) {
			for match := joint.Find(s.In(text)); match != ""; match = joint.Find(s.In(text)) {
				from := s.Start + strings.Index(s.In(text), match)
				order := strings.TrimSuffix(strings.TrimSuffix(match, " "), " not")
				found, s.Start = append(found, prose.Span{Start: s.Start, End: from}), from+strings.LastIndex(order, " ")+1
			}
			found = append(found, s)
		}
	}
	return found
}

// IsRequest reports whether one of those only asks for something to be done, and has no condition for the others.
func IsRequest(demand string) bool {
	w := wordsOf(demand)
	weight, _ := w.rank()
	return len(w.clauses) == 1 && weight == 0 && !w.opens(conditions) && !exceptions.in(w.text) && !w.opens(scopes)
}

var scopes = list("in, for, on, with, while, during, unless, until")

// IsOrder reports whether one of those binds by itself.
func IsOrder(demand string) bool {
	w := wordsOf(demand)
	return len(w.clauses) > 0 && isOrder(w.clauses[0])
}
