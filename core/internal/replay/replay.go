// Package replay feeds a whole transcript to a strategy, request by request,
// and prices what would have been sent. The agent's own actions are held fixed.
package replay

import (
	"cmp"
	"fmt"
	"slices"

	"carryover/core/internal/audit"
	"carryover/core/internal/compact"
	"carryover/core/internal/repeats"
	"carryover/core/internal/strategy"
	"carryover/core/internal/tokens"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Source is a transcript to replay. Of its Input, only the file and the limits are read.
type Source struct {
	compact.Input
	Scale *tokens.Scale
	Audit *audit.Index // nil to measure no loss
}

// Cause is why a context was edited.
type Cause int

// The causes.
const (
	Arrival  Cause = iota // a result was cut as it came
	Clearing              // old items were, without the trigger
	Trigger
)

// Event is an edit, just ahead of the request with the given index.
type Event struct {
	*compact.Edit
	Request int
	Cause   Cause
}

// Sent is one request of a replay.
type Sent struct {
	Prompt    int
	Unchanged int // the prefix that it shares with the request before
	Output    int
	Lacked    []string // the names that its reply used, and that were gone
}

// Result is a finished replay.
type Result struct {
	Requests []Sent
	Events   []Event
	Damage   []audit.Damage
	Names    view.Names
}

// The baselines, as plans with no trigger.
var (
	Recorded = compact.Plan{Strategy: &compact.Strategy{ID: view.RecordedBaseline, Name: "Recorded"}}
	None     = compact.Plan{Strategy: &compact.Strategy{ID: view.NoneBaseline, Name: "No compaction"}}
)

// Run replays a plan, which may be a baseline's.
func Run(source Source, plan compact.Plan) (*Result, error) {
	p := newReplayer(source, plan)
	switch {
	case source.Audit == nil:
	case plan.Strategy == Recorded.Strategy:
		p.Damage, p.names = []audit.Damage{source.Audit.RecordedDamage()}, source.Audit.NameMeter()
	default:
		p.meter, p.names = source.Audit.Meter(), source.Audit.NameMeter()
	}
	for request := range source.Transcript.Requests {
		if err := p.play(request); err != nil {
			return nil, err
		}
	}
	return &p.Result, nil
}

// Open replays a plan up to a request, and traces what it does there: its
// compaction, or else its clearing, or else a manual compaction.
func Open(source Source, plan compact.Plan, request int) (*compact.Result, error) {
	upTo := func(stop position) (*replayer, error) {
		p := newReplayer(source, plan)
		for earlier := range request {
			if err := p.play(earlier); err != nil {
				return nil, err
			}
		}
		p.stop = stop
		err := p.prepare(request)
		p.live.Plan = plan
		return p, err
	}
	p, err := upTo(position{})
	if err != nil {
		return nil, err
	}
	if p.cleared == (position{}) || p.live.Fires() {
		return p.live.Trace(plan.Steps, false)
	}
	if p, err = upTo(p.cleared); err != nil {
		return nil, err
	}
	return p.live.Trace(p.due[p.stop.kind], true)
}

// position is one check point: its kind, and how many items had come.
type position struct {
	kind  compact.CheckPoint
	items int
}

type replayer struct {
	Result
	Source
	live  *compact.Live
	meter *audit.Meter
	names *audit.NameMeter
	once  *repeats.Once // set if the plan injects once
	due   map[compact.CheckPoint][]compact.Step

	request  int              // the one being prepared
	fed      transcript.Point // how far the transcript has been read
	departed bool             // from the recorded history, so its sizes no longer apply
	omitsOld bool             // the provider's usage leaves out old reasoning
	cleared  position         // the last clearing ahead of this request
	stop     position         // at which to halt, to trace it
	halted   bool
	thrashing
}

func newReplayer(source Source, plan compact.Plan) *replayer {
	// A text that was supplied for one cut says nothing of the others.
	plan.Summary = ""
	source.Estimator, source.Point = source.Scale.Running(), transcript.Point{}
	p := &replayer{Source: source, live: compact.NewLive(source.Input, plan), due: map[compact.CheckPoint][]compact.Step{}}
	for _, kind := range []compact.CheckPoint{compact.OnArrival, compact.AfterTurn, compact.BeforeRequest} {
		p.due[kind] = p.live.Due(kind)
	}
	if plan.InjectsOnce() {
		p.once = source.Repeats().Once()
	}
	return p
}

func (p *replayer) play(request int) error {
	if err := p.prepare(request); err != nil {
		return err
	}
	if p.live.Plan.Trigger != nil && p.live.Fires() {
		read := len(p.live.Entries)
		edit, err := p.live.Compact()
		if edit != nil && edit.Summary != "" {
			err = p.checkThrashing(edit, read)
		}
		if err != nil {
			return fmt.Errorf("before request %d: %w", request+1, err)
		}
		p.note(edit, Trigger)
	}
	recorded := p.Transcript.Requests[request].Usage
	if recorded.Prompt > 0 {
		p.omitsOld = recorded.OmitsOldReasoning
	}
	sent := Sent{Prompt: p.live.Size.Total(), Unchanged: p.live.Unchanged(), Output: cmp.Or(recorded.Output, p.Scale.Reply(request))}
	usage := transcript.Usage{
		Prompt: sent.Prompt, CacheRead: sent.Unchanged, Output: sent.Output, Reasoning: recorded.Reasoning,
		OmitsOldReasoning: p.omitsOld,
	}
	if recorded.CacheWrite > 0 {
		usage.CacheWrite = sent.Prompt - sent.Unchanged
	}
	if !p.departed && recorded.Prompt > 0 {
		usage = recorded
	}
	if p.names != nil {
		var names view.Names
		names, sent.Lacked = p.names.Judge(request)
		p.Names = p.Names.Plus(names)
	}
	p.Requests = append(p.Requests, sent)
	p.live.Send(request, usage)
	return nil
}

// prepare brings the context to where the trigger is checked.
func (p *replayer) prepare(request int) error {
	p.request, p.cleared = request, position{}
	if err := p.feed(p.Transcript.Requests[request].Sent); err != nil || p.halted {
		return err
	}
	p.calibrate()
	return p.runRoutine(compact.BeforeRequest, 0)
}

func (p *replayer) recordedSize(request int) int {
	return cmp.Or(p.Transcript.Requests[request].Usage.Prompt, p.Scale.Estimate(request))
}

// calibrate gives the context its recorded size while it is the recorded one.
// After that it still grows by what the provider counted and the file does not show.
func (p *replayer) calibrate() {
	size := p.live.Size
	if !p.departed {
		p.live.Grow(p.recordedSize(p.request) - size.Total())
		if last := len(p.Events) - 1; last >= 0 && p.Events[last].Request == p.request && p.Events[last].Cause == Trigger {
			p.Events[last].After = p.live.Size.Total() // with what the agent put back unrecorded
		}
		return
	}
	drift := p.Scale.Drift(p.request)
	// What the provider stopped counting may be history that this context no longer holds.
	if lost := -drift - max(0, size.Unexplained); lost > 0 {
		held := min(1, float64(size.Total()-size.Fixed)/float64(max(1, p.recordedSize(p.request-1)-size.Fixed)))
		drift += int(float64(lost) * (1 - held))
	}
	p.live.Grow(max(drift, size.Fixed/2-size.Total()))
}

// feed reads the transcript up to a point.
func (p *replayer) feed(to transcript.Point) error {
	for ; p.fed.Compactions < to.Compactions && !p.halted; p.fed.Compactions++ {
		recorded := p.Transcript.Compactions[p.fed.Compactions]
		if err := p.arrive(recorded.From); err != nil {
			return err
		}
		p.pass(recorded)
	}
	return p.arrive(to.Items)
}

// pass goes over a recorded compaction. Only the recorded baseline follows it,
// unless it is where the file starts.
func (p *replayer) pass(recorded transcript.Compaction) {
	p.fed.Items = max(p.fed.Items, recorded.To)
	switch {
	case p.request == 0:
		p.live.Point.Items = p.fed.Items
		if edit := p.live.Follow(recorded); p.names != nil {
			p.names.Edit(edit, view.Recorded)
		}
	case p.live.Plan.Strategy == Recorded.Strategy:
		p.live.Point.Items = recorded.From
		p.record(p.follow(recorded))
	default:
		p.departed = true
		// What the real agent put back, or said to set itself going again, belongs to its compaction.
		for _, item := range p.Transcript.Items[p.fed.Items:] {
			if recorded.Partial || item.Kind != transcript.Injected || item.Topic == "" {
				break
			}
			p.fed.Items++
		}
	}
}

func (p *replayer) follow(recorded transcript.Compaction) Event {
	event := Event{Edit: p.live.Follow(recorded), Request: p.request, Cause: Clearing}
	if recorded.Partial {
		return event
	}
	event.Cause, event.Summary = Trigger, view.Encrypted
	for _, e := range event.Made {
		if e.Item.Kind == transcript.Summary {
			event.Summary = view.Recorded
		}
	}
	// Few agents record the summariser's usage. All but opencode send it the cached context.
	event.Summariser.Input, event.Summariser.Cached = event.Before, min(event.Before, p.recordedSize(p.request-1))
	if u := recorded.Usage; u.Prompt > 0 {
		event.Summariser = compact.SummaryUsage{Input: u.Prompt, Cached: u.CacheRead, Output: u.Output}
	}
	return event
}

// arrive appends the items up to the given id, and passes the check points among them.
func (p *replayer) arrive(to int) error {
	from := len(p.live.Entries)
	for ; p.fed.Items < to && !p.halted; p.fed.Items++ {
		item := p.Transcript.Items[p.fed.Items]
		if item.IsPrompt() && len(p.due[compact.AfterTurn]) > 0 && p.live.Answered() {
			if err := cmp.Or(p.runRoutine(compact.OnArrival, from), p.runRoutine(compact.AfterTurn, 0)); err != nil || p.halted {
				return err
			}
			from = len(p.live.Entries)
		}
		e := transcript.Entry{Item: item, Text: item.Text}
		if p.once != nil {
			e.Text = p.once.Admit(item)
			p.departed = p.departed || e.Text != item.Text
		}
		if p.live.Append(e); p.names != nil {
			p.names.Arrive(e)
		}
		p.live.Point = transcript.Point{Items: item.ID + 1, Compactions: p.fed.Compactions}
	}
	if from == len(p.live.Entries) {
		return nil
	}
	return p.runRoutine(compact.OnArrival, from)
}

// runRoutine runs the steps that are due at a check point.
func (p *replayer) runRoutine(kind compact.CheckPoint, from int) error {
	here := position{kind, p.fed.Items}
	if p.halted = p.halted || here == p.stop; p.halted || len(p.due[kind]) == 0 {
		return nil
	}
	edit, err := p.live.RunRoutine(p.due[kind], from)
	switch {
	case edit == nil:
	case kind == compact.OnArrival:
		p.note(edit, Arrival)
	default:
		p.note(edit, Clearing)
		if p.cleared = here; kind == compact.BeforeRequest {
			p.live.Past.Usage = transcript.Usage{} // the trigger must see what was saved
		}
	}
	return err
}

func (p *replayer) note(edit *compact.Edit, cause Cause) {
	if edit != nil {
		p.departed = true
		p.record(Event{Edit: edit, Request: p.request, Cause: cause})
	}
}

func (p *replayer) record(event Event) {
	if p.meter != nil {
		p.Damage = append(p.Damage, p.meter.Measure(p.live.Point.Items, event.Changed, p.live.Entries, event.Summary))
	}
	if p.names != nil {
		p.names.Edit(event.Edit, event.Summary)
	}
	p.Events = append(p.Events, event)
	if p.once != nil && slices.ContainsFunc(event.Changed, func(e compact.Entry) bool { return !e.Fate.Remains() }) {
		p.once.Compacted(p.live.Start)
	}
}

// NewPlan is strategy.NewPlan, with the baselines.
func NewPlan(choice view.Choice) (compact.Plan, error) {
	for _, baseline := range []compact.Plan{Recorded, None} {
		if choice.Strategy == baseline.ID {
			return baseline, nil
		}
	}
	return strategy.NewPlan(choice)
}
