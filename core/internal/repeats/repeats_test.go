package repeats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/facts/factstest"
	"carryover/core/transcript"
	"carryover/core/view"
)

// bridges is a fixed draw from every way of laying out a turn.
func bridges(n int) []bridge {
	random := rand.New(rand.NewPCG(4, 2))
	one := func(options ...string) string { return options[random.IntN(len(options))] }
	all := make([]bridge, n)
	for i := range all {
		b := bridge{
			format:    one("openai", "openai", "anthropic", "claude-code", "system messages"),
			separator: one("blank", "newline", "newline", "tags", "inline tags", "fences", "headings", "crlf"),
			history:   one("", "plain", "growing", "aged", "cut", "clipped", "quoted", "xml", "json", "newest first"),
			metadata:  one("", "lines", "pairs", "json", "indented", "elements"),
			speech:    one("varied", "terse", "multiline", "templated"),
			turns:     []int{6, 20, 40}[random.IntN(3)],
		}
		b.noSystem, b.promptFirst = b.format == "openai" && random.IntN(4) == 0, b.format != "system messages" && random.IntN(4) == 0
		all[i] = b
	}
	return all
}

func TestABridgesRepeatsAreSizedHoweverTheyAreLaidOut(t *testing.T) {
	measure := sizer(t)
	var errors []float64
	for _, b := range bridges(400) {
		c := b.write()
		source := mustRead(t, b.format, c.messages)
		review := Find(source)
		report := review.Report(300, measure)
		got := map[kind]int{}
		for _, found := range report.Blocks {
			got[kind(found.Kind)] += found.TokensPerTurn
		}
		truth := 0.0
		for _, k := range []kind{ofSystem, ofItself, history, metadata, nearCopy, growing} {
			want := 0.0
			for _, text := range c.needless[k] {
				want += float64(measure.Count(text)) / float64(b.turns-map[bool]int{false: 1}[k == ofSystem])
			}
			if truth += want; math.Abs(float64(got[k])-want) > max(6, 0.12*want) {
				t.Errorf("%+v: %s costs %d a turn, want %.0f", b, k, got[k], want)
			}
		}
		errors = append(errors, math.Abs(float64(report.TokensPerTurn)-truth)/truth)
		if report.Projected != 300*report.TokensPerTurn {
			t.Errorf("%+v: %d a turn is projected to %d", b, report.TokensPerTurn, report.Projected)
		}

		once, prompts, saved := review.Once(), 0, 0
		for _, item := range source.Items {
			sent := once.Admit(item)
			saved += measure.Count(item.Text) - measure.Count(sent)
			if item.Kind == transcript.User {
				if prompts++; !strings.Contains(sent, c.typed[prompts-1]) {
					t.Errorf("%+v: prompt %d lost the user's words %q:\n%s", b, prompts, c.typed[prompts-1], sent)
					break
				}
			}
		}
		// A token that was counted twice could not be saved twice.
		if math.Abs(float64(saved-report.Total)) > 0.06*float64(saved) {
			t.Errorf("%+v: %d tokens are reported, but leaving them out saves %d", b, report.Total, saved)
		}
	}
	slices.Sort(errors)
	median, worst := errors[len(errors)/2], errors[len(errors)-1]
	t.Logf("error of the tokens per turn: median %.1f%%, worst %.1f%%", 100*median, 100*worst)
	if median > 0.01 || worst > 0.1 {
		t.Error("the error is larger than docs/accuracy.md says")
	}
}

// chat is so many turns, each with the given prompt and a reply of its own.
func chat(turns int, prompt func(turn int, fresh string) string) []chatMessage {
	random := rand.New(rand.NewPCG(1, 1))
	messages := []chatMessage{{"system", systemText}}
	for turn := range turns {
		messages = append(messages,
			chatMessage{"user", prompt(turn, utterance(random, 1, ""))},
			chatMessage{"assistant", utterance(random, 3, " ") + " Anything else that I can do for you?"})
	}
	return messages
}

func reviewOf(t *testing.T, messages []chatMessage) view.Repeats {
	t.Helper()
	return Find(mustRead(t, "openai", messages)).Report(300, sizer(t))
}

func TestAPersonsHabitsAreNoFinding(t *testing.T) {
	const log = "panic: runtime error: index out of range [3] with length 3\n" +
		"goroutine 1 [running]:\nmain.split(...) /srv/app/main.go:41\nexit status 2"
	pool := []string{
		"continue", "yes", "Looks good, please carry on with the next step.",
		"Run the whole test suite again and tell me exactly which of the tests still fail, with their output.",
		"Thanks!\nNow commit that and push it.",
	}
	for name, prompt := range map[string]func(int, string) string{
		"all new":               func(_ int, fresh string) string { return fresh },
		"only continue":         func(int, string) string { return "continue" },
		"one long habit":        func(int, string) string { return pool[3] },
		"a few phrases":         func(turn int, fresh string) string { return append(pool, fresh)[turn*turn%7%6] },
		"a phrase, then news":   func(turn int, fresh string) string { return pool[turn%3] + "\n\n" + fresh },
		"a greeting and thanks": func(_ int, fresh string) string { return "Hi Wick,\n\n" + fresh + "\n\nThanks a lot,\nMaren" },
		"a closing request": func(_ int, fresh string) string {
			return fresh + " Please keep it short, and give me an example if you can."
		},
		"numbered questions": func(turn int, _ string) string {
			return fmt.Sprintf("Question %d: what does step %d of the release checklist ask for?", turn, turn)
		},
		"a labelled repeat": func(turn int, _ string) string { return "maren: " + pool[turn%4] },
		"a log pasted again": func(turn int, fresh string) string {
			return fresh + map[bool]string{true: "\n\n" + log}[turn > 3 && turn < 8]
		},
		"a rule said again": func(turn int, fresh string) string {
			return fresh + map[bool]string{true: "\nPut commands and logs in code blocks."}[turn%9 == 0]
		},
		"comparisons that look like tags": func(_ int, fresh string) string { return fresh + " Is a <b or c> d?" },
		"code in fences": func(turn int, fresh string) string {
			return fmt.Sprintf("%s\n```go\nfunc step%d() error {\n\treturn nil\n}\n```", fresh, turn)
		},
	} {
		for _, turns := range []int{10, 30, 200} {
			if turns > 30 && name == "a rule said again" { // by then it is worth knowing
				continue
			}
			if review := reviewOf(t, chat(turns, prompt)); len(review.Blocks) > 0 {
				t.Errorf("%s, %d turns: %+v", name, turns, review.Blocks)
			}
		}
	}
}

func TestEachKindOfRepeatHasItsFix(t *testing.T) {
	var prompts []string
	for _, c := range []struct {
		name   string
		inject func(turn int) string
		kind   kind
		fix    string
	}{
		{
			name:   "the system prompt, wrapped otherwise",
			inject: func(int) string { return strings.ToUpper(intro[:1]) + intro[1:] },
			kind:   ofSystem,
			fix:    "Delete",
		},
		{
			name:   "a block in every turn",
			inject: func(int) string { return hints },
			kind:   ofItself,
			fix:    "Move it to the system prompt",
		},
		{
			name:   "a block in some turns",
			inject: func(turn int) string { return map[bool]string{true: hints}[turn%4 == 0] },
			kind:   ofItself,
			fix:    "first turn",
		},
		{
			name: "a block in Japanese",
			inject: func(int) string {
				return "ファイルは添付できます。長い返信は二十行で折りたたまれます。投票と予約投稿も使えます。"
			},
			kind: ofItself,
			fix:  "Move it",
		},
		{
			name: "a sentence with a counter",
			inject: func(turn int) string {
				return fmt.Sprintf("This is message %d of the thread, "+
					"and you have %d tool calls left before the bridge will ask an operator for more.", turn, 900-3*turn)
			},
			kind: nearCopy,
			fix:  "only the values",
		},
		{
			name: "a summary",
			inject: func(turn int) string {
				return "Thread summary:\nThe team talked about " + strings.Join(strings.Fields(prompts[max(0, turn-1)])[1:6], " and ") + "."
			},
			kind: nearCopy,
			fix:  "Delete",
		},
		{
			name: "a summary on one line",
			inject: func(turn int) string {
				return "Recap: " + strings.Join(strings.Fields(prompts[max(0, turn-1)])[1:6], " and ") + "."
			},
			kind: nearCopy,
			fix:  "Delete",
		},
		{
			name: "fields between bars",
			inject: func(turn int) string {
				return fmt.Sprintf("Team name: harbour-tools | Chat room: release-room | Time zone: Europe/Oslo | Message id: %d", turn)
			},
			kind: metadata,
			fix:  "when they change",
		},
		{
			name: "a list of decisions",
			inject: func(turn int) string {
				list := "Decisions:"
				for i := range 1 + turn/3 {
					list += fmt.Sprintf("\n- Shelf %d is for the %s, and nothing else goes there.", i, vocabulary[i])
				}
				return list
			},
			kind: growing,
			fix:  "active and archived",
		},
	} {
		prompts = nil
		blocks := reviewOf(t, chat(30, func(turn int, fresh string) string {
			prompts = append(prompts, fresh)
			return c.inject(turn) + "\n\n" + fresh
		})).Blocks
		if len(blocks) != 1 || blocks[0].Kind != string(c.kind) || !strings.Contains(blocks[0].Fix, c.fix) {
			t.Errorf("%s: got %+v", c.name, blocks)
		}
	}
}

func TestOtherPeoplesMessagesAreNewOnceAndThenHistory(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 9))
	var channel []string
	want, count := 0, sizer(t).Count
	messages := chat(30, func(turn int, fresh string) string {
		if turn > 0 {
			want += count(strings.Join(channel[max(0, len(channel)-4):], "\n"))
		}
		channel = append(channel, "idris: "+utterance(random, 1, ""), "tove: "+utterance(random, 1, ""))
		return strings.Join(channel[max(0, len(channel)-6):], "\n") + "\n\n" + fresh
	})
	if review := reviewOf(t, messages); len(review.Blocks) != 1 || review.Blocks[0].Kind != string(history) || review.Total != want {
		t.Errorf("got %+v, want %d tokens of history", review, want)
	}
}

func TestAFieldIsSentAgainWhenItChanges(t *testing.T) {
	source := mustRead(t, "openai", chat(40, func(turn int, fresh string) string {
		return fmt.Sprintf("workspace: harbour-tools\nchannel: %s\nmessage_id: %d\n\n%s",
			map[bool]string{true: "incidents", false: "release-room"}[turn == 20], turn, fresh)
	}))
	once := Find(source).Once()
	var withChannel []int
	for _, item := range source.Items {
		if strings.Contains(once.Admit(item), "channel: ") {
			withChannel = append(withChannel, item.ID/2)
		}
	}
	if want := []int{0, 20, 21}; !slices.Equal(withChannel, want) {
		t.Errorf("the channel is sent in turns %v, want %v", withChannel, want)
	}
}

func TestTheFirstCopyAfterACompactionIsNeeded(t *testing.T) {
	b := bridge{format: "openai", history: "plain", turns: 12}
	c := b.write()
	source := mustRead(t, b.format, c.messages)
	const next = 1 + 2*6 // the seventh prompt
	source.Compactions = []transcript.Compaction{
		{From: next, To: next, Entries: []transcript.Entry{{Item: source.Items[0], Text: systemText}}},
	}
	review := Find(source)

	texts := review.Strip(source.Context(source.End()), &source.Compactions[0])
	first, second := texts[1], texts[3]
	if !strings.Contains(first, hints) || !strings.Contains(first, "Recent messages:\nmaren: "+c.typed[3]) || strings.Contains(first, intro) {
		t.Errorf("the first prompt should keep the hints and the history, but not what the system prompt says:\n%s", first)
	}
	if second != c.typed[7] {
		t.Errorf("the second should be the user's words alone:\n%s", second)
	}
	measure := sizer(t)
	blocks := review.Report(300, measure).Blocks
	got := blocks[slices.IndexFunc(blocks, func(r view.Repeat) bool { return r.Text == hints })]
	if size := measure.Count(hints); got.Copies != 10 || got.Total != 10*size || got.TokensPerTurn != size {
		t.Errorf("got %+v, want 10 needless copies of %d tokens", got, size)
	}
}

func TestRemindersInToolResultsCountButTheResultsDoNot(t *testing.T) {
	const reminder = "<system-reminder>\n" + hints + "\n</system-reminder>"
	source := &transcript.Transcript{Items: []*transcript.Item{{Kind: transcript.User, Text: "read them"}}}
	for id := 1; id < 5; id++ {
		source.Items = append(source.Items, &transcript.Item{ID: id, Kind: transcript.Result, Text: intro + "\n" + reminder})
	}
	review := Find(source)
	if blocks := review.Report(300, sizer(t)).Blocks; len(blocks) != 1 || blocks[0].Text != reminder || blocks[0].Copies != 3 {
		t.Errorf("got %+v", blocks)
	}
	if texts := review.Strip(source.Context(source.End()), nil); texts[1] != source.Items[1].Text || texts[4] != intro {
		t.Errorf("got %q", texts)
	}
}

func TestWhichInjectedItemsAreReviewed(t *testing.T) {
	injected := func(label string, topic transcript.Topic) transcript.Item {
		return transcript.Item{Kind: transcript.Injected, Label: label, Topic: topic, Text: hints}
	}
	for _, c := range []struct {
		name  string
		item  transcript.Item
		turns int
		want  kind
	}{
		{"a notice is", injected("notice", ""), 5, ofItself},
		{"an attached file is data", injected("file", ""), 10, ""},
		{"an agent may send its setup a few times", injected("environment", transcript.Setup), 5, ""},
		{"but not in every turn", injected("environment", transcript.Setup), 10, ofItself},
		{"the first copy of the project's rules is part of the system prompt", injected("AGENTS.md", transcript.Rules), 5, ofSystem},
	} {
		var parts []factstest.Part
		for turn := range c.turns {
			parts = append(parts, factstest.Item(c.item), factstest.User(fmt.Sprint("Step ", turn)), factstest.Say("ok"))
		}
		got := ""
		for _, found := range Find(factstest.History(parts...)).Report(300, sizer(t)).Blocks {
			got += found.Kind
		}
		if got != string(c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

// Whatever the text, the review only ever takes parts of it away.
func FuzzAdmit(f *testing.F) {
	for _, seed := range []string{
		hints, "<a>\n<b x=\"1\"/></a>", `{"a":[1,{"b":"\u00e9"}],` + "\n]}", "```\n- [x]: y=\\",
		"summary:\n\xff。a。", "[/x]\n---\nk=", "<a>b</a></a>",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		source := &transcript.Transcript{Requests: []transcript.Request{{}}}
		for turn := range 6 {
			head, tail := text[:len(text)*turn/6], text[len(text)*turn/6:]
			source.Items = append(source.Items,
				&transcript.Item{ID: 2 * turn, Kind: transcript.User, Text: fmt.Sprintf("%s\nid: %d\n%s\n%s", text, turn, hints, head)},
				&transcript.Item{ID: 2*turn + 1, Kind: transcript.Assistant, Text: tail})
		}
		review := Find(source)
		review.Report(300, Sizer{
			Count: func(s string) int { return len(s) },
			Place: func(*transcript.Item) view.Position { return view.Position{} },
		})
		for i, sent := range review.Strip(source.Context(source.End()), nil) {
			if len(sent) > len(source.Items[i].Text) {
				t.Errorf("%q grew to %q", source.Items[i].Text, sent)
			}
		}
	})
}

// BenchmarkReview shows that ten times the turns take ten times as long.
func BenchmarkReview(b *testing.B) {
	measure := sizer(b)
	for _, speech := range []string{"varied", "templated"} {
		for _, turns := range []int{200, 2000} {
			source := mustRead(b, "openai", bridge{history: "cut", metadata: "json", speech: speech, turns: turns}.write().messages)
			b.Run(fmt.Sprintf("%s/%d", speech, turns), func(b *testing.B) {
				for b.Loop() {
					Find(source).Report(300, measure)
				}
			})
		}
	}
}

func TestAHarnessMaySendItsTextAsMessagesOfTheUsers(t *testing.T) {
	const hints = "You can attach a file, react with an emoji, schedule a message, or stay silent when nothing needs saying."
	together := chat(30, func(_ int, fresh string) string { return fresh })
	apart := slices.Clone(together[:1])
	for at := 1; at < len(together); at += 2 {
		pieces := []string{hints, together[at].Content}
		if at > 1 {
			pieces = slices.Insert(pieces, 1, "maren: "+apart[len(apart)-2].Content+"\nwick: "+apart[len(apart)-1].Content)
		}
		for _, piece := range pieces {
			apart = append(apart, chatMessage{"user", piece})
		}
		apart, together[at].Content = append(apart, together[at+1]), strings.Join(pieces, "\n\n")
	}
	if got, want := reviewOf(t, apart), reviewOf(t, together); got.Total != want.Total || len(got.Blocks) != 2 {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}
