package audit

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"carryover/core/internal/facts"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Text is a subject that the user typed. It is looked for in every kind of item.
type Text struct {
	index  *Index
	wanted string // folded
	phrase *phrase
	found  []*transcript.Item // in the whole transcript; nil until it has been searched

	refusals func() []transcript.Refusal
}

// Text makes a subject of a text, or returns nil if there is nothing in it to look for.
func (x *Index) Text(text string) *Text {
	wanted, _ := fold(text, -1)
	if wanted = strings.TrimSpace(wanted); wanted == "" {
		return nil
	}
	if x.text == nil || x.text.wanted != wanted {
		clear(x.survived) // or it would keep every text that was ever typed
		x.text = &Text{index: x, wanted: wanted, phrase: newPhrase(text, true)}
		x.text.refusals = sync.OnceValue(x.text.searchRefusals)
	}
	return x.text
}

// fold drops what retelling or JSON may change: case, spacing, escapes, quotes
// and Markdown's marks. It stops once the result is longer than limit, unless
// that is negative, and returns how much of the text it has read.
func fold(text string, limit int) (string, int) {
	folded := make([]byte, 0, len(text))
	for i := 0; i < len(text); {
		r, size := rune(text[i]), 1
		switch {
		case r >= utf8.RuneSelf:
			r, size = utf8.DecodeRuneInString(text[i:])
		case r == '\\' && i+1 < len(text) && strings.IndexByte("nrt", text[i+1]) >= 0:
			r, size = ' ', 2
		}
		switch r {
		case '\\', '*', '`', '"', '\'', '‘', '’', '“', '”':
		case ' ', '\n', '\r', '\t', '\u00a0':
			if n := len(folded); n > 0 && folded[n-1] != ' ' {
				folded = append(folded, ' ')
			}
		default:
			folded = utf8.AppendRune(folded, unicode.ToLower(r))
		}
		if limit >= 0 && len(folded) > limit {
			return string(folded), i
		}
		i += size
	}
	return string(folded), len(text)
}

// offset is where the text is in an entry, once that is folded, or -1.
func (t *Text) offset(e transcript.Entry) int {
	whole := e.Item.ID >= 0 && e.Text == e.Item.Text
	folded, known := t.index.folded[e.Item]
	if !known || !whole {
		if folded, _ = fold(e.Text, -1); whole {
			t.index.folded[e.Item] = folded
		}
	}
	return strings.Index(folded, t.wanted)
}

func (t *Text) holder(c *context) (transcript.Entry, bool) {
	at := slices.IndexFunc(c.entries, func(e transcript.Entry) bool { return t.offset(e) >= 0 })
	if at < 0 {
		return transcript.Entry{}, false
	}
	return c.entries[at], true
}

func (t *Text) in(c *context) bool {
	_, found := t.holder(c)
	return found
}

// like is nil for a single word, which is there or is not.
func (t *Text) like() *phrase {
	if len(t.phrase.words) < 2 {
		return nil
	}
	return t.phrase
}

func (t *Text) translatable(c *context) bool {
	return t.like() != nil && c.retelling().mayTranslate(t.wanted, isEnglish(t.wanted, t.phrase.words, t.index.writesEnglish()[facts.User]))
}

func (t *Text) sources(items int) []*transcript.Item {
	if t.found == nil {
		t.found = slices.DeleteFunc(slices.Clone(t.index.transcript.Items), func(item *transcript.Item) bool {
			lacks := func(text string) bool { return t.offset(transcript.Entry{Item: item, Text: text}) < 0 }
			return lacks(item.Text) && (item.Full == "" || lacks(item.Full))
		})
	}
	end, _ := searchItems(t.found, items)
	return t.found[:end]
}

// Refusals lists the recorded errors that have the text.
func (t *Text) Refusals() []transcript.Refusal { return t.refusals() }

func (t *Text) searchRefusals() []transcript.Refusal {
	return slices.DeleteFunc(slices.Clone(t.index.transcript.Refusals), func(r transcript.Refusal) bool {
		folded, _ := fold(r.Text, -1)
		return !strings.Contains(folded, t.wanted)
	})
}

// Source is the last item before the compaction that has the text, or nil.
func (t *Text) Source(c *Compaction) *transcript.Item {
	if sources := t.sources(c.Point.Items); len(sources) > 0 {
		return sources[len(sources)-1]
	}
	return nil
}

// Judge is [Compaction.Judge] with the text itself as the passage, where that remains.
func (t *Text) Judge(c *Compaction) view.Judgement {
	j := c.Judge(t)
	if refusals := t.Refusals(); j.Verdict == view.Absent && len(refusals) > 0 && refusals[0].Items <= c.Point.Items {
		return view.Judgement{Verdict: view.InError}
	}
	if e, found := t.holder(c.after); found {
		at := t.offset(e)
		_, start := fold(e.Text, at)
		_, end := fold(e.Text, at+len(t.wanted))
		j.Passage, j.Where = excerpt(e.Text, start, end), Place(e.Item)
	} else if like := near(t, c.before); like.close && j.Verdict == view.Absent {
		c.before.document().quote(&j, like) // the user may have misremembered it
	}
	return j
}
