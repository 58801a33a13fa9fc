package directive

import (
	"slices"
	"strings"

	"carryover/core/internal/text/prose"
)

// reach is how far beyond its own turn an English sentence goes, by its grammar.
type reach int

const (
	momentary reach = iota // a question, a guess, news, or a request for one step
	uncertain              // any other, as nearly all that a person types matters
	lasting                // it says how the product or the work should be
)

// fewestWords is what it takes to say something that lasts.
const fewestWords = 3

// reach takes a sentence that stands apart, in a list or as a paragraph of its own, to last.
func (w words) reach(weight float64, apart bool) reach {
	const telling = 5 // words
	switch {
	case w.count < fewestWords || len(w.clauses) == 0 || w.asks && w.opens(askers) || idioms.in(w.text):
		return momentary
	case guesses.in(w.text) && !standing.in(w.text) && !w.has("should"):
		return momentary
	case opinions.in(w.text), weight >= wished && (w.isImperative() || wishes.in(w.text) || standing.in(w.text) || w.anyOpens(bans)):
		return lasting
	case w.asks && requests.in(w.text) && (recurring.in(w.text) || wishes.in(w.text) && !w.has("should")):
		return lasting
	case w.asks:
		return uncertainIf((requests.in(w.text) || w.opens(tasks)) && w.saysHow())
	case w.count >= telling && (apart || w.contrasts() || w.isImperative() && methods.in(w.text)):
		return lasting
	case w.opens(tasks):
		return uncertainIf(w.saysHow())
	case prose.ContainsAny(w.text, " still ", " just ", " now ", " currently ", " thanks "):
		return momentary
	case w.has("has to"), w.has("needs to"),
		w.count >= telling && w.opens(ours) && !slices.ContainsFunc(strings.Fields(w.text), prose.IsPastTense):
		return lasting
	}
	return uncertainIf(!w.opens(pointers) && !prose.StartsWithAny(w.clauses[0], " that's ", " it's ", " you're "))
}

func uncertainIf(holds bool) reach {
	if holds {
		return uncertain
	}
	return momentary
}

// saysHow tells an order on the way of working from one for the next step.
func (w words) saysHow() bool {
	return methods.in(w.text) || recurring.in(w.text) || qualifiers.in(w.text)
}

func (w words) contrasts() bool {
	denies := func(clause string) bool { return prose.StartsWithAny(clause, " no ", " not ") }
	return slices.ContainsFunc(w.clauses[1:], denies) && !w.opens(conditions)
}
