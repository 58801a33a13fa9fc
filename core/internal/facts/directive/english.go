package directive

import (
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
)

// cues are words or phrases, each between spaces.
type cues []string

func list(phrases string) cues {
	all := strings.Split(phrases, ", ")
	for i, cue := range all {
		all[i] = " " + cue + " "
	}
	return all
}

func (c cues) in(text string) bool   { return prose.ContainsAny(text, c...) }
func (c cues) open(text string) bool { return prose.StartsWithAny(text, c...) }

// after is what follows the cue that opens a text, or the whole text.
func (c cues) after(text string) string {
	for _, cue := range c {
		if strings.HasPrefix(text, cue) {
			return text[len(cue)-1:]
		}
	}
	return text
}

// The grammar of English, which tells that a sentence is English and what kind it is.
var (
	common = list("the, and, you, your, our, this, that, it, it's, that's, with, from, what, why, how, which, when, if, or, but, not, " +
		"are, can, should, would, does, did, there, they, them, i'm, let's, don't, please, yes, yeah, thanks, now, then, again")
	// These are words of other languages too.
	shared   = list("a, an, i, we, me, my, is, was, be, has, have, do, to, of, in, on, at, as, by, for, all, no, so, ok")
	subjects = list("i, i'm, i'll, i've, i'd, we, we're, we've, you, you're, it's, that's, there's, thanks")
	fillers  = list("please, and, but, so, also, then, now, just, ok, okay, yes, yeah, oh, remember, remember to, let's, can you, " +
		"could you, can we")
	pointers = list("that, this, it, those, these, them, so, there")
	articles = list("the, a, an, my, your, our, me, some")
	askers   = list("is, are, does, did, do we, do you, why, what, what's, where, how, which")
	tasks    = list("add, write, run, build, plan, commit, push, create, make, fix, update, change, remove, delete, edit, put, move, " +
		"implement, check, read, look, show, tell, do, open, review, explain, continue, go, try")
	requests   = list("can we, could we, can you, could you, we can, we could") // in a question
	conditions = list("if, when, before, after, once")
)

// englishAlone tells, of each word of that grammar, whether no other language has it.
var englishAlone = func() map[string]bool {
	table := map[string]bool{}
	for _, word := range slices.Concat(shared, tasks, common) {
		table[strings.TrimSpace(word)] = slices.Contains(common, word)
	}
	return table
}()

// The cues, which rank a sentence.
var (
	bans     = list("never, don't, avoid, stop")
	standing = list("must, mustn't, from now on, going forward, in future, in the future, not allowed, forbidden, off limits, " +
		"no circumstances, have to keep, has to keep, have to stay, should never, should always, should stay, should remain, has to stay, " +
		"needs to stay, needs to remain, has to remain, i'd rather you, we never, we always, i prefer, " +
		"you to always, you to never, don't want you to, never want, you should not, you shouldn't")
	recurring = list("whenever, every time, each time, before every, before each, before any, after every, after each, before you, " +
		"before committing")
	manners = list("use, keep, leave, prefer, stick, stay, follow, ask, treat, reply, respond, answer, be, only")
	wishes  = list("should, shouldn't, needs to, has to, have to, make sure, ensure, want, rather, instead, only, no need, " +
		"without, always, never, you can't, you cannot, stays, remains, i like, i hate")
	opinions = list("feels, i'd rather, i'd prefer, i'd like, i would like, i don't like, i don't want, i dislike, i care, ideally, " +
		"matters, important, not a fan, too much, overkill, would be nice, would be better")
	guesses    = list("i think, i guess, i imagine, i'd imagine")
	grounds    = list("because, we cannot, we can't, we don't")
	methods    = list("including, using, as usual, the same way, like we, as we")
	ours       = list("we, we're, our, my, i need, i use, note, fyi, btw, by the way, keep in mind")
	personal   = list("i, i'm, i'd, me, my, we, we're, our, us, please, let's")
	qualifiers = list("all, any, every, each, per, first, before, after, until, unless, using, with, including, exactly, at most")
	passing    = list("yet, for now, right now, this time, here, for this, until")
	idioms     = list("never mind, don't worry, not worry, don't bother, don't know, don't think, don't we, don't you, must have been, " +
		"must be a, it must be, i must, never happen, never said, keep going, be right, should be able")
	objections = list("no, nope, not, wrong, actually, that's not, that's wrong, this is not, undo, revert, i meant, i don't think")
	reminders  = list("i said, i told you, i asked you")
	asides     = list("thing, things, note, notes, also, remember") // after which a colon leads to the author's own words
	reports    = list("wrote, writes, said, says, reads, printed, prints, replied")
	printouts  = list("print this, prints this, printed this, say this, says this")
	headings   = list("rules, constraints, requirements, instructions, guidelines, conventions, preferences, important")
)

// words is a sentence in lower case without its quotations, and each of its clauses without its fillers, all with spaces around each word.
type words struct {
	text    string
	clauses []string
	count   int
	asks    bool

	own, either, foreign int // how many are only English, may be, or cannot be
}

var clauseBreaks = strings.NewReplacer(", ", "\x00", "; ", "\x00", ": ", "\x00", " - ", "\x00", "—", "\x00", "(", "\x00",
	" and ", "\x00and ", " but ", "\x00but ", " so ", "\x00so ", " please ", "\x00please ")

var spellings = strings.NewReplacer(" do not ", " don't ", " dont ", " don't ", " that is ", " that's ", " thats ", " that's ",
	" pls ", " please ", " lets ", " let's ")

func wordsOf(sentence string) words {
	sentence = clip.Head(sentence, longestSentence) // a line may be megabytes, and the work below is quadratic
	w := words{asks: asks(sentence)}
	for clause := range strings.SplitSeq(clauseBreaks.Replace(masked(sentence)), "\x00") {
		each := prose.Words(strings.ReplaceAll(clause, "_", " "))
		if len(each) == 0 {
			continue
		}
		clause = spellings.Replace(" " + strings.Join(each, " ") + " ")
		w.text, w.count = w.text+clause[:len(clause)-1], w.count+len(each)
		for fillers.open(clause) {
			clause = fillers.after(strings.Replace(clause, " remember to ", " remember ", 1))
		}
		if clause != " " {
			w.clauses = append(w.clauses, clause)
		}
	}
	w.text += " "
	for word := range strings.FieldsSeq(w.text) {
		switch alone, known := englishAlone[word]; {
		case alone:
			w.own++
		case known:
			w.either++
		case strings.ContainsFunc(word, isForeignLetter):
			w.foreign++
		}
	}
	return w
}

func (w words) opens(c cues) bool     { return len(w.clauses) > 0 && c.open(w.clauses[0]) }
func (w words) anyOpens(c cues) bool  { return slices.ContainsFunc(w.clauses, c.open) }
func (w words) has(cue string) bool   { return strings.Contains(w.text, " "+cue+" ") }
func (w words) isImperative() bool    { return w.anyOpens(tasks) || w.anyOpens(manners) }
func namesRules(line string) bool     { return len(line) < 100 && headings.in(wordsOf(line).text) }
func opensWithOrder(line string) bool { return isOrder(prose.Spaced(line)) }

// isEnglish reports whether so much of a sentence is English that the lack of a cue means something. Among English ones it takes less.
func (w words) isEnglish(amidEnglish bool) bool {
	own, either, foreign := w.own, w.either, w.foreign
	if w.count > 1 && own+either == w.count || idioms.open(w.text) {
		return true
	}
	if amidEnglish {
		return 5*foreign < w.count && (own > 0 || either > 1)
	}
	return 10*foreign < w.count && own > 0 && 5*(own+either) >= w.count && (own+either > 1 || w.count <= 3)
}

// isOrder tells "never close it" from "never closes it", and "don't push" from "don't worry".
func isOrder(clause string) bool {
	first, rest, _ := strings.Cut(clause[1:], " ")
	verb, _, _ := strings.Cut(rest, " ")
	switch first {
	case "never", "always":
		inflected := strings.HasSuffix(verb, "s") && !strings.HasSuffix(verb, "ss") && !strings.HasSuffix(verb, "us") || prose.IsPastTense(verb)
		return verb != "" && !inflected && !idioms.open(clause) && !slices.Contains([]string{"the", "seen", "been", "shown", "heard"}, verb)
	case "don't", "avoid":
		return !idioms.open(clause)
	case "stop":
		return strings.HasSuffix(verb, "ing")
	}
	return false
}

// The weights that the cues give.
const (
	certain  = 0.9
	probable = 0.65
	wished   = 0.45
	possible = 0.35
	faint    = 0.2
	remote   = 0.15
)

// rank weighs a sentence by its cues, if it has any.
func (w words) rank() (weight float64, found bool) {
	const short = 12 // words
	if len(w.clauses) == 0 || w.asks && w.opens(askers) {
		return 0, false
	}
	order := slices.IndexFunc(w.clauses, isOrder)
	binds := order >= 0 || standing.in(w.text) && !idioms.in(w.text) || recurring.in(w.text) && w.isImperative() || w.isBareBan() ||
		slices.ContainsFunc(w.clauses, leavesAlone)
	switch manner := w.opens(manners) && !idioms.open(w.clauses[0]); {
	case binds && w.asks && !prose.ContainsAny(w.text, " can you ", " could you ", " can we ", " please "):
		return possible, true
	case binds && (passing.in(w.text) && !w.has("never") && !w.has("always") || order >= 0 && w.redirects(order) || w.has("i think")):
		return probable, true
	case binds, manner && w.count <= short && !w.asks && !passing.in(w.text) && w.isGeneral():
		return certain, true
	case manner, prose.StartsWithAny(w.clauses[0], " we use ", " we only ", " we don't "):
		return probable, true
	case idioms.in(w.text):
		return faint, w.count > 2
	case w.asks || w.opens(pointers) && !w.has("should"):
	case wishes.in(w.text), w.anyOpens(manners), w.opens(conditions) && w.isImperative():
		return wished, true
	}
	return 0, false
}

func leavesAlone(clause string) bool {
	return strings.HasPrefix(clause, " leave the ") && strings.HasSuffix(clause, " alone ")
}

// isBareBan knows "No new dependencies.", which has no verb.
func (w words) isBareBan() bool {
	rest, found := strings.CutPrefix(w.clauses[0], " no")
	return found && w.count <= 5 && (prose.StartsWithAny(rest, " new ", " more ") ||
		strings.HasPrefix(rest, " ") && len(w.clauses) == 1 && strings.HasSuffix(rest, "s ") && !common.in(rest) &&
			!prose.ContainsAny(rest, " worries ", " errors ", " problems ", " issues ", " results ", " changes "))
}

// redirects knows "don't edit it, look at the log", which steers one step.
func (w words) redirects(order int) bool {
	return strings.HasPrefix(w.clauses[order], " don't ") && order+1 < len(w.clauses) && tasks.open(w.clauses[order+1])
}

// isGeneral tells "Use tabs." from "Use the attached image." and "Leave it.".
func (w words) isGeneral() bool {
	object := manners.after(w.clauses[0])
	switch {
	case object == " " || pointers.open(object) || prose.StartsWithAny(w.clauses[0], " follow ", " ask ", " be ") && articles.open(object):
		return false
	case strings.HasPrefix(w.clauses[0], " only "):
		return tasks.open(object) || manners.open(object)
	case prose.StartsWithAny(w.clauses[0], " use ", " answer ") && !strings.HasPrefix(object, " in "):
		return !articles.open(object) && !w.has("to") && (w.count <= 3 && w.isEnglishEnough() || w.isEnglish(true))
	}
	return w.isEnglishEnough()
}

// isEnglishEnough guards the cues that are words of other languages too, as "use" is in Portuguese.
func (w words) isEnglishEnough() bool { return w.foreign == 0 }

// uncued weighs an English sentence that has no cue. A plain request or a question is no directive.
func (w words) uncued() float64 {
	switch {
	case w.asks || w.count <= 2 || len(w.clauses) == 0 || w.opens(askers):
		return 0
	case w.opens(subjects) || w.opens(pointers) || w.opens(articles) || prose.ContainsAny(w.text, " is ", " are ", " was ", " were "):
		return faint
	case !w.opens(tasks): // perhaps an order, with a verb that is not known here
		return Possible
	}
	object := tasks.after(w.clauses[0])
	// "Write comments in French" is about all of them, and "write the comment" about one.
	first, _, _ := strings.Cut(strings.TrimPrefix(object[1:], "new "), " ")
	if qualifiers.in(w.text) || strings.HasSuffix(first, "s") && !pointers.open(object) && !strings.Contains(first, ".") || first == "in" {
		return possible
	}
	return 0
}

// corrects reports whether a sentence says that the agent got something wrong.
func (w words) corrects() bool {
	if len(w.clauses) == 0 {
		return false
	}
	verb, _, _ := strings.Cut(strings.TrimPrefix(w.clauses[0], " you "), " ")
	blames := verb != "" && (prose.IsPastTense(verb) || verb == "forgot" || verb == "broke" || verb == "didn't")
	objects := w.opens(objections)
	if rest, found := strings.CutPrefix(w.clauses[0], " no "); found { // "no that's wrong", but not "no lock guards it"
		objects = rest == "" || common.open(" "+rest) || subjects.open(" "+rest)
	}
	return blames || objects || w.anyOpens(reminders) ||
		prose.ContainsAny(w.text, " is wrong ", " is actually ", " not what i ")
}

// lasts reports whether a correction says what is so, and not only what to do next: "No, the timeout is 60 seconds."
func (w words) lasts() bool {
	if w.asks || passing.in(w.text) {
		return false
	}
	return slices.ContainsFunc(w.clauses, func(clause string) bool {
		clause = objections.after(clause)
		if rest := reminders.after(clause); rest != clause {
			return strings.Count(rest, " ") > 3
		}
		contrasts := slices.ContainsFunc(w.clauses[1:], isContrast)
		if strings.HasPrefix(clause, " use ") {
			return contrasts || w.has("not") || w.has("instead of")
		}
		hasValue := strings.ContainsAny(clause, "0123456789.") || strings.Contains(clause, prose.Spaced(placeholder))
		hasSubject := !pointers.open(clause) && !strings.HasPrefix(clause, " it's ")
		return hasSubject && prose.ContainsAny(clause, " is ", " are ", " should be ", " uses ") && (hasValue || contrasts)
	})
}

func isContrast(clause string) bool { return strings.HasPrefix(clause, " not ") }

// leans reports whether a sentence only points at what it is about: "Don't do that."
func (w words) leans() bool {
	const few = 7
	at := slices.IndexFunc(w.clauses, func(clause string) bool { return isOrder(clause) || manners.open(clause) })
	if at < 0 || w.count > few || w.asks || at > 0 && strings.Count(w.clauses[at-1], " ") > 3 {
		return false
	}
	order := bans.after(strings.Replace(strings.TrimPrefix(w.clauses[at], " always"), " ever ", " ", 1))
	_, object, _ := strings.Cut(order[1:], " ")
	return order == " " || pointers.open(" "+object) || pointers.open(order)
}
