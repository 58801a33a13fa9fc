package replay

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"carryover/core/internal/audit"
	"carryover/core/internal/compact"
	"carryover/core/internal/handover"
	"carryover/core/internal/read"
	"carryover/core/internal/repeats"
	"carryover/core/internal/tokens"
	"carryover/core/internal/tokens/bpe"
	"carryover/core/internal/tokens/bpe/bpetest"
	"carryover/core/internal/write"
	"carryover/core/transcript"
	"carryover/core/view"
)

// script writes a transcript without usage, in which a text of n tokens measures n.
type script struct {
	*transcript.Transcript
	now time.Time
}

func newScript(model string) *script {
	return &script{&transcript.Transcript{Model: model}, time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
}

func filler(tokens int) string { return strings.Repeat(" the", tokens) }

func (s *script) add(item transcript.Item) *script {
	item.ID, item.Line, item.Message, item.Request, item.Time = len(s.Items), len(s.Items)+1, len(s.Items), transcript.NoRequest, s.now
	if item.FromModel() || item.Tool != nil {
		item.Request = len(s.Requests) - 1
	}
	s.Items = append(s.Items, &item)
	return s
}

func (s *script) user(text string) *script {
	return s.add(transcript.Item{Kind: transcript.User, Text: text})
}

func (s *script) reply() *script {
	s.Requests = append(s.Requests, transcript.Request{Line: len(s.Items) + 1, Sent: s.End(), Time: s.now, Model: s.Model})
	return s
}

func (s *script) answer(text string) *script {
	return s.reply().add(transcript.Item{Kind: transcript.Assistant, Text: text})
}

func (s *script) use(class transcript.ToolClass, target, result string) *script {
	tool := &transcript.Tool{CallID: "c", Name: string(class), Class: class, Target: target}
	if class == transcript.ReadTool {
		tool.Paths = []string{target}
	}
	s.reply().add(transcript.Item{Kind: transcript.Call, Text: " the", Tool: tool})
	return s.add(transcript.Item{Kind: transcript.Result, Text: result, Tool: tool})
}

// reads are requests that each add so many tokens: one for the call, and the rest for its result.
func (s *script) reads(count, tokens int) *script {
	for range count {
		s.use(transcript.ReadTool, fmt.Sprintf("f%d.go", len(s.Items)), filler(tokens-1))
	}
	return s
}

func (s *script) wait(minutes time.Duration) *script {
	s.now = s.now.Add(minutes * time.Minute)
	return s
}

// compacted records that the agent replaced everything by a summary.
func (s *script) compacted(summary string) *script {
	s.add(transcript.Item{Kind: transcript.Summary, Text: summary})
	last := s.Items[len(s.Items)-1]
	s.Compactions = append(s.Compactions, transcript.Compaction{Line: last.Line, From: last.ID, To: last.ID + 1, Entries: []transcript.Entry{{Item: last, Text: summary}}})
	return s
}

var sharedCounter *bpe.Counter

func sourceOf(tb testing.TB, t *transcript.Transcript, window int) Source {
	if sharedCounter == nil {
		sharedCounter = bpetest.Counter(tb, bpe.O200kBase)
	}
	scale := tokens.NewScale(t, sharedCounter, func(float64) {})
	own, _ := tokens.Window(t)
	estimator := scale.Running()
	size := func(item *transcript.Item) int {
		return estimator.Weigh(transcript.Entry{Item: item, Text: item.Text}, false).Shown
	}
	return Source{Scale: scale, Audit: audit.NewIndex(t, size), Input: compact.Input{
		Markdown: write.Handover("session.jsonl", t),
		Name:     "session.jsonl", Transcript: t, Cut: view.Cut{Window: cmp.Or(window, own), MaxOutput: cmp.Or(t.MaxOutput, 32_000)},
		Repeats: sync.OnceValue(func() *repeats.Review { return repeats.Find(t) }), Memory: &handover.Memory{},
	}}
}

func mustRead(tb testing.TB, path string) *transcript.Transcript {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	t, err := read.Transcript(view.Input{Data: data})
	if err != nil {
		tb.Fatalf("%s: %v", path, err)
	}
	return t
}

// planOf reads a choice such as "codex preset=remote keep_user_tokens=10".
func planOf(tb testing.TB, words string) compact.Plan {
	tb.Helper()
	fields := strings.Fields(words)
	choice := view.Choice{Strategy: fields[0], Set: map[string]string{}}
	for _, setting := range fields[1:] {
		if key, value, _ := strings.Cut(setting, "="); key == "preset" {
			choice.Preset = value
		} else {
			choice.Set[key] = value
		}
	}
	plan, err := NewPlan(choice)
	if err != nil {
		tb.Fatal(err)
	}
	return plan
}

func mustRun(tb testing.TB, source Source, words string) *Result {
	tb.Helper()
	result, err := Run(source, planOf(tb, words))
	if err != nil {
		tb.Fatalf("%s: %v", words, err)
	}
	return result
}

func pricingOf(tb testing.TB, t *transcript.Transcript, prices map[string]string) *Pricing {
	tb.Helper()
	pricing, err := NewPricing(t, prices)
	if err != nil {
		tb.Fatal(err)
	}
	return pricing
}

func figuresOf(tb testing.TB, source Source, words string) view.Replay {
	tb.Helper()
	return mustRun(tb, source, words).Figures(source, pricingOf(tb, source.Transcript, nil))
}

func requestsOf(drops []view.Drop) string {
	var requests []int
	for _, drop := range drops {
		requests = append(requests, drop.Request)
	}
	return strings.Trim(fmt.Sprint(requests), "[]")
}
