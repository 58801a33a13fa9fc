package repeats

import (
	"slices"
	"strings"

	"carryover/core/transcript"
)

// Once is a harness that injects each thing once. Give it every item as it
// enters a context, in order, and tell it of every compaction.
type Once struct {
	review  *Review
	present map[*transcript.Item]bool
	sent    map[hash]hash // the last value in each slot
}

// Once starts with an empty context.
func (r *Review) Once() *Once {
	o := &Once{review: r}
	o.Compacted(nil)
	return o
}

// Compacted starts again from what a compaction left: the next copy of each
// block is kept, and so is history that this context no longer holds.
func (o *Once) Compacted(context []transcript.Entry) {
	o.present, o.sent = make(map[*transcript.Item]bool, len(context)), map[hash]hash{}
	for _, e := range context {
		o.present[e.Item] = true
	}
}

// sameAgain stands for a prompt that said nothing new, since a turn needs one.
const sameAgain = "[The same message again.]"

// Admit returns an item's text without the exact copies of what the model
// already has. That is empty for an injected item with nothing new.
func (o *Once) Admit(item *transcript.Item) string {
	found, needless := o.findNeedless(item)
	var kept strings.Builder
	text, at := item.Text, 0
	for i := range needless {
		if p := found.pieces[i]; needless[i] && p.block.kind.isExact() {
			from, to := withSpacing(text, at, p.from, p.to)
			kept.WriteString(text[at:from])
			at = to
		}
	}
	if at == 0 {
		return text
	}
	kept.WriteString(text[at:])
	rest := strings.Trim(kept.String(), "\r\n")
	for strings.Contains(rest, "\n\n\n") && !strings.Contains(text, "\n\n\n") {
		rest = strings.ReplaceAll(rest, "\n\n\n", "\n\n")
	}
	if strings.TrimSpace(rest) == "" && item.IsPrompt() {
		return sameAgain
	}
	return rest
}

// withSpacing widens a cut to the blanks after it, or to its whole line if it
// is all of that. It starts no earlier than floor.
func withSpacing(text string, floor, from, to int) (int, int) {
	to = len(text) - len(strings.TrimLeft(text[to:], " \t\r"))
	start := floor + len(strings.TrimRight(text[floor:from], " \t"))
	if to < len(text) && text[to] == '\n' && (start == 0 || text[start-1] == '\n') {
		return start, to + 1
	}
	return from, to
}

// findNeedless says which of an item's pieces the model already has, and takes the item in.
func (o *Once) findNeedless(item *transcript.Item) (*copies, []bool) {
	o.present[item] = true
	found := o.review.copies[item]
	if found == nil {
		return nil, nil
	}
	needless := make([]bool, len(found.pieces))
	for i, p := range found.pieces {
		needless[i] = p.slot == 0 || o.sent[p.slot] == p.value || o.present[p.block.source] || p.source != nil && o.present[p.source.item]
	}
	// The markup of a history's entries stays wherever some of that history does.
	keepsHistory := false
	for i, p := range found.pieces {
		o.sent[p.slot] = p.value
		keepsHistory = keepsHistory || p.block.kind == history && !needless[i]
	}
	for i, p := range found.pieces {
		needless[i] = needless[i] && (p.slot != 0 || p.block.kind != history || !keepsHistory)
	}
	for _, fr := range found.frames {
		needless[fr.piece] = !slices.Contains(needless[fr.first:fr.last+1], false)
	}
	return found, needless
}

// Strip returns the text of each entry of a recorded context as Admit leaves it.
// The first copy after the context's last compaction stays.
func (r *Review) Strip(context []transcript.Entry, boundary *transcript.Compaction) []string {
	once, texts := r.Once(), make([]string, len(context))
	for i, e := range context {
		if boundary != nil && i == len(boundary.Entries) {
			once.Compacted(context[:i])
		}
		if texts[i] = e.Text; e.Text == e.Item.Text {
			texts[i] = once.Admit(e.Item)
		}
	}
	return texts
}
