package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// plan is the open items of the agent's to-do list.
type plan struct {
	pending
	tasks   map[string]string // the subject of each numbered task
	updated int               // the request at which a call last changed it
	calls   int               // of other tools, since
}

var (
	createdTask = pattern.New(`#(\w+)`)
	listedTask  = pattern.New(`(?m)^#(\w+)\.? \[(\w+)\] (.+)$`)
	checklist   = pattern.New(`(?m)^\s*(?:[-*] |\d+\. )?\[([ xX~-])\] (.+)$`, "] ")
	tickStatus  = map[string]string{" ": "pending", "-": "in_progress", "~": "in_progress", "x": "completed", "X": "completed"}
)

func readPlan(x *exchange) func() {
	p := plan{pending: pending{exchange: x, kind: view.PlanFact}, tasks: map[string]string{}}
	x.todo = &p.pending
	return func() {
		switch p.age(); {
		case x.isNotes:
			for _, text := range x.noted(notes.Briefing, notes.Started) {
				p.set(text, text, "in_progress")
			}
			for _, text := range x.noted(notes.Briefing, notes.ToDo) {
				p.set(text, text, "pending")
			}
		case x.item.Kind == transcript.Call && x.item.Tool.Class == transcript.PlanTool:
			if result := x.resultOf(x.item); !result.Failed {
				p.apply(gjson.Parse(x.item.Text).Map(), result.Text)
			}
		case x.item.Kind == transcript.Call:
			p.calls++
		case x.item.Kind == transcript.Result && x.item.Tool.Name == "TaskList" && !x.item.Failed:
			for _, task := range listedTask.All(x.item.Text, mostPerItem) {
				p.setTask(task[1], cmp.Or(p.tasks[task[1]], task[3]), task[2])
			}
		case len(p.entries) == 0:
		case x.asks:
			p.readPrompt()
		case x.closer != nil:
			if x.calledOff = x.callsOff(p.terms()); x.calledOff || p.isOvertaken() {
				p.endAll()
			}
		}
	}
}

// resultOf is the result of the call being read, or an empty one if the file has none.
func (b *builder) resultOf(call *transcript.Item) *transcript.Item {
	const searched = 256
	for _, item := range b.rest[:min(len(b.rest), searched)] {
		if item.Kind == transcript.Result && item.Tool == call.Tool {
			return item
		}
	}
	return &transcript.Item{}
}

func (p *plan) apply(input map[string]gjson.Result, result string) {
	list := input["todos"]
	if !list.Exists() && input["plan"].IsArray() {
		list = input["plan"]
	}
	switch id, subject := input["taskId"].String(), input["subject"].Str; {
	case list.Exists():
		p.setList(list, input["merge"].Bool())
	case id != "":
		p.setTask(id, subject, input["status"].Str)
	case subject != "":
		if match := createdTask.Groups(result); match != nil {
			id = match[1]
		}
		p.setTask(id, subject, "pending")
	default:
		return
	}
	p.updated, p.calls = p.number, 0
}

// setList takes a whole list: as an array, as one inside a string, or as Roo Code's checklist.
func (p *plan) setList(list gjson.Result, merges bool) {
	open := map[string]bool{}
	set := func(text, status string) {
		if text = clip.Line(text, 400); text != "" {
			open[text] = p.set(text, text, status)
		}
	}
	for _, line := range checklist.All(list.Str, mostPerItem) {
		set(line[2], tickStatus[line[1]])
	}
	for _, item := range gjson.Parse(list.String()).Array() {
		set(cmp.Or(item.Get("content").Str, item.Get("step").Str, item.Get("description").Str), item.Get("status").Str)
	}
	p.endIf(func(e *entry) bool {
		stays, listed := open[e.Text]
		return !stays && (listed || !merges)
	})
}

// setTask changes a numbered task. Its text has the number, so that whoever takes over can update it.
func (p *plan) setTask(id, subject, status string) {
	if id == "" {
		p.set(clip.Line(subject, 400), subject, status)
		return
	}
	suffix := " (task #" + id + ")"
	if at := slices.IndexFunc(p.entries, func(e *entry) bool { return strings.HasSuffix(e.Text, suffix) }); at >= 0 {
		known := p.entries[at]
		if p.tasks[id] = strings.TrimSuffix(known.Text, suffix); status == "" && known.Started {
			status = "in_progress"
		}
	} else if status == "" {
		return // it is over, and this does not open it again
	}
	subject = cmp.Or(clip.Line(subject, 400), p.tasks[id])
	p.tasks[id] = subject
	stays := subject != "" && p.set(subject+suffix, subject, status)
	p.endIf(func(e *entry) bool { return strings.HasSuffix(e.Text, suffix) && (!stays || e.Text != subject+suffix) })
}

// set states an item if it is open, and reports whether it is.
func (p *plan) set(text, quote, status string) bool {
	if slices.Contains([]string{"completed", "done", "cancelled", "canceled", "deleted"}, strings.ToLower(status)) {
		return false
	}
	f := Fact{Author: Agent, Text: text, Quote: quote, Weight: 0.7}
	if f.Started = status == "in_progress"; f.Started {
		f.Weight = 0.9
	}
	p.add(p.item, f, forever)
	return true
}

func (p *plan) terms() prose.Terms {
	var all prose.Terms
	for _, e := range p.entries {
		all = append(all, e.terms...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

var skips = pattern.New(`\b(?:skip|drop|cancel|forget|no need (?:to|for)|don't bother)\b`, cancelVerbs...)

// readPrompt ends what the user calls off, and a list that the agent has long stopped keeping. One with nothing in progress is
// work that was put off, and one from a state's notes has no tool to keep it in.
func (p *plan) readPrompt() {
	patience := putOffLife
	if p.updated > 0 && slices.ContainsFunc(p.entries, func(e *entry) bool { return e.Started }) {
		patience = 6
	}
	if p.calledOff = cancelsPlan(p.typed); p.calledOff || p.number-max(p.updated, p.entries[len(p.entries)-1].number) > patience {
		p.endAll()
	}
	opening := clip.Head(p.typed, 2000)
	if !prose.ContainsAny(prose.Spaced(opening), cancelVerbs...) {
		return
	}
	for _, sentence := range typedSentences(opening) {
		if words := prose.Spaced(sentence); skips.In(words) && !negated.In(words) && !prose.IsQuestion(sentence) {
			said := prose.TermsOf(sentence)
			p.endIf(func(e *entry) bool { return e.terms.Share(said) >= 0.5 })
		}
	}
}

// isOvertaken reports whether the agent closed the work without ticking it off. It may say so, or list afresh what remains.
// Or it worked on the last item and reports on that, or for long on any, and ends with no question and no obstacle.
func (p *plan) isOvertaken() bool {
	const long, terse = 10, 6
	switch {
	case p.calls == 0 || p.updated != p.number && !p.edited:
		return false
	case saysFinished(p.report.Text) && len(p.left) == 0, p.calls >= long && p.remaining() > 0:
		return true
	}
	told := func() bool {
		return p.entries[0].terms.Share(p.report.Terms()) > 0 || len(prose.Words(clip.Head(p.report.Text, 200))) <= terse
	}
	return p.updated == p.number && (p.calls >= long || len(p.entries) == 1 && len(p.left) == 0 && told()) &&
		(len(p.report.Asks) == 0 || p.report.Offer) && !isBlocked(p.report.Text)
}

var (
	finished = pattern.New(`^ (?:all done|everything is done)|\b(?:(?:all|both) (?:\w+ )?(?:tasks|steps|`+
		`items|phases|changes) (?:are|have been)|`+
		`(?:implementation|plan|migration|refactor\w*|work) is) (?:now |fully )?(?:complete|done|finished|implemented)`,
		" done", " complete", " finished", " implemented")
	blocked = pattern.New(`\b(?:cannot|can't|couldn't|could not|unable|blocked|waiting|still running|let me|next,? i|i'll|i will|`+
		`half(?:way)?|partly|so far|in progress|(?:have|'ve) (?:started|begun))\b|^ start`,
		"cannot", "n't", "could not", "unable", "blocked", "waiting", "running", "let me", "next", "i'll", "i will", "half", "partly", "so far",
		"progress", "start", "begun")
)

func saysFinished(text string) bool { return finished.In(prose.Spaced(clip.Head(text, 400))) }

func isBlocked(text string) bool { return blocked.In(prose.Spaced(clip.Head(text, 2000))) }
