package requests_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
	"carryover/core/internal/sharedtest"
)

// turns alternates the user and the assistant, but takes JSON as it is.
func turns(texts ...string) string {
	messages := make([]string, len(texts))
	for i, text := range texts {
		if messages[i] = text; !strings.HasPrefix(text, "{") {
			messages[i] = rt.ChatText([]string{"user", "assistant"}[i%2], text)
		}
	}
	return rt.Array(messages...)
}

func ask(texts ...string) string { return askWith("Be brief.", texts...) }

func askWith(system string, texts ...string) string {
	return `{"model":"m","system":` + rt.Quote(system) + `,"messages":` + turns(texts...) + `}`
}

func chat(texts ...string) string  { return `{"model":"m","messages":` + turns(texts...) + `}` }
func input(texts ...string) string { return `{"model":"m","input":` + turns(texts...) + `}` }

func pair(request, response string) string {
	return `{"request":{"body":` + request + `},"response":{"status_code":200,"body":` + response + `}}`
}

func answer(text string, prompt int) string {
	return rt.With(rt.Blocks("assistant", rt.TextBlock(text)), fmt.Sprintf(`"usage":{"input_tokens":%d}`, prompt))
}

func stream(events ...string) string { return rt.Quote("data: " + strings.Join(events, "\n\ndata: ")) }

const (
	system  = "system (system prompt)"
	summary = "This session is being continued from a previous conversation: S"
)

var (
	abc     = []string{system, "user: a", "assistant: b", "user: c"}
	calls   = rt.Blocks("assistant", rt.ReadBlock("f"))
	results = func(text string) string { return rt.Blocks("user", rt.ResultBlock("f", rt.Quote(text))) }
)

func TestGrowingRequestsAreOneConversation(t *testing.T) {
	marked := rt.Blocks("user", rt.With(rt.TextBlock("a"), `"cache_control":{"type":"ephemeral"}`))
	rt.Check(t, []rt.Rule{
		{
			Name: "three requests", In: string(sharedtest.Case(t, "read/request-per-line.jsonl")),
			Context: []string{
				system, "user: Tidy the pear ledger. Never edit prices.csv.", "assistant: I sorted it by date.",
				"user: Now add a totals row.", "assistant: The totals row is in.", "user: Print the total.",
			},
		},
		{Name: "chat", In: rt.Lines(chat("a"), chat("a", "b", "c")), History: abc[1:]},
		{Name: "Responses", In: rt.Lines(`{"model":"m","input":"a"}`, input("a", "b", "c")), History: abc[1:]},
		{Name: "in an array", In: rt.Array(ask("a"), ask("a", "b", "c")), History: abc},
		{Name: "a cache mark that moves", In: rt.Lines(ask(marked), ask("a", "b", "c")), History: abc},
		{Name: "retries", In: rt.Lines(ask("a"), ask("a"), ask("a", "b", "c"), ask("a", "b", "c")), History: abc},
		{Name: "newest first", In: rt.Lines(rt.With(ask("a", "b", "c"), `"ts":9`), rt.With(ask("a"), `"ts":1`)), History: abc},
		{Name: "its start once more", In: rt.Lines(ask("a", "b", "c"), ask("a")), History: abc, Warnings: []string{"line 2: left out 1 request"}},
		{
			Name: "a prompt in the message of a summary", Context: []string{system, "summary: " + summary, "user: d"},
			In: rt.Lines(ask("a", "b", "c"), ask(rt.Blocks("user", rt.TextBlock(summary), rt.TextBlock("d")))),
		},
		{Name: "a system prompt that changes", In: rt.Lines(askWith("10:00", "a"), askWith("10:01", "a", "b", "c")), History: abc},
		{
			Name:    "a reminder on the newest message only",
			In:      rt.Lines(ask("a", "b", "c (be brief)"), ask("a", "b", "c", "d", "e")),
			History: append(abc[:4:4], "assistant: d", "user: e"),
		},
		{
			Name:    "the same words again",
			In:      rt.Lines(chat("a"), chat("a", "b", "a"), chat("a", "b", "a", "b", "a")),
			History: []string{"user: a", "assistant: b", "user: a", "assistant: b", "user: a"},
		},
		{Name: "a torn end", In: rt.Lines(ask("a", "b", "c"), ask("a", "b", "c", "d")[:70]), History: abc,
			Warnings: []string{"line 2: skipped a torn"}},
		{
			Name:     "an earlier message that changes",
			In:       rt.Lines(ask("a", "b", "c"), ask("x", "b", "c", "d", "e")),
			Context:  append(abc[:4:4], "assistant: d", "user: e"),
			Warnings: []string{"line 2: this request changes earlier messages"},
		},
		{
			Name: "Cline's results are no prompts",
			In: rt.Lines(chat("<task>a</task>"),
				chat("<task>a</task>", "<read_file><path>f</path></read_file>", "[read_file for 'f'] Result:\nF")),
			History: []string{"user: a", "call f", "result f: F"},
		},
	})
}

func TestWrappersAndResponses(t *testing.T) {
	abcd, sizes := slices.Concat(abc, []string{"assistant: d"}), []int{10, 20}
	one, two := ask("a"), ask("a", "b", "c")
	rt.Check(t, []rt.Rule{
		{Name: "pairs", In: rt.Lines(pair(one, answer("b", 10)), pair(two, answer("d", 20))), History: abcd, Prompts: sizes},
		{Name: "one pair", In: pair(two, answer("d", 20)), History: abcd, Prompts: []int{0, 20}},
		{Name: "bodies as strings", In: rt.Lines(pair(rt.Quote(one), "null"), pair(rt.Quote(two), rt.Quote(answer("d", 20)))), History: abcd},
		{Name: "responses on their own rows", In: rt.Lines(one, answer("b", 10), two, answer("d", 20)), History: abcd, Prompts: sizes},
		{
			Name: "a batch, answered out of order",
			In: rt.Lines(`{"custom_id":"1","params":`+one+`}`, `{"custom_id":"2","params":`+two+`}`,
				`{"custom_id":"2","result":{"message":`+answer("d", 20)+`}}`, `{"custom_id":"1","result":{"message":`+answer("b", 10)+`}}`),
			History: abcd, Prompts: sizes,
		},
		{
			Name:    "a chat completion",
			In:      pair(chat("a"), `{"choices":[{"message":`+rt.ChatText("assistant", "b")+`}],"usage":{"prompt_tokens":10}}`),
			History: abc[1:3], Prompts: sizes[:1],
		},
		{
			Name: "Anthropic's stream",
			In: pair(one, stream(`{"type":"message_start","message":{"usage":{"input_tokens":10}}}`,
				`{"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"1","name":"Read","input":{}}}`,
				`{"type":"content_block_delta","index":0,"delta":{"partial_json":"{\"path\":"}}`,
				`{"type":"content_block_delta","index":0,"delta":{"partial_json":"\"f\"}"}}`)),
			History: []string{system, "user: a", "call f"}, Prompts: sizes[:1],
		},
		{
			Name: "a chat's stream",
			In: pair(chat("a"), stream(`{"choices":[{"delta":{"content":"o"}}]}`, `{"choices":[{"delta":{"content":"k"}}]}`,
				`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"1","function":{"name":"read","arguments":"{\"path\":\"f\"}"}}]}}]}`,
				`{"choices":[],"usage":{"prompt_tokens":10}}`, "[DONE]")),
			History: []string{"user: a", "assistant: ok", "call f"}, Prompts: sizes[:1],
		},
		{
			Name: "the Responses stream",
			In: pair(input("a"), stream(`{"type":"response.output_item.done","item":`+rt.ChatText("assistant", "b")+`}`,
				`{"type":"response.completed","response":{"output":[],"usage":{"input_tokens":10}}}`)),
			History: abc[1:3], Prompts: sizes[:1],
		},
		{
			Name: "a stored conversation",
			In: rt.Lines(pair(input("a"), `{"id":"r1","output":[`+rt.ChatText("assistant", "b")+`]}`),
				pair(rt.With(input("c"), `"previous_response_id":"r1"`), "null")),
			History: abc[1:],
		},
		{
			Name:    "other rows",
			In:      rt.Lines(one, `{"url":"/health"}`, two, `{"url":"/v1/messages/count_tokens","body":`+ask("x", "y", "z", "y", "z")+`}`),
			History: abc, Warnings: []string{"line 2: skipped a record that is neither"},
		},
	})
}

func TestWhatIsLeftOutIsReported(t *testing.T) {
	one, two := ask("a"), ask("a", "b", "c")
	leftOut := func(line int) []string {
		return []string{fmt.Sprintf("line %d: left out 1 request of other conversations", line)}
	}
	rt.Check(t, []rt.Rule{
		{Name: "a title first", In: rt.Lines(askWith("Write a title.", "a"), one, two), History: abc, Warnings: leftOut(1)},
		{Name: "a title last", In: rt.Lines(one, two, askWith("Name it.", "a b c")), History: abc, Warnings: leftOut(3)},
		{Name: "a title of the whole", In: rt.Lines(one, two, askWith("x", "a", "b", "c", "d", "Now a title.")), History: abc,
			Warnings: leftOut(3)},
		{Name: "a suggestion", In: rt.Lines(one, two, ask("a", "b", "c", "d", "[SUGGESTION MODE: x]")), History: abc, Warnings: leftOut(3)},
		{
			Name: "another conversation in between", In: rt.Lines(ask("x"), one, ask("x", "y"), two), History: abc,
			Warnings: []string{"line 1: left out 2 requests of other conversations, side tasks or repeats, of which this is the first. " +
				"Shown is the longest conversation, from line 2 to line 4"},
		},
		{
			Name:    "another that opens alike",
			In:      rt.Lines(chat("rules", rt.ChatText("user", "a"), rt.ChatText("assistant", "b")), chat("rules", rt.ChatText("user", "x"))),
			History: []string{"user: rules", "user: a", "assistant: b"}, Warnings: leftOut(2),
		},
		{
			Name: "a rewind", In: rt.Lines(one, ask("a", "b", "x"), ask("a", "b", "x", "y", "z"), two), History: abc,
			Warnings: []string{"line 3: left out the end of this request"},
		},
	})
}

func TestAHistoryThatShrinksWasCompacted(t *testing.T) {
	const telling = "The ledger is sorted by date, and has a row of totals."
	long := ask("a", "b", "c", "d", "e")
	rt.Check(t, []rt.Rule{
		{
			Name:    "a summary, after the request for it",
			In:      rt.Lines(long, ask("a", "b", "c", "d", "e", "f", "Write a summary."), ask(summary), ask(summary, "g", "h")),
			Context: []string{system, "summary: " + summary, "assistant: g", "user: h"},
			History: append(abc[:4:4], "assistant: d", "user: e", "assistant: f", "summary: "+summary, "assistant: g", "user: h"),
		},
		{
			Name:    "any summary ahead of a kept tail",
			In:      rt.Lines(long, ask("S", "d", "e", "f", "g")),
			Context: []string{system, "summary: S", "assistant: d", "user: e", "assistant: f", "user: g"},
		},
		{
			Name:    "kept prompts ahead of a summary",
			In:      rt.Lines(long, ask("a", rt.ChatText("user", "c"), "Summary of the conversation: S")),
			Context: []string{system, "user: a", "user: c", "summary: Summary of the conversation: S"},
		},
		{
			Name:    "the last reply is kept in the history",
			In:      rt.Lines(pair(ask("a", "b", "c"), answer("d", 20)), ask(summary)),
			History: append(abc[:4:4], "assistant: d", "summary: "+summary), Prompts: []int{0, 20},
		},
		{
			Name:    "a reply that is kept counts once",
			In:      rt.Lines(pair(ask("a", "b", "c"), answer("d", 20)), ask(summary, "d", "e")),
			Context: []string{system, "summary: " + summary, "assistant: d", "user: e"}, Prompts: []int{0, 20},
		},
		{
			Name:    "a kept reply is enough to go by",
			In:      rt.Lines(pair(ask("a", "b", "c"), answer(telling, 20)), ask("S", telling, "e")),
			Context: []string{system, "summary: S", "assistant: " + telling, "user: e"}, Prompts: []int{0, 20},
		},
		{
			Name:    "a sliding window",
			In:      rt.Lines(long, ask("c", "d", "e", "f", "g"), ask("e", "f", "g", "h", "i")),
			Context: []string{system, "user: e", "assistant: f", "user: g", "assistant: h", "user: i"},
			Prompts: []int{0, 0, 0, 0},
		},
		{
			Name:    "a cleared result",
			In:      rt.Lines(ask("a", calls, results("a long, long text")), ask("a", calls, results("[gone]"), "b", "c")),
			Context: []string{system, "user: a", "call f", "result f: [gone]", "assistant: b", "user: c"},
			History: []string{system, "user: a", "call f", "result f: a long, long text", "assistant: b", "user: c"},
		},
	})
}

func TestAnErrorIsRecorded(t *testing.T) {
	refused := `{"request":` + ask("a") + `,"response":{"status":400,"body":{"error":{"message":"too long"}}}}`
	got := rt.Read(t, rt.Lines(refused, pair(ask("a"), answer("b", 10))))
	if len(got.Refusals) != 1 || got.Refusals[0].Text != "HTTP 400: too long" || got.Refusals[0].Items != 2 {
		t.Errorf("got the refusals %+v", got.Refusals)
	}
	rt.Same(t, "prompt sizes", rt.PromptSizes(got), []int{10})
}

func TestWithoutAWarningTheContextIsTheLastRequest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	quiet := 0
	for range 3000 {
		var history, log []string
		for turn := range 2 + random.IntN(5) {
			switch pairs := 2 * random.IntN(len(history)/2+1); random.IntN(6) {
			case 0: // a rewind
				history = history[:pairs]
			case 1: // a sliding window
				history = history[pairs:]
			case 2:
				history = slices.Concat([]string{fmt.Sprint(summary, turn), "ok"}, history[pairs:])
			}
			history = append(history[:len(history):len(history)], fmt.Sprint("ask ", random.IntN(3)))
			reply := fmt.Sprint("reply ", random.IntN(9))
			log = append(log, []string{chat(history...), pair(chat(history...), answer(reply, 9))}[turn%2])
			history = append(history, reply)
		}
		history = append(history, "the end")
		got := rt.Read(t, rt.Lines(append(log, chat(history...))...))
		if len(got.Warnings) > 0 {
			continue
		}
		quiet++
		var texts []string
		for _, e := range got.Context(got.End()) {
			texts = append(texts, e.Text)
		}
		if !slices.Equal(texts, history) {
			t.Fatalf("got %q\nwant %q\nfrom %s", texts, history, rt.Lines(log...))
		}
	}
	if quiet < 500 {
		t.Errorf("only %d logs were read without a warning", quiet)
	}
}
