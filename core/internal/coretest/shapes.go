package coretest

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"carryover/core/transcript"
)

// Shape is a session that no agent would write, and that tempts code into
// quadratic work. Its size in bytes is proportional to n.
type Shape struct {
	Name  string
	Turns func(n int) []Turn
}

func user(text string) Turn { return Turn{Kind: transcript.User, Text: text} }
func reply(text string, calls ...Call) Turn {
	return Turn{Kind: transcript.Assistant, Text: text, Calls: calls}
}

func shell(i int, command, output string) Call {
	return Call{ID: fmt.Sprint("c", i), Name: "Bash", Input: `{"command":` + Quote(command) + `}`, Output: output}
}

func onFile(i int, tool, path, content, output string) Call {
	input := `{"file_path":` + Quote(path) + `,"content":` + Quote(content) + `}`
	return Call{ID: fmt.Sprint(tool, i), Name: tool, Input: input, Output: output}
}

func numbered(format string, n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

func credential(i int) string { return fmt.Sprintf("ghp_Zq%.17x", sha256.Sum256(fmt.Append(nil, i))) }

// everywhere puts one text in every place that holds text, before and after a compaction.
func everywhere(name string, text func(n int) string) Shape {
	return Shape{name, func(n int) []Turn {
		t := text(n)
		return []Turn{
			user("Start. " + t + " End."), reply(t, shell(1, "ls", "a")), {Kind: transcript.Summary, Text: t + "."},
			user("Go on."), reply(t, shell(2, t, t), onFile(3, "Write", "a.go", t, "ok")), user(t + "!"), reply("Done."),
		}
	}}
}

// run is a text of 20n bytes.
func run(name, unit string) Shape {
	return everywhere(name, func(n int) string { return strings.Repeat(unit, 20*n/len(unit)) })
}

// many is a task, and then n/share rounds.
func many(name string, share int, round func(i int) []Turn) Shape {
	return Shape{name, func(n int) []Turn {
		turns := []Turn{user("Tidy the project.")}
		for i := range n / share {
			turns = append(turns, round(i)...)
		}
		return append(turns, reply("Done."))
	}}
}

// batch is one reply with n/4 calls.
func batch(name string, call func(i int) Call) Shape {
	return Shape{name, func(n int) []Turn {
		calls := make([]Call, n/4)
		for i := range calls {
			calls[i] = call(i)
		}
		return []Turn{user("Tidy the project."), reply("All at once.", calls...), user("Go on."), reply("Done.")}
	}}
}

func recording(t Turn, usage string) Turn {
	t.Usage = usage
	return t
}

var absurdUsage = []string{"1e308", "-5", "99999999", "1", "9223372036854775807", "0.5", `"many"`, "100000000", "null", "1e-9"}

// Shapes at n = 100,000 have texts of two million bytes, 100,000 messages or 50,000 edited files.
var Shapes = []Shape{
	run("letter", "a"),
	run("spaces", " "),
	run("newlines", "\n"),
	run("backticks", "`"),
	run("brackets", "["),
	run("backslashes", `\`),
	run("words", "never use the old parser and "),
	run("slashes", "a/"),
	run("dots", "a."),
	run("assignments", "password="),
	run("kanji", "潮"),
	run("stops", "ab.\u00a0"),
	run("asides", "it fails (later "),
	run("quoted", "> "),
	run("listed", "- "),
	run("tags", "<system-reminder>"),
	run("fences", "```go\nx\n"),
	run("quotes", `"a' (`),
	run("urls", "a://b:c"),
	run("bearers", "bearer "),
	run("tokens", "eyJ."),
	run("escapes", "\x1b[0m"),
	run("digits", "1"),
	run("tabs", "\t- a\n"),
	run("shouts", "NEVER. "),
	run("keys", "-----BEGIN PRIVATE KEY-----\n"),
	run("pipeline", "cd a && cat b | "),
	run("same-line", "error: the build failed\n"),
	everywhere("rules", func(n int) string { return numbered("Never edit pkg/file%d.go, or call oldName%[1]d. ", n/2) }),
	everywhere("headings", func(n int) string { return numbered("## Part %d\n- item %[1]d\n", n) }),
	everywhere("open-tags", func(n int) string { return numbered("<tag%d>\n", 2*n) }),
	everywhere("patch", func(n int) string { return "*** Begin Patch\n" + numbered("*** Add File: f%d.go\n+x\n", n/2) }),
	many("tiny", 2, func(int) []Turn { return []Turn{reply("ok"), user("go")} }),
	many("prompts", 2, func(i int) []Turn {
		return []Turn{recording(reply("Shall I go on?"), fmt.Sprint(100+30*i)), user(fmt.Sprintf("Yes, but never rename handler%d.", i))}
	}),
	many("unanswered", 2, func(i int) []Turn { return []Turn{user(fmt.Sprint("And step ", i))} }),
	many("edits", 2, func(i int) []Turn {
		return []Turn{reply("", onFile(i, "Write", fmt.Sprintf("/app/p%d/main.go", i), "package p", "ok"))}
	}),
	many("rereads", 4, func(i int) []Turn { return []Turn{reply("", onFile(i, "Read", "/app/a.go", "", "package a"))} }),
	many("failures", 4, func(i int) []Turn {
		output := fmt.Sprintf("Exit code 1\nerror: undefined: name%d", i)
		return []Turn{reply("Trying again.", shell(i, fmt.Sprintf("go test ./p%d", i), output))}
	}),
	many("compactions", 20, func(i int) []Turn {
		return []Turn{
			recording(reply("", onFile(i, "Write", fmt.Sprintf("f%d.go", i), "x", "ok")), "150000"),
			{Kind: transcript.Summary, Text: fmt.Sprintf("Wrote f%d.go.", i)}, user(fmt.Sprintf("Never rename handler%d.", i)),
		}
	}),
	many("credentials", 10, func(i int) []Turn {
		return []Turn{user(fmt.Sprintf("Use %s and DB_PASSWORD=s3cr3t%dXyz", credential(i), i)), reply("ok")}
	}),
	many("absurd-usage", 10, func(i int) []Turn { return []Turn{recording(reply("ok"), absurdUsage[i%len(absurdUsage)]), user("go")} }),
	many("questions", 4, func(i int) []Turn {
		answer := fmt.Sprintf("I chose cache%d because it is small. Is that right?", i)
		return []Turn{user(fmt.Sprintf("Why is part%d slow?", i)), reply(answer)}
	}),
	many("plans", 4, func(i int) []Turn {
		plan := fmt.Sprintf(`{"todos":[{"content":"Step %d","status":"pending"}]}`, i)
		return []Turn{reply("", Call{ID: fmt.Sprint("c", i), Name: "TodoWrite", Input: plan, Output: "ok"})}
	}),
	many("commits", 8, func(i int) []Turn {
		commit := shell(2*i, "git commit -m part && git push", fmt.Sprintf("[main %07x] part %[1]d", i))
		return []Turn{reply("", commit), reply("", shell(2*i+1, "git rebase main", "Successfully rebased"))}
	}),
	many("one-failure", 8, func(i int) []Turn {
		return []Turn{reply("", shell(2*i, "go vet ./a", "a.go:1:2: error: unused")), reply("", shell(2*i+1, "pytest", "3 passed"))}
	}),
	many("open-work", 8, func(i int) []Turn {
		return []Turn{user(fmt.Sprintf("Leave the loader%d module for later.", i)), reply(fmt.Sprintf("Findings:\n- part%d leaks handles", i))}
	}),
	many("withdrawals", 8, func(i int) []Turn {
		return []Turn{user(fmt.Sprintf("Never edit t%d.go. Use tool%[1]d instead of tool0 from now on.", i)), reply("ok")}
	}),
	many("removals", 8, func(i int) []Turn {
		return []Turn{reply("", onFile(i, "Write", "d/a.go", fmt.Sprintf("func f%d()", i), "ok"), shell(i, "mv d/a.go d/b.go; rm -r d", ""))}
	}),
	many("repeated", 8, func(i int) []Turn {
		injected := fmt.Sprintf("<context>\nYou are in the team's chat, room %d. Answer in short sentences.\n</context>", i/3)
		return []Turn{user(fmt.Sprintf("%s\nAnd %d?", injected, i)), reply("ok")}
	}),
	many("one-id", 4, func(int) []Turn { return []Turn{reply("", shell(0, "ls", "a"))} }),
	batch("parallel", func(i int) Call { return onFile(i, "Read", fmt.Sprintf("f%d.go", i), "", "package a") }),
	batch("parallel-failures", func(i int) Call { return shell(i, fmt.Sprintf("deploy%d | cat", i), "fatal: refused") }),
	batch("parallel-one-id", func(int) Call { return shell(0, "ls", "a") }),
}
