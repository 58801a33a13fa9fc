package compact

import (
	"slices"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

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

// Length is that of the entry's text in JavaScript. A replay has it counted once.
func (e Entry) Length() int {
	if e.units > 0 && e.Text == e.Item.Text {
		return e.units
	}
	return clip.Units(e.Text)
}

// Quarter is the usual estimate of tokens without a tokenizer: characters ÷ 4, rounded.
func Quarter(characters int) int { return (characters + 2) / 4 }

// Plain drops the strategy's notes from entries.
func Plain(entries []Entry) []transcript.Entry {
	plain := make([]transcript.Entry, len(entries))
	for i, e := range entries {
		plain[i] = e.Entry
	}
	return plain
}

// Where lists the entries that pass a test.
func Where(entries []Entry, wanted func(Entry) bool) []Entry {
	var places []int32 // an entry is large, so a list of them is not grown
	for i, e := range entries {
		if wanted(e) {
			places = append(places, int32(i))
		}
	}
	found := slices.Grow([]Entry(nil), len(places))
	for _, at := range places {
		found = append(found, entries[at])
	}
	return found
}

// ItemsOf lists the items of some groups of entries, in order.
func ItemsOf(groups ...[]Entry) []*transcript.Item {
	var items []*transcript.Item
	for _, group := range groups {
		items = slices.Grow(items, len(group))
		for i := range group {
			items = append(items, group[i].Item)
		}
	}
	return items
}

// TokensOf adds up the sizes of entries.
func TokensOf(entries []Entry) int {
	total := 0
	for _, e := range entries {
		total += e.Tokens
	}
	return total
}

// Results lists the tools' results, oldest first, cleared ones included.
func Results(entries []Entry) []Entry {
	return Where(entries, func(e Entry) bool { return e.Item.Kind == transcript.Result })
}

// SetOf tells the entries of some groups from all others.
func SetOf(groups ...[]Entry) func(Entry) bool {
	members := map[*transcript.Item]bool{}
	for _, item := range ItemsOf(groups...) {
		members[item] = true
	}
	return func(e Entry) bool { return members[e.Item] }
}

// IsSystem is true of the system prompt.
func IsSystem(e Entry) bool { return e.Item.Kind == transcript.System }

// Stays is true of an entry that a step has marked to outlast the summary.
func Stays(e Entry) bool { return e.Mark == view.Stays }

// IsConversation is false of what the harness adds by itself.
func IsConversation(e Entry) bool {
	return e.Item.IsPrompt() || !IsSystem(e) && e.Item.Kind != transcript.Injected
}

// HasConversation reports whether entries hold anything that a summary could replace.
func HasConversation(entries []Entry) bool { return slices.ContainsFunc(entries, IsConversation) }

// OpensTurn is true of a prompt, and of a message that tells the agent to go on.
func OpensTurn(item *transcript.Item) bool {
	return item.IsPrompt() || item.Topic == transcript.Continue
}

// ClosesPrompts reports whether the prompts before an item have been dealt with.
func ClosesPrompts(item *transcript.Item) bool {
	return item.FromModel() || item.Tool != nil || item.Kind == transcript.Summary || item.Kind == transcript.Opaque
}

// WaitingPrompt is where a new prompt starts that has had no reply, or the end.
func WaitingPrompt(entries []Entry) int {
	start := len(entries)
	for i, e := range slices.Backward(entries) {
		switch {
		case ClosesPrompts(e.Item):
			return start
		case e.Item.IsPrompt() || start < len(entries) && e.Item.Message == entries[start].Item.Message:
			start = i
		}
	}
	return len(entries) // with no reply at all, the prompts are the history
}

// EntriesFrom is the entries from the transcript's item with the given id on.
func EntriesFrom(entries []Entry, id int) []Entry {
	from := len(entries)
	for from > 0 && entries[from-1].Item.ID >= id {
		from--
	}
	return entries[from:]
}

// LastRequest is the latest request that any of the entries belongs to.
func LastRequest(entries []Entry) int {
	last := transcript.NoRequest
	for _, e := range entries {
		last = max(last, e.Item.Request)
	}
	return last
}

// LastOfConversation is the kind of the last entry that is not the harness's own.
func LastOfConversation(entries []Entry) transcript.Kind {
	for _, e := range slices.Backward(entries) {
		if IsConversation(e) {
			return e.Item.Kind
		}
	}
	return ""
}

// Standing is the newest copy of each piece of context that an agent rebuilds
// from disk: project rules, its environment, its listings.
func Standing(entries []Entry) []Entry {
	isStanding := func(e Entry) bool {
		return e.Item.Kind == transcript.Injected && (e.Item.Topic == transcript.Rules || e.Item.Topic == transcript.Setup)
	}
	newest := map[string]int{}
	for _, e := range Where(entries, isStanding) {
		newest[e.Item.Label] = max(newest[e.Item.Label], e.Item.Message)
	}
	return Where(entries, func(e Entry) bool { return isStanding(e) && newest[e.Item.Label] == e.Item.Message })
}
