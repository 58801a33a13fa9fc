//go:build conformance && linux

package conformance_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/view"
)

func init() {
	subjects["codex"] = subject{configureCodex, []string{"trigger_percent=89", "output_limit=12001", "keep_user_tokens=20001"}}
}

func configureCodex(s *script, url string) settings {
	useCodex(s.machine, url)
	choice, config, kept := view.Choice{Strategy: "codex", Preset: "remote", Set: map[string]string{}}, "", 64_000
	if s.chance(0.6) {
		choice.Preset, config, kept = "local", "model_provider = \"own\"\n", 20_000
	}
	window := 272_000
	if s.chance(0.7) {
		window = s.between(4*kept, window)
		config += fmt.Sprintln("model_context_window =", window)
	}
	threshold := window * 9 / 10
	if s.chance(0.25) {
		limit := s.between(window*6/10, window)
		config += fmt.Sprintln("model_auto_compact_token_limit =", limit)
		choice.Set["token_limit"], threshold = strconv.Itoa(limit), min(threshold, limit)
	}
	path := filepath.Join(s.home, ".codex/config.toml")
	config += strings.Replace(s.read(path), "gpt-5.5", pickOne(s.writer, "gpt-5.5", "gpt-6.3-astra"), 1)
	s.write(path, config+"\n[mcp_servers.store]\nurl = \""+url+"/mcp\"\n")

	s.measure = byteLength
	if s.chance(0.7) {
		s.write(filepath.Join(s.project, "AGENTS.md"), s.text("rules", s.size(nil)))
	}
	shell := func(command string) call {
		return call{name: "exec_command", input: `{"login":false,"cmd":` + asJSON(command) + `}`}
	}
	tools := append(shellTools(shell, []int{40_000}, []int{40_000}),
		tool{use: pathInput("", "view_image", "path"), image: true},
		tool{use: pathInput("mcp__store", "fetch", "path"), limits: []int{48_000}, as: "mcp__store__fetch"},
	)
	return settings{
		choice: choice, cut: view.Cut{Window: window}, arrival: "cut",
		threshold: threshold, promptLimits: []int{kept, 4 * kept}, tools: tools, talk: talkToCodex,
		pending:    pendingInCodex,
		file:       func() string { return s.only(".codex/sessions/*/*/*/*.jsonl") },
		before:     func(file string, e exchange) string { return linesBefore(file, mark(e.number)) },
		comparable: comparableOfCodex,
	}
}

// comparableOfCodex leaves out the base instructions, as the file's copy is not the one sent.
func comparableOfCodex(outline []string) []string {
	return slices.DeleteFunc(outline, func(line string) bool { return hasAnyPrefix(line, "base instructions", `"You are Codex`) })
}

// pendingInCodex is the new outputs, and the reasoning of earlier turns.
func pendingInCodex(next step) (tokens int) {
	const header, limit = 120, 40_100
	for _, o := range next.outputs {
		tokens += (header + min(len(o.text), limit)) / 4
	}
	turn := 0
	for _, item := range gjson.Get(next.request, "input").Array() {
		if item.Get("role").Str == "user" {
			tokens, turn = tokens+turn, 0
		} else if item.Get("type").Str == "reasoning" {
			turn += (max(0, len(item.Get("encrypted_content").Str)*3/4-650) + 3) / 4
		}
	}
	return tokens
}
