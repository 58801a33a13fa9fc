package facts

import (
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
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
