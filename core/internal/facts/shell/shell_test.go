package shell_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/internal/facts/shell"
)

func TestParse(t *testing.T) {
	for line, want := range map[string]string{
		`CI=1 timeout 60s npx -y jest "a b" 2>&1 | tail -3`: `jest ["a b"] in  |; tail ["-3"] in  `,
		"(cd a && make) && make # not ; this":               `make [] in a &&; make [] in  `,
		`bash -lc 'cd /x; echo "a;b"'`:                      `echo ["a;b"] in /x `,
		"cat <<EOF\nrm a\nEOF\nls \\\n -l":                  `cat [] in  ;; ls ["-l"] in  `,
		`.\venv\Scripts\python.exe -m pytest tests\a.py`:    `pytest ["tests\\a.py"] in  `,
		"docker compose exec -T web bundle exec rspec":      `rspec [] in  `,
		"for f in $(ls | sort); do git -C sub add $f; done": `for ["f" "in" "$(ls | sort)"] in  ;; git ["add" "$f"] in sub `,
	} {
		var got []string
		for _, c := range shell.Parse(line, "") {
			got = append(got, fmt.Sprintf("%s %q in %s %s", c.Program, c.Args, c.Dir, c.Then))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %s", line, strings.Join(got, "; "))
		}
	}
}

func TestWhatIsACheck(t *testing.T) {
	for role, lines := range map[shell.Role][]string{
		shell.Tests: {
			"./gradlew :app:testDebugUnitTest", "mvn -q clean test", "pnpm --filter web test:unit", "yarn vitest run", "python manage.py test",
			"bash scripts/run_tests.sh", "dotnet test", "mix test", "node --test", "bin/rails test", "php artisan test", "python test_tide.py",
		},
		shell.Build: {"make", "make -j 4", "npm run check-types", "cmake --build out", "cargo +nightly check", "zig build"},
		shell.Lint:  {"mise run lint:go", "uv run --with ruff ruff check .", "prettier --check ."},
		shell.Mixed: {"just ci", ".ci/verify"},
		0: {
			"npm ci", "npm install jest", "pnpm add -D test", "cat test.sh", "test -f a", "git commit -m test", "npm run test:watch",
			"pytest --version", "go run ./cmd/test", "grep test a", "make clean", "node build/index.js",
		},
	} {
		for _, line := range lines {
			if check, is := shell.CheckOf(shell.Parse(line, "")[0], ""); is != (role != 0) || is && check.Role != role {
				t.Errorf("%s: got role %d (%v), want %d", line, check.Role, is, role)
			}
		}
	}
}

func TestEachRunnersVerdict(t *testing.T) {
	for output, want := range map[string]string{
		"test ebb::low ... FAILED\ntest result: FAILED. 3 passed; 1 failed":        "test result: FAILED. 3 passed; 1 failed; failing: ebb::low",
		"test result: ok. 3 passed; 0 failed\ntest result: ok. 0 passed; 0 failed": "passed test result: ok. 3 passed; 0 failed",
		"  ● Tide › ebbs\nTests:       1 failed, 2 passed, 3 total":                "Tests: 1 failed, 2 passed, 3 total; failing: Tide › ebbs",
		"  Tide\n    1) ebbs\n  2 passing (4ms)\n  1 failing":                      "2 passing (4ms), 1 failing; failing: ebbs",
		"not ok 1 - ebbs\n# pass 2\n# fail 1":                                      "pass 2, fail 1; failing: ebbs",
		"3 examples, 1 failure\nrspec ./a_spec.rb:4 # Tide ebbs":                   "3 examples, 1 failure; failing: Tide ebbs",
		"[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 1":                  "passed Tests run: 4, Failures: 0, Errors: 0, Skipped: 1",
		"Failed!  - Failed:     1, Passed:     2, Total: 3":                        "Failed! - Failed: 1, Passed: 2, Total: 3",
		"FAIL: test_ebb (a.Tide)\nFAILED (failures=1)":                             "failing: test_ebb",
		"✖ 2 problems (0 errors, 2 warnings)":                                      "passed 2 problems (0 errors, 2 warnings)",
		"  ✓ reports 3 errors\n  1 passing":                                        "passed 1 passing",
	} {
		v := shell.Judge(output)
		got := "passed " + v.Counts()
		if v.Failed {
			got = v.Complaint("")
		}
		if got != want || v.Failed == v.Passed {
			t.Errorf("%q: got %q", output, got)
		}
	}
}

func FuzzAnyTextIsRead(f *testing.F) {
	for _, seed := range []string{`"`, "$(", "<<", "a >", "[x] ", "cd", "git -C", "docker exec -e", "$(cat <<", "> $ ;", "mv a", "2>&",
		"env \"\""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		shell.Judge(text)
		shell.ErrorOf(text)
		shell.Echoed(shell.Command{}, text, "")
		line := shell.Parse(text, "")
		for i, c := range line {
			shell.CheckOf(c, "/app")
			shell.ShowsErrors(line[i:], text)
			c.Files()
			if c.Action() != "" && c.Program == "" {
				t.Errorf("%q acts with no program", text)
			}
		}
	})
}

func TestAnEndlessLineIsNotFollowed(t *testing.T) {
	if got := shell.Parse(strings.Repeat("cd a;", 100_000)+"make", ""); len(got) != 0 {
		t.Errorf("got %d commands", len(got))
	}
}
