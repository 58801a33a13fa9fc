package facts

import (
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
	"carryover/core/view"
)

var (
	// cancelVerbs has a part of every phrase by which a user calls something off.
	cancelVerbs = []string{
		"cancel", "scrap", "abandon", "abort", "forget", "drop", "discard", "ditch", "mind", "skip", "no need", "bother", "shelve",
	}
	cancels = pattern.New(`\b(?:cancel|scrap|abandon|abort|forget(?: about)?|drop|discard|ditch|shelve|never ?mind) `+
		`(?:(?:the|that|this|your|those|these|all) (?:\w+ )?(?:plan|to-?do list|to-?dos|tasks)|`+
		`(?:all (?:of )?)?(?:that|it|this)|everything)`+
		`(?: ?[.,;:!—]| $| and | for now| entirely| completely)`, cancelVerbs...)
	negated = pattern.New(`\b(?:don't|do not|never|not|if|won't|shouldn't) (?:\w+ )?`+
		`(?:cancel|scrap|abandon|abort|forget|drop|discard|skip)`, cancelVerbs...)
	cancelled = pattern.New(`\b(?:plan (?:is|has been) (?:now )?(?:cancell?ed|dropped|abandoned|scrapped)|`+
		`(?:cancell?ed|dropped|dropping|abandoned|abandoning|scrapped|scrapping) (?:the|that) plan)\b`, " plan")
	opposes = pattern.New(`n't\b|\b(?:not?|abandon|stop|stays?|keep|leave|off|drop|cancel\w*|scrap\w*|forget|instead|away)\b`)
	desists = pattern.New(`\b(?:(?:is|are|been) (?:cancell?ed|abandoned|called off|discarded|scrapped)|` +
		`(?:changed|touched) (?:nothing|anything)|(?:nothing|no files) (?:was|were|has been|have been) \w+ed|` +
		`(?:won't|not) (?:continu|proceed|go(?:ing)? ahead)\w*|drop(?:ped|ping)? the (?:remaining|rest))\b`)
	// reverses and standsDown each say too little alone: a mind can change about a detail, and a rule can be accepted with a "not".
	reverses = pattern.New(`\b(?:my mind|never ?mind|after all|no longer|any ?more|second thoughts?|let's not do|hold off|off the table|` +
		`decided against|abort|cancel|scrap|forget)\b`)
	standsDown = pattern.New(`\b(?:won't|will not|not going to|dropp(?:ed|ing)|abandon\w*|aborted|` +
		`stopp(?:ed|ing)|stays?|leav(?:e|ing)|left)\b`)
	goesOn = pattern.New(`\b(?:will|i'll|next|continue|when|ready|noted|remaining|left)\b`)
	// planNouns are the stems of "plan", by which a plan can be meant with none of its own words.
	planNouns = []string{" plan", " plán", " pian", " план", "计划", "計劃", "計画", "계획", "خطة", "योजना", "kế hoạch", "แผน", " suunnitelm"}
	// cancelStems are those of "cancelled" in other languages.
	cancelStems = []string{
		" annul", " anul", " cancelad", " abgebrochen", " verworfen", " zruš", " отмен", " скасов", " iptal", "batalkan", " hủy", "取消", "中止",
		"キャンセル", "취소", "إلغاء", "रद्द", "ยกเลิก",
	}
)

// cancelsPlan reports whether a prompt opens by calling the plan off, in English.
func cancelsPlan(typed string) bool {
	if opening := prose.Spaced(clip.Head(typed, 2000)); !prose.ContainsAny(opening, cancelVerbs...) ||
		prose.ContainsAny(clip.Head(opening, 401), " continue", " keep going", " carry on", " go on", " proceed") {
		return false
	}
	return slices.ContainsFunc(firstSentences(typed, 2), func(sentence string) bool {
		words := prose.Spaced(sentence)
		aboutOther := strings.Contains(words, " drop it") || strings.Contains(words, " drop th") && !strings.Contains(words, "plan")
		return cancels.In(words) && !negated.In(words) && !prose.IsQuestion(sentence) && !aboutOther
	})
}

// callsOff reports whether the turn just closed gave up a plan with some terms. The agent may say so. In any language, it shows when
// the user makes a statement about the plan or its subject, and the agent does nothing and says so briefly.
func (x *exchange) callsOff(plan prose.Terms) bool {
	const brief, bare = 240, 2
	said, typed := prose.Spaced(clip.Head(x.report.Text, 600)), prose.Spaced(clip.Head(x.typed, 600))
	if told := cancelled.In(said); told || len(plan) == 0 {
		return told
	}
	switch {
	case x.edited || x.answered == nil || len(x.report.Text) > brief || len(x.typed) > 2*brief, prose.HasQuestion(typed),
		negated.In(typed), prose.ContainsAny(strings.Replace(typed, " never mind", "", 1), " never ", " always ", " from now on"):
		return false
	case prose.ContainsAny(typed+said, " the ", " it ", " it.", " this ") && !opposes.In(typed) && !reverses.In(typed):
		return false // in English, a remark shows as one
	case prose.ContainsAny(said, " yet", " until "): // it only waits
		return false
	case !x.called && prose.StartsWithAny(typed, " cancel ", " abort ", " abandon ", " scrap ", " scratch that") && !x.endedOne():
		return true
	case desists.In(said), (prose.ContainsAny(said, cancelStems...) || reverses.In(typed) && standsDown.In(said)) && !x.endedOne():
		return true
	case x.called || goesOn.In(said):
		return false
	case prose.ContainsAny(typed, planNouns...):
		return true
	}
	about, before := prose.TermsOf(typed+said), clip.Tail(x.answered.Text, brief)
	told := prose.TermsOf(before)
	toldOfPlan := told.Share(plan) > 0 || prose.ContainsAny(prose.Spaced(before), planNouns...)
	return len(prose.Words(said)) > bare && // a mere "OK" may accept a rule
		(about.Share(plan) > 0 || toldOfPlan && about.Share(told) > 0)
}

// endedOne reports whether the turn's prompt ended a rule or an item of the plan, and so was not about the whole.
func (x *exchange) endedOne() bool {
	const recent = 100
	prompt := x.turn(0).Prompt
	ended := func(all []*Fact) bool {
		return slices.ContainsFunc(all[max(0, len(all)-recent):], func(f *Fact) bool { return f.Until == prompt.ID && !f.Doubtful })
	}
	return prompt != nil && (ended(x.byKind[view.DirectiveFact]) || ended(x.byKind[view.PlanFact]))
}
