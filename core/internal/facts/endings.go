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
	opposes = regexp.MustCompile(`n't\b|\b(?:not?|stop|stays?|keep|leave|off|drop|cancel\w*|scrap\w*|forget|instead|after all|my mind)\b`)
	desists = regexp.MustCompile(`\b(?:(?:is|are|been) (?:cancell?ed|abandoned|called off)|` +
		`(?:won't|not) (?:continu|proceed|go(?:ing)? ahead)\w*|drop(?:ped|ping)? the (?:remaining|rest))\b`)
	goesOn   = regexp.MustCompile(`\b(?:will|i'll|next|continue|when|ready|noted|remaining|left)\b`)
	finished = regexp.MustCompile(`^ (?:all done|everything is done)|\b(?:(?:all|both) (?:\w+ )?(?:tasks|steps|` +
		`items|phases|changes) (?:are|have been)|` +
		`(?:implementation|plan|migration|refactor\w*|work) is) (?:now |fully )?(?:complete|done|finished|implemented)`)
	blocked = regexp.MustCompile(`\b(?:cannot|can't|couldn't|could not|unable|blocked|waiting|still running|let me|next,? i|i'll|i will|` +
		`half(?:way)?|partly|so far|in progress|(?:have|'ve) (?:started|begun))\b|^ start`)
	// planNouns are the stems of "plan", by which a plan can be meant with none of its own words.
	planNouns = []string{" plan", " plán", " pian", " план", "计划", "計劃", "計画", "계획", "خطة", "योजना", "kế hoạch", "แผน", " suunnitelm"}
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
// the user makes a statement about the plan or its subject, and the agent does nothing and says so briefly.
func (x *exchange) callsOff(plan report.Terms) bool {
	const brief, bare = 240, 2
	said, typed := prose.Spaced(clip.Head(x.report.Text, 600)), prose.Spaced(clip.Head(x.typed, 600))
	if told := cancelled.MatchString(said); told || len(plan) == 0 {
		return told
	}
	switch {
	case x.edited || x.answered == nil || len(x.report.Text) > brief || len(x.typed) > 2*brief, strings.ContainsAny(typed, "?？؟"),
		negated.MatchString(typed), prose.ContainsAny(typed, " never ", " always ", " from now on"):
		return false
	case prose.ContainsAny(typed+said, " the ", " it ", " it.", " this ") && !opposes.MatchString(typed): // in English, a remark shows as one
		return false
	case desists.MatchString(said):
		return true
	case x.called || goesOn.MatchString(said):
		return false
	case prose.ContainsAny(typed, planNouns...):
		return true
	}
	about := report.TermsOf(typed + said)
	return len(prose.Words(said)) > bare && // a mere "OK" may accept a rule
		(about.Share(plan) > 0 || about.Share(report.TermsOf(clip.Tail(x.answered.Text, brief))) > 0)
}

func saysFinished(text string) bool { return finished.MatchString(prose.Spaced(clip.Head(text, 400))) }

func isBlocked(text string) bool { return blocked.MatchString(prose.Spaced(clip.Head(text, 2000))) }
