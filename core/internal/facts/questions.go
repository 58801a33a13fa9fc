package facts

import (
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

const longestSentence = 600

// closingQuestions lists the questions near the end of a message, where one that awaits an answer stands.
func closingQuestions(message string) []string {
	const closing, shortest = 700, 12
	end := clip.Tail(message, closing)
	if !strings.Contains(end, "?") {
		return nil
	}
	var questions []string
	for i, sentence := range prose.Sentences(end) {
		if cut := i == 0 && len(end) < len(message); !cut && strings.HasSuffix(sentence, "?") && len(sentence) >= shortest {
			questions = append(questions, sentence)
		}
	}
	return questions
}

// isDoubt reports whether a sentence of the agent's names something as still unknown.
func isDoubt(sentence string) bool {
	const shortest = 30
	return len(sentence) > shortest && !strings.HasSuffix(sentence, ":") && prose.ContainsAny(prose.Spaced(sentence),
		" open question", " still unclear", " remains unclear", " not yet clear", " still unknown", " not sure whether", " not sure why",
		" to be decided", " needs a decision", " couldn't verify", " could not verify", " couldn't confirm", " could not confirm")
}

func readQuestions(b *builder) reader {
	var asked, userAsked []key
	return func(item *transcript.Item) {
		switch {
		case item.Kind == transcript.Call, item.Kind == transcript.User && !item.Carried:
			b.end(item, asked...)
			asked = nil
			if item.Kind == transcript.User {
				b.end(item, userAsked...)
				userAsked = nil
				for _, question := range closingQuestions(prose.Typed(item.Text)) {
					if b.open[key{view.DirectiveFact, question}] == nil && b.open[key{view.CorrectionFact, question}] == nil {
						userAsked = append(userAsked, b.say(item, User, view.QuestionFact, question))
					}
				}
			}
		case item.Kind == transcript.Assistant:
			if b.endsTurn() {
				b.end(item, userAsked...)
			}
			for _, sentence := range prose.Sentences(clip.Head(item.Text, 6000)) {
				if len(sentence) <= longestSentence && isDoubt(sentence) {
					b.say(item, Agent, view.QuestionFact, sentence)
				}
			}
			for _, question := range closingQuestions(item.Text) {
				asked = append(asked, b.say(item, Agent, view.QuestionFact, question))
			}
		}
	}
}
