package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pathname"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
)

// Role is what a check looks at.
type Role int

// The roles.
const (
	Tests Role = iota + 1
	Build      // or types
	Lint
	Mixed // a task such as "check" or "ci"
)

// Check is a command that tests, builds or lints, and how much of the project it takes in.
type Check struct {
	Role     Role
	name     string   // of the tool or the task
	isTask   bool     // the project says what it runs
	language string   // empty for a runner that serves any
	targets  []string // folders and files, from the session's folder; "/..." ends one that includes what is below it
	filter   string   // selects tests by name
	variant  string   // brings in code that a plain run leaves out
	env      []string
}

type tool struct {
	role     Role
	language string
}

// tools are the checkers, some with their subcommands.
var tools = func() map[string]tool {
	all := map[string]tool{}
	for language, roles := range map[string][3]string{
		"go":     {"go test,gotestsum,ginkgo", "go build", "go vet,golangci-lint run,staticcheck,govulncheck"},
		"rust":   {"cargo test,cargo nextest", "cargo build,cargo check", "cargo clippy"},
		"python": {"pytest,py.test,unittest,tox,nox", "mypy,pyright,basedpyright,ty check,py_compile,compileall", "ruff check,flake8,pylint"},
		"js": {
			"jest,vitest,mocha,ava,playwright test,cypress run,bun test,deno test,ng test",
			"tsc,tsgo,vue-tsc,svelte-check,vite build,next build,ng build,webpack,deno check",
			"eslint,oxlint,stylelint,biome check,biome lint,next lint,deno lint",
		},
		"ruby":   {"rspec,rails test", "srb tc", "rubocop,standardrb"},
		"php":    {"phpunit,pest,artisan test", "phpstan,psalm", "phpcs"},
		"dotnet": {"dotnet test", "dotnet build,msbuild", ""},
		"swift":  {"swift test", "swift build", "swiftlint"},
		"dart":   {"flutter test,dart test", "flutter build", "flutter analyze,dart analyze"},
		"c":      {"ctest,meson test", "ninja,meson compile", "clang-tidy,cppcheck"},
		"other":  {"bats,busted,prove,invoke-pester,forge test", "docker build", "shellcheck,actionlint,hadolint,yamllint,terraform validate"},
	} {
		for i, names := range roles {
			for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == ',' }) {
				all[name] = tool{Role(i + 1), language}
			}
		}
	}
	return all
}()

// sameAs gives the tool or the task whose tests another name runs.
var sameAs = map[string]string{"cargo nextest": "cargo test", "gotestsum": "go test", "py.test": "pytest", "npm t": "test"}

// runners run a task that the project names. Each is given with its language.
var runners = map[string]string{
	"npm": "js", "pnpm": "js", "yarn": "js", "bun": "js", "deno": "js", "turbo": "js", "nx": "js", "lerna": "js",
	"mvn": "jvm", "mvnw": "jvm", "gradle": "jvm", "gradlew": "jvm", "sbt": "jvm", "lein": "jvm", "ant": "jvm",
	"rake": "ruby", "composer": "php", "hatch": "python", "poe": "python", "manage.py": "python", "xcodebuild": "swift",
	"make": "", "gmake": "", "just": "", "task": "", "mise": "", "mage": "", "pixi": "", "bazel": "", "bazelisk": "",
	"mix": "", "zig": "", "stack": "", "cabal": "", "dune": "", "nix": "",
}

var interpreters = []string{"sh", "bash", "zsh", "python", "node", "tsx", "ruby", "php", "pwsh", "powershell"}

// roleOf goes by the words of a task's or a script's name.
func roleOf(name string) Role {
	if name = clip.Head(name, 200); strings.ContainsFunc(name, unicode.IsUpper) {
		name = camelHump.Replace(name, "$1 $2")
	}
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	has := func(some ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(some, w) })
	}
	switch {
	case has("watch", "dev", "serve", "install", "clean", "setup", "seed", "generate", "deploy"):
		return 0
	case has("test", "tests", "runtests", "spec", "specs", "unit", "smoke") || strings.Contains(name, "e2e"):
		return Tests
	case has("build", "compile", "typecheck", "types", "type", "tsc", "assemble"):
		return Build
	case has("lint", "vet", "clippy", "credo", "analyze"):
		return Lint
	case has("check", "checks", "ci", "verify", "validate", "precommit"):
		return Mixed
	}
	return 0
}

var camelHump = pattern.New(`([a-z])([A-Z])`)

// Flags that take a value, by what it means.
var (
	filterFlags  = []string{"-run", "-k", "-t", "--testNamePattern", "--grep", "-g", "--filter", "--tests", "-Dtest", "--example", "-R", "-m"}
	variantFlags = []string{"-tags", "--tags", "--features", "--config", "-c"}
	folderFlags  = []string{"-C", "--prefix", "--dir", "--cwd", "-w", "--workspace", "-pl", "--project", "--package"}
	excludeFlags = []string{"-skip", "--skip", "--ignore", "--deselect", "--exclude", "--testPathIgnorePatterns"}
	otherFlags   = []string{
		"-o", "-j", "-n", "-f", "-p", "-count", "-timeout", "--timeout", "-coverprofile", "-bench", "--reporter",
		"--tb", "--cov", "--format", "--max-warnings", "-scheme", "-destination", "-project", "-workspace", "-configuration",
	}
	valueFlags = slices.Concat(filterFlags, variantFlags, folderFlags, excludeFlags, otherFlags)
)

// CheckOf reports whether a command is a check. The session ran in directory.
func CheckOf(c Command, directory string) (Check, bool) {
	if slices.Contains(interpreters, c.Program) && len(c.Args) > 0 && !strings.HasPrefix(c.Args[0], "-") {
		c.Program, c.Args, c.Local = programName(c.Args[0]), c.Args[1:], true
	}
	check, operands := identify(c)
	if check.Role == 0 || c.Has("--help", "-h", "--version", "-list", "--list", "--collect-only", "--co", "--watch", "--dry-run", "--init") {
		return check, false
	}
	check.filter, check.variant, check.env = c.Value(filterFlags...), c.Value(variantFlags...), c.Env
	skipsTests := check.language == "jvm" && (c.Has("-x") || prose.ContainsAny(c.Text, "-DskipTests", "test.skip"))
	if left := c.Value(excludeFlags...); left != "" || skipsTests || c.Has("-short", "--changed", "--onlyChanged") {
		check.filter = "all but " + left // which selects no test for certain
	}
	if check.language == "rust" || check.language == "js" { // a package, or a project's file
		c.Dir = c.Path(c.Value("-p"))
	}
	c.Dir = c.Path(c.Value(folderFlags...))
	for _, operand := range operands {
		file, test, _ := strings.Cut(operand, "::")
		if check.language == "rust" || !strings.ContainsAny(file, `./\`) && check.language != "python" && check.Role == Tests {
			file, test = "", operand
		}
		if check.filter = cmp.Or(check.filter, test); file != "" {
			check.targets = append(check.targets, file)
		}
	}
	if check.targets == nil {
		check.targets = []string{"."}
	}
	for i, target := range check.targets {
		if check.language != "go" {
			target += "/..."
		} else if len(operands) == 0 && !strings.HasPrefix(check.name, "go ") {
			target = "..."
		}
		check.targets[i] = path.Clean(strings.ReplaceAll(pathname.Within(c.Path(target)+"/.", directory), `\`, "/"))
	}
	return check, true
}

// identify finds the tool or the task, and gives the operands that follow it.
func identify(c Command) (Check, []string) {
	var operands []string
	for i := 0; i < len(c.Args); i++ {
		if arg := c.Args[i]; !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+") && !strings.Contains(arg, "=") {
			operands = append(operands, arg)
		} else if slices.Contains(valueFlags, arg) {
			i++
		}
	}
	if len(operands) > 0 {
		if t, known := tools[c.Program+" "+operands[0]]; known {
			name := c.Program + " " + operands[0]
			return Check{Role: t.role, name: cmp.Or(sameAs[name], name), language: t.language}, withoutRun(operands[1:])
		}
	}
	if t, known := tools[c.Program]; known {
		return Check{Role: t.role, name: cmp.Or(sameAs[c.Program], c.Program), language: t.language}, withoutRun(operands)
	}
	switch language, isRunner := runners[c.Program]; {
	case c.Program == "node" && c.Has("--test"):
		return Check{Role: Tests, name: "node", language: "js"}, operands
	case c.Program == "cmake" && c.Has("--build"), c.Program == "make" && len(operands) == 0:
		return Check{Role: Build, name: "build", isTask: true}, nil
	case c.Has("--check") && slices.Contains([]string{"prettier", "black", "ruff", "cargo"}, c.Program):
		return Check{Role: Lint, name: c.Program + " --check", language: "format"}, nil
	case isRunner:
		return identifyTask(c, language, operands)
	case c.Local || path.Ext(c.Program) != "":
		return Check{Role: roleOf(c.Program), name: c.Program, language: "script"}, operands
	}
	return Check{}, nil
}

func identifyTask(c Command, language string, operands []string) (Check, []string) {
	if len(operands) == 0 || c.Is("npm", "ci") || slices.Contains(managing, operands[0]) && language != "jvm" {
		return Check{}, nil
	}
	for i, task := range operands[:min(len(operands), 3)] {
		if language == "js" && tools[task].role != 0 { // these runners also launch a package's program
			return identify(Command{Program: task, Args: operands[i+1:]})
		}
		task = cmp.Or(sameAs[c.Program+" "+task], task)
		if role := roleOf(task); role != 0 && !strings.Contains(task, ".") {
			rest := slices.DeleteFunc(operands[i+1:], func(other string) bool { return language != "js" && !strings.ContainsAny(other, "./") })
			return Check{Role: role, name: task, isTask: true, language: language}, rest
		}
	}
	return Check{}, nil
}

// managing are the subcommands by which a runner looks after packages or its own tasks.
var managing = []string{"install", "i", "add", "remove", "uninstall", "update", "view", "info", "ls", "list", "why", "use", "tasks",
	"require"}

func withoutRun(operands []string) []string {
	if len(operands) > 0 && (operands[0] == "run" || operands[0] == "analyse") {
		return operands[1:]
	}
	return operands
}

// Covers reports whether the check does all that another does.
func (c Check) Covers(other Check) bool {
	return c.standsFor(other) && c.takesIn(other.targets) &&
		(c.filter == "" || c.filter == other.filter || c.selects(strings.Split(other.filter, "|")))
}

// Retries reports whether the check runs all that failed in another, though it may be narrower.
func (c Check) Retries(other Check, failed Verdict) bool {
	switch {
	case !c.standsFor(other) && !other.standsFor(c):
		return false
	case c.filter != "":
		return c.selects(failed.tests)
	case c.name == other.name && c.takesIn(other.targets):
		return c.variant == other.variant
	}
	return len(failed.places) > 0 && c.variant == other.variant && !slices.ContainsFunc(failed.places, func(place string) bool {
		return !slices.ContainsFunc(c.targets, func(target string) bool { // a place may be named from any folder
			return target != "..." && strings.Contains("/"+place+"/", "/"+strings.TrimSuffix(target, "/...")+"/")
		})
	})
}

// Overlaps reports whether two checks are runs of one tool that each select some tests.
func (c Check) Overlaps(other Check) bool {
	return c.name == other.name && c.filter != "" && other.filter != ""
}

// standsFor reports whether the check looks for the same faults as another, in whatever part of the project.
func (c Check) standsFor(other Check) bool {
	switch {
	case other.variant != "" && c.variant != other.variant, slices.ContainsFunc(other.env, c.contradicts):
		return false
	case c.name == "pytest" && other.Role == Tests && strings.HasSuffix(other.name, ".py") && !other.isTask:
		return true // a file of tests that was run as a script
	case c.language != other.language && c.language != "" && other.language != "":
		return false
	case c.name == other.name:
		return true
	case other.Role == Build && c.Role != Mixed && slices.Contains([]string{"go", "rust", "dotnet", "swift", "jvm"}, c.language):
		return true // these compile the code first
	case other.name == "test" && c.language == "jvm":
		return c.Role == Mixed || c.name == "build" // these run the tests too
	case other.name == "test" && (c.name == "jest" || c.name == "vitest"), other.name == "pytest" && (c.name == "tox" || c.name == "nox"):
		return true
	case other.isTask:
		return c.Role != Tests && strings.HasPrefix(other.name, c.name+":") || c.name == other.name+":ci" || c.name == other.name+":all"
	}
	narrowed := strings.ContainsAny(c.name, ":-_") && !prose.ContainsAny(c.name, "all", "ci", "type")
	return c.isTask && !narrowed && (c.Role == other.Role || c.Role == Mixed && other.Role != Tests)
}

// contradicts reports whether the check gives a variable another value than a setting does, such as another time zone.
func (c Check) contradicts(setting string) bool {
	name, _, _ := strings.Cut(setting, "=")
	return slices.ContainsFunc(c.env, func(own string) bool {
		return own != setting && strings.HasPrefix(own, name+"=") && !strings.Contains(own+setting, "$")
	})
}

func (c Check) takesIn(targets []string) bool {
	return !slices.ContainsFunc(targets, func(other string) bool {
		return !slices.ContainsFunc(c.targets, func(own string) bool {
			folder, below := strings.CutSuffix(own, "...")
			return own == other || below && strings.HasPrefix(other+"/", folder) && (folder != "" || !pathname.IsAbs(other))
		})
	})
}

// selects reports whether the filter picks each of some tests.
func (c Check) selects(tests []string) bool {
	choices := strings.Split(strings.NewReplacer(" or ", "|", "^", "", "$", "", "(", "", ")", "", ".*", "", "*", "").Replace(c.filter), "|")
	return len(tests) > 0 && !slices.ContainsFunc(tests, func(test string) bool {
		return !slices.ContainsFunc(choices, func(choice string) bool { return choice != "" && strings.Contains(test, choice) })
	})
}

// Echoed lists the checks that a task says it ran, as npm, yarn and mise do, and reports whether it ran nothing else.
func Echoed(task Command, output, directory string) (checks []Check, only bool) {
	only = true
	for line := range strings.Lines(output) {
		if _, rest, tagged := strings.Cut(line[:min(len(line), 40)], "] $ "); tagged && line[0] == '[' {
			line = "$ " + line[min(len(line), 40)-len(rest):]
		}
		if !prose.StartsWithAny(line, "> ", "$ ") || len(checks) >= mostCommands {
			continue
		}
		for _, c := range Parse(line[2:], task.Dir) {
			if check, is := CheckOf(c, directory); is {
				checks = append(checks, check)
			} else if !strings.Contains(strings.Fields(c.Text + " .")[0], "@") { // npm names the package first
				only = false
			}
		}
	}
	return checks, only && len(checks) > 0
}
