package findings

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/core/internal/repeats"
	"carryover/core/internal/secret"
	"carryover/core/internal/summary"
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

var reminder = add(transcript.Item{Kind: transcript.Injected, Text: "Mind" + words(99)})

func run(t *testing.T, source *transcript.Transcript) []view.Finding {
	counter := bpetest.Counter(t, "o200k_base")
	review := repeats.Find(source).Report(1, repeats.Sizer{
		Count: counter.Count,
		Place: func(item *transcript.Item) view.Position { return AtItem(source, item) },
	})
	return Run(source, tokens.NewScale(source, counter, func(float64) {}), 100_000, secret.Search("", source), review.Blocks)
}

func TestEachCheckFailsOnItsFixtureAndPassesOnItsTwin(t *testing.T) {
	ask, long := user("go"), user(words(60_000))
	lone := func(kind transcript.Kind, hosted bool) part {
		return add(transcript.Item{Kind: kind, Text: words(7), Tool: &transcript.Tool{Name: "search", Hosted: hosted}})
	}
	hourly := func(r *transcript.Request) { r.Usage.LongCacheWrite = r.Usage.CacheWrite }
	implicit := func(r *transcript.Request) { r.Usage.CacheWrite = 0 }
	openAI := func(r *transcript.Request) { r.Model, r.Usage.CacheWrite = "gpt-5.5", 0 }
	warm := all(ask, billed(0, 20_000, 0))
	survey := all(read("a.go", 1, 50), read("b.go", 51, 50))
	compactionFailed := all(refused("Conversation too long"), func(t *transcript.Transcript) { t.Refusals[0].Compaction = true })
	tested := map[string]bool{}
	for _, c := range []struct {
		check, want    string // the priority, the positions, and the tokens to within 1%
		tokens         int
		failing, clean part
	}{
		{
			check:   "compaction-loop",
			want:    "high at line 6",
			tokens:  60_100,
			failing: all(long, answer, compacted("auto", 100), long, answer, compacted("auto", 100), answer),
			clean:   all(long, answer, compacted("auto", 100), long, times(4, answer), compacted("auto", 100), answer, compacted("manual", 90)),
		},
		{
			check:   "weak-compaction",
			want:    "high at line 3",
			tokens:  50_000,
			failing: all(long, answer, compacted("auto", 50_000), answer),
			clean:   all(long, answer, compacted("auto", 3000), long, answer),
		},
		{
			check:   "summary-overflow",
			want:    "high at line 2",
			tokens:  97_000,
			failing: all(user(words(97_000)), answer),
			clean:   all(user(words(94_000)), answer),
		},
		{
			check:   "stuck",
			want:    "high at line 2",
			failing: all(long, refused("prompt is too long")),
			clean:   all(long, refused("prompt is too long"), compacted("auto", 100), answer),
		},
		{
			check:   "summary-overflow",
			want:    "medium at line 3",
			tokens:  3500,
			failing: all(user(words(99_000)), answer, compacted("auto", 100)),
			clean:   all(user(words(90_000)), answer, compacted("auto", 100)),
		},
		{
			check:   "unpaired-call",
			want:    "medium at line 2",
			tokens:  7,
			failing: all(ask, reply(lone(transcript.Call, false)), ask, answer),
			clean:   all(ask, reply(lone(transcript.Call, true)), ask, answer),
		},
		{
			check:   "unpaired-call",
			want:    "low at line 2",
			tokens:  7,
			failing: all(ask, reply(lone(transcript.Call, false))),
			clean:   all(ask, reply(lone(transcript.Call, false)), compacted("manual", 10)),
		},
		{
			check:   "unpaired-call",
			want:    "medium at line 2",
			tokens:  7,
			failing: all(ask, lone(transcript.Result, false), answer),
			clean:   all(ask, read("a.go", 1, 5), answer),
		},
		{
			check:   "stuck",
			want:    "high at line 2, line 4 (the error)",
			failing: all(long, reply(lone(transcript.Call, false)), ask, refused("`tool_use` ids were found without `tool_result` blocks")),
			clean:   all(ask, refused("rate limit"), answer),
		},
		{
			check:   "refused-thinking",
			want:    "high at line 6",
			failing: all(long, reply(thinking(300), done), ask, reply(done, thinking(0))),
			clean:   all(long, reply(thinking(300), done), ask, reply(thinking(300), done)),
		},
		{
			check:   "stuck",
			want:    "high at line 1, line 2 (the error)",
			failing: all(long, refused("Invalid `signature` in `thinking` block")),
			clean:   all(long, refused("Invalid `signature` in `thinking` block"), answer),
		},
		{
			check:   "stuck",
			want:    "high at line 1, line 2 (the error)",
			failing: all(long, refused("The flux is low."), ask, refused("The flux is low.")),
			clean:   all(long, refused("The flux is low."), ask, refused("The flux is low."), answer),
		},
		{
			check:   "last-error",
			want:    "medium at line 1, line 2 (the error)",
			failing: all(long, refused("The flux is low.")),
			clean:   all(long, refused("The flux is low."), answer),
		},
		{
			check:   "last-error",
			want:    "low at line 2, line 3",
			failing: all(long, refused("API Error: 529 Overloaded"), ask, refused("API Error: 529 Overloaded")),
			clean:   all(long, refused("API Error: 529 Overloaded"), answer),
		},
		{
			check:   "failed-compaction",
			want:    "medium at line 3",
			tokens:  60_000,
			failing: all(long, answer, compactionFailed, ask, answer),
			clean:   all(long, answer, compactionFailed, compacted("manual", 10), answer),
		},
		{
			check:   "empty-summary",
			want:    "high at line 3",
			tokens:  60_000,
			failing: all(long, answer, compacted("manual", 0), ask, answer),
			clean:   all(long, answer, compacted("manual", 1), ask, answer),
		},
		{
			check:   "reread-loop",
			want:    "high at line 6, line 11",
			tokens:  2000,
			failing: all(ask, survey, times(2, all(compacted("manual", 10), survey))),
			clean:   all(ask, survey, times(2, all(compacted("manual", 10), survey, use(transcript.EditTool, "a.go", "ok")))),
		},
		{
			check:   "reread-loop",
			want:    "medium at line 6, line 11",
			tokens:  2000,
			failing: all(ask, survey, times(2, all(compacted("manual", 10), survey)), compacted("manual", 10), use(transcript.EditTool, "a", "ok")),
			clean:   all(ask, survey, compacted("manual", 10), read("a.go", 101, 50), compacted("manual", 10), read("a.go", 151, 50)),
		},
		{
			check:   "refused-block",
			want:    "medium at line 3",
			failing: all(long, answer, user("half \xed\xa0")),
			clean:   all(long, answer, user("half \xed\xa0"), answer),
		},
		{
			check:   "cache-idle",
			want:    "high at request 2",
			tokens:  20_000,
			failing: all(warm, billed(9, 20_010, 0)),
			clean:   all(warm, billed(9, 20_010, 20_000)),
		},
		{
			check:   "cache-idle",
			want:    "high at request 2",
			tokens:  20_000,
			failing: all(ask, billed(0, 20_000, 0, hourly), billed(70, 20_010, 0)),
			clean:   all(ask, billed(0, 20_000, 0, implicit), billed(70, 20_010, 0, implicit)),
		},
		{
			check:   "cache-idle",
			want:    "high at request 2",
			tokens:  20_000,
			failing: all(ask, billed(0, 20_000, 9000, openAI), billed(40, 20_010, 0, openAI)),
			clean:   all(ask, billed(0, 20_000, 9000, openAI), billed(20, 20_010, 0, openAI)),
		},
		{
			check:   "cache-edit",
			want:    "high at request 3",
			tokens:  16_000,
			failing: all(warm, read("a.go", 1, 5), clearResults, billed(1, 19_000, 3000)),
			clean:   all(warm, compacted("manual", 10), billed(1, 12_000, 0)),
		},
		{
			check:   "cache-edit",
			want:    "high at request 2",
			tokens:  20_000,
			failing: all(warm, billed(1, 20_010, 0, func(r *transcript.Request) { r.Model = "other" })),
			clean:   all(warm, billed(1, 20_010, 18_000)),
		},
		{
			check:   "cache-edit",
			want:    "high at request 2",
			tokens:  20_000,
			failing: all(ask, billed(0, 20_000, 0, hourly), billed(9, 20_010, 0)),
			clean:   all(ask, billed(0, 20_000, 9000, implicit), billed(1, 20_010, 0, implicit)),
		},
		{
			check:   "fixed-overhead",
			want:    "high at line 1",
			tokens:  30_000,
			failing: all(add(transcript.Item{Kind: transcript.System, Text: words(30_000)}), ask, answer),
			clean:   all(add(transcript.Item{Kind: transcript.System, Text: words(20_000)}), long, answer),
		},
		{
			check:   "fixed-overhead",
			want:    "high at request 1",
			tokens:  55_000,
			failing: all(ask, billed(0, 55_000, 0)),
			clean:   warm,
		},
		{
			check:   "huge-result",
			want:    "high at line 3",
			tokens:  12_000,
			failing: all(ask, use(transcript.ShellTool, "make", words(12_000))),
			clean:   all(long, use(transcript.ShellTool, "make", words(9000))),
		},
		{
			check:   "repeated-read",
			want:    "medium at line 5, line 7, line 9",
			tokens:  1500,
			failing: all(ask, times(4, read("a.go", 1, 50))),
			clean:   all(ask, read("a.go", 1, 50), read("a.go", 51, 50), read("a.go", 101, 50), read("b.go", 1, 50)),
		},
		{
			check:   "repeated-read",
			want:    "high at line 7, line 11",
			tokens:  6000,
			failing: all(ask, times(3, all(read("a.go", 1, 300), use(transcript.EditTool, "a.go", "ok")))),
			clean:   all(ask, times(5, all(read("a.go", 1, 30), use(transcript.EditTool, "a.go", "ok")))),
		},
		{
			check:   "repeated-read",
			want:    "high at line 5, line 7",
			tokens:  6000,
			failing: all(ask, times(3, read("a.go", 1, 300))),
			clean:   all(ask, times(3, all(read("a.go", 1, 300), clearResults))),
		},
		{
			check:   "repeated-text",
			want:    "low at line 5",
			tokens:  200,
			failing: times(3, all(ask, reminder, answer)),
			clean:   all(ask, reminder, times(3, all(answer, ask))),
		},
		{
			check:   "credentials",
			want:    "high at line 2",
			tokens:  100,
			failing: all(ask, user("ghp_"+"x7Kq2Lm9Zp4Rt8Vw1Bn6Hc3Jd5Fg0Ys"+words(72))),
			clean:   all(ask, user("export GITHUB_TOKEN=$TOKEN")),
		},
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
		got := fmt.Sprintf("%s at %s", f.Priority, strings.Join(places, ", "))
		isNear := max(f.Tokens-c.tokens, c.tokens-f.Tokens) <= max(3, c.tokens/100)
		if got != c.want || !isNear || f.Explanation == "" || f.Fix == "" {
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

func TestFindingsAreOrderedByHarm(t *testing.T) {
	leak := user("ghp_" + "x7Kq2Lm9Zp4Rt8Vw1Bn6Hc3Jd5Fg0Ys")
	found := run(t, script(
		times(3, all(user("go"), reminder, answer)), use(transcript.ShellTool, "make", words(11_000)), leak, user(words(50_000)),
		billed(0, 61_500, 0), billed(10, 61_510, 0), user("go"), refused("The flux is low."), user("go"), refused("The flux is low."),
	))
	var got []string
	for _, f := range found {
		got = append(got, string(f.Priority)+" "+f.Check)
	}
	want := []string{"high stuck", "high credentials", "high cache-idle", "medium huge-result", "low repeated-text"}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	for i, want := range []string{
		"The session is stuck on ", "The transcript holds credentials",
		"Nothing is broken, and the largest waste is about 61,500 tokens: a pause let the cache expire.",
		"Nothing is broken, and the largest waste is about 11,", "Nothing is broken, and little is wasted.", "Nothing was found",
	} {
		if got := view.FindingsHeadline(found[i:]); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheSameWasteMattersLessInALongerSession(t *testing.T) {
	result := all(user("go"), use(transcript.ShellTool, "make", words(12_000)))
	for rounds, want := range map[int]view.Priority{0: view.High, 1: view.Medium, 5: view.Low} {
		found := run(t, script(times(rounds, all(user(words(60_000)), answer, compacted("manual", 10))), result))
		at := slices.IndexFunc(found, func(f view.Finding) bool { return f.Check == hugeResult.Name })
		if at < 0 || found[at].Priority != want {
			t.Errorf("after %d compactions: got %+v, want %s", rounds, found, want)
		}
	}
}

func TestManyOfAKindAreReportedTogether(t *testing.T) {
	found := run(t, script(user("go"), times(30, all(use(transcript.ShellTool, "make", words(11_000)), clearResults))))
	if len(found) != mostApart || found[0].Count != 26 || len(found[0].Positions) != 26 {
		t.Errorf("got %+v", found)
	}
}

func TestWhatAFindingSays(t *testing.T) {
	ask := user("go")
	recorded := func(t *transcript.Transcript) { t.Compactions[0].Tokens = 70_000 }
	var rereads []part
	for i := range 7 {
		rereads = append(rereads, times(4, read(fmt.Sprintf("f%d.go", i), 1, 50)))
	}
	for _, c := range []struct {
		name     string
		in       part
		priority view.Priority
		says     string
	}{
		{"a pause of hours", all(ask, billed(0, 20_000, 0), billed(200, 20_010, 0)), view.High, "a pause of 3 hours"},
		{"a pause of days", all(ask, billed(0, 20_000, 0), billed(3000, 20_010, 0)), view.High, "a pause of 2 days"},
		{
			name:     "several misses add up",
			in:       all(ask, billed(0, 60_000, 0), billed(10, 60_010, 0), billed(30, 60_020, 0)),
			priority: view.High,
			says:     "pauses of 10 minutes or more. So 2 requests paid in full for 120,010 tokens",
		},
		{
			name:     "a compaction's recorded size is preferred",
			in:       all(ask, answer, compacted("auto", 50_000), recorded, answer),
			priority: view.High,
			says:     "from 70,000 tokens to 50,000",
		},
		{
			name:     "a result of half the window is urgent",
			in:       all(ask, use(transcript.ShellTool, "", words(50_000))),
			priority: view.High,
			says:     "shell returned about 50,000 tokens, 50% of the window",
		},
		{
			name:     "one result that overflows the window needs no summary",
			in:       all(ask, use(transcript.ShellTool, "make", words(110_000)), refused("prompt is too long")),
			priority: view.High,
			says:     "The cause is the result of shell (make) at line 3",
		},
		{
			name:     "a history of many results is too long as a whole",
			in:       all(ask, times(5, use(transcript.ShellTool, "make", words(22_000))), refused("prompt is too long")),
			priority: view.High,
			says:     "a request to summarise it is longer still",
		},
		{"the least of many files are counted", all(ask, all(rereads...)), view.Medium, "3 more files were read again"},
	} {
		found := run(t, script(c.in))
		if !slices.ContainsFunc(found, func(f view.Finding) bool { return f.Priority == c.priority && strings.Contains(f.Explanation, c.says) }) {
			t.Errorf("%s: got %+v, want %s with %q", c.name, found, c.priority, c.says)
		}
	}
}

func TestWhichSummariesSayNothing(t *testing.T) {
	const opening = summary.ClaudeCodeOpening + ".\n"
	for text, want := range map[string]bool{
		" \n": true, opening + "\nSummary:\n\n\nPlease continue the work.": true, opening + "API Error: 500": true, "<summary></summary>": true,
		"Half done.": false, opening + "Summary:\nHalf done.": false, "We fixed the API Error page.": false,
	} {
		if got := saysNothing(text); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

func TestAnItemsPositionIsTheFirstCutThatHoldsIt(t *testing.T) {
	source := script(user("go"), answer, compacted("auto", 10), user("go on"), answer, answer)
	var got []int
	for _, item := range source.Items {
		got = append(got, AtItem(source, item).At)
	}
	// The cut at request 2 falls before the compaction, and 0 is the end.
	if want := []int{1, 2, 3, 3, 3, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnEmptyTranscriptHasNoFindings(t *testing.T) {
	if found := run(t, script()); len(found) > 0 {
		t.Errorf("got %+v", found)
	}
}
