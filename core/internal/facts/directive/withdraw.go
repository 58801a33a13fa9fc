package directive

import (
	"slices"
	"strings"

	"carryover/core/internal/text/prose"
)

var (
	retractions = list("forget, ignore, disregard, scrap, scratch, drop, cancel")
	references  = list("rule, instruction, restriction, constraint, ban, what i said, i told you")
	liftings    = list("no longer applies, no longer apply, no longer holds, no longer stands, is lifted, is withdrawn, is cancelled, " +
		"is canceled, is revoked, is dropped, is gone, is off, been lifted, been withdrawn, doesn't apply, does not apply")
	everything = list("all my previous rules, all my earlier rules, all my rules, all previous rules, all my previous instructions, " +
		"all my earlier instructions, all my instructions, all the rules i gave you, all the rules i gave")
	permissions = list("you can, you may, you're allowed to, you are allowed to, it's fine to, it's ok to, it's okay to, " +
		"feel free to, go ahead")
	releases = list("you don't need to, you don't have to, you no longer need to, you no longer have to, no need to")
	changes  = list("after all, anymore, any more, no longer, from now on, going forward, actually, changed my mind, " +
		"make that, take that back")
	exceptions = list("once, this time, this one, only, except, but, if, unless, for now, when, for this, here")
	// stopWords say nothing of what a rule is about.
	stopWords = list("the, a, an, any, my, that, this, about, on, to, of, for, in, file, ever, again, yet, please, is, be, should, " +
		"must, not, always, never, don't, no, you, i, we, earlier, previous, said, what, told, rule, instruction, restriction, " +
		"constraint, applies, apply, now, after, all, anymore, more, longer, from, going, forward, actually, instead, avoid, stop, ban")
)

// Stance is what an English sentence asks for or bans, as far as it takes to tell that another takes it back.
type Stance struct {
	about    []string // the stems of the words that say what, in order
	rejected []string // what it is chosen over: "npm" in "use pnpm, not npm"
	all      []string // the stems of every clause
	bans     bool
	simple   bool // it has one demand and no condition, so that taking that back leaves nothing
	pending  bool // it holds until the user says: "don't push yet"
	value    bool // it says what something is

	changes  bool // it says that something has changed
	excepts  bool // it is for one case only
	now      bool // it says that the time has come
	permits  bool // it only lifts a ban or a duty
	retracts bool // it names a rule, to end it
}

// StanceOf reads a sentence.
func StanceOf(sentence string) Stance {
	w := wordsOf(strings.ReplaceAll(sentence, "`", ""))
	if len(w.clauses) == 0 || w.asks {
		return Stance{}
	}
	s := Stance{changes: changes.in(w.text), excepts: exceptions.in(w.text), pending: passing.in(w.text)}
	s.now, s.all = w.has("now"), stems(w.text)
	if w.clauses[0] == " go ahead " && len(w.clauses) > 1 { // "and" has cut it off
		w.clauses = slices.Concat([]string{" go ahead" + w.clauses[1]}, w.clauses[2:])
	}
	clauses := slices.DeleteFunc(slices.Clone(w.clauses), func(clause string) bool {
		return len(stems(objections.after(clause))) == 0 || prose.StartsWithAny(clause, " make that ", " i take that back ") && len(w.clauses) > 1
	})
	if len(clauses) == 0 {
		return s
	}
	demand := strings.Replace(strings.TrimPrefix(strings.TrimPrefix(clauses[0], " actually"), " from now on"), " you can now ", " you can ", 1)
	switch {
	case retractions.open(demand) && references.in(demand):
		s.retracts, demand = true, retractions.after(demand)
	case references.in(demand) && liftings.in(demand):
		s.retracts = true
		for _, cue := range liftings {
			demand, _, _ = strings.Cut(demand, cue)
		}
	case permissions.open(demand):
		s.permits, demand = true, permissions.after(demand)
		s.changes = s.changes || s.now
	case releases.open(demand):
		s.permits, s.bans, demand = true, true, releases.after(demand)
	default:
		s.bans = bans.open(demand) || prose.ContainsAny(demand, " must not ", " must never ", " should never ")
		s.value = prose.ContainsAny(demand, " is ", " should be ") && strings.ContainsAny(demand, "0123456789")
		s.changes = s.changes || s.value && w.corrects()
	}
	demand, _, _ = strings.Cut(demand, " until ")
	for _, contrast := range []string{" instead of ", " rather than ", " not "} {
		if chosen, other, found := strings.Cut(demand, contrast); found && strings.HasPrefix(demand, " use ") {
			demand, s.rejected = chosen, stems(other)
		}
	}
	if len(clauses) == 2 && isContrast(clauses[1]) {
		s.rejected, clauses = stems(clauses[1]), clauses[:1]
	}
	listed := 0
	for line := range strings.Lines(sentence) {
		listed += min(1, markerLength(strings.TrimSpace(line)))
	}
	s.about, s.simple = stems(demand), len(clauses) == 1 && !w.has("or") && listed < 2
	return s
}

// stems are the telling words of a clause, so cut that "pushing" is "push" and "touch" is "edit".
func stems(clause string) []string {
	var found []string
	for word := range strings.FieldsSeq(clause) {
		if stopWords.open(" " + word + " ") {
			continue
		}
		if len(word) > 3 && !strings.Contains(word, ".") {
			word = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(word, "ing"), "s"), "e")
		}
		if n := len(word); n > 3 && word[n-1] == word[n-2] && word[n-1] > '9' {
			word = word[:n-1]
		}
		switch word {
		case "touch", "chang", "modify":
			word = "edit"
		case "us":
			word = "use"
		}
		found = append(found, word)
	}
	return found
}

// Withdrawal is a sentence that may end an earlier rule.
type Withdrawal struct {
	prose.Span
	Stance
	Back bool // it only says "Forget that.", of what was typed last
	All  bool // it takes back every rule
	// Unclear is set if it means one rule, and several fit.
	Unclear bool
}

// withdrawals lists those among the sentences of a prompt that are surely its author's.
func withdrawals(prompt string, all []sentence, said []words) []Withdrawal {
	const most = 20
	var found []Withdrawal
	for i, s := range all {
		w := said[i]
		back, every := i == 0 && w.takesBack(), w.takesAllBack()
		hints := back || every || w.has("now") || w.has("use") || w.opens(objections) ||
			changes.in(w.text) || references.in(w.text) || permissions.in(w.text)
		if !hints || s.inDocument || s.handedOver || len(found) == most {
			continue
		}
		at := StanceOf(s.In(prompt))
		if back || every || len(at.about) > 0 && (at.retracts || at.changes || at.permits || at.now || len(at.rejected) > 0) {
			found = append(found, Withdrawal{Span: s.Span, Stance: at, Back: back, All: every})
		}
	}
	return found
}

// OnlyEnds reports whether the sentence asks for nothing of its own.
func (s Withdrawal) OnlyEnds() bool { return s.Back || s.All || s.retracts || s.permits }

// OnlyTells reports whether the sentence at most says that it is time, which ends only a rule that was waiting for that.
func (s Withdrawal) OnlyTells() bool { return !s.All && !s.retracts && !s.changes && s.rejected == nil }

// NamesOne reports whether the sentence means one rule, so that it is unclear if several fit.
func (s Withdrawal) NamesOne() bool { return s.Back || s.retracts && !s.All }

// Ends reports whether the sentence clearly takes back an earlier one. To lose a rule is worse than to keep one.
func (s Withdrawal) Ends(rule Stance) bool {
	within := func(part, whole []string) bool {
		return !slices.ContainsFunc(part, func(word string) bool { return !slices.Contains(whole, word) })
	}
	uses := func(of Stance, choice []string) bool {
		return !of.bans && len(choice) > 0 && len(of.about) > 0 && of.about[0] == "use" && slices.Equal(of.about[1:], choice)
	}
	switch {
	case s.All:
		return true
	case !rule.simple || rule.retracts || rule.permits || s.excepts || s.Unclear || len(s.about) == 0:
		return false
	case s.retracts:
		return within(s.about, slices.Concat(rule.about, rule.rejected))
	case !s.permits && uses(rule, s.rejected), s.changes && uses(s.Stance, rule.rejected):
		return true
	case !s.permits && !s.bans && len(s.rejected) > 0 && len(rule.about) > len(s.rejected)+1 &&
		uses(Stance{about: rule.about[:len(s.rejected)+1], bans: rule.bans}, s.rejected) && within(rule.about[len(s.rejected)+1:], s.about):
		return true // "spaces for indentation, not tabs", after "tabs for indentation"
	case !s.changes && (!rule.pending || !rule.bans || !s.now && !s.permits): // "commit now", after "don't commit yet"
		return false
	case s.value && rule.value, s.bans == rule.bans && len(withoutNumbers(s.about)) < len(s.about):
		return !slices.Equal(s.about, rule.about) && slices.Equal(withoutNumbers(s.about), withoutNumbers(rule.about))
	}
	demand := rule.about // without the occasion on which it is due
	if at := slices.IndexFunc(demand, func(word string) bool { return word == "befor" || word == "when" }); at > 1 && s.permits {
		demand = demand[:at]
	}
	return s.bans != rule.bans && within(s.about, rule.about) && (rule.pending || within(demand, s.about))
}

// Challenges reports whether the sentence allows or takes back something of what an earlier one is about.
func (s Withdrawal) Challenges(rule Stance) bool {
	shared := 0
	for _, word := range s.about {
		if slices.Contains(rule.all, word) {
			shared++
		}
	}
	return (s.retracts || s.permits || s.changes && s.bans != rule.bans) && 2*shared > len(s.about)
}

func (w words) takesAllBack() bool {
	rest := ""
	if len(w.clauses) == 1 && !w.asks && retractions.open(w.clauses[0]) {
		rest = retractions.after(w.clauses[0])
	}
	return slices.Contains(everything, rest)
}

func withoutNumbers(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Trim(word, "0123456789.,") == "" })
}

func (w words) takesBack() bool {
	return !w.asks && slices.ContainsFunc(w.clauses, func(clause string) bool {
		clause = strings.TrimPrefix(clause, " actually")
		return retractions.open(clause) && slices.Contains([]string{" that ", " that rule ", " what i just said "}, retractions.after(clause)) &&
			(!prose.StartsWithAny(clause, " drop ", " ignore ", " cancel ") || references.in(clause))
	})
}
