//go:build eval

package eval_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"carryover/core"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/view"
)

func TestRecall(t *testing.T) {
	eachHalf(t, func(ev evaluator) {
		var answered table
		for _, c := range ev.cuts() {
			ask := func(past string, session *core.Session) {
				baseline := newBM25(session)
				for _, question := range c.labels["question"] {
					recalled, err := session.Recall(question.Text, 0)
					ev.must(err)
					if tokens := ev.counter.Count(recalled.Text); tokens > view.DefaultRecallBudget {
						ev.Errorf("%s: an answer takes %d tokens", c, tokens)
					}
					if answered.row("`recall`, " + past).count(question.in(recalled.Text)); !question.in(recalled.Text) {
						ev.miss("%s, %s: %s (line %d) lacks %q", c, past, question.Text, question.Line, question.lacking(recalled.Text))
					}
					answered.row("BM25, " + past).count(question.in(baseline.answer(question.Text, ev.counter)))
				}
			}
			ask("up to the cut", ev.upTo(c))
			ask("the whole file", c.session)
		}
		ev.print(&answered, "Recall within 2,000 tokens", "Answered")
		ev.target(answered.row("`recall`, up to the cut").atLeast(70, 100), "recall answers 70% up to the cut")
		ev.target(answered.row("`recall`, the whole file").atLeast(70, 100), "recall answers 70% on the whole file")
	})
}

// upTo is the session as it stood at the cut, without the compaction there.
func (ev evaluator) upTo(c *labelled) *core.Session {
	lines := slices.Collect(bytes.Lines(c.data))
	data := slices.Concat(lines[:min(len(lines), c.line-1)]...)
	if filepath.Ext(c.path) == ".json" { // one document, which stays whole but for its later messages
		var kept []string
		for _, message := range gjson.GetBytes(c.data, "messages").Array() {
			if message.Index+len(message.Raw) <= len(data) {
				kept = append(kept, message.Raw)
			}
		}
		data = fmt.Appendf(nil, `{"info":%s,"messages":[%s]}`, gjson.GetBytes(c.data, "info").Raw, strings.Join(kept, ",\n"))
	}
	return ev.open(c.path, data)
}

// bm25 is the baseline: every item in chunks of one size, ranked by Okapi BM25 with its usual constants.
type bm25 struct {
	chunks []chunk
	having map[string]float64
	words  float64
}

type chunk struct {
	text   string
	counts map[string]float64
	length float64
	score  float64
}

func newBM25(session *core.Session) *bm25 {
	const size = 800 // characters
	b := &bm25{having: map[string]float64{}}
	for _, item := range session.Transcript().Items {
		for rest := item.Original(); rest != ""; {
			text := clip.Head(rest, size)
			rest = rest[len(text):]
			c := chunk{text: fmt.Sprintf("[%s, %s]\n%s\n", item.Place(), item.Kind, text), counts: map[string]float64{}}
			for _, word := range prose.Words(text) {
				if c.counts[word]++; c.counts[word] == 1 {
					b.having[word]++
				}
				c.length++
			}
			b.chunks, b.words = append(b.chunks, c), b.words+c.length
		}
	}
	return b
}

func (b *bm25) answer(question string, counter *core.Counter) string {
	const k1, lengthShare = 1.2, 0.75
	chunks, n, words := slices.Clone(b.chunks), float64(len(b.chunks)), prose.Words(question)
	for i, c := range chunks {
		for _, word := range words {
			rarity := math.Log(1 + (n-b.having[word]+0.5)/(b.having[word]+0.5))
			chunks[i].score += rarity * c.counts[word] * (k1 + 1) / (c.counts[word] + k1*(1-lengthShare+lengthShare*c.length*n/b.words))
		}
	}
	slices.SortStableFunc(chunks, func(a, b chunk) int { return cmp.Compare(b.score, a.score) })
	text, room := "", view.DefaultRecallBudget
	for _, c := range chunks[:min(len(chunks), 50)] {
		if tokens := counter.Count(c.text); tokens <= room {
			text, room = text+c.text, room-tokens
		}
	}
	return text
}
