//go:build conformance && linux

package conformance_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core"
	"carryover/core/view"
)

func init() {
	subjects["claude-code"] = subject{configureClaudeCode, []string{
		"buffer=13020", "output_reserve=19980", "weigh_characters=off", "shell_limit=30020", "shell_error_limit=10002",
		"result_limit=50020", "preview=1900", "files=4", "skill_tokens=5001",
	}}
}

func configureClaudeCode(s *script, url string) settings {
	useClaudeCode(s.machine, url)
	set, export := map[string]string{}, func(name string, value int) { s.environment = append(s.environment, fmt.Sprint(name, "=", value)) }
	cut := view.Cut{Window: 200_000, MaxOutput: 32_000}
	if s.chance(0.4) {
		s.environment = append(s.environment, "ANTHROPIC_MODEL=claude-opus-5-6")
		cut.Window = 1_000_000
	}
	whole, usable := cut.Window, min(cut.Window, 400_000)
	if s.chance(0.5) {
		usable = s.between(100_000, cut.Window)
		whole = usable
		export("CLAUDE_CODE_AUTO_COMPACT_WINDOW", usable)
		set["window_cap"] = strconv.Itoa(usable)
	}
	if s.chance(0.3) {
		cut.MaxOutput = s.between(8000, 64_000)
		export("CLAUDE_CODE_MAX_OUTPUT_TOKENS", cut.MaxOutput)
	}
	reserve := min(cut.MaxOutput, 20_000)
	threshold := usable - reserve - 13_000
	if s.chance(0.2) {
		percent := s.between(max(25, 6_000_000/(whole-reserve)), 99)
		export("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", percent)
		set["trigger_percent"], threshold = strconv.Itoa(percent), min(whole-reserve-13_000, (whole-reserve)*percent/100)
	}

	firstAim := 1
	if len(set) == 0 && usable < cut.Window { // it would raise its own cap for a context that starts out so full
		firstAim = 2
	}

	s.measure = utf16Length
	if s.chance(0.7) {
		s.write(filepath.Join(s.project, "CLAUDE.md"), s.text("rules", s.size(nil)))
	}
	for _, skill := range []string{"tides", "crates"} {
		s.write(filepath.Join(s.project, ".claude/skills", skill, "SKILL.md"),
			"---\ndescription: Handles "+skill+"\n---\n"+s.text("skill "+skill, s.size([]int{20_000})))
	}
	s.write(filepath.Join(s.home, ".claude.json"), `{"mcpServers":{"store":{"type":"http","url":"`+url+`/mcp"}}}`)
	bash := func(command string) call { return call{name: "Bash", input: `{"command":` + asJSON(command) + `}`} }
	tools := append(shellTools(bash, []int{30_000}, []int{11_000, 30_000}),
		tool{use: func(path string) call { return bash("cat outputs/" + filepath.Base(path)) }, limits: []int{30_000}, as: "Bash"},
		tool{use: pathInput("", "Read", "file_path"), limits: []int{30_000}},
		tool{use: pathInput("", "Read", "file_path"), image: true},
		tool{use: pathInput("", "mcp__store__fetch", "path"), limits: []int{50_000}, as: "mcp__store__fetch"},
		tool{use: func(path string) call {
			return call{name: "Grep", input: `{"pattern":"","output_mode":"content","-n":false,"head_limit":0,"path":` + asJSON(path) + `}`}
		}, limits: []int{20_000}, as: "Grep", wrapped: true},
		tool{use: func(path string) call {
			return call{name: "Write", input: `{"content":"A note.","file_path":` + asJSON(path+".md") + `}`}
		}},
		tool{use: func(string) call {
			return call{name: "Skill", input: `{"skill":"` + pickOne(s.writer, "tides", "crates") + `"}`}
		}},
	)
	return settings{
		choice: view.Choice{Strategy: "claude-code", Preset: "2.1.358", Set: set}, cut: cut, arrival: "offload",
		threshold: threshold, firstAim: firstAim, promptLimits: []int{20_000}, tools: tools, talk: talkToClaudeCode,
		pending: s.pendingInClaudeCode,
		file:    func() string { return s.only(".claude/projects/*/*.jsonl") },
		before: func(file string, e exchange) string {
			if e.summary == "" {
				return linesBefore(file, `"type":"assistant"`, `"id":"msg_`+mark(e.number))
			}
			before := linesBefore(file, `"isCompactSummary":true`, mark(e.number))
			return before[:strings.LastIndexByte(before[:max(0, strings.LastIndex(before, `"compact_boundary"`))], '\n')+1]
		},
		comparable: s.comparableOfClaudeCode,
	}
}

// pendingInClaudeCode asks the strategy, whose guess is too intricate to restate. The agent decides whether it was right.
func (s *script) pendingInClaudeCode(next step) int {
	var texts []string
	for _, o := range next.outputs {
		texts = append(texts, asJSON(o.text))
	}
	if next.prompt != nil {
		texts = append(texts, asJSON(next.prompt.text))
	}
	if strings.Contains(next.request, "<total_tokens>") {
		texts = append(texts, asJSON("<system-reminder>\n<total_tokens>15000000 tokens left</total_tokens>\n</system-reminder>"))
	}
	session, err := core.Open(view.Input{Data: []byte(`{"type":"assistant","message":{"model":` + gjson.Get(next.request, "model").Raw +
		`,"content":"Yes.","usage":{"input_tokens":1}}}` + each("\n"+`{"type":"user","message":{"content":%s}}`, texts))}, s.counter, nil)
	s.must(err)
	result, err := session.Compact(s.cut, s.choice)
	s.must(err)
	return result.Trace().Trigger.Count - 1
}

// comparableOfClaudeCode leaves out passing notices, and the files and skills that come back after a restart.
func (s *script) comparableOfClaudeCode(outline []string) []string {
	outline = slices.DeleteFunc(outline, func(line string) bool {
		echo := strings.Contains(line, "command") // of /compact
		notice := strings.HasSuffix(line, " reminder") || line == "added by the agent" || line == "invoked skills"
		return echo || notice || s.restarted && (strings.Contains(line, "file reference") || isSkill(line))
	})
	return sortedBetweenReplies(withFilesAsASet(outline))
}

// withFilesAsASet leaves out what modification times decide: the order of the files and, of five, which they are.
func withFilesAsASet(outline []string) []string {
	var files []string
	for i, line := range outline {
		if _, name, is := strings.Cut(line, "file reference"); is {
			outline[i], files = "file reference", append(files, name)
		}
	}
	if slices.Sort(files); len(files) < 5 {
		return append(outline, "the files"+strings.Join(files, ""))
	}
	return outline
}

var replyMark = regexp.MustCompile(`(?m)^(?:call toolu_)?(reply\d+)`)

// sortedBetweenReplies keeps the order within each kind of part. Claude Code sends one history with its
// reminders ahead of a prompt, behind it or inside a result, depending on the model. With no tail, they pass the summary too.
func sortedBetweenReplies(outline []string) []string {
	marks := replyMark.FindAllStringSubmatch(strings.Join(outline, "\n"), 2) // the summary's, and that of the reply after it
	hasTail := len(marks) == 2 && marks[1][1] < marks[0][1]
	const conversation, withRules, setup, skill, date = 0, 1, 2, 3, 4
	forSummariser, afterCalls := !slices.Contains(outline, "skill listing"), false // such an outline has no calls either
	kind := func(line string) int {
		switch {
		case (afterCalls || forSummariser) && isSkill(line): // it may be the result of one
			return skill
		case line == "image" || hasAnyPrefix(line, "prompt ", "result ", "toolu_") || !hasTail && strings.HasSuffix(line, " summary"):
			return conversation
		case hasAnyPrefix(line, "rules", "remote session change", "file reference") || strings.HasSuffix(line, " summary"):
			return withRules
		case line == "date":
			return date
		}
		return setup
	}
	from := 0
	for i, line := range append(outline, "call ") {
		if strings.HasPrefix(line, "call ") || strings.HasSuffix(line, " text") || strings.HasSuffix(line, " thinking") {
			slices.SortStableFunc(outline[from:i], func(a, b string) int {
				if kind(a) == skill && kind(b) == skill {
					return strings.Compare(a, b)
				}
				return kind(a) - kind(b)
			})
			from, afterCalls = i+1, strings.HasPrefix(line, "call ")
		}
	}
	return outline
}

func isSkill(line string) bool { return strings.HasPrefix(line, "skill ") && line != "skill listing" }

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// only reads the one file in the home that matches a pattern.
func (m *machine) only(pattern string) string {
	paths, _ := filepath.Glob(filepath.Join(m.home, pattern))
	if len(paths) != 1 {
		m.Fatalf("%s matches %q", pattern, paths)
	}
	return m.read(paths[0])
}
