package tokens

import (
	"slices"

	"carryover/core/transcript"
	"carryover/core/view"
)

const overheadBand = 0

var thinkingBand = bandOf(transcript.Thinking)

// bandOf is the place of a kind in view.Bands.
func bandOf(kind transcript.Kind) int {
	return slices.Index(view.Bands[:], string(kind))
}

// load is what an entry, or a set of them, is made of.
type load struct {
	text, items float64 // scaled by the ratio and the framing
	priced      float64 // media, ciphertext and stored reasoning, in the provider's tokens
	hidden      float64 // reasoning that was paid for but not stored
}

func (l *load) add(other load, sign float64) {
	l.text += sign * other.text
	l.items += sign * other.items
	l.priced += sign * other.priced
	l.hidden += sign * other.hidden
}

func (s *Scale) load(f *fit, e transcript.Entry) load {
	item, counted := e.Item, float64(s.count(e))
	switch {
	case item.Kind == transcript.Thinking:
		shown := min(f.reasoning[item.ID], f.ratio*counted)
		return load{priced: shown, hidden: f.reasoning[item.ID] - shown}
	case item.Kind == transcript.Media && e.Text == "":
		return load{priced: float64(s.model.image(item.Attachment))}
	case item.Kind == transcript.Media: // cleared with its result
		return load{}
	case item.Kind == transcript.Opaque:
		return load{priced: f.summarySize(item)}
	}
	return load{text: counted, items: 1}
}

// tally is the running total of a context, by band.
type tally struct {
	bands    [len(view.Bands)]load
	earlier  load // the thinking of earlier turns, which some providers leave out
	epoch    int  // the number of full compactions so far
	edits    int  // the number of compactions of either sort
	opaque   *transcript.Item
	unstored []*transcript.Unstored // by the last full compaction
}

// added is how an item was last added to a tally.
type added struct {
	load
	epoch int
}

func startsTurn(item *transcript.Item) bool {
	return item.IsPrompt() || item.Topic == transcript.Continue
}

// walk visits the tally of every request, in time linear in the transcript.
func (s *Scale) walk(f *fit, visit func(request int, t *tally)) {
	var t tally
	if s.added == nil {
		s.added = make([]added, len(s.transcript.Items))
	}
	clear(s.added)
	add := func(e transcript.Entry) {
		if startsTurn(e.Item) {
			t.earlier = t.bands[thinkingBand]
		}
		if e.Item.Kind == transcript.Opaque {
			t.opaque = e.Item
		}
		s.added[e.Item.ID] = added{s.load(f, e), t.epoch}
		t.bands[s.bandOf[e.Item.ID]].add(s.added[e.Item.ID].load, 1)
	}
	next := 0
	advance := func(to int) {
		for ; next < to; next++ {
			item := s.transcript.Items[next]
			add(transcript.Entry{Item: item, Text: item.Text})
		}
	}
	cleared := map[*transcript.Item]string{}

	for i, request := range s.transcript.Requests {
		for _, c := range s.transcript.Compactions[t.edits:request.Sent.Compactions] {
			advance(c.To)
			if !c.Partial {
				t = tally{epoch: t.epoch + 1, unstored: c.Unstored}
			}
			for _, e := range c.Entries {
				switch text, wasCleared := cleared[e.Item]; {
				case c.Partial && s.added[e.Item.ID].epoch == t.epoch:
					cleared[e.Item] = e.Text
					t.bands[s.bandOf[e.Item.ID]].add(s.added[e.Item.ID].load, -1)
					add(e)
				case c.Partial:
				case wasCleared:
					add(transcript.Entry{Item: e.Item, Text: text})
				default:
					add(e)
				}
			}
		}
		t.edits = request.Sent.Compactions
		advance(request.Sent.Items)
		for _, item := range s.transcript.Items[next:] {
			if !request.Usage.Iterated || item.Request != i {
				break
			}
			if item.Kind == transcript.Result && item.Tool.Hosted {
				advance(item.ID + 1)
			}
		}
		visit(i, &t)
	}
}

// sent is the whole of a tally, as the provider counts it.
func (t *tally) sent(keepsReasoning bool) load {
	var total load
	for i := range t.bands {
		total.add(t.bands[i], 1)
	}
	if !keepsReasoning {
		total.add(t.earlier, -1)
	}
	return total
}

// bands is a tally in tokens, and the hidden reasoning beside them.
func (s *Scale) bands(t *tally) (bands [len(view.Bands)]float64, hidden float64) {
	for i, band := range t.bands {
		if i == thinkingBand && !s.keepsReasoning {
			band.add(t.earlier, -1)
		}
		bands[i] = s.shown(band)
		hidden += band.hidden
	}
	return bands, hidden
}
