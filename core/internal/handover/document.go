package handover

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/facts/reasons"
	"carryover/core/internal/notes"
	"carryover/core/internal/reference"
	"carryover/core/internal/text/markdown"
	"carryover/core/internal/text/pathname"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// document is a text that a state may hold some passages of: a message, the accepted plan or an earlier summary.
type document struct {
	item     *transcript.Item
	text     string
	passages []passage
	worth    []float64 // of each passage
	struck   []bool    // a passage that is no longer true
	exact    bool      // it is the user's, so nothing in it is reworded, and every gap is marked

	turn *facts.Turn // of a message of the agent's

	inNotes bool
	section notes.Section
}

const gap = "[…]"

// document values each passage of a text. A heading or an intro is only taken with what it leads to.
func (p *past) document(item *transcript.Item, text string, worth float64) *document {
	d := &document{item: item, text: text, passages: p.Cache.passagesOf(text)}
	d.worth, d.struck = make([]float64, len(d.passages)), make([]bool, len(d.passages))
	for i, passage := range d.passages {
		d.worth[i] = worth * [...]float64{sentence: 1, code: codeWorth, codeLine: codeWorth / 3}[passage.form]
	}
	return d
}

// scale multiplies the worth of what lasts, and of what was of its moment.
func (d *document) scale(lasting, passing float64) {
	for i, passage := range d.passages {
		if d.worth[i] *= lasting; passage.passing {
			d.worth[i] *= passing
		}
	}
}

// strike keeps out the passages that have any of some words, and what stands under those.
func (d *document) strike(ended []string) {
	if len(ended) == 0 {
		return
	}
	for i, passage := range d.passages {
		text := prose.Plain(d.text[passage.start:passage.end])
		for _, words := range ended {
			if words = prose.Plain(words); strings.Contains(text, words) || len(text) > 30 && strings.Contains(words, prose.Unmarked(text)) {
				d.struck[i] = true
			}
		}
		if d.struck[i] = d.struck[i] || passage.parent >= 0 && d.struck[passage.parent]; d.struck[i] {
			d.worth[i] = 0
		}
	}
}

// strikeRetold also keeps out the passages that say one of some facts in nearly the same words.
func (d *document) strikeRetold(ended []*facts.Fact) {
	const fewestWords, most = 3, 0.7
	var topics []prose.Terms
	for _, f := range ended {
		topics = append(topics, reasons.TopicOf(f.Quote))
	}
	var retold []string
	for _, passage := range d.passages {
		text := d.text[passage.start:passage.end]
		said := reasons.TopicOf(text)
		if slices.ContainsFunc(topics, func(t prose.Terms) bool { return min(len(t), len(said)) >= fewestWords && t.Overlap(said) >= most }) {
			retold = append(retold, text)
		}
	}
	d.strike(retold)
}

// passageText is a passage as a state gives it.
func (p *past) passageText(d *document, at int) string {
	text := d.text[d.passages[at].start:d.passages[at].end]
	switch form := d.passages[at].form; {
	case d.exact || form == code:
		return text
	case form == heading:
		return strings.TrimSuffix(prose.Plain(prose.Unmarked(strings.TrimSpace(text))), ":") + ":"
	case form == codeLine:
		return markdown.Span(text)
	case strings.HasPrefix(text, "|"):
		text = strings.Join(strings.Fields(strings.Trim(text, "|")), " ")
	}
	return pathname.Relative(prose.Plain(text), p.Directory)
}

// abridged is the passages of a document that were taken, in their order.
func (p *past) abridged(d *document, taken []bool) string {
	if d.exact && !slices.Contains(taken, false) && isAllRead(d) {
		return d.item.Text
	}
	var text strings.Builder
	last := -1
	for at, passage := range d.passages {
		if !taken[at] {
			continue
		}
		separator := "\n"
		if last >= 0 && !strings.Contains(d.text[d.passages[last].end:passage.start], "\n") {
			separator = " "
		}
		switch skips := at > last+1; {
		case skips && d.exact && last < 0:
			text.WriteString(gap + separator)
		case skips && d.exact:
			text.WriteString(separator + gap + separator)
		case skips && last >= 0 && d.passages[last].form != code:
			text.WriteString(" …" + separator)
		case last >= 0:
			text.WriteString(separator)
		}
		text.WriteString(p.passageText(d, at))
		last = at
	}
	if d.exact {
		text.WriteString(p.pointer(d))
	}
	return text.String()
}

// isAllRead reports whether a document is short enough that its passages leave nothing out.
func isAllRead(d *document) bool {
	size := 0
	for _, passage := range d.passages {
		size += passage.end - passage.start
	}
	return len(d.text)-size <= 40+4*len(d.passages)
}

func (p *past) pointer(d *document) string { return "\n" + gap + " " + reference.Item(d.item, p.Name) }
