package facts

import (
	"slices"
	"strings"

	"carryover/core/internal/facts/report"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// exchange is where the user and the agent stand at an item. The readers of what is wanted and what is open share it.
type exchange struct {
	*builder
	item *transcript.Item

	// These hold until the next request.
	number         int            // of the request, from 1
	typed          string         // its words
	answered       *report.Report // the report just before it, if there was one
	replies        []report.Reply // what it says to that
	called, edited bool           // since it was made

	// These are set at one item.
	asks      bool                     // the item is the request
	cleared   bool                     // the user emptied the context
	calledOff bool                     // the plan was given up
	planDone  bool                     // the accepted plan has probably been carried out
	isNotes   bool                     // it is the notes of a state
	notes     [notes.Sections][]string // their lines, unless the transcript has the past that they sum up
	closer    *transcript.Item         // the message that closes the turn
	left      []report.Work            // what that leaves open

	report *report.Report // the latest, until a request or a call follows
	begun  bool           // the agent has made a call, which the abridged messages ahead of the first release's notes never have
	todo   *pending       // the open items of the plan
}

// readIntent reads what the user wants and what is open.
func readIntent(b *builder) reader {
	x := &exchange{builder: b}
	each := []func(){readRequests(x), readAnswers(x), readQuestions(x), readPlan(x), readAgreed(x), readGoal(x)}
	return func(item *transcript.Item) {
		x.advance(item)
		for _, read := range each {
			read()
		}
	}
}

// spokenTools are those through which Cline ends a turn. Its reader gives their words as a message, just before the call.
var spokenTools = []string{"attempt_completion", "ask_followup_question", "plan_mode_respond", "plan_mode_response"}

func (x *exchange) advance(item *transcript.Item) {
	x.item, x.closer, x.left, x.calledOff, x.planDone = item, nil, nil, false, false
	x.cleared = item.Kind == transcript.User && prose.Typed(item.Text) == "/clear"
	x.begun = x.begun || item.Kind == transcript.Call
	if x.isNotes, x.notes = notes.Are(item), [notes.Sections][]string{}; x.isNotes && !x.begun {
		x.notes = notes.Parse(item.Text)
	}
	typed := x.request(item)
	switch x.asks = typed != ""; {
	case x.asks:
		x.number, x.typed, x.answered, x.replies = x.number+1, typed, x.report, nil
		if x.report != nil {
			x.replies = x.report.Replies(typed)
		}
		x.report, x.called, x.edited = nil, false, false
	case x.cleared:
		x.report = nil
	case item.Kind == transcript.Call && slices.Contains(spokenTools, item.Tool.Name):
		if n := len(x.past); n > 0 && x.past[n-1].Kind == transcript.Assistant {
			x.close(x.past[n-1], x.past[n-1].Text+suggestions(item))
		}
	case item.Kind == transcript.Call:
		x.report, x.called, x.edited = nil, true, x.edited || item.Tool.Class == transcript.EditTool
	case item.Kind == transcript.Assistant && x.endsTurn():
		if text := strings.TrimSpace(item.Text); text != "" && !strings.HasSuffix(text, ":") { // or it was stopped before a call
			x.close(item, text)
		}
	}
}

func (x *exchange) close(message *transcript.Item, text string) {
	x.closer, x.report = message, report.Parse(text)
	x.left = x.report.Open(x.edited)
}

// pending is the open facts of one kind, with what is needed to end them.
type pending struct {
	*exchange
	kind    view.FactKind
	entries []*entry
}

type entry struct {
	*Fact
	number int // of the request at which it was stated
	life   int // how many more requests it outlasts
	terms  prose.Terms
	work   report.Work
	taken  bool // the latest request asks for it
}

// add states a fact, in place of any that has the same text.
func (p *pending) add(source *transcript.Item, f Fact, life int) *entry {
	const most = 200 // each is compared with every later prompt and report
	f.Kind = p.kind
	known := p.open[p.state(source, f.Text, f)]
	if known == nil { // the item has stated too many
		return &entry{}
	}
	p.entries = slices.DeleteFunc(p.entries, func(e *entry) bool { return e.Text == f.Text })
	if len(p.entries) >= most {
		oldest := p.entries[0]
		p.endIf(func(e *entry) bool { return e == oldest })
	}
	p.entries = append(p.entries, &entry{Fact: known, number: p.number, life: life, terms: prose.TermsOf(f.Quote)})
	return p.entries[len(p.entries)-1]
}

// age ends what has outlived its time.
func (p *pending) age() {
	if p.asks || p.cleared {
		p.endIf(func(e *entry) bool { return p.cleared || p.number-e.number > e.life })
	}
}

// noted lists the lines with a label in a section of a state's notes, if the item is that.
func (x *exchange) noted(section notes.Section, label string) (texts []string) {
	for _, line := range x.notes[section] {
		if text, labelled := strings.CutPrefix(line, label); labelled {
			texts = append(texts, text)
		}
	}
	return texts
}

// endAbridged ends what the older prompts that follow some notes have raised. The notes tell what became of it.
func (p *pending) endAbridged() {
	p.endIf(func(e *entry) bool { return e.Sources[0].ID > p.item.ID })
}

func (p *pending) endIf(over func(*entry) bool) {
	p.entries = slices.DeleteFunc(p.entries, func(e *entry) bool {
		ends := over(e)
		if ends {
			p.end(p.item, keyOf(e.Fact))
		}
		return ends
	})
}

func (p *pending) endAll() { p.endIf(func(*entry) bool { return true }) }
