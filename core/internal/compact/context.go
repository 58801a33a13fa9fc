package compact

import (
	"cmp"
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/handover"
	"carryover/core/internal/repeats"
	"carryover/core/internal/tokens"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Input is what every strategy starts from: a transcript at one cut.
type Input struct {
	Name       string // of the file, for references back into it
	Transcript *transcript.Transcript
	Point      transcript.Point
	Start      []transcript.Entry // the recorded context there
	Estimator  *tokens.Estimator
	Facts      func() *facts.Index    // of the whole transcript
	Cache      *handover.Cache        // what one handover leaves for the next to reuse; may be nil
	Cut        view.Cut               // with the defaults filled in
	Past       *Past                  // set in a replay, where Start is the context that the strategy itself has built
	Repeats    func() *repeats.Review // asked only by a plan that injects once
	// Restore fills the placeholders for credentials in a model's answer. It may be nil.
	Restore func(answer string) string
	// HoldsSecret reports whether a text holds a credential, or a part of one. It may be nil.
	HoldsSecret func(text string) bool
	// MaskingRoom is how many more tokens a state may take once it is masked. It may be nil.
	MaskingRoom func([]transcript.Entry) int
	// Markdown is a state as the user would paste it, which is what a budget bounds.
	Markdown func([]transcript.Entry) string
}

// Stage is a context between two steps.
type Stage struct {
	Entries []Entry // what the model would be sent
	Gone    []Entry
	Size    tokens.Size
}

// Context is all that a step may read. Steps never change it.
type Context struct {
	Input
	Stage
	Plan     Plan
	Decision Decision
	Departed bool // from the recorded context, so its usage no longer applies

	done    []Step            // those of this run that were not skipped
	renamed map[string]string // the plan's keys for the running step's parameters, where a strategy file has qualified them
	memo    any               // see Memoised
	memoAt  transcript.Point
}

// Decision is a trigger's verdict.
type Decision struct {
	view.Trigger
	Counted string // how the agent came by its count, as a phrase
	Limit   string // and by its threshold
	Waits   string // why it does not fire over its threshold, as a clause, if it does not
}

// Value is a whole-number parameter of the plan.
func (c *Context) Value(key string) int { return int(c.Fraction(key)) }

// Fraction is a parameter of the plan, unrounded.
func (c *Context) Fraction(key string) float64 {
	value, known := c.Plan.Values[cmp.Or(c.renamed[key], key)]
	if !known {
		panic("compact: " + c.Plan.ID + " has no parameter " + key)
	}
	return value
}

// On reports whether a switch of the plan is set.
func (c *Context) On(key string) bool { return c.Value(key) != 0 }

// LastUsage returns the latest reply, if its recorded usage still describes the context.
func (c *Context) LastUsage() (request int, usage transcript.Usage, ok bool) {
	if c.Past != nil {
		return c.Past.Request, c.Past.Usage, c.Past.Usage.Prompt > 0
	}
	request = c.Estimator.Anchor
	if c.Estimator.Exact { // that request is the one about to be sent
		request--
	}
	if request < 0 {
		return 0, transcript.Usage{}, false
	}
	last := &c.Transcript.Requests[request]
	if last.Usage.Prompt == 0 || last.Sent.Compactions != c.Point.Compactions || request != LastRequest(c.Entries) {
		return 0, transcript.Usage{}, false
	}
	return request, last.Usage, true
}

// LastCompaction is the last full compaction, recorded or replayed, or nil.
func (c *Context) LastCompaction() *transcript.Compaction {
	if c.Past != nil {
		return c.Past.Boundary
	}
	return c.Transcript.Boundary(c.Point)
}

// SinceCompaction is the id of the first item after that compaction, or 0.
func (c *Context) SinceCompaction() int {
	if last := c.LastCompaction(); last != nil {
		return last.To
	}
	return 0
}

// IsRoutine reports whether the step runs at its check point in a replay, without the trigger.
func (c *Context) IsRoutine() bool { return c.Past != nil && c.Past.Routine }

// Measure sizes entries as a request of their own, hidden reasoning included.
func (c *Context) Measure(entries []Entry) tokens.Size { return c.Estimator.Measure(Plain(entries)) }

// Protects reports whether the user has exempted a tool from pruning.
func (c *Context) Protects(tool *transcript.Tool) bool {
	return slices.ContainsFunc(c.Plan.FromFiles.Protected, func(name string) bool { return strings.EqualFold(name, tool.Name) })
}

// HasStep reports whether the plan has a step.
func (c *Context) HasStep(id string) bool {
	return slices.ContainsFunc(c.Plan.Steps, func(s Step) bool { return s.is(id) })
}

// Acted reports whether any of these steps has run and done something.
func (c *Context) Acted(ids ...string) bool {
	return slices.ContainsFunc(c.done, func(s Step) bool { return slices.ContainsFunc(ids, s.is) })
}

// Summarised reports whether an earlier step has replaced the history.
func (c *Context) Summarised() bool {
	return slices.ContainsFunc(c.Entries, func(e Entry) bool { return e.Fate == view.Added && e.Item.Kind != transcript.Result })
}

// StartEntries is the context before the first step, unmeasured.
func (c *Context) StartEntries() []Entry {
	start := make([]Entry, len(c.Start))
	for i, e := range c.Start {
		start[i].Entry = e
	}
	return start
}

// Memoised is for steps that each show a part of one computation: it is done
// for the first that asks at this point of the transcript.
func Memoised[T any](c *Context, compute func(*Context) (T, error)) (T, error) {
	if known, ok := c.memo.(T); ok && c.memoAt == c.Point {
		return known, nil
	}
	value, err := compute(c)
	if err == nil {
		c.memo, c.memoAt = value, c.Point
	}
	return value, err
}

// WithKeys makes a step or a trigger find its parameters under other keys of the plan.
func WithKeys[T any](renamed map[string]string, run func(*Context) T) func(*Context) T {
	if len(renamed) == 0 {
		return run
	}
	return func(c *Context) T {
		c.renamed = renamed
		defer func() { c.renamed = nil }()
		return run(c)
	}
}

// System is the entries of the system prompt, which every strategy keeps.
func (c *Context) System() []Entry { return Where(c.Entries, IsSystem) }
