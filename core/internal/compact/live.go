package compact

import (
	"fmt"

	"carryover/core/transcript"
	"carryover/core/view"
)

// CheckPoint is a check point at which an agent runs a step without waiting for its trigger.
type CheckPoint int

// The check points. The trigger itself is checked before each request.
const (
	OnArrival     CheckPoint = iota + 1 // the step is shown only the entries that have just come
	AfterTurn                           // the agent has answered, and a new prompt is about to come
	BeforeRequest                       // ahead of the trigger
)

// Past is what a replayed agent remembers, in place of the transcript's own
// record of usage and compactions. It is nil at a single cut.
type Past struct {
	Request  int              // the last that was sent
	Usage    transcript.Usage // as the provider would have reported it; zero if it no longer applies
	Boundary *transcript.Compaction
	Fired    int // how many items had come when the trigger last fired
	// Routine is set while a step runs at its check point, and not as part of a compaction.
	Routine bool
}

// Live is a context that grows request by request, and that a plan compacts in place.
type Live struct {
	runner
	turn              int // where the entries of the current turn start
	sent, sentEntries int // the size of the last request
}

// Edit is what a plan did to a live context on one occasion.
type Edit struct {
	Before, After int
	Changed       []Entry // those that left the context, or whose text changed
	Made          []Entry
	Summary       view.Author
	Summariser    SummaryUsage
	Warnings      []string
}

// SummaryUsage is the size of a summary's request and reply.
type SummaryUsage struct{ Input, Cached, Output int }

// NewLive starts an empty context. The input gives the file, the estimator and the limits.
func NewLive(input Input, plan Plan) *Live {
	input.Start, input.Past = nil, &Past{Request: transcript.NoRequest}
	return &Live{runner: runner{Context: &Context{Input: input, Plan: plan, Stage: Stage{Size: input.Estimator.Measure(nil)}}}}
}

// Append adds an entry at the end.
func (l *Live) Append(arrived transcript.Entry) {
	l.Estimator.SetUnexplained(&l.Size, l.Size.Unexplained)
	if OpensTurn(arrived.Item) {
		l.closeTurn()
	}
	e := Entry{Entry: arrived, Fate: view.Kept, units: l.Estimator.Units(arrived.Item)}
	l.weigh(&e)
	*l.slot(e.Item) = int32(len(l.Entries))
	l.Entries, l.Start, l.Size.Each = append(l.Entries, e), append(l.Start, arrived), append(l.Size.Each, e.Tokens)
}

// closeTurn lets go of the turn's reasoning, where the provider does.
func (l *Live) closeTurn() {
	for ; l.turn < len(l.Entries); l.turn++ {
		if e := &l.Entries[l.turn]; e.Item.Kind == transcript.Thinking {
			before := e.Tokens + e.reasoning
			e.earlierTurn = true
			l.weigh(e)
			if l.Size.Each[l.turn] = e.Tokens; e.Tokens+e.reasoning != before {
				l.intact = min(l.intact, l.turn)
			}
		}
	}
}

// Answered reports whether the agent has ended its turn.
func (l *Live) Answered() bool { return LastOfConversation(l.Entries) == transcript.Assistant }

// Grow changes the context's size by tokens that are in no item.
func (l *Live) Grow(tokens int) { l.Estimator.SetUnexplained(&l.Size, l.Size.Unexplained+tokens) }

// Unchanged is the size of the prefix that the context shares with the last request.
func (l *Live) Unchanged() int {
	rest, total := 0, l.Size.Total()
	if l.intact >= l.sentEntries {
		return min(l.sent, total)
	}
	for i := l.intact; i < len(l.Entries); i++ {
		rest += l.Entries[i].Tokens + l.Entries[i].reasoning
	}
	if items := total - l.Size.Fixed - l.Size.Unexplained; items > 0 {
		rest += l.Size.Unexplained * rest / items
	}
	return max(0, min(l.sent, total-rest))
}

// Send notes a request, and what the provider would report for it.
func (l *Live) Send(request int, usage transcript.Usage) {
	l.Past.Request, l.Past.Usage = request, usage
	l.sent, l.sentEntries, l.intact = l.Size.Total(), len(l.Entries), len(l.Entries)
}

// Due lists the plan's steps for a check point.
func (l *Live) Due(at CheckPoint) []Step {
	var steps []Step
	for _, step := range l.Plan.Steps {
		if l.Plan.Routine[step.ID] == at {
			steps = append(steps, step)
		}
	}
	return steps
}

// RunRoutine runs routine steps, which are shown the entries from one on. It returns nil if they change nothing.
func (l *Live) RunRoutine(steps []Step, from int) (*Edit, error) {
	l.Past.Routine = true
	defer func() { l.Past.Routine = false }()
	return l.perform(steps, from)
}

// Fires checks the plan's trigger.
func (l *Live) Fires() bool {
	l.Decision = l.Plan.Trigger(l.Context)
	return l.Decision.Fires
}

// Compact runs all the plan's steps. It returns nil if they change nothing.
func (l *Live) Compact() (*Edit, error) {
	edit, err := l.perform(l.Plan.Steps, 0)
	l.Past.Fired = l.Point.Items
	return edit, err
}

// Follow does what the real agent did.
func (l *Live) Follow(recorded transcript.Compaction) *Edit {
	edit := &Edit{Before: l.Size.Total()}
	if !recorded.Partial {
		order := make([]*transcript.Item, len(recorded.Entries))
		for i, e := range recorded.Entries {
			order[i] = e.Item
		}
		l.rebuild(order, 1)
	}
	for _, e := range recorded.Entries {
		if present, _ := l.find(e.Item); present != nil && e.Text != e.Item.Text {
			fate := view.Shortened
			if recorded.Partial {
				fate = view.Offloaded
			}
			_ = l.apply(Outcome{Changes: []Change{Replace(*present, e.Text, fate, "")}}, 1) // only a rebuild can fail
		}
	}
	l.finish(edit)
	return edit
}

// Trace runs steps as Run does, and leaves the context unfit for further requests.
func (l *Live) Trace(steps []Step, routine bool) (*Result, error) {
	l.Fires()
	l.Past.Routine = routine
	result, err := l.trace(steps)
	if err == nil {
		result.Trace.Routine = routine
	}
	return result, err
}

func (l *Live) perform(steps []Step, from int) (*Edit, error) {
	edit := Edit{Before: l.Size.Total()}
	for i, step := range steps {
		all := l.Entries
		l.Entries = all[min(from, len(all)):]
		outcome := l.run(step, i == 0)
		if l.Entries = all; outcome.Err != nil {
			return nil, outcome.Err
		}
		if outcome.Summary != nil {
			if edit.Summary = outcome.Summary.Author; edit.Summary != view.Computed {
				edit.Summariser = l.summariser(outcome)
			}
		}
		if outcome.Warning != "" {
			edit.Warnings = append(edit.Warnings, outcome.Warning)
		}
		if err := l.apply(outcome, i+1); err != nil {
			return nil, fmt.Errorf("%s, step %q: %w", l.Plan.ID, step.ID, err)
		}
	}
	if l.finish(&edit); len(edit.Changed)+len(edit.Made) == 0 {
		return nil, nil
	}
	done := edit // so that a step with nothing to do allocates nothing
	return &done, nil
}

// summariser sizes the request for a summary: the context, as a rule without the tail that stays.
func (l *Live) summariser(outcome Outcome) SummaryUsage {
	head := len(l.Entries)
	for !outcome.SeesTail && head > 0 && (Stays(l.Entries[head-1]) || l.Entries[head-1].Hidden && head < len(l.Entries)) {
		head--
	}
	instruction := Quarter(int(l.Plan.Values["instruction"]))
	if outcome.SharesPrefix {
		prefix := l.Size.Total() - TokensOf(l.Entries[head:])
		return SummaryUsage{Input: prefix + instruction, Cached: min(prefix, l.Unchanged())}
	}
	request := SummaryUsage{Input: instruction}
	for _, e := range l.Entries[:head] {
		switch {
		case e.Hidden:
		case e.Mark == view.Capped:
			request.Input += e.Tokens * len(e.Shown) / max(1, len(e.Text))
		default:
			request.Input += e.Tokens
		}
	}
	return request
}

// finish reports what the steps did, and makes their result the start of the next run.
func (l *Live) finish(edit *Edit) {
	edit.After, edit.Changed = l.Size.Total(), l.Gone
	settle := func(e *Entry) {
		switch {
		case e.Fate == view.Added:
			edit.Made = append(edit.Made, *e)
		case e.Fate != view.Kept:
			edit.Changed = append(edit.Changed, *e)
		}
		if e.Fate != view.Kept || e.Step != 0 {
			*e = Entry{Entry: e.Entry, Tokens: e.Tokens, Fate: view.Kept, reasoning: e.reasoning, units: e.units, earlierTurn: e.earlierTurn}
		}
	}
	if l.rebuilt {
		l.Start, l.turn = l.Start[:0], 0
		for i := range l.Entries {
			settle(&l.Entries[i])
			l.Start = append(l.Start, l.Entries[i].Entry)
		}
	} else {
		for _, item := range l.touched {
			e, at := l.find(item)
			settle(e)
			l.Start[at] = e.Entry
		}
	}
	for _, e := range edit.Made {
		if e.Item.Kind == transcript.Summary || e.Item.Kind == transcript.Opaque {
			if edit.Summary != view.Computed {
				edit.Summariser.Output += e.Tokens
			}
			l.Past.Boundary = &transcript.Compaction{Line: l.line(), From: l.Point.Items, To: l.Point.Items}
		}
	}
	l.Gone, l.touched, l.rebuilt, l.Departed = nil, l.touched[:0], false, false
}

// line is where the transcript has got to.
func (l *Live) line() int {
	if l.Point.Items == 0 {
		return 0
	}
	return l.Transcript.Items[l.Point.Items-1].Line
}
