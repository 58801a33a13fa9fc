//go:build conformance && linux

package conformance_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"carryover/core/view"
)

func init() {
	subjects["claude-code"] = subject{configureClaudeCode, []string{"buffer=13100"}}
}

func configureClaudeCode(s *script, url string) settings {
	useClaudeCode(s.machine, url)
	set, export := map[string]string{}, func(name string, value int) { s.environment = append(s.environment, fmt.Sprint(name, "=", value)) }
	cut, usable := view.Cut{Window: 200_000, MaxOutput: 32_000}, 200_000
	if s.chance(0.4) {
		s.environment = append(s.environment, "ANTHROPIC_MODEL=claude-opus-5-6")
		cut.Window, usable = 1_000_000, 400_000
	}
	if s.chance(0.5) {
		usable = s.between(100_000, cut.Window)
		export("CLAUDE_CODE_AUTO_COMPACT_WINDOW", usable)
		set["window_cap"] = strconv.Itoa(usable)
	}
	if s.chance(0.3) {
		cut.MaxOutput = s.between(8000, 64_000)
		export("CLAUDE_CODE_MAX_OUTPUT_TOKENS", cut.MaxOutput)
	}
	usable -= min(cut.MaxOutput, 20_000)
	threshold := usable - 13_000
	if s.chance(0.2) {
		percent := s.between(60, 99)
		export("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", percent)
		set["trigger_percent"], threshold = strconv.Itoa(percent), min(threshold, usable*percent/100)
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
	tools := append(shellTools(bash, []int{30_000}, []int{10_000, 30_000}),
		tool{use: func(path string) call { return bash("cat outputs/" + filepath.Base(path)) }, limits: []int{30_000}, as: "Bash"},
		tool{use: pathInput("", "Read", "file_path"), limits: []int{30_000}},
		tool{use: pathInput("", "Read", "file_path"), image: true},
		tool{use: pathInput("", "mcp__store__fetch", "path"), limits: []int{50_000}, as: "mcp__store__fetch"},
		tool{use: func(path string) call {
			return call{name: "Grep", input: `{"pattern":"","output_mode":"content","-n":false,"head_limit":0,"path":` + asJSON(path) + `}`}
		}, limits: []int{20_000}},
		tool{use: func(path string) call {
			return call{name: "Write", input: `{"content":"A note.","file_path":` + asJSON(path+".md") + `}`}
		}},
		tool{use: func(string) call {
			return call{name: "Skill", input: `{"skill":"` + pickOne(s.writer, "tides", "crates") + `"}`}
		}},
	)
	return settings{
		choice: view.Choice{Strategy: "claude-code", Preset: "2.1.358", Set: set}, cut: cut, arrival: "offload",
		threshold: threshold, promptLimits: []int{20_000}, tools: tools, length: utf16Length, talk: talkToClaudeCode,
		pending: func(next step) int {
			const reminder = 90
			characters := reminder
			for _, o := range next.outputs {
				characters += utf16Length(o.text)
			}
			if next.prompt != nil {
				characters += utf16Length(next.prompt.text)
			}
			return characters / 4
		},
		file: func() string { return s.only(".claude/projects/*/*.jsonl") },
		before: func(file string, e exchange) string {
			if e.summary == "" {
				return linesBefore(file, `"type":"assistant"`, `"id":"msg_`+mark(e.number))
			}
			before := linesBefore(file, `"isCompactSummary":true`, mark(e.number))
			return before[:strings.LastIndexByte(before[:max(0, strings.LastIndex(before, `"compact_boundary"`))], '\n')+1]
		},
		comparable: comparableOfClaudeCode,
	}
}

// comparableOfClaudeCode sorts what lies between two replies by the role that it is sent in. Claude Code
// sends the same history with its reminders ahead of a prompt or behind it, depending on the model.
func comparableOfClaudeCode(outline []string) []string {
	rank := func(line string) int {
		switch {
		case line == "rules" || line == "remote session change" || strings.HasSuffix(line, " summary") || strings.HasSuffix(line, "file reference"):
			return 1
		case line == "image" || hasAnyPrefix(line, "prompt ", "result ", "toolu_"):
			return 0
		}
		return 2
	}
	from := 0
	for i, line := range append(outline, "call ") {
		if strings.HasPrefix(line, "call ") || strings.HasSuffix(line, " text") || strings.HasSuffix(line, " thinking") {
			slices.SortStableFunc(outline[from:i], func(a, b string) int { return rank(a) - rank(b) })
			from = i + 1
		}
	}
	return outline
}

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
