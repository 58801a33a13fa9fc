package findings

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/tokens"
	"carryover/core/internal/tokens/bpe/bpetest"
	"carryover/core/transcript"
	"carryover/core/view"
)

// A part adds to a scripted transcript, in which an item's line is its id plus one.
type part func(*transcript.Transcript)

func script(parts ...part) *transcript.Transcript {
	t := &transcript.Transcript{Model: "claude-sonnet-4-5"}
	all(parts...)(t)
	return t
}

func all(parts ...part) part {
	return func(t *transcript.Transcript) {
		for _, p := range parts {
			p(t)
		}
	}
}

func times(n int, p part) part { return all(slices.Repeat([]part{p}, n)...) }

func words(n int) string { return strings.Repeat(" tide", n) }

func add(item transcript.Item) part {
	return func(t *transcript.Transcript) {
		added := item
		added.ID, added.Line, added.Request = len(t.Items), len(t.Items)+1, transcript.NoRequest
		if item.FromModel() {
			added.Request = len(t.Requests) - 1
		}
		t.Items = append(t.Items, &added)
	}
}

func user(text string) part { return add(transcript.Item{Kind: transcript.User, Text: text}) }

func reply(parts ...part) part {
	return func(t *transcript.Transcript) {
		t.Requests = append(t.Requests, transcript.Request{Line: len(t.Items) + 1, Sent: t.End(), Model: t.Model})
		all(parts...)(t)
	}
}

var (
	done   = add(transcript.Item{Kind: transcript.Assistant, Text: "done"})
	answer = reply(done)
)

func thinking(signature int) part {
	return add(transcript.Item{Kind: transcript.Thinking, Text: "hm", Sealed: signature})
}

func use(class transcript.ToolClass, path, result string) part {
	return func(t *transcript.Transcript) {
		tool := &transcript.Tool{Name: string(class), Class: class, Target: path, Paths: []string{path}}
		reply(add(transcript.Item{Kind: transcript.Call, Tool: tool}), add(transcript.Item{Kind: transcript.Result, Tool: tool, Text: result}))(t)
	}
}

// read returns so many lines of ten tokens, numbered from the first.
func read(path string, first, lines int) part {
	var text strings.Builder
	for n := first; n < first+lines; n++ {
		fmt.Fprintf(&text, "%d\tline %d%s\n", n, n, words(5))
	}
	return use(transcript.ReadTool, path, text.String())
}

// billed is a reply so many minutes in, whose prompt was partly read from the cache and otherwise written to it.
func billed(minute, prompt, cached int, changes ...func(*transcript.Request)) part {
	return all(answer, func(t *transcript.Transcript) {
		r := &t.Requests[len(t.Requests)-1]
		r.Time, r.Usage = time.Unix(int64(1e9+60*minute), 0), transcript.Usage{Prompt: prompt, CacheRead: cached, CacheWrite: prompt - cached}
		for _, change := range changes {
			change(r)
		}
	})
}

func compacted(trigger string, summary int) part {
	return func(t *transcript.Transcript) {
		from := len(t.Items)
		add(transcript.Item{Kind: transcript.Summary, Text: words(summary)})(t)
		t.Compactions = append(t.Compactions, transcript.Compaction{
			Line: from + 1, Trigger: trigger, From: from, To: from + 1, Entries: []transcript.Entry{{Item: t.Items[from], Text: words(summary)}},
		})
	}
}

func clearResults(t *transcript.Transcript) {
	c := transcript.Compaction{Partial: true, From: len(t.Items), To: len(t.Items)}
	for _, item := range t.Items {
		if item.Kind == transcript.Result {
			c.Entries = append(c.Entries, transcript.Entry{Item: item, Text: clip.Cleared})
		}
	}
	t.Compactions = append(t.Compactions, c)
}

func refused(text string) part {
	return func(t *transcript.Transcript) {
		t.Refusals = append(t.Refusals, transcript.Refusal{Line: len(t.Items) + 1, Items: len(t.Items), Text: text})
	}
}

func run(t *testing.T, source *transcript.Transcript) []view.Finding {
	return Run(source, tokens.NewScale(source, bpetest.Counter(t, "o200k_base"), func(float64) {}), 100_000)
}

func TestEachCheckFailsOnItsFixtureAndPassesOnItsTwin(t *testing.T) {
	ask, long := user("go"), user(words(60_000))
	lone := func(kind transcript.Kind, hosted bool) part {
		return add(transcript.Item{Kind: kind, Text: words(7), Tool: &transcript.Tool{Name: "search", Hosted: hosted}})
	}
	hourly := func(r *transcript.Request) { r.Usage.LongCacheWrite = r.Usage.CacheWrite }
	implicit := func(r *transcript.Request) { r.Usage.CacheWrite = 0 }
	warm := all(ask, billed(0, 20_000, 0))
	tested := map[string]bool{}
	for _, c := range []struct {
		check, want    string // the priority, the positions, and the tokens to within 1%
		tokens         int
		failing, clean part
	}{
		{"compaction-loop", "high at line 6", 60_100,
			all(long, answer, compacted("auto", 100), long, answer, compacted("auto", 100), answer),
			all(long, answer, compacted("auto", 100), long, times(4, answer), compacted("auto", 100), answer, compacted("manual", 90))},
		{"weak-compaction", "medium at line 3", 50_000,
			all(long, answer, compacted("auto", 50_000), answer),
			all(long, answer, compacted("auto", 3000), long, answer)},
		{"summary-overflow", "high at line 2", 97_000, all(user(words(97_000)), answer), all(user(words(94_000)), answer)},
		{"summary-overflow", "high at line 2", 60_000, all(long, refused("prompt is too long")), all(long, refused("prompt is too long"), compacted("auto", 100), answer)},
		{"summary-overflow", "medium at line 3", 3500, all(user(words(99_000)), answer, compacted("auto", 100)), all(user(words(90_000)), answer, compacted("auto", 100))},
		{"unpaired-call", "medium at line 2", 7, all(ask, reply(lone(transcript.Call, false)), ask, answer), all(ask, reply(lone(transcript.Call, true)), ask, answer)},
		{"unpaired-call", "low at line 2", 7, all(ask, reply(lone(transcript.Call, false))), all(ask, reply(lone(transcript.Call, false)), compacted("manual", 10))},
		{"unpaired-call", "medium at line 2", 7, all(ask, lone(transcript.Result, false), answer), all(ask, read("a.go", 1, 5), answer)},
		{"unpaired-call", "high at line 2, line 4", 60_000,
			all(long, reply(lone(transcript.Call, false)), ask, refused("`tool_use` ids were found without `tool_result` blocks")), all(ask, refused("rate limit"))},
		{"refused-thinking", "high at line 6", 60_000,
			all(long, reply(thinking(300), done), ask, reply(done, thinking(0))), all(long, reply(thinking(300), done), ask, reply(thinking(300), done))},
		{"refused-thinking", "high at line 2", 60_000,
			all(long, refused("Invalid `signature` in `thinking` block")), all(long, refused("Invalid `signature` in `thinking` block"), answer)},
		{"cache-idle", "low at request 2", 20_000, all(warm, billed(9, 20_010, 0)), all(warm, billed(9, 20_010, 20_000))},
		{"cache-idle", "low at request 2", 20_000, all(ask, billed(0, 20_000, 0, hourly), billed(70, 20_010, 0)), all(ask, billed(0, 20_000, 0, implicit), billed(70, 20_010, 0, implicit))},
		{"cache-edit", "low at request 3", 16_000,
			all(warm, read("a.go", 1, 5), clearResults, billed(1, 19_000, 3000)), all(warm, compacted("manual", 10), billed(1, 12_000, 0))},
		{"cache-edit", "low at request 2", 20_000,
			all(warm, billed(1, 20_010, 0, func(r *transcript.Request) { r.Model = "other" })), all(warm, billed(1, 20_010, 18_000))},
		{"cache-edit", "low at request 2", 20_000,
			all(ask, billed(0, 20_000, 0, hourly), billed(9, 20_010, 0)), all(ask, billed(0, 20_000, 9000, implicit), billed(1, 20_010, 0, implicit))},
		{"fixed-overhead", "medium at line 1", 30_000,
			all(add(transcript.Item{Kind: transcript.System, Text: words(30_000)}), ask, answer), all(add(transcript.Item{Kind: transcript.System, Text: words(20_000)}), long, answer)},
		{"fixed-overhead", "high at request 1", 55_000, all(ask, billed(0, 55_000, 0)), warm},
		{"huge-result", "medium at line 3", 12_000, all(ask, use(transcript.ShellTool, "make", words(12_000))), all(long, use(transcript.ShellTool, "make", words(9000)))},
		{"repeated-read", "low at line 5, line 7, line 9", 1500, all(ask, times(4, read("a.go", 1, 50))), all(ask, read("a.go", 1, 50), read("a.go", 51, 50), read("a.go", 101, 50), read("b.go", 1, 50))},
		{"repeated-read", "medium at line 7, line 11", 6000,
			all(ask, times(3, all(read("a.go", 1, 300), use(transcript.EditTool, "a.go", "ok")))), all(ask, times(5, all(read("a.go", 1, 30), use(transcript.EditTool, "a.go", "ok"))))},
		{"repeated-read", "medium at line 5, line 7", 6000, all(ask, times(3, read("a.go", 1, 300))), all(ask, times(3, all(read("a.go", 1, 300), clearResults)))},
		{"credentials", "high at line 2", 100, all(ask, user("ghp_"+"x7Kq2Lm9Zp4Rt8Vw1Bn6Hc3Jd5Fg0Ys"+words(72))), all(ask, user("export GITHUB_TOKEN=$TOKEN"))},
	} {
		tested[c.check] = true
		found := run(t, script(c.failing))
		if len(found) != 1 || found[0].Check != c.check {
			t.Errorf("%s, %s: got %+v", c.check, c.want, found)
			continue
		}
		f := found[0]
		var places []string
		for _, position := range f.Positions {
			places = append(places, position.Label)
		}
		if got := fmt.Sprintf("%s at %s", f.Priority, strings.Join(places, ", ")); got != c.want || max(f.Tokens-c.tokens, c.tokens-f.Tokens) > max(3, c.tokens/100) || f.Explanation == "" || f.Fix == "" {
			t.Errorf("%s: got %s with %d tokens, want %s with %d", c.check, got, f.Tokens, c.want, c.tokens)
		}
		if found := run(t, script(c.clean)); len(found) > 0 {
			t.Errorf("the clean twin of %s, %s: got %+v", c.check, c.want, found)
		}
	}
	for _, check := range Checks {
		if !tested[check.Name] {
			t.Errorf("%s has no fixture", check.Name)
		}
	}
}

func TestManyOfAKindAreReportedTogether(t *testing.T) {
	found := run(t, script(user("go"), times(30, all(use(transcript.ShellTool, "make", words(11_000)), clearResults))))
	if len(found) != mostApart || found[mostApart-1].Count != 26 || len(found[mostApart-1].Positions) != 12 {
		t.Errorf("got %+v", found)
	}
}

func TestAnEmptyTranscriptHasNoFindings(t *testing.T) {
	if found := run(t, script()); len(found) > 0 {
		t.Errorf("got %+v", found)
	}
}
