package audit

import (
	"slices"
	"strings"

	"carryover/core/internal/summary"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// context is entries to look in.
type context struct {
	index   *Index
	items   int                // of the transcript that had come
	entries []transcript.Entry // by id
	prose   *document
	read    int // entries that prose has seen, as the context may since have grown
	retold  *retelling
	// transient is set on the whole context at a recorded compaction. Together, their documents would take many times the file.
	transient bool
}

// context takes entries over. A stand-in summary is left out, as it is never scored.
func (x *Index) context(items int, entries []transcript.Entry) *context {
	entries = slices.DeleteFunc(entries, func(e transcript.Entry) bool { return isStandIn(e.Item) })
	slices.SortFunc(entries, func(a, b transcript.Entry) int { return a.Item.ID - b.Item.ID })
	return &context{index: x, items: items, entries: entries}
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

// document reads the context's prose, as far as it has not been read. A tool's output only happens to have a fact's words.
func (c *context) document() *document {
	if c.prose == nil {
		c.prose, c.read = newDocument(), 0
		c.makeRoom()
	}
	for ; c.read < len(c.entries); c.read++ {
		if e := c.entries[c.read]; isProse(e.Item) {
			c.prose.add(e, c.index.sentencesOf(e))
		}
	}
	return c.prose
}

// makeRoom lets go of the oldest transient document. One that is needed again then stays, so none is read more than twice.
func (c *context) makeRoom() {
	const most = 4
	if x := c.index; c.transient {
		if x.documents = append(x.documents, c); len(x.documents) > most {
			x.documents[0].prose, x.documents[0].transient, x.documents = nil, false, x.documents[1:]
		}
	}
}

func (c *context) hasEncrypted() bool {
	return slices.ContainsFunc(c.entries, func(e transcript.Entry) bool { return e.Item.Kind == transcript.Opaque })
}
