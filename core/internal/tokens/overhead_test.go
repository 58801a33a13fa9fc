package tokens

import (
	"testing"

	"carryover/core/transcript"
)

// putBack has the last compaction send a file that it does not store, of which half is known. The provider bills so many tokens of it.
func (p *fakeProvider) putBack(bare, numbered, billed int) *fakeProvider {
	c := &p.Compactions[len(p.Compactions)-1]
	c.Unstored = append(c.Unstored, &transcript.Unstored{Text: words(numbered / 2), File: words(bare / 2), Limit: 5000, Times: 2})
	p.text += p.ratio*float64(billed) + 2*p.framing
	return p
}

func (p *fakeProvider) compact() *fakeProvider { return p.summarise(transcript.Summary, 1000, 1412) }

// then changes the provider, and the usage of the next request, before so many more.
func (p *fakeProvider) then(change func(*fakeProvider), mark func(*transcript.Request), requests int) *fakeProvider {
	change(p)
	next := len(p.Requests)
	mark(&p.work(requests, 0).Requests[next])
	return p
}

func TestTheHiddenHalfIsPredictedAcross(t *testing.T) {
	loadTools := func(p *fakeProvider) { p.overhead += 15_000 }
	pasteUnstored := func(p *fakeProvider) { p.text += 15_000 }
	loseFile := func(p *fakeProvider) { p.text -= 1.4*8000 + 24 }
	coldCache := func(r *transcript.Request) { r.Usage.CacheWrite = r.Usage.Prompt }
	warmCache := func(r *transcript.Request) { r.Usage.CacheRead, r.Usage.CacheWrite = 20_000, 15_000 }
	resumed := func(r *transcript.Request) { r.DropsUnstored = true }

	midway := usual()
	midway.Midway, midway.text = true, 50_000
	midway.work(20, 0).Requests[9].Usage.CacheRead = 12_000
	twice := usual()
	twice.Midway, twice.text = true, 50_000

	switched := &fakeProvider{Transcript: transcript.Transcript{Model: "claude-opus-4-6"}, overhead: 20_000, ratio: 1.18, framing: 20}
	switched.work(22, 0).Model = "claude-opus-4-7"
	for i := range switched.work(18, 0).Requests[22:] {
		usage := &switched.Requests[22+i].Usage
		usage.Prompt = usage.Prompt * 153 / 118
	}

	for name, p := range map[string]*fakeProvider{
		"a file that is put back":        usual().work(22, 0).compact().putBack(4000, 8000, 8000).work(18, 0),
		"one that is too large for that": usual().work(22, 0).compact().putBack(6000, 12_000, 0).work(18, 0),
		"a resume, which loses it":       usual().work(18, 0).compact().putBack(4000, 8000, 8000).work(4, 0).then(loseFile, resumed, 18),
		"new tools, which stay":          usual().work(10, 0).then(loadTools, coldCache, 12).compact().work(18, 0),
		"unstored history, which leaves": usual().work(10, 0).then(pasteUnstored, warmCache, 12).compact().work(18, 0),
		"a missing start, by the cache":  midway.compact().work(20, 0),
		"a missing start, by a compaction": twice.work(10, 0).compact().putBack(4000, 8000, 8000).work(12, 0).
			compact().work(18, 0),
		"a change of tokenizer": switched,
	} {
		t.Run(name, func(t *testing.T) {
			near(t, "the high error", *p.scale(t).Calibration().HighError, 0, 0.02)
		})
	}
}

func TestAMissingStartIsNotOverhead(t *testing.T) {
	p := usual()
	p.Midway, p.text = true, 80_000
	size := p.measure(p.work(10, 0).scale(t), p.End())
	near(t, "the fixed part", size.Fixed, 36_000, 0)
	near(t, "the unexplained part", size.Unexplained, 64_000, 100)
}

func TestTheSizeAfterACompactionHasWhatItPutBack(t *testing.T) {
	p := usual().work(20, 0).compact().putBack(4000, 8000, 8000)
	near(t, "the size", p.measure(p.scale(t), p.End()).Total(), p.overhead+int(p.text), 100)
}
