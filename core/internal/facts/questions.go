package facts

import (
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"carryover/core/internal/facts/reasons"
	"carryover/core/internal/facts/report"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// openWork gives each sort its weight, and the number of requests after which it counts as overtaken.
var openWork = map[report.Sort]struct {
	weight float64
	life   int
}{
	report.Caveat: {0.5, 3}, report.Remaining: {0.7, 10}, report.Finding: {0.6, 15}, report.Suggestion: {0.4, 15},
	report.Option: {0.38, 6},
}

// questions is what awaits an answer, and the work that is left.
type questions struct{ pending }

func readQuestions(x *exchange) func() {
	q := questions{pending: pending{exchange: x, kind: view.QuestionFact}}
	return func() {
		switch q.age(); {
		case x.isNotes:
			q.readNotes()
		case x.asks:
			q.readRequest()
			for _, sentence := range deferred(q.typed) {
				q.putOff(sentence)
			}
		case x.closer != nil:
			q.readReport()
		case x.item.Kind == transcript.Call || x.item.Kind == transcript.Result:
			q.readTool(x.item)
		}
	}
}

// readTool ends a question when the agent goes on without its answer, and holds one that a tool is still putting.
func (q *questions) readTool(item *transcript.Item) {
	asking := slices.Contains(questionTools, item.Tool.Name)
	if item.Kind == transcript.Result && (!asking || item.Failed) {
		notRun := func(e *entry) bool { return e.work.Sort == report.Caveat && strings.Contains(e.Quote, " run ") }
		if _, subject, commits := strings.Cut(item.Tool.Target, "git commit"); commits && !item.Failed && len(q.entries) > 0 {
			done := prose.TermsOf(clip.Head(subject, 200))
			q.endIf(func(e *entry) bool { return e.Author == Agent && e.work.Sort > report.Caveat && e.isNamedIn(done) })
		}
		if item.Tool.Class == transcript.ShellTool && slices.ContainsFunc(q.entries, notRun) {
			ran := prose.TermsOf(item.Tool.Target)
			q.endIf(func(e *entry) bool { return notRun(e) && e.terms.Share(ran) > 0 })
		}
		return
	}
	if item.Kind == transcript.Call || asking {
		q.endIf(func(e *entry) bool { return e.life == 0 })
	}
	if asking && item.Kind == transcript.Call {
		for _, asked := range gjson.Get(item.Text, "questions.#.question").Array() {
			q.add(item, Fact{Author: Agent, Text: clip.Line(asked.Str, 400), Quote: asked.Str, Weight: 0.7}, 0)
		}
	}
}

// readRequest notes the work that the user takes up.
func (q *questions) readRequest() {
	const terse = 10
	if len(q.entries) == 0 {
		return
	}
	words, terms := sync.OnceValue(func() []string { return prose.Words(clip.Head(q.typed, 2000)) }), prose.TermsOf(q.typed)
	var picked []prose.Terms
	for _, reply := range q.replies {
		for _, item := range reply.Picked {
			picked = append(picked, prose.TermsOf(item.Text))
		}
	}
	named := func(e *entry) bool { return e.isNamedIn(terms) || slices.ContainsFunc(picked, e.isNamedIn) }
	isTag := func(word string) bool {
		return len(word) > 1 && strings.ContainsAny(word, "0123456789") && slices.Contains(words(), word)
	}
	tagged := func(e *entry) bool { return slices.ContainsFunc(prose.Words(e.work.Heading), isTag) } // as by "P1" or "#36"
	// A few words that single out nothing, such as "fix them", are about all that the last report listed.
	order := strings.Join(firstSentences(q.typed, 1), "")
	all := q.answered != nil && len(terms) <= terse && len(words()) <= terse && len(picked) == 0 && !prose.IsQuestion(order) &&
		!slices.ContainsFunc(q.entries, named) && !slices.ContainsFunc(q.entries, tagged)
	bare := all && len(prose.TermsOf(order)) <= 1
	for _, e := range q.entries {
		listed := e.number == q.number-1 && e.work.Sort > report.Caveat
		e.taken = e.taken && q.answered == nil || named(e) || tagged(e) ||
			all && listed && (bare || terms.Share(prose.TermsOf(e.work.Heading+" issues problems")) > 0)
	}
}

func (q *questions) putOff(sentence string) {
	f := Fact{Author: User, Text: putOff + clip.Line(sentence, 400), Quote: sentence, Weight: 0.8}
	q.add(q.item, f, putOffLife).terms = prose.TermsOf(delays.Replace(strings.ToLower(sentence)))
}

func (q *questions) readNotes() {
	q.endAbridged()
	for _, text := range q.noted(notes.Briefing, notes.Open) {
		if sentence, found := strings.CutPrefix(text, putOff); found {
			q.putOff(sentence)
			continue
		}
		work, sort := report.Work{Sort: report.Finding, Quote: text}, openWork[report.Finding]
		if prose.IsQuestion(text) {
			sort.life = 0
		} else if heading, item, listed := strings.Cut(text, ": "); listed {
			work.Heading, work.Quote = heading, prose.Unmarked(item)
		}
		q.add(q.item, Fact{Author: Agent, Text: text, Quote: work.Quote, Weight: sort.weight}, sort.life).work = work
	}
}

// isNamedIn asks for less of a user's sentence than of an agent's title, as fewer of its words are about the work.
func (e *entry) isNamedIn(terms prose.Terms) bool {
	share := e.terms.Share(terms)
	return len(e.terms) > 1 && (share >= 0.6 || e.Author == User && share >= 0.4)
}

// readReport states what a report leaves open.
func (q *questions) readReport() {
	if len(q.entries) > 0 {
		q.endIf(func(e *entry) bool { return e.Author == Agent && reasons.Affirms(q.report.Text, e.Quote) })
		q.endOvertaken()
	}
	for i, work := range q.left {
		sort := openWork[work.Sort]
		f := Fact{Author: Agent, Text: work.Text(), Quote: work.Quote, Weight: sort.weight - 0.01*float64(i)}
		q.add(q.closer, f, sort.life).work = work
	}
	for _, row := range q.report.Rejected() {
		const weight = 0.45 // a loss to report, but too light for a state
		q.state(q.closer, row.Text(), Fact{Kind: view.DecisionFact, Author: Agent, Text: row.Text(), Quote: row.Quote, Weight: weight})
	}
	if question := q.report.Question(); question != "" {
		f := Fact{Author: Agent, Text: question, Quote: q.report.Asks[len(q.report.Asks)-1], Weight: 0.6}
		if q.report.Offer {
			f.Weight = 0.3
		}
		q.add(q.closer, f, 0)
	}
}

// endOvertaken ends the work that the turn did, or that its report lists anew.
func (q *questions) endOvertaken() {
	const stocktaking = 4 // a list of so many things that remain has all that do
	var done, relisted []prose.Terms
	if q.edited {
		for line := range strings.Lines(clip.Head(q.report.Text, 6000)) {
			done = append(done, prose.TermsOf(line))
		}
		for _, e := range q.entries {
			if e.taken { // a report may give one thing as a finding, and again as a recommendation
				done = append(done, e.terms)
			}
		}
	}
	for _, work := range q.left {
		relisted = append(relisted, prose.TermsOf(work.Quote))
	}
	repeated := map[int]int{} // by the request that they were stated at
	for _, e := range q.entries {
		if slices.ContainsFunc(relisted, e.isNamedIn) {
			repeated[e.number]++
		}
	}
	remaining := q.remaining()
	q.endIf(func(e *entry) bool {
		isDone := q.edited && (e.taken || e.work.Sort == report.Option) || slices.ContainsFunc(done, e.isNamedIn)
		if e.Author == User {
			return isDone && e.number < q.number
		}
		return e.life == 0 || isDone || slices.ContainsFunc(relisted, e.isNamedIn) || repeated[e.number] >= stocktaking-1 ||
			remaining >= stocktaking || remaining > 0 && e.work.Sort == report.Remaining
	})
}

// remaining counts the items that the report just read lists as left to do.
func (x *exchange) remaining() (n int) {
	for _, work := range x.left {
		if work.Sort == report.Remaining {
			n++
		}
	}
	return n
}

const putOff, putOffLife = "Put off by the user: ", 40

var delays = strings.NewReplacer("later", "", "leave", "", "afterwards", "", "after", "", "tomorrow", "", "another", "", "we'll", "")

var putsOff = pattern.New(`\b(?:for later|later on|for another (?:day|time|session|pr)|`+
	`(?:separate|follow-?up|later) (?:pr|session)|`+
	`(?:leave|park|defer|postpone|save|come back to|revisit|remind me|we'll|we will|we can|let's|i'll)\b`+
	`.{0,80}\b(?:later|afterwards|after that|tomorrow))\b`, delayHints...)

var delayHints = []string{"later", "for another", "separate", "follow", "afterwards", "after that", "tomorrow"}

// deferred lists the sentences of a prompt that put something off. One that only points back comes with the one before.
func deferred(typed string) (found []string) {
	const fewestTerms, longest = 4, 2000
	if planIn(typed) != "" || !prose.ContainsAny(prose.Spaced(typed), delayHints...) {
		return nil
	}
	said := typedSentences(typed)
	for i, sentence := range said {
		if len(sentence) > longest || !putsOff.In(prose.Spaced(sentence)) {
			continue
		}
		if i > 0 && len(prose.TermsOf(sentence)) < fewestTerms {
			sentence = said[i-1] + " " + sentence
		}
		found = append(found, sentence)
	}
	return found
}
