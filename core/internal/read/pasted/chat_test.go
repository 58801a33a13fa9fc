package pasted_test

import (
	"fmt"
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
)

func TestEveryFormOfRoleNameStartsATurn(t *testing.T) {
	for _, form := range [][2]string{
		{"User: %s", "Assistant: %s"},
		{"Human: %s", "AI: %s"},
		{"USER:\n%s", "ASSISTANT:\n%s"},
		{"user:%s", "assistant:%s"},
		{"User : %s", "Model : %s"},
		{"**User**\n\n%s\n\n---", "**Cursor**\n\n%s\n\n---"},
		{"**You:** %s", "**Claude:** %s"},
		{"**Human**: %s", "**Assistant**: %s"},
		{"__User:__ %s", "__Bot:__ %s"},
		{"## You\n%s", "## ChatGPT\n%s"},
		{"# User\n%s", "# Assistant\n%s"},
		{"### 👤 User\n%s", "### 🤖 Assistant\n%s"},
		{"## Prompt:\n%s", "## Response:\n%s"},
		{"## User (10:32)\n%s", "## Assistant (gpt-5)\n%s"},
		{"## User - 2026-01-02\n%s", "## Claude Opus 4.5\n%s"},
		{"## Message 1 - User\n%s", "## Message 2 - Assistant\n%s"},
		{"## **User**\n%s", "## **Assistant**\n%s"},
		{"## 1. User\n%s", "## 2. Assistant\n%s"},
		{"User\n----\n%s", "Assistant\n----\n%s"},
		{"You said:\n%s", "ChatGPT said:\n%s"},
		{"##### You said:\n%s", "###### ChatGPT said:\n%s"},
		{"You said\n%s", "Gemini said\n%s"},
		{"You said:\n%s", "Code Tutor said:\n%s"},
		{"You\n%s", "ChatGPT\n%s"},
		{"user\n%s", "codex\n%s"},
		{"Q: %s", "A: %s"},
		{"Me: %s", "GPT-4o: %s"},
		{"用户：%s", "助手：%s"},
		{"[user]\n%s", "[assistant]\n%s"},
		{"[User]: %s", "[Assistant]: %s"},
		{"[10:32] User: %s", "[10:33 AM] Assistant: %s"},
		{"User (10:32): %s", "Assistant (10:33): %s"},
		{"<user>\n%s\n</user>", "<assistant>%s</assistant>"},
		{"<|im_start|>user\n%s<|im_end|>", "<|im_start|>assistant\n%s<|im_end|>"},
		{"User> %s", "Assistant> %s"},
		{"- User: %s", "- Assistant: %s"},
		{"* **You:** %s", "* **Claude:** %s"},
		{"1. User: %s", "2. Assistant: %s"},
		{"Alice: %s", "Claude: %s"},
		{"[2026-01-02T10:32:00Z] User: %s", "[Jan 2, 10:33 pm] Assistant: %s"},
		{"2026-01-02T10:32:00Z User: %s", "10:33 PM Assistant: %s"},
		{"=== USER ===\n%s", "=== ASSISTANT ===\n%s"},
		{"--- user ---\n%s", "--- assistant ---\n%s"},
		{"> **User:** %s", "> **Assistant:** %s"},
		{"_**User (2026-01-02 10:32Z)**_\n%s", "_**Agent (model x, mode y)**_\n%s"},
		{"\x1b[1;36mUser:\x1b[0m %s", "\x1b[35mAssistant\x1b[0m: %s"},
		{"octo-1: %s", "GitHub Copilot: %s"},
		{"## You\n%s", "**Assistant**\n%s"},

		{"Jane Doe: %s", "Claude: %s"},
		{"**Jane Doe:** %s", "**Claude:** %s"},
		{"## Dr. Mary-Ann O'Neil\n%s", "## Assistant\n%s"},
		{"jane_doe: %s", "ChatGPT: %s"},
		{"Иван Петров: %s", "Claude: %s"},
		{"山田太郎：%s", "Claude：%s"},
		{"محمد علي: %s", "Gemini: %s"},
		{"Ludwig van Beek (10:32): %s", "Claude (10:33): %s"},
		{"[02/01/2026, 10:32:01] Jane Doe: %s", "[02/01/2026, 10:32:09] Claude: %s"},
		{"1/2/26, 10:32 PM - Jane Doe: %s", "1/2/26, 10:33 PM - Claude: %s"},
		{"Jane Doe  10:32 AM\n%s", "Claude  10:33 AM\n%s"},
		{"Jane Doe [10:32]: %s", "Claude [10:33]: %s"},
		{"**Jane** — Today at 10:32\n%s", "**Claude** — Today at 10:33\n%s"},
		{"Jane Doe\n%s", "Claude\n%s"},
		{"Jane said:\n%s", "Claude said:\n%s"},
		{"You: %s", "Jarvis: %s"},

		{"Vous avez dit\u00a0:\n%s", "ChatGPT a dit\u00a0:\n%s"},
		{"Vous avez dit : %s", "Claude a répondu : %s"},
		{"Du hast gesagt\n%s", "Gemini hat gesagt\n%s"},
		{"Du:\n%s", "ChatGPT:\n%s"},
		{"Dijiste:\n%s", "ChatGPT dijo:\n%s"},
		{"Você disse:\n%s", "O ChatGPT disse:\n%s"},
		{"Hai detto:\n%s", "Copilot ha detto:\n%s"},
		{"Вы сказали:\n%s", "ChatGPT сказал:\n%s"},
		{"你说：\n%s", "ChatGPT 说：\n%s"},
		{"あなたのプロンプト\n%s", "Gemini の回答\n%s"},
		{"나의 말:\n%s", "ChatGPT의 말:\n%s"},
		{"आपने कहा:\n%s", "ChatGPT ने कहा:\n%s"},
		{"قلت:\n%s", "قال ChatGPT:\n%s"},
		{"Ezt mondtad:\n%s", "A ChatGPT ezt mondta:\n%s"}, // in no table

		{"› %s", "• %s"},
	} {
		t.Run(form[0], func(t *testing.T) {
			got := rt.Read(t, fmt.Sprintf(rt.Lines(form[0], "", form[1], "", form[0], "", form[1]), "one", "two", "three", "four"))
			rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{"user: one", "assistant: two", "user: three", "assistant: four"})
			rt.Same(t, "warnings", got.Warnings, nil)
			rt.Equal(t, "format", got.Format, "chat")
		})
	}
}

func TestChat(t *testing.T) {
	// quoting gives a chat whose reply holds text that must start no turn.
	quoting := func(name, text string, warnings ...string) rt.Rule {
		return rt.Rule{
			Name: name, In: rt.Lines("User: go", "Assistant: "+text, "User: on"), Warnings: warnings,
			Context: []string{"user: go", "assistant: " + strings.TrimSpace(text), "user: on"},
		}
	}
	rt.Check(t, []rt.Rule{
		quoting("a fence", "See\n```\nUser: no\n```"),
		quoting("a fence in a longer one", "See\n````md\n```\nUser: no\n```\nUser: no\n````"),
		quoting("a fence of tildes", "See\n~~~\nUser: no\n~~~"),
		quoting("a fence on the role's line", "```text\nUser: no\n```"),
		quoting("a fence in a list", "Do\n1. ```\n   User: no\n   ```"),
		quoting("a comment", "See\n<!--\nUser: no\n-->"),
		quoting("a comment that is never closed", "See\n<!-- so"),
		quoting("preformatted HTML", "See\n<pre>\nUser: no\n</pre>"),
		quoting("Unicode's separators", "See\n```\na\u2028```\u2028User: no\n```\nb\u2028User: no"),
		quoting("an indented block", "See\n\n    User: no\n\tUser: no"),
		quoting("lists, tables and sentences", "See\n- User: no\n* User: no\n1. User: no\n| User: no |\n"+
			"User accounts: no\nThe User: no\nUser::new()\n\"user\": 1\n[User](a.md)"),
		quoting("a blockquote", "See\n> User: no", `line 3: "User" is not written like`),
		quoting("settings", "Set\nuser: postgres\nModel: large\nSystem: Linux", `line 3: "user" is not written like`),
		quoting("other assistants", "Compare\nClaude: one", `line 3: "Claude" is not written like`),
		quoting("a stray NUL", "a\x00b"),
		quoting("broken JSON", "See\n{\"a\": [1,"),
		quoting("a transcript", "See\n"+rt.Conversations["anthropic"]),
		quoting("a session's rows", "See\n"+strings.TrimSpace(rt.Conversations["codex"])),
		{
			Name:    "forms may be mixed where the sides take turns",
			In:      rt.Lines("User: one", "**Assistant**", "two", "## You", "three", "ASSISTANT: four", "Human: five", "Assistant: six"),
			Context: []string{"user: one", "assistant: two", "user: three", "assistant: four", "user: five", "assistant: six"},
		},
		{
			Name:     "an example in a chat of headings",
			In:       rt.Lines("## User", "go", "## Assistant", "User: a", "Assistant: b", "## User", "on"),
			Context:  []string{"user: go", "assistant: User: a\nAssistant: b", "user: on"},
			Warnings: []string{`line 4: "User"`, `line 5: "Assistant"`},
		},
		{
			Name:    "the fields of a header",
			In:      rt.Lines("# Cart", "**User:** Anonymous", "**Model:** large", "## Prompt:", "go", "## Response:", "ok"),
			Context: []string{"user: go", "assistant: ok"},
		},
		{
			Name:    "a word alone on a line is not the assistant's name",
			In:      rt.Lines("You", "Fill in", "Answer", "ChatGPT", "ok", "You", "on", "ChatGPT", "done"),
			Context: []string{"user: Fill in\nAnswer", "assistant: ok", "user: on", "assistant: done"},
		},
		{
			Name:    "a side may change to a name that is also a word",
			In:      rt.Lines("User: a", "Assistant: b", "User: c", "Assistant: d", "User: e", "Agent: f", "User: g", "Agent: h"),
			Context: []string{"user: a", "assistant: b", "user: c", "assistant: d", "user: e", "assistant: f", "user: g", "assistant: h"},
		},
		{
			Name: "such a name only at the end is reported", In: rt.Lines("User: a", "Assistant: b", "User: c", "Agent: d"),
			Context: []string{"user: a", "assistant: b", "user: c\nAgent: d"}, Warnings: []string{`line 4: "Agent"`},
		},
		{
			Name:    "Unicode's line separators",
			In:      "User: go\u2028Assistant: ok\u2029User: on",
			Context: []string{"user: go", "assistant: ok", "user: on"},
		},
		{
			Name: "a selection that missed the first line's margin", In: rt.Lines("User: go", "    Assistant: ok", "      so", "", "    User: on"),
			Context: []string{"user: go", "assistant: ok\n  so", "user: on"}, Warnings: []string{"line 1: every line below this one is indented"},
		},
		{Name: "a prompt's indented code", In: rt.Lines("User: why?", "    x := 1"), Context: []string{"user: why?\n    x := 1"}},
		{
			Name:    "a system prompt comes first",
			In:      rt.Lines("System: Be brief.", "User: go", "User: now", "Assistant: ok"),
			Context: []string{"system (system prompt)", "user: go", "user: now", "assistant: ok"},
		},
		{
			Name:    "instructions above are kept",
			In:      rt.Lines("Never touch prod.", "User: go", "Assistant: ok"),
			Context: []string{"injected (text above the chat)", "user: go", "assistant: ok"},
		},
		{
			Name: "a copy can miss its first role name", In: rt.Lines("go", "ChatGPT said:", "ok", "You said:", "on"),
			Context: []string{"user: go", "assistant: ok", "user: on"}, Warnings: []string{"line 1: the text above the first reply"},
		},
		{
			Name:     "a long text above is reported",
			In:       strings.Repeat("Notes\n", 9) + rt.Lines("User: go", "Assistant: ok"),
			Warnings: []string{"line 10: the chat starts here"},
		},
		{Name: "one prompt that quotes JSON", In: rt.Lines("User: why?", `{"a":`), Context: []string{"user: why?\n{\"a\":"}},
		{
			Name:    "JSON above a chat",
			In:      rt.Lines(`{"a":1}`, "User: what is that?", "Assistant: JSON."),
			Context: []string{"user: what is that?", "assistant: JSON."},
		},
	})
}
