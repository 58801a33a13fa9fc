// Package reasons finds the sentences in which an agent gives a cause, a choice or a verdict, or takes one back.
// Emphasis and a sentence's place are evidence in any language. The cue words are English, but for "because".
package reasons

import (
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
)

// Kind is what a sentence does.
type Kind int

// The kinds. Two sentences that belong together are of the earlier one.
const (
	Abandoned  Kind = iota + 1 // says what was tried and does not work
	Cause                      // says what is wrong
	Choice                     // prefers one way, or gives its cost
	Reason                     // says why something else is so
	Verdict                    // is stressed, or rules something out in answer to a question
	Guess                      // says what may be wrong
	Retraction                 // takes back a cause
)

// Statement is a sentence of one of the kinds.
type Statement struct {
	Kind  Kind
	Quote string // the sentence
	Text  string // with the neighbour that it needs to make sense

	Announced bool // a cause that only its place marks as one
	Overrules bool // a cause that is called the real one
	RulesOut  bool // a verdict that answers a question
	Symptom   bool // a cause that is told as a check's present failure, which a fix makes untrue
}

// Message is one of the agent's.
type Message struct {
	Text    string
	Closes  bool // it ends its turn
	Answers bool // and that turn was a question, for which nothing was changed
}

// Read lists a message's statements, in order.
func Read(m Message) []Statement {
	text := withoutThinking(clip.Head(m.Text, 8000))
	if !m.Closes && !hasCue(prose.Spaced(text)) {
		return nil
	}
	r := reading{Message: m, sentences: sentencesOf(text)}
	for i := range r.sentences {
		r.read(i)
	}
	return r.found
}

type reading struct {
	Message
	sentences []sentence
	found     []Statement
	causeBy   int // the sentence before which an announced cause is due
}

func (r *reading) read(i int) {
	const opening = 4 // sentences, among which is the answer to a question
	own, last := r.sentences[i], len(r.found)-1
	words := withoutAsides(prose.Spaced(own.text))
	kind := kindOf(words)
	if kind == Abandoned { // a list of its reasons may follow
		own.text = strings.TrimSuffix(own.text, ":")
	}
	s := Statement{Kind: kind, Quote: own.text, Text: own.text}
	plain := s.Kind == 0 && own.isWhole() && !own.listed && !prose.ContainsAny(words, hedges...)
	answers := r.Answers && i < opening && prose.ContainsAny(words, denials...) && strings.Contains(words, "`")
	switch {
	case s.Kind == Retraction:
		s.Text = withNext(r.sentences, i)
		r.found = append(r.found, s)
		return
	case announcesCause(own.text, words):
		if r.causeBy = i + 3; last >= 0 && r.found[last].Kind == Cause && prose.ContainsAny(words, overruling...) { // "That is the real cause."
			r.found[last].Overrules, r.causeBy = true, 0
		}
		return
	case s.Kind == 0 && !r.Answers && !own.stressed && i >= r.causeBy, !own.isStatement(), isChatter(words):
		return
	case (plain || s.Kind == Reason) && i < r.causeBy:
		s.Kind, s.Announced = Cause, true
	case plain && r.Closes && (own.stressed || answers):
		s.Kind, s.RulesOut = Verdict, answers
	}
	if r.causeBy, r.Answers = 0, false; s.Kind == 0 {
		return
	}
	s.Overrules, s.Symptom = prose.ContainsAny(words, overruling...), prose.ContainsAny(words, " failing ", " fails ", " fail ")
	// A message may open by pointing at a result, and still say something.
	if leans(words) && (i > 0 || (s.Kind != Cause || !strings.Contains(words, " caused by ")) && !namesAttempt(words)) {
		if i == 0 || len(r.sentences[i-1].text) < shortest || leans(prose.Spaced(r.sentences[i-1].text)) {
			return
		}
		before := r.sentences[i-1].text
		if s.Text = before + " " + s.Text; last >= 0 && r.found[last].Quote == before && r.found[last].Kind != Retraction {
			s.Kind, r.found = min(s.Kind, r.found[last].Kind), r.found[:last]
		}
	}
	r.found = append(r.found, s)
}

func kindOf(words string) Kind {
	if !hasCue(words) {
		return 0
	}
	blames, reasoned := prose.ContainsAny(words, causes...), prose.ContainsAny(words, because...)
	switch {
	case (prose.ContainsAny(words, retractions...) || disowns(words)) &&
		!prose.ContainsAny(words, " if ", " whether ", "?", "not ruled", "n't ruled", " be ruled"):
		return Retraction
	case prose.ContainsAny(words, hedges...):
		if blames || reasoned || prose.ContainsAny(words, suspicions...) {
			return Guess
		}
	case namesAttempt(words), abandons(words, reasoned):
		return Abandoned
	case prose.ContainsAny(words, choices...), weighs(words), (reasoned || prose.ContainsAny(words, purposes...)) &&
		prose.ContainsAny(words, choosers...):
		return Choice
	case blames, reasoned && prose.ContainsAny(words, troubles...):
		return Cause
	case reasoned, prose.ContainsAny(strings.TrimPrefix(words, " "), purposes...) && strings.Contains(words, "`"):
		return Reason
	}
	return 0
}

// disowns is true of "my theory was wrong", and not of "my theory that the size is wrong".
func disowns(words string) bool {
	return slices.ContainsFunc(beliefs, func(belief string) bool {
		_, rest, _ := strings.Cut(words, belief)
		return prose.StartsWithAny(rest, disproofs...)
	})
}

var conclusions = strings.NewReplacer(" - ", "\n", "—", "\n", "; ", "\n", ", so ", "\n")

// namesAttempt is true of "Sorting does not work" and "…, so sorting won't help". "Export does not work" names a bug,
// as does "…, so sorting does not work".
func namesAttempt(words string) bool {
	for i, clause := range strings.Split(conclusions.Replace(words), "\n") {
		first, _, _ := strings.Cut(strings.TrimSpace(clause), " ")
		if strings.HasSuffix(first, "ing") && !strings.HasSuffix(first, "thing") && prose.ContainsAny(clause, setbacks...) &&
			(i == 0 || prose.ContainsAny(clause, " not help", "n't help")) {
			return true
		}
	}
	return false
}

// abandons reports whether an attempt is said to have failed.
func abandons(words string, reasoned bool) bool {
	return (prose.ContainsAny(words, failures...) || prose.StartsWithAny(words, " revert", " rolled back", " tried ")) &&
		(reasoned || prose.ContainsAny(words, " but ", " since ")) ||
		prose.StartsWithAny(words, " restoring ", " reverting ") && strings.Contains(words, " instead")
}

// weighs reports whether one way is preferred to another. With no chooser and no reason, "instead of" only describes a change.
func weighs(words string) bool {
	return prose.ContainsAny(words, " instead", " rather than ") &&
		(prose.StartsWithAny(words, " i'll ", " using ", " keeping ", " switching ") || prose.ContainsAny(words, choosers...) ||
			prose.ContainsAny(words, purposes...) || prose.ContainsAny(words, because...))
}

// announcesCause is true of a heading or an exclamation, such as "Root cause:" or "Found it!", which the cause itself follows.
func announcesCause(sentence, words string) bool {
	const heading = 45
	leadsIn := strings.HasSuffix(sentence, ":")
	if len(sentence) > heading && !leadsIn || !prose.ContainsAny(words, announcements...) || prose.ContainsAny(words, hedges...) {
		return false
	}
	_, predicate, _ := strings.Cut(strings.Replace(words, " was ", " is ", 1), " is ")
	namesIt := strings.Contains(sentence, "`") || len(strings.Fields(predicate)) > 1 && !prose.ContainsAny(predicate, announcements...)
	return (leadsIn || !namesIt) && !prose.ContainsAny(words, " let me ", "?", " phase ", " possible ")
}

// isChatter is true of a sentence on how the work is going, or on the agent's handling of its tools.
func isChatter(words string) bool {
	return prose.ContainsAny(words, chatter...) || prose.StartsWithAny(words, " if you", " want me", " now ", " you're ", " good ", " great ")
}

// leans reports whether a sentence points back at the one before it.
func leans(words string) bool {
	return prose.StartsWithAny(words, " this ", " that", " it ", " it's ", " they ", " these ", " those ", " so ", " but ", " both ",
		" which ") ||
		prose.StartsWithAny(words, " the downside", " the trade", " the catch", " otherwise", " instead,") ||
		strings.HasSuffix(words, " instead. ")
}

// Rebuttal is the sentence with which a prompt opens by rejecting what the agent said on a topic, or empty.
func Rebuttal(prompt string, topic prose.Terms) string {
	sentences := prose.Sentences(clip.Head(prose.Typed(prompt), 400))
	for _, sentence := range sentences[:min(2, len(sentences))] {
		if words := prose.Spaced(clip.Head(sentence, 80)); prose.ContainsAny(words, rebuttals...) ||
			prose.StartsWithAny(words, " it still ", " wrong,", " wrong.") {
			return sentence
		}
	}
	return RulingOut(prose.Typed(prompt), topic)
}

var rulesOut = pattern.New(`(\w+) (?:(?:is|are|was|were|looks|turn(?:s|ed) out to be) (?:actually )?(?:fine|correct)\b|has nothing to do)|`+
	`\bit(?:'s not| is not| isn't| wasn't| was not) ((?:\w+ ?){1,3})`, " fine", " correct", " nothing", " not ", "n't ")

// Clears reports whether a sentence says that something is not at fault.
func Clears(sentence string) bool { return rulesOut.In(prose.Spaced(sentence)) }

// Denies reports whether a text opens with a sentence in the negative on a topic.
func Denies(text string, topic prose.Terms) bool {
	sentences := prose.Sentences(text)
	return len(sentences) > 0 && isNegative(sentences[0]) && TopicOf(sentences[0]).Overlap(topic) > 0
}

func isNegative(sentence string) bool { return prose.ContainsAny(prose.Spaced(sentence), denials...) }

// Affirms reports whether a text opens by asserting what an earlier statement denied, in that statement's own words.
func Affirms(text, denial string) bool {
	if !isNegative(denial) {
		return false
	}
	sentences := prose.Sentences(clip.Head(text, 300))
	if len(sentences) == 0 || isNegative(sentences[0]) || prose.IsQuestion(sentences[0]) || IsPassing(sentences[0]) {
		return false
	}
	const fewest, most = 3, 0.6
	said, denied := prose.TermsOf(sentences[0]), prose.Spaced(denial)
	shared := slices.DeleteFunc(slices.Clone(said), func(term string) bool { return !strings.Contains(denied, " "+term) })
	return len(shared) >= fewest && float64(len(shared)) >= most*float64(len(said))
}

// Remark gives a short message as one statement of no kind, unless it asks something or only says what comes next.
func Remark(text string) []Statement {
	const brief = 300
	if text = strings.TrimSpace(text); len(text) > brief || len(text) < shortest || !(sentence{text: text}).isWhole() ||
		prose.HasQuestion(text) || IsPassing(text) {
		return nil
	}
	return []Statement{{Quote: text, Text: text}}
}

// RulingOut is the sentence with which a text opens by clearing something that a diagnosis blamed, and the next. It may be empty.
func RulingOut(text string, blamed prose.Terms) string {
	sentences := sentencesOf(clip.Head(text, 300))
	for i, sentence := range sentences {
		words := prose.Spaced(sentence.text)
		cleared := rulesOut.Groups(words)
		if cleared != nil && !prose.ContainsAny(words, "?", " if ", " whether ", " just ", " only ") &&
			TopicOf(cleared[1]+cleared[2]).Overlap(blamed) > 0 {
			return withNext(sentences, i)
		}
	}
	return ""
}

// Blames reports whether a sentence says what is wrong, or what may be.
func Blames(sentence string) bool {
	kind := kindOf(prose.Spaced(sentence))
	return kind == Cause || kind == Guess
}

// IsPassing reports whether a sentence is a guess, or only announces the agent's next move.
func IsPassing(sentence string) bool {
	words := withoutAsides(prose.Spaced(sentence))
	if prose.ContainsAny(words, hedges...) || prose.ContainsAny(words, chatter...) {
		return true
	}
	return prose.StartsWithAny(words, " now i", " now let", " let's ", " i'll ", " i will ", " first, i", " next, ") && kindOf(words) == 0
}

// TopicOf is a sentence's terms without those that every diagnosis has.
func TopicOf(sentence string) prose.Terms {
	return slices.DeleteFunc(prose.TermsOf(sentence), commonplace.Has)
}
