package transcript

import "slices"

// Entry is an item as it stands in a context.
type Entry struct {
	Item *Item
	Text string // Item.Text, or what has replaced it
}

// End is the point after everything in the transcript.
func (t *Transcript) End() Point {
	return Point{Items: len(t.Items), Compactions: len(t.Compactions)}
}

// Before is the point just ahead of the compaction with the given index.
func (t *Transcript) Before(compaction int) Point {
	return Point{Items: t.Compactions[compaction].From, Compactions: compaction}
}

// Boundary returns the last full compaction before p, or nil.
func (t *Transcript) Boundary(p Point) *Compaction {
	for i := p.Compactions - 1; i >= 0; i-- {
		if !t.Compactions[i].Partial {
			return &t.Compactions[i]
		}
	}
	return nil
}

// Context returns what the model would be sent at p.
func (t *Transcript) Context(p Point) []Entry {
	var kept []Entry
	from := 0
	if boundary := t.Boundary(p); boundary != nil {
		kept, from = boundary.Entries, boundary.To
	}
	entries := append(slices.Grow([]Entry(nil), len(kept)+p.Items-from), kept...)
	for _, item := range t.Items[from:p.Items] {
		entries = append(entries, Entry{Item: item, Text: item.Text})
	}

	oldest, first := p.Items, p.Compactions
	for _, e := range entries {
		oldest = min(oldest, e.Item.ID)
	}
	for first > 0 && t.Compactions[first-1].From > oldest { // an earlier one can have cleared none of these
		first--
	}
	cleared := map[*Item]string{}
	for _, c := range t.Compactions[first:p.Compactions] {
		if c.Partial {
			for _, e := range c.Entries {
				cleared[e.Item] = e.Text
			}
		}
	}
	for i, e := range entries {
		if text, ok := cleared[e.Item]; ok {
			entries[i].Text = text
		}
	}
	return entries
}
