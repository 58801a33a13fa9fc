package facts

import (
	"regexp"
	"slices"
	"strings"

	"carryover/core/internal/facts/directive"
	"carryover/core/internal/facts/report"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
)

var (
	cancels = regexp.MustCompile(`\b(?:cancel|scrap|abandon|abort|forget(?: about)?|drop|discard|ditch|never ?mind) ` +
		`(?:(?:the|that|this|your|those|these|all) (?:\w+ )?(?:plan|to-?do list|to-?dos|tasks)|` +
		`(?:all (?:of )?)?(?:that|it|this)|everything)` +
		`(?: ?[.,;:!—]| $| and | for now| entirely| completely)`)
	negated = regexp.MustCompile(`\b(?:don't|do not|never|not|if|won't|shouldn't) (?:\w+ )?` +
		`(?:cancel|scrap|abandon|abort|forget|drop|discard|skip)`)
	cancelled = regexp.MustCompile(`\b(?:plan (?:is|has been) (?:now )?(?:cancell?ed|dropped|abandoned|scrapped)|` +
		`(?:cancell?ed|dropped|dropping|abandoned|abandoning|scrapped|scrapping) (?:the|that) plan)\b`)
	goesOn   = regexp.MustCompile(`\b(?:will|i'll|next|continue|when|ready|noted|remaining|left)\b`)
	finished = regexp.MustCompile(`^ (?:all done|everything is done)|\b(?:all (?:\w+ )?(?:tasks|steps|` +
		`items|phases|changes) (?:are|have been)|` +
		`(?:implementation|plan|migration|refactor\w*|work) is) (?:now |fully )?(?:complete|done|finished|implemented)`)
	blocked = regexp.MustCompile(`\b(?:cannot|can't|couldn't|could not|unable|blocked|waiting|still running|let me|next,? i|i'll|i will)\b`)
)

// typedSentences is what a prompt's author wrote, without what was pasted.
func typedSentences(typed string) (said []string) {
	for _, span := range directive.Typed(typed) {
		said = append(said, span.In(typed))
	}
	return said
}

func firstSentences(text string, n int) []string {
	said := prose.Sentences(clip.Head(text, 2000))
	return said[:min(len(said), n)]
}

// cancelsPlan reports whether a prompt opens by calling the plan off, in English.
func cancelsPlan(typed string) bool {
	if prose.ContainsAny(prose.Spaced(clip.Head(typed, 400)), " continue", " keep going", " carry on", " go on", " proceed") {
		return false
	}
	return slices.ContainsFunc(firstSentences(typed, 2), func(sentence string) bool {
		words := prose.Spaced(sentence)
		aboutOther := strings.Contains(words, " drop it") || strings.Contains(words, " drop th") && !strings.Contains(words, "plan")
		return cancels.MatchString(words) && !negated.MatchString(words) && !report.IsQuestion(sentence) && !aboutOther
	})
}

// callsOff reports whether the turn just closed gave up a plan with some terms. The agent may say so. In any language, it shows when
// the user makes a statement about the plan's subject, and the agent agrees in a few words and does nothing.
func (x *exchange) callsOff(plan report.Terms) bool {
	const brief = 240
	said := prose.Spaced(clip.Head(x.report.Text, 600))
	if told := cancelled.MatchString(said); told || len(plan) == 0 {
		return told
	}
	idle := !x.called && x.answered != nil && len(x.report.Text) <= brief && !goesOn.MatchString(said)
	if !idle || len(x.typed) > 2*brief || strings.ContainsAny(x.typed, "?？؟") || negated.MatchString(prose.Spaced(x.typed)) {
		return false
	}
	about := report.TermsOf(x.typed + "\n" + x.report.Text)
	return about.Share(plan) > 0 || about.Share(report.TermsOf(clip.Tail(x.answered.Text, brief))) > 0
}

func saysFinished(text string) bool { return finished.MatchString(prose.Spaced(clip.Head(text, 400))) }

func isBlocked(text string) bool { return blocked.MatchString(prose.Spaced(clip.Head(text, 2000))) }
