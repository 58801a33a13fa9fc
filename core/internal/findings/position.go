package findings

import (
	"slices"
	"sort"

	"carryover/core/transcript"
	"carryover/core/view"
)

// AtItem is an item's position, in the first context that holds it.
func AtItem(t *transcript.Transcript, item *transcript.Item) view.Position {
	id := item.ID
	request := sort.Search(len(t.Requests), func(i int) bool { return t.Requests[i].Sent.Items > id })
	// The cut at a request falls before the compaction that led to it.
	if request < len(t.Requests) {
		c := t.Boundary(t.Requests[request].Sent)
		if c != nil && c.From > 0 && c.From <= id && (request == 0 || t.Requests[request-1].Sent.Items < c.To) {
			request++
		}
	}
	return view.Position{Line: item.Line, Label: item.Place(), At: cutAt(t, request), Item: &id}
}

// cutAt is the Cut.At of a request, or of the end for the one after the last.
func cutAt(t *transcript.Transcript, request int) int { return (request + 1) % (len(t.Requests) + 1) }

func (p *Pass) atItem(item *transcript.Item) view.Position { return AtItem(p.Transcript, item) }

func (p *Pass) atRequest(request int) view.Position {
	r := p.Requests[request]
	end := r.Sent.Items
	for end < len(p.Items) && p.Items[end].Request == request {
		end++
	}
	reply := p.messageAmong(r.Sent.Items, end, func(item *transcript.Item) bool { return item.FromModel() && item.Text != "" })
	return view.Position{Line: r.Line, Label: "request " + view.Number(request+1), At: request + 1, Item: reply}
}

func (p *Pass) atCompaction(index int) view.Position {
	c := &p.Compactions[index]
	summary := p.messageAmong(c.From, c.To, func(item *transcript.Item) bool {
		return item.Kind == transcript.Summary || item.Kind == transcript.Opaque
	})
	return view.Position{Line: c.Line, Label: c.Place(), At: cutAt(p.Transcript, p.requestAfter(index)), Item: summary}
}

// messageAmong is the first item of a range that is wanted, or else its first, or else the one before it.
func (p *Pass) messageAmong(from, to int, wanted func(*transcript.Item) bool) *int {
	switch {
	case from < to:
		return new(from + max(0, slices.IndexFunc(p.Items[from:to], wanted)))
	case len(p.Items) > 0:
		return new(max(0, from-1))
	}
	return nil
}

// atRefusal is the cut that the refused request would have sent.
func (p *Pass) atRefusal(r transcript.Refusal) view.Position {
	request := sort.Search(len(p.Requests), func(i int) bool { return p.Requests[i].Sent.Items >= r.Items })
	return view.Position{Line: r.Line, Label: r.Place(), At: cutAt(p.Transcript, request), Error: new(p.refusalIndex[r])}
}

// requestAfter is the first request after a compaction, or the number of requests.
func (p *Pass) requestAfter(compaction int) int {
	return sort.Search(len(p.Requests), func(i int) bool { return p.Requests[i].Sent.Compactions > compaction })
}
