package read_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestEveryFormOfRoleNameStartsATurn(t *testing.T) {
	for _, form := range [][2]string{
		{"User: %s", "Assistant: %s"}, {"Human: %s", "AI: %s"}, {"USER:\n%s", "ASSISTANT:\n%s"}, {"user:%s", "assistant:%s"}, {"User : %s", "Model : %s"},
		{"**User**\n\n%s\n\n---", "**Cursor**\n\n%s\n\n---"}, {"**You:** %s", "**Claude:** %s"}, {"**Human**: %s", "**Assistant**: %s"}, {"__User:__ %s", "__Bot:__ %s"},
		{"## You\n%s", "## ChatGPT\n%s"}, {"# User\n%s", "# Assistant\n%s"}, {"### 👤 User\n%s", "### 🤖 Assistant\n%s"}, {"## Prompt:\n%s", "## Response:\n%s"},
		{"## User (10:32)\n%s", "## Assistant (gpt-5)\n%s"}, {"## User - 2026-01-02\n%s", "## Claude Opus 4.5\n%s"}, {"## Message 1 - User\n%s", "## Message 2 - Assistant\n%s"},
		{"## **User**\n%s", "## **Assistant**\n%s"}, {"## 1. User\n%s", "## 2. Assistant\n%s"}, {"User\n----\n%s", "Assistant\n----\n%s"},
		{"You said:\n%s", "ChatGPT said:\n%s"}, {"##### You said:\n%s", "###### ChatGPT said:\n%s"}, {"You said\n%s", "Gemini said\n%s"}, {"You said:\n%s", "Code Tutor said:\n%s"},
		{"You\n%s", "ChatGPT\n%s"}, {"user\n%s", "codex\n%s"}, {"Q: %s", "A: %s"}, {"Me: %s", "GPT-4o: %s"}, {"用户：%s", "助手：%s"},
		{"[user]\n%s", "[assistant]\n%s"}, {"[User]: %s", "[Assistant]: %s"}, {"[10:32] User: %s", "[10:33 AM] Assistant: %s"}, {"User (10:32): %s", "Assistant (10:33): %s"},
		{"<user>\n%s\n</user>", "<assistant>%s</assistant>"}, {"<|im_start|>user\n%s<|im_end|>", "<|im_start|>assistant\n%s<|im_end|>"}, {"User> %s", "Assistant> %s"},
		{"- User: %s", "- Assistant: %s"}, {"* **You:** %s", "* **Claude:** %s"}, {"1. User: %s", "2. Assistant: %s"}, {"Alice: %s", "Claude: %s"},
		{"[2026-01-02T10:32:00Z] User: %s", "[Jan 2, 10:33 pm] Assistant: %s"}, {"2026-01-02T10:32:00Z User: %s", "10:33 PM Assistant: %s"},
		{"=== USER ===\n%s", "=== ASSISTANT ===\n%s"}, {"--- user ---\n%s", "--- assistant ---\n%s"}, {"> **User:** %s", "> **Assistant:** %s"},
		{"_**User (2026-01-02 10:32Z)**_\n%s", "_**Agent (model x, mode y)**_\n%s"}, {"\x1b[1;36mUser:\x1b[0m %s", "\x1b[35mAssistant\x1b[0m: %s"}, {"octo-1: %s", "GitHub Copilot: %s"}, {"## You\n%s", "**Assistant**\n%s"},
	} {
		t.Run(form[0], func(t *testing.T) {
			got := mustRead(t, fmt.Sprintf(lines(form[0], "", form[1], "", form[0], "", form[1]), "one", "two", "three", "four"))
			same(t, "context", describe(got.Context(got.End())), list("user: one", "assistant: two", "user: three", "assistant: four"))
			same(t, "warnings", got.Warnings, nil)
			equal(t, "format", got.Format, "chat")
		})
	}
}

func TestChat(t *testing.T) {
	// quoting gives a chat whose reply holds text that must start no turn.
	quoting := func(name, text string, warnings ...string) rule {
		return rule{
			name: name, in: lines("User: go", "Assistant: "+text, "User: on"), warnings: warnings,
			context: list("user: go", "assistant: "+strings.TrimSpace(text), "user: on"),
		}
	}
	checkRules(t, []rule{
		quoting("a fence", "See\n```\nUser: no\n```"),
		quoting("a fence in a longer one", "See\n````md\n```\nUser: no\n```\nUser: no\n````"),
		quoting("a fence of tildes", "See\n~~~\nUser: no\n~~~"),
		quoting("a fence on the role's line", "```text\nUser: no\n```"),
		quoting("a fence in a list", "Do\n1. ```\n   User: no\n   ```"),
		quoting("an indented block", "See\n\n    User: no\n\tUser: no"),
		quoting("lists, tables and sentences", "See\n- User: no\n* User: no\n1. User: no\n| User: no |\nUser accounts: no\nThe User: no\nUser::new()\n\"user\": 1\n[User](a.md)"),
		quoting("a blockquote", "See\n> User: no", `line 3: "User" is not written like`),
		quoting("settings", "Set\nuser: postgres\nModel: large\nSystem: Linux", `line 3: "user" is not written like`),
		quoting("other assistants", "Compare\nClaude: one", `line 3: "Claude" is not written like`),
		quoting("a stray NUL", "a\x00b"),
		quoting("broken JSON", "See\n{\"a\": [1,"),
		quoting("a transcript", "See\n"+anthropicConversation),
		quoting("a session's rows", "See\n"+asks("no")),
		{
			name:    "forms may be mixed where the sides take turns",
			in:      lines("User: one", "**Assistant**", "two", "## You", "three", "ASSISTANT: four", "Human: five", "Assistant: six"),
			context: list("user: one", "assistant: two", "user: three", "assistant: four", "user: five", "assistant: six"),
		},
		{
			name:    "an example in a chat of headings",
			in:      lines("## User", "go", "## Assistant", "User: a", "Assistant: b", "## User", "on"),
			context: list("user: go", "assistant: User: a\nAssistant: b", "user: on"), warnings: list(`line 4: "User"`, `line 5: "Assistant"`),
		},
		{
			name:    "the fields of a header",
			in:      lines("# Cart", "**User:** Anonymous", "**Model:** large", "## Prompt:", "go", "## Response:", "ok"),
			context: list("user: go", "assistant: ok"),
		},
		{
			name: "a word alone on a line is not the assistant's name", in: lines("You", "Fill in", "Answer", "ChatGPT", "ok", "You", "on", "ChatGPT", "done"),
			context: list("user: Fill in\nAnswer", "assistant: ok", "user: on", "assistant: done"),
		},
		{
			name: "a side may change to a name that is also a word", in: lines("User: a", "Assistant: b", "User: c", "Assistant: d", "User: e", "Agent: f", "User: g", "Agent: h"),
			context: list("user: a", "assistant: b", "user: c", "assistant: d", "user: e", "assistant: f", "user: g", "assistant: h"),
		},
		{
			name: "such a name only at the end is reported", in: lines("User: a", "Assistant: b", "User: c", "Agent: d"),
			context: list("user: a", "assistant: b", "user: c\nAgent: d"), warnings: list(`line 4: "Agent"`),
		},
		{name: "Unicode's line separators", in: "User: go\u2028Assistant: ok\u2029User: on", context: list("user: go", "assistant: ok", "user: on")},
		{
			name: "a selection that missed the first line's margin", in: lines("User: go", "    Assistant: ok", "      so", "", "    User: on"),
			context: list("user: go", "assistant: ok\n  so", "user: on"), warnings: list("line 1: every line below this one is indented"),
		},
		{name: "a prompt's indented code", in: lines("User: why?", "    x := 1"), context: list("user: why?\n    x := 1")},
		{name: "a system prompt comes first", in: lines("System: Be brief.", "User: go", "User: now", "Assistant: ok"), context: list("system (system prompt)", "user: go", "user: now", "assistant: ok")},
		{name: "instructions above are kept", in: lines("Never touch prod.", "User: go", "Assistant: ok"), context: list("injected (text above the chat)", "user: go", "assistant: ok")},
		{
			name: "a copy can miss its first role name", in: lines("go", "ChatGPT said:", "ok", "You said:", "on"),
			context: list("user: go", "assistant: ok", "user: on"), warnings: list("line 1: the text above the first reply"),
		},
		{name: "a long text above is reported", in: strings.Repeat("Notes\n", 9) + lines("User: go", "Assistant: ok"), warnings: list("line 10: the chat starts here")},
		{name: "a fence that is never closed is reported", in: lines("User: go", "Assistant: See", "```go", "User: on"), warnings: list("line 4: a code fence above is never closed")},
		{name: "one prompt that quotes JSON", in: lines("User: why?", `{"a":`), context: list("user: why?\n{\"a\":")},
		{name: "JSON above a chat", in: lines(`{"a":1}`, "User: what is that?", "Assistant: JSON."), context: list("user: what is that?", "assistant: JSON.")},
	})
}
