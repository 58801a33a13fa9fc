package tokens

import (
	"math"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/tokens/bpe"
	"carryover/core/internal/tokens/bpe/bpetest"
	"carryover/core/transcript"
)

// fakeProvider plays a session, and bills it by a rule that the scale must find.
type fakeProvider struct {
	transcript.Transcript
	overhead       int
	ratio, framing float64
	forgets        bool // the reasoning of earlier turns

	text, reasoning float64 // in the context, as billed
}

// words is a text of n tokens.
func words(n int) string { return strings.Repeat(" tide", n) }

func (p *fakeProvider) add(kind transcript.Kind, tokens int) *transcript.Item {
	item := &transcript.Item{ID: len(p.Items), Kind: kind, Text: words(tokens), Request: transcript.NoRequest}
	if item.FromModel() {
		item.Request = len(p.Requests) - 1
	}
	p.Items = append(p.Items, item)
	if kind != transcript.Thinking {
		p.text += p.ratio*float64(tokens) + p.framing
	}
	return item
}

// work adds so many requests, each thinking so much without storing it. Every fifth starts a turn.
func (p *fakeProvider) work(requests, thinking int) *fakeProvider {
	for i := range requests {
		if i%5 == 0 {
			p.add(transcript.User, 30)
			if p.forgets {
				p.reasoning = 0
			}
		}
		usage := transcript.Usage{Prompt: p.overhead + int(p.text+p.reasoning), Output: thinking + int(p.ratio*40+p.framing)}
		p.Requests = append(p.Requests, transcript.Request{Sent: p.End(), Model: p.Model, Usage: usage})
		if thinking > 0 {
			p.add(transcript.Thinking, 0)
			p.reasoning += float64(thinking)
		}
		p.add(transcript.Call, 40)
		p.add(transcript.Result, []int{20, 3000, 150, 900, 5, 1700, 400}[i%7])
	}
	return p
}

func (p *fakeProvider) summarise(kind transcript.Kind, stored, billed int) *fakeProvider {
	from := len(p.Items)
	item := p.add(kind, stored)
	p.text, p.reasoning = float64(billed), 0
	p.Compactions = append(p.Compactions, transcript.Compaction{
		From: from, To: from + 1, Entries: []transcript.Entry{{Item: item, Text: item.Text}},
	})
	return p
}

// clearResults blanks every result so far.
func (p *fakeProvider) clearResults() *fakeProvider {
	c := transcript.Compaction{Partial: true, From: len(p.Items), To: len(p.Items)}
	for _, item := range p.Items {
		if item.Kind == transcript.Result {
			c.Entries = append(c.Entries, transcript.Entry{Item: item, Text: words(1)})
			p.text -= p.ratio * float64(strings.Count(item.Text, " ")-1)
		}
	}
	p.Compactions = append(p.Compactions, c)
	return p
}

func (p *fakeProvider) scale(t *testing.T) *Scale {
	return NewScale(&p.Transcript, bpetest.Counter(t, bpe.O200kBase), func(float64) {})
}

func (p *fakeProvider) measure(s *Scale, at transcript.Point) Size {
	context := p.Context(at)
	return s.At(at, context).Measure(context)
}

func usual() *fakeProvider { return &fakeProvider{overhead: 20_000, ratio: 1.4, framing: 12} }

func near[T int | float64](t *testing.T, what string, got, want, margin T) {
	t.Helper()
	if math.Abs(float64(got-want)) > float64(margin) {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, margin)
	}
}

func TestCalibrationFindsTheProvidersRule(t *testing.T) {
	for name, p := range map[string]*fakeProvider{
		"plain growth": usual().work(40, 0),
		"a ratio under the model's usual": (&fakeProvider{
			Transcript: transcript.Transcript{Model: "claude-opus-4-7"}, overhead: 7000, ratio: 1, framing: 4,
		}).work(40, 0),
		"hidden reasoning that is kept":    usual().work(40, 500),
		"hidden reasoning that is dropped": (&fakeProvider{overhead: 20_000, ratio: 1.4, framing: 12, forgets: true}).work(40, 500),
		"a summary in the hidden half":     usual().work(25, 0).summarise(transcript.Summary, 1000, 1412).work(15, 0),
		"results cleared in that half":     usual().work(25, 0).clearResults().work(15, 0),
	} {
		t.Run(name, func(t *testing.T) {
			s := p.scale(t)
			c := s.Calibration()
			near(t, "the overhead", c.Overhead, p.overhead, 50)
			near(t, "the ratio", c.Ratio, p.ratio, 0.02)
			near(t, "the hold-out error", *c.Error, 0, 0.01)
			for i, request := range p.Requests {
				near(t, "an estimate", s.Estimate(i), request.Usage.Prompt, request.Usage.Prompt/200)
			}
			near(t, "the size at the end", p.measure(s, p.End()).Total(), p.overhead+int(p.text+p.reasoning), 50)
		})
	}
}

func TestAJumpThatTheFileCannotExplainBarelyMovesTheRatio(t *testing.T) {
	p := usual().work(20, 0)
	p.overhead += 15_000 // as when tools are loaded
	s := p.work(20, 0).scale(t)
	near(t, "the ratio", s.Calibration().Ratio, 1.4, 0.05)
	near(t, "the unexplained part", p.measure(s, p.End()).Unexplained, 15_000, 2000)
}

func TestAResultThatThePromptHoldsCountsOnce(t *testing.T) {
	p := usual().work(20, 0)
	p.Requests = append(p.Requests, transcript.Request{Sent: p.End()})
	p.add(transcript.Call, 5)
	advice := p.add(transcript.Result, 2000)
	advice.Request, advice.Tool = 20, &transcript.Tool{Hosted: true}
	p.Requests[20].Usage = transcript.Usage{Prompt: p.overhead + int(p.text), Iterated: true}
	p.add(transcript.Assistant, 40)
	near(t, "size", p.measure(p.scale(t), p.End()).Total(), p.overhead+int(p.text), 20)
}

func TestHiddenReasoningIsOverhead(t *testing.T) {
	p := usual().work(10, 500)
	size := p.measure(p.scale(t), p.End())
	near(t, "the hidden reasoning", size.Hidden, 5000, 100)
	near(t, "the overhead band", size.Split[overheadBand], 25_000, 150)
}

func TestAnEncryptedSummaryIsSizedByTheNextPrompt(t *testing.T) {
	p := usual().work(20, 0).summarise(transcript.Opaque, 0, 7000).work(5, 0)
	near(t, "the summary", p.measure(p.scale(t), p.End()).Split[bandOf(transcript.Opaque)], 7000, 50)
}

func TestTheKeptTailsUsageIsNotTheSizeAfterACompaction(t *testing.T) {
	p := usual().work(20, 0)
	call, result := p.Items[len(p.Items)-2], p.Items[len(p.Items)-1] // 40 and 1,700 tokens
	c := &p.summarise(transcript.Summary, 1000, 0).Compactions[0]
	c.Entries = append(c.Entries, transcript.Entry{Item: call, Text: call.Text}, transcript.Entry{Item: result, Text: result.Text})
	near(t, "the size", p.measure(p.scale(t), p.End()).Total(), 20_000+1.4*2740+3*12, 50)
}

func TestAClearedResultStaysClearedInAKeptTail(t *testing.T) {
	p := usual().work(20, 0)
	result := p.Items[len(p.Items)-1] // of 1,700 tokens
	c := &p.clearResults().summarise(transcript.Summary, 1000, 1412+13).Compactions[1]
	c.Entries = append(c.Entries, transcript.Entry{Item: result, Text: result.Text})
	s := p.work(1, 0).scale(t)
	near(t, "the estimate after the compaction", s.Estimate(20), p.Requests[20].Usage.Prompt, 50)
}

func TestAnImageIsClearedWithItsResult(t *testing.T) {
	p := &fakeProvider{Transcript: transcript.Transcript{Model: "gpt-4o"}}
	image := p.add(transcript.Media, 0)
	image.Attachment = &transcript.Attachment{Detail: "low"}
	context := []transcript.Entry{{Item: image}, {Item: image, Text: "[cleared]"}}
	if got := p.scale(t).Running().Measure(context).Each; !slices.Equal(got, []int{85, 0}) {
		t.Errorf("the image takes %v tokens before and after, want 85 and 0", got)
	}
}

func TestRecordedSizesAreShownAsRecorded(t *testing.T) {
	p := usual().work(12, 300)
	p.Requests[7].Usage.Prompt = 9000 // far less than the file holds
	s := p.scale(t)
	for i, split := range s.Timeline() {
		request := p.Requests[i]
		near(t, "the timeline", split.Total(), request.Usage.Prompt, 0)
		size := p.measure(s, request.Sent)
		near(t, "the budget", size.Total(), request.Usage.Prompt, 0)
		if slices.Min(split[:]) < 0 || slices.Min(size.Split[:]) < 0 {
			t.Errorf("request %d has a negative band: %v, %v", i, split, size.Split)
		}
	}
}

func TestWithoutUsageTheFiguresArePlainCounts(t *testing.T) {
	p := usual().work(2, 0)
	p.Model, p.Requests[0].Usage, p.Requests[1].Usage = "claude-opus-4-7", transcript.Usage{}, transcript.Usage{}
	s := p.scale(t)
	if c := s.Calibration(); c.Calibrated || c.Error != nil {
		t.Errorf("got %+v, want no calibration", c)
	}
	near(t, "the second request", s.Estimate(1), 30+40+20, 0)
	near(t, "the end", p.measure(s, p.End()).Total(), 30+40+20+40+3000, 0)
}

// If hidden sizes reached their predictions, doubling them would not show as a miss of one half.
func TestTheHoldOutSeesNoHiddenSize(t *testing.T) {
	p := usual().work(22, 200).summarise(transcript.Opaque, 0, unknownSummary).work(18, 200)
	known := make([]int, 40)
	for i, request := range p.Requests[:20] {
		known[i] = request.Usage.Prompt
	}
	honest := p.scale(t).calibrate(known).estimates
	for i := range p.Requests[20:] {
		p.Requests[20+i].Usage.Prompt *= 2
	}
	s := p.scale(t)
	if got := s.calibrate(known).estimates; !slices.Equal(got, honest) {
		t.Errorf("the hidden sizes changed the predictions:\n%v\n%v", honest, got)
	}
	near(t, "the hold-out error", *s.Calibration().Error, 0.5, 0.005)
}

func TestTooFewRequestsGiveNoErrorFigure(t *testing.T) {
	if c := usual().work(5, 0).scale(t).Calibration(); !c.Calibrated || c.Error != nil {
		t.Errorf("got %+v, want a calibration with no error figure", c)
	}
}
