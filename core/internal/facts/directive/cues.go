package directive

import (
	"slices"
	"strings"
	"unicode"

	"carryover/core/internal/text/prose"
)

func list(phrases string) []string {
	cues := strings.Split(phrases, ", ")
	for i, cue := range cues {
		cues[i] = " " + cue + " "
	}
	return cues
}

var (
	// What a clause may start with before it comes to the point.
	fillers = list("please, pls, and, but, so, also, then, now, just, btw, note, " +
		"ok, okay, alright, well, yes, yeah, oh, hm, hmm, hey, dude, omg, omfg, ugh, " +
		"let's, lets, can you, could you, can we, could we, i think, i guess, i'd say")

	// A clause that starts so is an order in any text: "never push", but not "it is never tested".
	orders = list("never, don't, dont, do not, always, avoid, make sure, be sure, ensure, only use, prefer, must, no new, remember, " +
		"important, critical, under no circumstances, stop, you must, you should, you may not, you can't, you cannot, you will only, " +
		"you are not, you're not, you need to, you have to, " +
		"we must, we never, we always, we only, we use, i want you to, i don't want, i prefer")
	standing = list("from now on, going forward, in future, in the future, at all times, no matter what, by default, " +
		"has to stay, have to stay, not allowed, forbidden, off limits, must not, must never, must always, should never, should always, " +
		"niemals, auf keinen fall, bitte nicht, bitte immer, nunca, siempre, sempre, jamais, toujours, никогда, всегда, нельзя, не надо")
	unspaced = []string{"不要", "必须", "禁止", "务必", "ないで", "必ず", "하지 마", "반드시"}

	// Verbs that say how to work, whatever follows.
	manners = list("use, keep, leave, focus, stick, stay, follow, omit, skip, ignore, exclude, preserve, limit, treat, assume, be, ask, " +
		"return, report, respond, reply, answer, begin, switch to, go with")
	// Verbs that set a task, and say how only with a qualifier.
	tasks = list("add, write, run, commit, push, create, make, fix, update, change, remove, delete, put, move, rename, implement, " +
		"check, test, read, search, look, give, show, tell, do, start, finish, complete, mark, include, provide, format, name, call, " +
		"open, work, organize, organise, handle, process, review, explain, say, state, exit, wait, set, log, document, verify, go")
	qualifiers = list("only, first, before, after, until, unless, whenever, every, for each, without, instead, rather than, " +
		"using, according to, exact, exactly, directly, immediately, style, in one, as is, at most, at least")
	conditions = list("if, when, whenever, before, after, unless, once, for any, for every, for each")

	// These are wishes in the user's own words, but mere description in a pasted report.
	wishes = list("should, shouldn't, must, mustn't, needs to, has to, no need, make sure, only, focus, priority, " +
		"instead, rather than, i'd rather, i'd prefer, i prefer, i'm fine, i am fine, is fine, it's fine, " +
		"i don't care, i don't want, we don't want, i want, we want, just want")
	guesses      = list("should be able, which should, that should be, should be maybe, should be good, only one")
	descriptions = list("that, this, it, there")
	duties       = list("should, shouldn't, must, needs to, has to, is fine")
	questions    = list("is, are, does, did, do we, do you, why, what, what's, where, how, which, should, shall, was, would")

	objections = list("no, nope, nah, not, wait, actually, wrong, that's not, that is not, thats not, this is not, this isn't, that isn't, " +
		"it's not, instead of, undo, revert, i said, i meant, i told you, i asked, i don't think, " +
		"why did you, why are you, what about, try again, can we just, can you just, why not just")
	complaints = list("you forgot, you broke, you didn't, you did not, you haven't, you misunderstood, " +
		"your changes, i undid, i reverted, undo, is wrong, that's wrong, is incorrect, not what i, didn't work, did not work, " +
		"is actually, was actually, is now, like before, like that again, change it back, put it back, " +
		"still looks, still fails, still broken, still not, still doesn't, still the same, still wrong")

	ruleHeadings = list("rules, constraints, requirements, requirement, instructions, guidelines, conventions, preferences, important")
)

// words is a sentence in lower case, and each of its clauses without its fillers,
// all with one space around each word.
type words struct {
	text        string
	clauses     []string
	asks        bool
	hasCapitals bool // an obligation is in capitals
}

var clauseBreaks = strings.NewReplacer("’", "'", "**", "", ", ", "\x00", "; ", "\x00", ": ", "\x00", " - ", "\x00", "—", "\x00",
	" and ", "\x00and ", " but ", "\x00but ", " so ", "\x00so ", " please ", "\x00please ")

func wordsOf(sentence string) words {
	w := words{asks: strings.HasSuffix(sentence, "?"), hasCapitals: prose.ContainsAny(sentence, "MUST", "NEVER", "ALWAYS", " NOT ", "ONLY")}
	sentence = clauseBreaks.Replace(strings.ToLower(sentence))
	for clause := range strings.SplitSeq(sentence, "\x00") {
		fields := strings.Fields(clause)
		for i, field := range fields {
			fields[i] = strings.TrimFunc(field, func(r rune) bool { return r != '`' && unicode.IsPunct(r) })
		}
		clause = " " + strings.Join(fields, " ") + " "
		w.text += clause[:len(clause)-1]
		if clause = withoutFillers(clause); strings.TrimSpace(clause) != "" {
			w.clauses = append(w.clauses, clause)
		}
	}
	w.text += " "
	return w
}

func withoutFillers(clause string) string {
	for {
		at := slices.IndexFunc(fillers, func(filler string) bool { return strings.HasPrefix(clause, filler) })
		if at < 0 {
			return clause
		}
		clause = clause[len(fillers[at])-1:]
	}
}

func (w words) has(cues ...string) bool { return prose.ContainsAny(w.text, cues...) }

func (w words) opens(cues []string) bool {
	return len(w.clauses) > 0 && prose.StartsWithAny(w.clauses[0], cues...)
}

func (w words) anyClauseOpens(cues []string) bool {
	return slices.ContainsFunc(w.clauses, func(clause string) bool { return prose.StartsWithAny(clause, cues...) })
}

// imperative reports whether the sentence tells the agent to do something, perhaps on a condition.
func (w words) imperative() bool {
	return w.opens(manners) || w.opens(tasks) || w.opens(conditions) && (w.anyClauseOpens(manners) || w.anyClauseOpens(tasks))
}

// command reports whether the sentence is a directive wherever it stands.
func (w words) command() bool {
	if w.asks && w.opens(questions) {
		return false
	}
	return w.hasCapitals || slices.ContainsFunc(w.clauses, isOrder) || w.has(standing...) || w.has(unspaced...) || w.opens(manners)
}

// wish reports whether the sentence is a directive, given that the user wrote it.
func (w words) wish() bool {
	if w.asks && w.opens(questions) || w.opens(descriptions) && !w.has(duties...) || w.has(guesses...) && !w.anyClauseOpens(manners) {
		return false
	}
	return w.has(wishes...) || w.anyClauseOpens(manners) || slices.ContainsFunc(w.clauses, isQualifiedTask) ||
		w.opens(conditions) && w.imperative()
}

func isQualifiedTask(clause string) bool {
	return prose.StartsWithAny(clause, tasks...) && prose.ContainsAny(clause, qualifiers...) || strings.HasPrefix(clause, " no ")
}

// isOrder tells "never show it" from "never shown".
func isOrder(clause string) bool {
	verb := secondWord(clause)
	past := prose.IsPastTense(verb) || strings.HasSuffix(verb, "own")
	return prose.StartsWithAny(clause, orders...) && (!past || !prose.StartsWithAny(clause, " never ", " always "))
}

func secondWord(clause string) string {
	_, rest, _ := strings.Cut(clause[1:], " ")
	word, _, _ := strings.Cut(rest, " ")
	return word
}

// correct reports whether the sentence says that the agent got something wrong.
func (w words) correct() bool {
	blames := len(w.clauses) > 0 && strings.HasPrefix(w.clauses[0], " you ") && prose.IsPastTense(secondWord(w.clauses[0]))
	return blames || w.opens(objections) || w.has(complaints...)
}
