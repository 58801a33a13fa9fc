package audit

import (
	"slices"
	"sort"
	"strings"

	"carryover/core/internal/summary"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// context is entries to look in.
type context struct {
	index   *Index
	entries []transcript.Entry // by id
	prose   *prose
}

// prose is the entries of a context that can tell of a fact without being its
// source, as one document. A tool's output only happens to have the same words.
type prose struct {
	*document
	items  []*transcript.Item
	ends   []int // of each item's text
	joined strings.Builder
	read   int // entries of the context, which may since have grown
}

// context takes entries over. A stand-in summary is left out, as it is never scored.
func (x *Index) context(entries []transcript.Entry) *context {
	entries = slices.DeleteFunc(entries, func(e transcript.Entry) bool { return isStandIn(e.Item) })
	slices.SortFunc(entries, func(a, b transcript.Entry) int { return a.Item.ID - b.Item.ID })
	return &context{index: x, entries: entries}
}

func isStandIn(item *transcript.Item) bool {
	return item.ID < 0 && item.Kind == transcript.Summary && strings.Contains(clip.Head(item.Text, 1000), summary.StandInNotice)
}

func (c *context) place(item *transcript.Item) (int, bool) {
	return slices.BinarySearchFunc(c.entries, item.ID, func(e transcript.Entry, id int) int { return e.Item.ID - id })
}

func (c *context) find(item *transcript.Item) (transcript.Entry, bool) {
	at, found := c.place(item)
	if !found {
		return transcript.Entry{}, false
	}
	return c.entries[at], true
}

// anyOf reports whether one of the items, which are in order, has an entry that passes the test.
func (c *context) anyOf(items []*transcript.Item, test func(transcript.Entry) bool) bool {
	if len(items) <= len(c.entries) {
		for _, item := range slices.Backward(items) {
			if e, found := c.find(item); found && test(e) {
				return true
			}
		}
		return false
	}
	for _, e := range slices.Backward(c.entries) {
		if _, found := searchItems(items, e.Item.ID); found && test(e) {
			return true
		}
	}
	return false
}

// searchItems finds where an id is, or would be, among items that are in order.
func searchItems(items []*transcript.Item, id int) (int, bool) {
	return slices.BinarySearchFunc(items, id, func(item *transcript.Item, id int) int { return item.ID - id })
}

func isProse(item *transcript.Item) bool {
	return item.Tool == nil && item.Kind != transcript.Thinking && item.Topic != transcript.Setup && item.Topic != transcript.Toolset
}

// asProse reads the context's prose, as far as it has not been read.
func (c *context) asProse() *prose {
	if c.prose == nil {
		c.prose = &prose{document: newDocument("")}
	}
	p := c.prose
	for _, e := range c.entries[p.read:] {
		if isProse(e.Item) {
			p.add(c.index.wordsOf(e), p.joined.Len())
			p.joined.WriteString(e.Text)
			p.joined.WriteByte('\n')
			p.items, p.ends = append(p.items, e.Item), append(p.ends, p.joined.Len())
		}
	}
	p.read, p.text = len(c.entries), p.joined.String()
	return p
}

// quote gives a judgement a stretch of the context's prose.
func (c *context) quote(j *view.Judgement, like match) {
	p := c.asProse()
	j.Passage, j.Where = excerpt(p.text, like.start, like.end), Place(p.items[sort.SearchInts(p.ends, like.start+1)])
}

func (c *context) hasEncrypted() bool {
	return slices.ContainsFunc(c.entries, func(e transcript.Entry) bool { return e.Item.Kind == transcript.Opaque })
}
