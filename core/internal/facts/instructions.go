package facts

import (
	"strings"

	"carryover/core/internal/facts/directive"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// withoutMarks drops emphasis, and makes a comma of whatever ends a clause.
var withoutMarks = strings.NewReplacer(
	"*", "", `"`, "", "(", "",
	",", " ,", ";", " ,", ":", " ,", ".", " ,", "!", " ,", "—", " , ", " - ", " , ", "\n", " , ",
)

// IsStandingRule reports whether a directive binds all later work, and can be understood without its prompt.
func IsStandingRule(directive string) bool {
	const fewestWords = 2
	words := " ," + withoutMarks.Replace(prose.Spaced(directive))
	asks := strings.HasSuffix(directive, "?") && !prose.ContainsAny(words, " can you ", " could you ", " can we ", " could we ", " please ")
	if asks || len(strings.Fields(directive)) < fewestWords || prose.ContainsAny(words, " never mind ", " don't worry ", " must have been ") {
		return false
	}
	return givesOrder(words) || prose.ContainsAny(words,
		" must ", " mustn't ", " make sure ", " be sure ", " ensure ", " avoid ", " only use ",
		" should not ", " shouldn't ", " not allowed ", " from now on ", " going forward ", " under no circumstances ")
}

// givesOrder tells "don't push" from "I don't think", and "never close it" from "never closes it".
func givesOrder(words string) bool {
	previous := ""
	for word := range strings.FieldsSeq(strings.ReplaceAll(words, " do not ", " don't ")) {
		switch previous {
		case "never", "always":
			if !isInflected(word) {
				return true
			}
		case ",", "and", "but", "so", "also", "just", "then", "please", "pls", "ok", "now":
			if word == "don't" || word == "dont" {
				return true
			}
		}
		previous = word
	}
	return previous == "never" || previous == "always"
}

func isInflected(verb string) bool {
	ends := func(suffix string) bool { return strings.HasSuffix(verb, suffix) }
	return ends("s") && !ends("ss") && !ends("us") || prose.IsPastTense(verb)
}

func readInstructions(b *builder) reader {
	return func(item *transcript.Item) {
		if !item.IsPrompt() {
			return
		}
		for _, span := range directive.Find(item.Text) {
			words := span.In(item.Text)
			f := Fact{Kind: view.DirectiveFact, Author: User, Text: words, Quote: words, Weight: 1, Doubtful: !IsStandingRule(words)}
			if span.Correction {
				f.Kind = view.CorrectionFact
			}
			b.state(item, words, f)
		}
	}
}
