package facts_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/facts"
	"carryover/core/internal/facts/factstest"
	"carryover/core/internal/notes"
	"carryover/core/transcript"
	"carryover/core/view"
)

type workRule struct {
	name string
	in   []part
	want []string
}

// checkWork compares what holds at the end. It also checks that no cut sees anything of what follows it.
func checkWork(t *testing.T, rules []workRule, kinds ...view.FactKind) {
	t.Helper()
	for _, c := range rules {
		items := history(c.in...).Items
		whole := facts.NewIndex(items, "/app")
		if got := workAt(whole, len(items), kinds); !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
		for cut, item := range items {
			if item.Kind != transcript.User && (cut == 0 || items[cut-1].Kind != transcript.Result) {
				continue
			}
			if got, want := workAt(whole, cut, kinds), workAt(facts.NewIndex(items[:cut], "/app"), cut, kinds); !slices.Equal(got, want) {
				t.Errorf("%s: after %d items, got %q with hindsight and %q without", c.name, cut, got, want)
			}
		}
	}
}

func workAt(x *facts.Index, items int, kinds []view.FactKind) (lines []string) {
	for _, f := range x.Held(items, kinds...) {
		line := f.Text
		if f.Kind == view.DecisionFact || f.Kind == view.DeadEndFact {
			line = fmt.Sprintf("%s %.1f: %s", f.Kind, f.Weight, line)
		}
		if f.Deleted {
			line += " (deleted)"
		}
		if names := f.Declared(items); names != nil {
			line += ": " + strings.Join(names, ", ")
		}
		lines = append(lines, line)
	}
	return lines
}

func broken(command, output string) part { return failing(run(command, "Exit code 1\n"+output)) }

func tool(name string, class transcript.ToolClass, input, output string) part {
	return factstest.Use(transcript.Tool{Name: name, Class: class}, input, output)
}

const (
	neapFails   = "--- FAIL: TestNeap (0.00s)\n    tide_test.go:9: got 3\nFAIL\nFAIL\texample.com/sea/tide\t0.1s\n"
	neapFailure = " FAILED: “--- FAIL: TestNeap (0.00s) tide_test.go:9: got 3”"
	goPasses    = "ok  \texample.com/sea/tide\t0.1s\n"
	totalFails  = "FAILED tests/test_sum.py::test_sum - assert 2 == 3\n=== 1 failed, 4 passed in 0.2s ==="
	totalFailed = " FAILED: “1 failed, 4 passed in 0.2s; FAILED tests/test_sum.py::test_sum - assert 2 == 3”"
)

func TestALaterRunEndsTheChecksThatItCovers(t *testing.T) {
	checkWork(t, []workRule{
		{
			"a wider pass", []part{broken("pytest tests/test_sum.py", totalFails), run("uv run python -m pytest -q", "5 passed in 0.1s")},
			[]string{"`uv run python -m pytest -q` passed: “5 passed in 0.1s”"},
		},
		{
			"a narrower pass elsewhere", []part{broken("pytest", totalFails), run("pytest tests/test_io.py", "")},
			[]string{"`pytest`" + totalFailed, "`pytest tests/test_io.py` passed"},
		},
		{
			"the file that failed", []part{broken("pytest", totalFails), run("pytest tests/test_sum.py", "")},
			[]string{"`pytest tests/test_sum.py` passed"},
		},
		{
			"the test that failed", []part{broken("go test ./...", neapFails), run("go test ./tide -run Neap", goPasses)},
			[]string{"`go test ./tide -run Neap` passed"},
		},
		{
			"another test", []part{broken("go test ./...", neapFails), run("go test ./tide -run Spring", goPasses)},
			[]string{"`go test ./...`" + neapFailure, "`go test ./tide -run Spring` passed"},
		},
		{
			"from a subfolder", []part{broken("go test ./tide", neapFails), run("cd /app/tide && go test", goPasses)},
			[]string{"`cd tide && go test` passed"},
		},
		{"a task", []part{broken("go test ./tide", neapFails), run("make test", goPasses)}, []string{"`make test` passed"}},
		{
			"a task of another language", []part{broken("pytest", totalFails), run("npm test", "")},
			[]string{"`pytest`" + totalFailed, "`npm test` passed"},
		},
		{
			"a build tag", []part{broken("go test -tags=e2e ./...", neapFails), run("go test ./...", goPasses)},
			[]string{"`go test -tags=e2e ./...`" + neapFailure, "`go test ./...` passed"},
		},
		{
			"a task that says what it ran",
			[]part{broken("npx tsc", "a.ts(1,2): error TS1: no"), run("npm run ready:check", "> sea@1 x\n> tsc && eslint .")},
			[]string{"`npm run ready:check` passed"},
		},
		{
			"a run that leaves the failure out", []part{broken("pytest", totalFails), run("pytest --ignore tests/test_sum.py", "")},
			[]string{"`pytest`" + totalFailed, "`pytest --ignore tests/test_sum.py` passed"},
		},
		{
			"a task and a project's file", []part{broken("tsc -p a.json", "error: no"), run("tsc -p b.json", ""), run("npm run build", "")},
			[]string{"`npm run build` passed"},
		},
		{
			"another setting", []part{broken("TZ=CET pytest", totalFails), run("TZ=UTC pytest", "")},
			[]string{"`TZ=CET pytest`" + totalFailed, "`TZ=UTC pytest` passed"},
		},
		{"what a task ran", []part{broken("npm test", "> rm -r out; jest\n1 failed"), run("npx jest", "")}, []string{"`npx jest` passed"}},
		{"tests compile", []part{broken("cargo build", "error[E0425]: no"), run("cargo test", "")}, []string{"`cargo test` passed"}},
		{
			"one linter is not another", []part{broken("ruff check", "error: no"), run("pylint", "")},
			[]string{"`ruff check` FAILED: “error: no”", "`pylint` passed"},
		},
		{
			"a failure ends a pass", []part{run("go test ./...", goPasses), broken("go test ./tide", neapFails)},
			[]string{"`go test ./tide`" + neapFailure},
		},
		{
			"a stopped run ends nothing", []part{broken("go test", neapFails), failing(run("go test", "Command aborted"))},
			[]string{"`go test`" + neapFailure},
		},
		{
			"the failed step of a chain", []part{broken("go vet && go test", neapFails), run("go test", goPasses)},
			[]string{"`go test` passed"},
		},
		{
			"a commit after other checks",
			[]part{broken("make lint", "error: no"), run("make test", ""), run("git commit -m x", "[main 1234abc] x")},
			[]string{"`make test` passed"},
		},
		{
			"only a handful hold, and a failure is the last to go",
			[]part{broken("jest", "Error: no"), run("tsc", ""), run("mypy", ""), run("rspec", ""), run("ctest", ""), run("phpunit", "")},
			[]string{"`jest` FAILED: “Error: no”", "`mypy` passed", "`rspec` passed", "`ctest` passed", "`phpunit` passed"},
		},
	}, view.CheckFact, view.FailureFact)
}

func TestAHiddenExitStatusIsNotTakenForAPass(t *testing.T) {
	checkWork(t, []workRule{
		{"tail", []part{run("go test 2>&1 | tail -20", neapFails)}, []string{"`go test`" + neapFailure}},
		{"or true", []part{run("pytest || true", totalFails)}, []string{"`pytest`" + totalFailed}},
		{"a pass that shows", []part{run("go test | tail -5", goPasses)}, []string{"`go test` passed"}},
		{"a head that was filled", []part{run("go test ./... | head -2", goPasses+goPasses)}, nil},
		{"a count", []part{broken("go test", neapFails), run("go test | wc -l", "4")}, []string{"`go test`" + neapFailure}},
		{"silence", []part{run("tsc 2>&1 | head", "")}, []string{"`tsc` showed no error, but its exit status was hidden"}},
		{
			"a grep that found no failure", []part{broken("go test | grep FAIL", "")},
			[]string{"`go test` showed no error, but its exit status was hidden"},
		},
		{"errors that a passing test logs", []part{run("go test | tail", "error: expected\n"+goPasses)}, []string{"`go test` passed"}},
	}, view.CheckFact, view.FailureFact)
}

func TestACommandIsFollowedToItsEnd(t *testing.T) {
	const script = `const r = await tools.exec_command({cmd: "go test", workdir: "/app"}); text(r);`
	shell, other := transcript.ShellTool, transcript.OtherTool
	started := tool("exec_command", shell, `{"cmd":"go test"}`,
		"Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\n"+neapFails[:28])
	background := tool("Bash", shell, `{"command":"go test"}`, "Command running in background with ID: b1. Output is in b1.output")
	checkWork(t, []workRule{
		{"not yet collected", []part{background}, []string{"`go test` was still running when last seen"}},
		{
			"polled", []part{started, failing(tool("write_stdin", shell, `{"session_id":7}`, "Wall time: 1 seconds\nOutput:"+neapFails[26:]))},
			[]string{"`go test`" + neapFailure},
		},
		{
			"a script, its cell and its process",
			[]part{
				tool("exec", shell, script, "Script running with cell ID 3\nWall time 1 seconds\nOutput:\n"),
				tool("wait", other, `{"cell_id":"3"}`, "Script completed\nOutput:\n"+`{"session_id":9,"output":""}`),
				tool("exec", shell, "text(await tools.write_stdin({session_id:9}))", "Script completed\nOutput:\n"+`{"exit_code":0,"output":""}`),
			},
			[]string{"`go test` passed"},
		},
		{
			"a script is no command line", []part{tool("exec", shell, "text(names.filter(n => /tide/i.test(n)))", "Script completed\nOutput:\n")},
			nil,
		},
		{
			"a task's output",
			[]part{background, tool("TaskOutput", other, `{"task_id":"b1"}`, "<status>failed</status><output>\n"+neapFails+"</output>")},
			[]string{"`go test`" + neapFailure},
		},
		{
			"a notification",
			[]part{background, factstest.Notice("<task-notification><task-id>b1</task-id><status>completed</status>(exit code 0)")},
			[]string{"`go test` passed"},
		},
		{"killed", []part{background, tool("TaskStop", other, `{"task_id":"b1"}`, "Stopped b1")}, nil},
	}, view.CheckFact)
}

func TestAFailureHoldsWhileItMatters(t *testing.T) {
	push := broken("git add . && git push origin main", "To example.com:sea\n ! [rejected] main -> main (fetch first)\nerror: failed to push")
	pushFailed := []string{"`git push origin main` → “error: failed to push: [rejected] main -> main (fetch first)”"}
	seed := broken("./seed.sh --all", "Error: the database is locked")
	checkWork(t, []workRule{
		{"with Git's reason", []part{push, user("go on"), run("git pull", ""), user("and?"), user("well?")}, pushFailed},
		{"until it works in any spelling", []part{push, run("git -C /app push -u origin HEAD", "")}, nil},
		{"or somebody else did it", []part{push, run("git status", "Your branch is up to date with 'origin/main'.")}, nil},
		{"behind a pipe", []part{run("git push 2>&1 | tail -1", "fatal: no route")}, []string{"`git push` → “fatal: no route”"}},
		{
			"ahead of a probe", []part{broken("git push && git status", "ssh: timed out\nfatal: no remote")},
			[]string{"`git push` → “ssh: timed out”"},
		},
		{"a script", []part{seed}, []string{"`./seed.sh --all` → “Error: the database is locked”"}},
		{
			"that only speaks of a user", []part{broken("./seed.sh", "Exit code 1\nError: order 12 was cancelled by user 7")},
			[]string{"`./seed.sh` → “Error: order 12 was cancelled by user 7”"},
		},
		{
			"a server's", []part{failing(factstest.Use(transcript.Tool{Name: "mcp__crm__import"}, "{}", "Error: row 4 was rejected"))},
			[]string{"`mcp__crm__import` → “Error: row 4 was rejected”"},
		},
		{"by its interpreter", []part{seed, run("bash seed.sh", "")}, nil},
		{"left behind", []part{seed, user("a"), user("b"), user("c")}, nil},
		{"the latest error", []part{seed, broken("./seed.sh", "Error: disk full")}, []string{"`./seed.sh` → “Error: disk full”"}},
		{"a merge that was then committed", []part{broken("git merge main", "CONFLICT (content): in a.go"), run("git commit", "")}, nil},
		{"another package manager", []part{broken("npm install", "npm error refused"), run("pnpm install", "")}, nil},
		{"a typo", []part{broken("gti push", "zsh: command not found: gti"), broken("go test --fast", "flag provided but not defined")}, nil},
		{"probes", []part{broken("cd x && grep a b", "no"), broken("git show abc", "fatal: bad"), broken(`python -c "1/0"`, "Error: zero")}, nil},
		{"a scratch folder", []part{broken("cd /tmp/x && git merge b", "fatal: no")}, nil},
		{"cancelled with its batch", []part{failing(run("./seed.sh", "<tool_use_error>Cancelled: a parallel call</tool_use_error>"))}, nil},
		{
			"a server's tool", []part{failing(tool("mcp__jira__create_issue", transcript.OtherTool, "{}", "Error: 401"))},
			[]string{"`mcp__jira__create_issue` → “Error: 401”"},
		},
	}, view.FailureFact, view.CheckFact)
}

func TestCommitsFollowGit(t *testing.T) {
	one, two := run("git commit -m One", "[tide 1111aaa] One\n 1 file changed"), run("git commit -am Two", "[tide 2222bbb] Two")
	push, rebased := run("git push", "   0000aaa..1111aaa  tide -> tide"), "Successfully rebased and updated refs/heads/tide."
	checkWork(t, []workRule{
		{"pushed", []part{one, push, two}, []string{"tide", "1111aaa One (pushed)", "2222bbb Two"}},
		{"a push that failed", []part{one, broken("git push", " ! [rejected] tide -> tide\nerror: failed")}, []string{"tide", "1111aaa One"}},
		{"amended", []part{one, two, run("git commit --amend", "[tide 3333ccc] Both")}, []string{"tide", "1111aaa One", "3333ccc Both"}},
		{"reset", []part{one, two, run("git reset --soft HEAD~1", "")}, []string{"tide", "1111aaa One"}},
		{"reset to a hash", []part{one, two, run("git reset --hard 1111aaa", "")}, []string{"tide", "1111aaa One"}},
		{"a file unstaged", []part{one, run("git reset a.go", ""), run("git reset HEAD~1 -- a.go", "")}, []string{"tide", "1111aaa One"}},
		{"rebased", []part{one, push, two, run("git pull --rebase", rebased)}, []string{"tide", "1111aaa One (pushed)", "Two"}},
		{
			"squashed", []part{one, run("git commit --fixup HEAD", "[tide 2222bbb] fixup! One"), run("git rebase --autosquash main", rebased)},
			[]string{"tide", "One"},
		},
		{"rewritten by the user", []part{one, run("git log --oneline", "9999fff (HEAD -> tide) One")}, []string{"tide", "9999fff One"}},
		{
			"quiet", []part{run("git commit -q -m \"$(cat <<'EOF'\nDon't drift\n\nBody.\nEOF\n)\" && git push -q", "")},
			[]string{"Don't drift (pushed)"},
		},
		{
			"another branch", []part{one, run("git switch main", "Switched to branch 'main'"), run("git push", "")},
			[]string{"main", "1111aaa One"},
		},
		{
			"a recorded branch", []part{one, factstest.Item(transcript.Item{Kind: transcript.User, Text: "go", Branch: "ebb"})},
			[]string{"ebb", "1111aaa One"},
		},
		{"a test's own repository", []part{run("go test", "Switched to a new branch 'x'"), run("cd /tmp/r && git commit", "[x 1111aaa] y")}, nil},
		{
			"a pull request", []part{run(`gh pr create --title "Fix drift"`, "https://example.com/sea/tide/pull/4\n")},
			[]string{"Pull request https://example.com/sea/tide/pull/4 Fix drift"},
		},
	}, view.BranchFact, view.CommitFact)
}

func TestFilesAndWhatWasDeclaredInThem(t *testing.T) {
	write := func(file, text string) part { return factstest.EditWith(file, fmt.Sprintf(`{"content":%q}`, text)) }
	replace := func(file, before, after string) part {
		return factstest.EditWith(file, fmt.Sprintf(`{"new_string":%q,"old_string":%q}`, after, before))
	}
	tide := write("/app/tide.go", "const depth = 8\nfunc (g *Gauge) Neap() {}\n")
	checkWork(t, []workRule{
		{"written", []part{tide}, []string{"tide.go: depth = 8, Neap"}},
		{"an anchor is not new", []part{replace("a.py", "def old():", "def test_new():\n  pass\ndef old():")}, []string{"a.py: test_new"}},
		{"removed", []part{tide, replace("tide.go", "func (g *Gauge) Neap() {}\n", "")}, []string{"tide.go: depth = 8"}},
		{"changed in part of a line", []part{tide, replace("tide.go", "depth = 8", "depth = 9")}, []string{"tide.go: Neap, depth = 9"}},
		{"rewritten", []part{tide, write("tide.go", "type Ebb int")}, []string{"tide.go: Ebb"}},
		{
			"what a rewrite keeps is not new", []part{read("a.go", "1\tfunc Old() {}"), write("a.go", "func Old() {}\nfunc Ebb() {}")},
			[]string{"a.go: Ebb"},
		},
		{"nor what it may have kept", []part{edit("a.go"), write("a.go", "func Old() {}")}, []string{"a.go"}},
		{"nor what a string holds", []part{write("a.go", "var src = `\nfunc hello() {}\n`\nfunc Ebb() {}")}, []string{"a.go: src, Ebb"}},
		{"renamed by a script", []part{tide, run("sed -i 's/Neap/Low/' tide.go", "")}, []string{"tide.go: depth = 8"}},
		{"overwritten by a command", []part{tide, run("cp old.go tide.go", "")}, []string{"tide.go"}},
		{"or added to", []part{tide, run("echo >> tide.go", "")}, []string{"tide.go: depth = 8, Neap"}},
		{"put back", []part{tide, write("b.go", "type B int"), run("git restore tide.go", "")}, []string{"tide.go", "b.go: B"}},
		{"with all the others", []part{tide, run("git reset --hard", "")}, []string{"tide.go"}},
		{"moved", []part{tide, run("git mv tide.go sea/tide.go", "")}, []string{"sea/tide.go: depth = 8, Neap"}},
		{"come and gone", []part{tide, run("rm tide.go", "")}, nil},
		{"deleted with its folder", []part{read("old/a.go", ""), run("rm -rf old dist.d", "")}, []string{"old/a.go (deleted)"}},
		{
			"by commands",
			[]part{run("cd web && cat > a.css <<'EOF'\np > b.c {}\nEOF\nsed -i '' 's/a/b.c/' x.js y.js; echo 'a > b.txt' > /tmp/n.txt", "")},
			[]string{"web/a.css", "web/x.js", "web/y.js"},
		},
		{"written, and then run", []part{broken("cat > a.py <<EOF\nx\nEOF\npython a.py > a.log", "NameError: x")}, []string{"a.py"}},
		{"a folder is no file", []part{read("/app/src", ""), read("src/a.go", ""), read("/app", "")}, []string{"src/a.go"}},
		{
			"a patch",
			[]part{factstest.EditWith("a.ts", "*** Begin Patch\n*** Update File: a.ts\n@@\n function kept() {\n+export const MAX = 3;\n"+
				"*** Delete File: b.ts\n*** End Patch")},
			[]string{"a.ts: MAX = 3", "b.ts (deleted)"},
		},
	}, view.ChangedFact, view.ReadFact)
}

func FuzzAnyWorkIsIndexed(f *testing.F) {
	for _, seed := range []string{"(a)", "**", "git reset", "git commit --amend", "mv a.go b/", "*** Begin Patch\n*** Move to: a", neapFails} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, input, output string) {
		items := history(user(input), run(input, output), say(output), factstest.EditWith("a.ts", input), broken(input, output),
			run("go test", output), run("git commit && git log && git push", output), say(input), user(output)).Items
		for _, fact := range facts.NewIndex(items, "/app").Held(len(items), view.CheckFact, view.FailureFact, view.CommitFact, view.DeadEndFact) {
			if strings.Contains(fact.Text, "\n") {
				t.Errorf("%q is not one line", fact.Text)
			}
		}
	})
}

func TestWhatNotesRestateCanStillEnd(t *testing.T) {
	const cause = "The root cause is the rounding in the gauge parser."
	noted := factstest.Item(transcript.Item{Kind: transcript.Summary, Text: strings.Join([]string{
		notes.Intro(0, "/app"),
		notes.Changed.Heading(), "- sea/tide.go", notes.Declared.Heading(), "- tide.go: depth = 8, Neap",
		notes.Commits.Heading(), "- " + notes.Branch + "tide", "- 1111aaa One",
		notes.Checks.Heading(), "- `go test ./...`" + neapFailure,
		notes.Failures.Heading(), "- `git push` → “fatal: no route”",
		notes.Decisions.Heading(), "- " + cause,
	}, "\n")})
	checkWork(t, []workRule{
		{
			"as they were", []part{noted},
			[]string{"tide", "1111aaa One", "`go test ./...`" + neapFailure, "`git push` → “fatal: no route”", "decision 0.8: " + cause},
		},
		{
			"after more work", []part{noted, user("Go on."), edit("a.go"), run("go test ./tide -run TestNeap", goPasses), run("git push", "")},
			[]string{"tide", "1111aaa One (pushed)", "`go test ./tide -run TestNeap` passed", "decision 0.3: Since fixed: " + cause},
		},
	}, view.BranchFact, view.CommitFact, view.CheckFact, view.FailureFact, view.DecisionFact)
	checkWork(t, []workRule{{"names", []part{noted}, []string{"sea/tide.go: depth = 8, Neap"}}}, view.ChangedFact)
}

func TestAnotherSpellingMendsAFailure(t *testing.T) {
	var cases []holding
	for _, runs := range [][2]string{
		{"npm run test -- neap", "npm t"}, {"yarn test neap", "npx jest"}, {"cargo test -p tide neap", "cargo nextest run --workspace"},
		{"mvn test -Dtest=NeapTest", "./mvnw verify"}, {"gradle test", "./gradlew check"}, {"pytest tests/test_neap.py", "tox"},
		{"python tests/test_neap.py", "pytest"},
	} {
		failed := failing(run(runs[0], "1 failed"))
		cases = append(cases, holding{runs[0], []part{failed, run(runs[1], "")}, []string{"`" + runs[1] + "` passed"}})
	}
	checkHolding(t, view.CheckFact, append(cases, holding{
		"not without the tests", []part{failing(run("mvn test", "1 failed")), run("mvn verify -DskipTests", "")},
		[]string{"`mvn test` FAILED: “1 failed”", "`mvn verify -DskipTests` passed"},
	}))
}
