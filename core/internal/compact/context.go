package compact

import (
	"cmp"
	"slices"

	"carryover/core/internal/handover"
	"carryover/core/internal/repeats"
	"carryover/core/internal/secret"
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
	Memory     *handover.Memory       // may be nil
	Cut        view.Cut               // with the defaults filled in
	Past       *Past                  // set in a replay, where Start is the context that the strategy itself has built
	Secrets    func() []secret.Secret // of the whole transcript; may be nil
	Repeats    func() *repeats.Review // asked only by a plan that injects once
	// Markdown is a state as the user would paste it, which is what a budget bounds.
	Markdown func([]transcript.Entry) string
}

// Entry is an item as a strategy has left it.
type Entry struct {
	transcript.Entry
	Tokens int // 0 once it is gone
	Fate   view.Fate
	Mark   view.Mark
	Shown  string // to the summariser, if it is capped
	Hidden bool   // from the summariser, even if a later step marks it to stay
	Step   int    // the last to change it, counted from 1
	Reason string

	reasoning, units int // its hidden tokens, and its length if that is known
	earlierTurn      bool
}

// Seen is the text that the summariser is given for the entry.
func (e Entry) Seen() string {
	if e.Mark == view.Capped {
		return e.Shown
	}
	return e.Text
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

	done     []Step            // those of this run that were not skipped
	renamed  map[string]string // the plan's keys for the running step's parameters, where a strategy file has qualified them
	composed *composed         // worked out once, for all the steps that show it
}

// Decision is a trigger's verdict.
type Decision struct {
	view.Trigger
	Counted string // how the agent came by its count, as a phrase
	Limit   string // and by its threshold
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

// lastUsage returns the latest reply, if its recorded usage still describes the context.
func (c *Context) lastUsage() (request int, usage transcript.Usage, ok bool) {
	if c.Past != nil {
		return c.Past.Request, c.Past.Usage, c.Past.Usage.Prompt > 0
	}
	request = c.Estimator.Anchor
	if c.Estimator.Exact { // that request is the one about to be sent
		request--
	}
	requests := c.Transcript.Requests
	if request < 0 || requests[request].Usage.Prompt == 0 || requests[request].Sent.Compactions != c.Point.Compactions || request != lastRequest(c.Entries) {
		return 0, transcript.Usage{}, false
	}
	return request, requests[request].Usage, true
}

// boundary is the last full compaction, recorded or replayed, or nil.
func (c *Context) boundary() *transcript.Compaction {
	if c.Past != nil {
		return c.Past.Boundary
	}
	return c.Transcript.Boundary(c.Point)
}

// routine reports whether the step runs at its check point in a replay, without the trigger.
func (c *Context) routine() bool { return c.Past != nil && c.Past.Routine }

// entriesFrom is the entries from the transcript's item with the given id on.
func entriesFrom(entries []Entry, id int) []Entry {
	from := len(entries)
	for from > 0 && entries[from-1].Item.ID >= id {
		from--
	}
	return entries[from:]
}

func lastRequest(entries []Entry) int {
	last := transcript.NoRequest
	for _, e := range entries {
		last = max(last, e.Item.Request)
	}
	return last
}

// waitingPrompt is where a new prompt starts that has had no reply, or the end.
func waitingPrompt(entries []Entry) int {
	start := len(entries)
	for i, e := range slices.Backward(entries) {
		switch {
		case closesPrompts(e.Item):
			return start
		case e.Item.IsPrompt() || start < len(entries) && e.Item.Message == entries[start].Item.Message:
			start = i
		}
	}
	return len(entries) // with no reply at all, the prompts are the history
}

// closesPrompts reports whether the prompts before an item have been dealt with.
func closesPrompts(item *transcript.Item) bool {
	return item.FromModel() || item.Tool != nil || item.Kind == transcript.Summary || item.Kind == transcript.Opaque
}

// lastOfConversation is the kind of the last entry that is not the harness's own.
func lastOfConversation(entries []Entry) transcript.Kind {
	for _, e := range slices.Backward(entries) {
		if isConversation(e) {
			return e.Item.Kind
		}
	}
	return ""
}

// measure sizes entries as a request of their own, hidden reasoning included.
func (c *Context) measure(entries []Entry) tokens.Size { return c.Estimator.Measure(Plain(entries)) }

func where(entries []Entry, wanted func(Entry) bool) []Entry {
	var found []Entry
	for _, e := range entries {
		if wanted(e) {
			found = append(found, e)
		}
	}
	return found
}

func isSystem(e Entry) bool { return e.Item.Kind == transcript.System }
func stays(e Entry) bool    { return e.Mark == view.Stays }

func isConversation(e Entry) bool {
	return e.Item.IsPrompt() || !isSystem(e) && e.Item.Kind != transcript.Injected
}

func tokensOf(entries []Entry) int {
	total := 0
	for _, e := range entries {
		total += e.Tokens
	}
	return total
}

func itemsOf(groups ...[]Entry) []*transcript.Item {
	var items []*transcript.Item
	for _, group := range groups {
		items = slices.Grow(items, len(group))
		for i := range group {
			items = append(items, group[i].Item)
		}
	}
	return items
}

// Plain drops the strategy's notes from entries.
func Plain(entries []Entry) []transcript.Entry {
	plain := make([]transcript.Entry, len(entries))
	for i, e := range entries {
		plain[i] = e.Entry
	}
	return plain
}

// standing is the newest copy of each piece of context that an agent rebuilds
// from disk: project rules, its environment, its listings.
func standing(entries []Entry) []Entry {
	isStanding := func(e Entry) bool {
		return e.Item.Kind == transcript.Injected && (e.Item.Topic == transcript.Rules || e.Item.Topic == transcript.Setup)
	}
	newest := map[string]int{}
	for _, e := range where(entries, isStanding) {
		newest[e.Item.Label] = max(newest[e.Item.Label], e.Item.Message)
	}
	return where(entries, func(e Entry) bool { return isStanding(e) && newest[e.Item.Label] == e.Item.Message })
}
