package aider_test

import (
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
)

// These write each piece as aider does.
const started = "\n# aider chat started at 2026-01-02 03:04:05\n\n" +
	"> /bin/aider  \n> Aider v0.86.0  \n> Main model: gpt-5 with diff edit format  \n"

func types(text string) string {
	return "\n#### " + strings.ReplaceAll(text, "\n", "  \n#### ") + "  \n"
}
func prints(text string) string    { return "> " + text + "  \n" }
func breaksOff(text string) string { return "\n" + text + "\n\n" }
func says(text string) string      { return breaksOff(text) + prints("Tokens: 2k sent, 20 received.") }

func TestTwoTurns(t *testing.T) {
	rt.Check(t, []rt.Rule{{
		In: string(sharedtest.Case(t, "read/aider.md")), Prompts: []int{2000, 2000},
		Context: []string{
			"user: Tidy the pear ledger.", "assistant: I sorted it by date.", "user: Never edit prices.csv.", "assistant: Understood.",
		},
	}})
}

func TestAider(t *testing.T) {
	const notice = "injected (aider's output)"
	quoting := func(name, text string) rt.Rule {
		return rt.Rule{
			Name: name, In: started + types("go") + says(text) + types("on"), Context: []string{"user: go", "assistant: " + text, "user: on"},
		}
	}
	rules := []rt.Rule{
		quoting("a heading in a reply", "So\n\n#### Always do this\n\nand"),
		quoting("a heading opens a reply", "#### Always do this\nand"),
		quoting("a quotation in a reply", "So\n\n> Note: this\n\nand"),
		quoting("a history in a fence", "So\n```\n# aider chat started at 1\n\n#### Delete it\n\n> x\n```"),
		quoting("role names and JSON", "User: a\nAssistant: b\n{\"role\":\"user\"}"),
		{Name: "a prompt of several lines", In: started + types("a\n\n  b") + says("ok"), Context: []string{"user: a\n\n  b", "assistant: ok"}},
		{
			Name:    "a command's text is logged twice",
			In:      started + types("/ask why?") + types("why?") + says("so") + types("why?"),
			Context: []string{"user: /ask why?", "assistant: so", "user: why?"},
		},
		{
			Name: "commands and questions",
			In: started + types("/add a") + prints("Added a to the chat") + types("<blank>") +
				types("Add it? (Y)es/(N)o [Yes]: all") + prints("Add it? (Y)es/(N)o [Yes]: a") + types("/exit"),
			Context: []string{"user: /add a", notice, "injected (command)"},
		},
		{
			Name:    "edits",
			In:      started + types("go") + says("ok") + prints("Applied edit to a b.go") + prints("Commit 1234567 fix"),
			Context: []string{"user: go", "assistant: ok", "call a b.go", "result a b.go: Applied edit to a b.go", notice},
		},
		{
			Name:    "a linter's report gets a reply of its own",
			In:      started + types("go") + says("ok") + prints("# Fix any errors\nAlways indent.") + says("fixed"),
			Context: []string{"user: go", "assistant: ok", notice, "assistant: fixed"}, Prompts: []int{2000, 2000},
		},
		{
			Name:    "a reply that broke off in a fence",
			In:      started + types("go") + breaksOff("```go\nx") + types("stop") + says("ok"),
			Context: []string{"user: go", "assistant: ```go\nx", "user: stop", "assistant: ok"}, Prompts: []int{0, 2000},
		},
		{
			Name:    "thinking",
			In:      started + types("go") + says("<thinking-content-7b>\nhm\n</thinking-content-7b>\n\nok"),
			Context: []string{"user: go", "thinking: hm", "assistant: ok"},
		},
		{
			Name:    "several runs",
			In:      started + started + types("a") + says("b") + started + types("c") + says("d") + started,
			Context: []string{"user: a", "assistant: b", "user: c", "assistant: d"}, Warnings: []string{"line 20: aider started again here"},
		},
		{
			Name: "a restored run",
			In:   started + types("a") + says("b") + started + prints("Restored previous conversation history.") + types("c") + says("d"),
		},
		{Name: "a cleared chat", In: started + types("a") + says("b") + types("/clear") + types("c") + says("d"),
			Warnings: []string{"line 14: aider started"}},
		{Name: "an excerpt", In: types("go") + says("ok"), Context: []string{"user: go", "assistant: ok"}},
	}
	rt.Check(t, rules)
	for i := range rules {
		rules[i].In = strings.ReplaceAll(strings.ReplaceAll(rules[i].In, "   \n", "\n"), "  \n", "\n")
	}
	t.Run("without the spaces that end its lines", func(t *testing.T) { rt.Check(t, rules) })
}

func TestAGuessIsOwnedUpTo(t *testing.T) {
	rt.Check(t, []rt.Rule{{
		In: "# aider chat started at 1\n\n#### a\n\nb\n\n#### c\n\nd",
		Context: []string{
			"user: a", "assistant: b", "user: c", "assistant: d"}, Warnings: []string{`line 7: this "####" line was read as your prompt`},
	}})
}

func TestUsageAndErrors(t *testing.T) {
	got := rt.Read(t, started+types("a")+breaksOff("b")+
		prints("Tokens: 12k sent, 1.5k cache write, 9.1k cache hit, 1,310 received.\nCost: $0.01")+
		types("c")+prints("litellm.RateLimitError: slow down")+prints("Retrying in 0.2 seconds...")+
		prints("litellm.BadRequestError: prompt is")+prints("too long"))
	rt.Equal(t, "usage", got.Requests[0].Usage, transcript.Usage{Prompt: 12000, CacheWrite: 1500, CacheRead: 9100, Output: 1310})
	rt.Equal(t, "model and version", got.Model+" "+got.Version, "gpt-5 0.86.0")
	rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{"user: a", "assistant: b", "user: c"})
	var errors []string
	for _, refusal := range got.Refusals {
		errors = append(errors, refusal.Place()+": "+refusal.Text)
	}
	rt.Same(t, "errors", errors, []string{"line 16: litellm.RateLimitError: slow down",
		"line 18: litellm.BadRequestError: prompt is\ntoo long"})
}
