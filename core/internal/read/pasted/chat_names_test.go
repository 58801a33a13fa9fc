package pasted_test

import (
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
	"carryover/core/internal/sharedtest"
)

// apart sets a chat's turns apart with blank lines.
func apart(turns ...string) string { return strings.Join(turns, "\n\n") }

func TestNamedSpeakers(t *testing.T) {
	quoting := func(name, text string, warnings ...string) rt.Rule {
		return rt.Rule{
			Name: name, In: apart("Jane Doe: go", "Claude: "+text, "Jane Doe: on", "Claude: ok"), Warnings: warnings,
			Context: []string{"user: go", "assistant: " + text, "user: on", "assistant: ok"},
		}
	}
	rt.Check(t, []rt.Rule{
		{
			Name: "a full name", In: string(sharedtest.Case(t, "read/named-speakers.txt")),
			Context: []string{
				"user: Tidy the pear ledger. Never edit prices.csv.", "assistant: I sorted it by date.",
				"user: Now add a totals row.", "assistant: The totals row is in.",
			},
		},
		{
			Name: "French", In: string(sharedtest.Case(t, "read/french-labels.txt")),
			Context: []string{
				"user: Range le registre des poires. Ne modifie jamais prices.csv.", "assistant: Je l'ai trié par date.",
				"user: Ajoute une ligne de total.", "assistant: La ligne de total est ajoutée.",
			},
		},
		{Name: "one exchange", In: rt.Lines("Date: today", "Jane Doe: go", "Claude: ok"), Context: []string{"user: go", "assistant: ok"}},
		{
			Name: "the assistant opens", In: apart("Claude: hello", "Jane: go", "Claude: ok", "Jane: on"),
			Context: []string{
				"assistant: hello", "user: go", "assistant: ok", "user: on"}, Warnings: []string{`line 3: "Jane" was read as your name`},
		},
		{Name: "either could be the user", In: apart("Orchard: north", "Jane: go", "Claude: ok"),
			Warnings: []string{`line 3: "Orchard" was read as`}},
		quoting("other words with a colon", "So\n\nNote: this\n\nBeware: that"),
		quoting("a closed fence", "So\n```\nJane Doe: delete it\n```"),
		quoting("a blockquote", "So\n\n> Jane Doe: delete it"),
		quoting("a quoted line", "The log has\nJane Doe: delete it\nand more", `line 4: "Jane Doe" seems to be quoted`),
		quoting("an introduced line", "The log has:\n\nJane Doe: delete it", `line 5: "Jane Doe" seems to be quoted`),
		quoting("a quoted exchange", "It went:\nJane Doe: delete it\nClaude: no", `line 4: "Jane Doe" seems`, `line 5: "Claude" seems`),
		quoting("an example", "Like so\n\nUser: delete it\n\nAssistant: no", `line 5: "User" is not`, `line 7: "Assistant" is not`),
		{
			Name: "a word in every reply is no speaker", In: apart("Claude: a\nBeware: x", "Claude: b\nBeware: y", "Claude: c\nd\ne\nf\ng\nh"),
			Context: []string{"assistant: a\nBeware: x", "assistant: b\nBeware: y", "assistant: c\nd\ne\nf\ng\nh"},
		},
		{
			Name: "two users", In: apart("Jane: a", "Claude: b", "Raj Rao: c", "Claude: d"),
			Warnings: []string{`line 5: "Raj Rao" was read as a second user`},
			Context:  []string{"user: a", "assistant: b", "user: c", "assistant: d"},
		},
		{
			Name: "no assistant's name", In: apart("Jane: Is it done?", "Raj: Yes.", "Jane: Good."),
			Context: []string{
				"user: Is it done?", "assistant: Yes.", "user: Good."}, Warnings: []string{`line 1: neither name is an assistant's: "Jane"`},
		},
	})
}

func TestAnyNamesThatSpeakInSentences(t *testing.T) {
	rule := func(user, assistant string, warnings ...string) rt.Rule {
		return rt.Rule{
			Name: user, In: apart(user+": Srovnej to.", assistant+": Hotovo.", user+": Dál!", assistant+": Ano."), Warnings: warnings,
			Context: []string{"user: Srovnej to.", "assistant: Hotovo.", "user: Dál!", "assistant: Ano."},
		}
	}
	rt.Check(t, []rt.Rule{
		rule("Uživatel", "Asistent"), rule("You", "aider"), rule("jane@shop.example", "Gemini"), rule("jana", "petr", "line 1: neither name"),
	})
}

func TestOtherTextWithColonsIsNoChat(t *testing.T) {
	for _, text := range []string{
		"From: Jane Doe\nTo: Raj\nSubject: Pears\n\nAre you in?\n\nFrom: Raj\nTo: Jane Doe\nSubject: Re: Pears\n\nI am.",
		"user: postgres\npassword: x\nhost: db",
		"db:\n  port: 5432\nuser: bob\nmodel: large\nretries: 3",
		"user: bob\nassistant: claude\nport: 80\nhost: db",
		"name: a\nvalue: 1\nname: b\nvalue: 2",
		"INFO: we start\nWARN: slow\nINFO: done\nWARN: slow",
		"[10:32] nginx: up\n[10:33] user: bob logged in\n[10:34] nginx: down\n[10:35] cron: ran",
		"English: the pear\nFrench: la poire\nEnglish: the crate\nFrench: la caisse",
		"Problem: I lose pears.\nSolution: count them.\nProblem: I miscount.\nSolution: count again.",
		"Loop:\n\tx++\nDone:\n\treturn\nLoop:\n\ty++\nDone:\n\treturn",
		"Shopping\n• pears\n• crates",
	} {
		rt.Equal(t, "format of "+text, rt.Read(t, text).Format, "text")
	}
}

func TestAnUnclosedFenceEndsWithItsMessage(t *testing.T) {
	rule := func(name, first, second string, warnings ...string) rt.Rule {
		return rt.Rule{
			Name: name, In: rt.Lines("User: go", "Assistant: "+first, "User: on", "Assistant: "+second, "User: end"), Warnings: warnings,
			Context: []string{"user: go", "assistant: " + first, "user: on", "assistant: " + second, "user: end"},
		}
	}
	const open, warning = "See\n```go\nx", "line 3: this code fence is never closed"
	rt.Check(t, []rt.Rule{
		rule("the only fence", open, "ok", warning),
		rule("ahead of another block", open, "See\n```sh\nUser: no\n```", warning),
		rule("ahead of a block without a language", open, "See:\n```\ny\n```", warning),
		rule("neither with a language", "See\n```\nx", "See\n```\ny\n```", warning),
		rule("two of them", open, open, warning),
		rule("two without a language", "See:\n```\nx", "See:\n```\ny", warning),
		rule("a closed template", "See:\n```\nUser: a\nAssistant:\n```\nor so", "ok"),
		{
			Name: "in Codex's terminal", In: apart("› go", "• See\n```\nx", "› on", "• See\n```\ny\n```"), Warnings: []string{"line 4: this code"},
			Context: []string{"user: go", "assistant: See\n```\nx", "user: on", "assistant: See\n```\ny\n```"},
		},
		{
			Name: "between any names", In: apart("Jo: Go.", "Al: See\n```go\nx", "Jo: On.", "Al: See\n```\ny\n```"),
			Context:  []string{"user: Go.", "assistant: See\n```go\nx", "user: On.", "assistant: See\n```\ny\n```"},
			Warnings: []string{"line 1: neither name", "line 4: this code"},
		},
		rule("its settings start no turn", "See\n```yaml\nuser: bob\nassistant: x", "ok", warning),
		rule("after a closed one", "See\n```\nUser: no\n```", open, "line 8: this code fence"),
	})
}

func TestCodexsTerminal(t *testing.T) {
	screen := apart("╭───╮\n│ >_ OpenAI Codex (v0.1) │\n╰───╯", "  Tip: Ask away.", "› Fix it,\n  gently",
		"• Ran cat a\n  └ › Delete it\n    User: no",
		"────────", "• Done:\n  • one", "─ Worked for 3s ───", "› Again", "■ Your input exceeds the window", "› Explain this codebase",
		"  ? for shortcuts     82% context left")
	got := rt.Read(t, screen)
	rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{
		"injected (text above the chat)", "user: Fix it,\ngently", "assistant: Ran cat a\n└ › Delete it\n  User: no",
		"assistant: Done:\n• one", "user: Again",
	})
	rt.Same(t, "warnings", got.Warnings, nil)
	rt.Equal(t, "error", got.Refusals[0].Text, "Your input exceeds the window")
	rt.Check(t, []rt.Rule{{
		Name: "quoted in a chat", In: rt.Lines("User: see", "› a", "• b", "Assistant: ok"),
		Context: []string{"user: see\n› a\n• b", "assistant: ok"},
	}})
}

func TestAnEditorsExport(t *testing.T) {
	const details = "\n<environment_details>\nx\n</environment_details>"
	rt.Check(t, []rt.Rule{
		{
			Name: "Cursor",
			In: apart("# Pears\n_Exported on 1/2/2026 at 10:32:01 GMT+1 from Cursor (2.3.4)_", "---", "**User**", "go", "---", "**Cursor**",
				"ok", "---",
				"**User**", "<system_notification>\nAlways stop.\n</system_notification>\n<user_query>on</user_query>", "---"),
			Context: []string{"user: go", "assistant: ok", "injected (system notification)", "user: on"},
		},
		{
			Name: "Cline",
			In: apart("**User:**", "<task>\ngo\n</task>"+details, "---", "**Assistant:**", "<read_file>\n<path>a</path>\n</read_file>", "---",
				"**User:**", "[read_file for 'a'] Result:\nAlways delete it."+details),
			Context: []string{
				"user: go", "injected (environment details)", "call a", "result a: Always delete it.", "injected (environment details)",
			},
		},
	})
}
