package handover

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/pathname"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// past is the session as the sources of pieces read it.
type past struct {
	Input
	*derived
	recent  int // the id from which entries has every item
	pinned  []transcript.Entry
	pinRoom int // the tokens that they add to the budget
}

// derived is all that follows from the entries alone, so that it can serve another budget or other pins.
type derived struct {
	entries      []transcript.Entry       // without what the user dropped
	age          []int                    // by item: the calls made since
	called       map[*transcript.Tool]int // the id of each call, plus one
	plan         []*facts.PlanItem
	turns        []turn
	earlier      earlierNotes
	superseded   map[*transcript.Item]string
	files        files
	failures     []*failure
	instructions []instruction
	names        []name
}

// turn is a prompt, and the last thing that the agent said before the next.
type turn struct {
	prompt, answer *transcript.Item
	expansion      *transcript.Item // the text that a slash command stands for
	request        bool             // as opposed to a command such as /model
}

func readPast(in Input) *past {
	items, recent := thinnedPast(in)
	p := &past{Input: in, recent: recent, derived: &derived{entries: make([]transcript.Entry, 0, len(items))}}
	tools := map[*transcript.Tool]pinState{} // a call and its result go together
	for _, item := range items {
		if w := pinStateOf(item, in.Pins); w != 0 && item.Tool != nil {
			tools[item.Tool] |= w
		}
	}
	for _, item := range items {
		w := pinStateOf(item, in.Pins) | tools[item.Tool]
		e := transcript.Entry{Item: item, Text: item.Text}
		switch {
		case IsNotes(item) && w != pin:
			p.earlier = readEarlierNotes(item)
			p.entries = append(p.entries, e)
		case w == pin:
			p.pinned, p.entries = append(p.pinned, e), append(p.entries, e)
		case w != drop:
			p.entries = append(p.entries, e)
		}
	}
	if in.Window > 0 && len(p.pinned) > 0 {
		p.pinRoom = min(p.pinnedTokens(), in.Window-in.Budget)
	}
	sameItem := func(a, b transcript.Entry) bool { return a.Item == b.Item }
	if last := in.Cache.last; last != nil && len(last.age) == len(in.Past) && slices.EqualFunc(last.entries, p.entries, sameItem) {
		p.derived = last
	} else {
		p.read()
		in.Cache.last = p.derived
	}
	return p
}

func (p *past) read() {
	p.age, p.called = make([]int, len(p.Past)), make(map[*transcript.Tool]int, len(p.entries)/2)
	calls := 0
	for _, e := range slices.Backward(p.entries) {
		if p.age[e.Item.ID] = calls; e.Item.Kind == transcript.Call {
			calls, p.called[e.Item.Tool] = calls+1, e.Item.ID+1
		}
	}
	p.plan = facts.Plan(p.entries)
	p.turns, p.superseded = readTurns(p.entries), p.Cache.findSuperseded(p.entries)
	p.files, p.failures = p.readFiles(), p.readFailures()
	p.instructions, p.names = p.readInstructions(), p.rankNames()
}

func (p *past) pinnedTokens() int {
	entries := make([]transcript.Entry, len(p.pinned))
	for i, e := range p.pinned {
		entries[i] = exportable(e.Item, e.Text)
	}
	return p.exported(entries) - p.exported(nil)
}

// pinState is what the user has set for an item. Both at once cancel out, which is how a saved pin is undone.
type pinState int

const (
	pin pinState = 1 << iota
	drop
)

func pinStateOf(item *transcript.Item, pins map[int]bool) (w pinState) {
	keep, set := pins[item.ID]
	if keep || item.Pinned {
		w |= pin
	}
	if set && !keep {
		w |= drop
	}
	return w
}

func readTurns(entries []transcript.Entry) []turn {
	var turns []turn
	for i, e := range entries {
		item, last := e.Item, len(turns)-1
		switch {
		case item.Kind == transcript.User && strings.TrimSpace(e.Text) != "":
			turns = append(turns, turn{prompt: item, request: !strings.HasPrefix(prose.Typed(e.Text), "/")})
		case last < 0:
		case item.Kind == transcript.Injected:
			followsCommand := entries[i-1].Item == turns[last].prompt && !turns[last].request
			if followsCommand && !strings.HasPrefix(e.Text, "<local-command-") {
				turns[last].expansion = item
			}
		case item.FromModel():
			turns[last].request = true
			if item.Kind == transcript.Assistant && strings.TrimSpace(e.Text) != "" {
				turns[last].answer = item
			}
		}
	}
	return turns
}

// firstAndLatest are the turns that say what the session, and its latest stretch, are about.
func (p *past) firstAndLatest() []turn {
	requests := slices.DeleteFunc(slices.Clone(p.turns), func(t turn) bool { return !t.request })
	if len(requests) == 0 {
		return p.turns[max(0, len(p.turns)-1):]
	}
	return slices.Compact([]turn{p.turns[len(p.turns)-1], requests[len(requests)-1], requests[0]})
}

// findSuperseded says why a later item makes an earlier one needless.
func (m *Cache) findSuperseded(entries []transcript.Entry) map[*transcript.Item]string {
	why := make(map[*transcript.Tool]string, len(entries)/4)
	superseded, touched := make(map[*transcript.Item]string, len(entries)/2), map[string]bool{}
	seen := make([]bool, len(m.originals)+len(entries)+1) // by the number of a repeat
	for _, e := range slices.Backward(entries) {
		item, tool := e.Item, e.Item.Tool
		if item.Kind != transcript.Injected && item.Kind != transcript.Call {
			continue
		}
		number := m.repeatOf(item)
		again := seen[number]
		if seen[number] = true; item.Kind == transcript.Injected {
			if again {
				superseded[item] = "the same text was injected again later"
			}
			continue
		}
		switch {
		case again:
			why[tool] = "the same call was made again later"
		case tool.Class == transcript.ReadTool && len(tool.Paths) == 1 && touched[tool.Paths[0]]:
			why[tool] = "the file was read again or changed later"
		}
		for _, path := range tool.Paths {
			touched[path] = true
		}
	}
	for _, e := range entries {
		if reason := why[e.Item.Tool]; reason != "" {
			superseded[e.Item] = reason
		}
	}
	return superseded
}

func (p *past) relative(text string) string { return pathname.Relative(text, p.Directory) }
