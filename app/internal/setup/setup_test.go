//go:build !js

package setup

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"carryover/app/internal/load"
)

const program = "/opt/my 'tools'/carryover"

// home is a user's, with files by their path in it.
type home struct {
	*testing.T
	root string
}

func newHome(t *testing.T, files map[string]string) home {
	h := home{t, t.TempDir()}
	t.Setenv("HOME", h.root)
	for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "OPENCODE_CONFIG_DIR", "XDG_CONFIG_HOME"} {
		t.Setenv(variable, "")
	}
	for name, text := range files {
		h.write(name, text)
	}
	return h
}

func (h home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h home) write(name, text string) {
	h.must(os.MkdirAll(filepath.Dir(filepath.Join(h.root, name)), 0o700))
	h.must(os.WriteFile(filepath.Join(h.root, name), []byte(text), 0o644))
}

func (h home) files() map[string]string {
	files := map[string]string{}
	h.must(fs.WalkDir(os.DirFS(h.root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, _ := os.ReadFile(filepath.Join(h.root, name))
			files[name] = string(data)
		}
		return err
	}))
	return files
}

func (h home) try(agent *load.Agent, program string, remove bool) (changed int, _ error) {
	s, err := New(agent, program, remove)
	h.must(err)
	changes, err := s.Plan()
	if err != nil {
		return 0, err
	}
	return len(changes), Apply(changes)
}

func (h home) run(agent *load.Agent, remove bool) int {
	h.Helper()
	changed, err := h.try(agent, program, remove)
	h.must(err)
	return changed
}

// jsonFiles are the agents', with what must be in each after setup.
var jsonFiles = []struct {
	agent      *load.Agent
	name, path string
}{
	{load.ClaudeCode, ".claude/settings.json", "hooks.SessionStart.@reverse.0.hooks.0.command"},
	{load.ClaudeCode, ".claude.json", "mcpServers.carryover.command"},
	{load.Codex, ".codex/hooks.json", "hooks.SessionStart.@reverse.0.hooks.0.command"},
	{load.Opencode, ".config/opencode/opencode.json", "mcp.carryover.command.0"},
	{load.Opencode, ".config/opencode/opencode.jsonc", "mcp.carryover.command.0"},
}

const ownHook = `{"matcher":"compact","hooks":[{"type":"command","command":"echo hi"}]}`

var jsonSettings = []string{
	"", "\n", "{}", "{}\n", "{ }", "{\n}\n", "{\n}", "\n{\n\n}\n\n", "{\n  // none yet\n}\n", "\uFEFF{}",
	`{"model":"opus"}`,
	"{\n  \"model\": \"opus\"\n}\n",
	"\uFEFF{\r\n\t\"model\": \"opus\" // the best\r\n}\r\n",
	"// mine\n{\n    \"model\": \"opus\", /* a */ // b\n    // c\n}\n// end",
	"{\n  \"big\": 12345678901234567890, \"text\": \"\\u00e9 <&> é\" /* c */ ,\n}",
	`{"hooks": {}, "mcp": { }, "mcpServers": {}}`,
	"{\n  \"hooks\": {\n  },\n  \"mcp\": {\n    // later\n  },\n  \"mcpServers\": {\n  }\n}\n",
	`{"hooks": {"SessionStart": [], "PreCompact": [ ]}}`,
	`{"hooks":{"Stop":[` + ownHook + `],"SessionStart":[` + ownHook + `]},"mcp":{"a":{}},"mcpServers":{"a":{}}}`,
	"{\n  \"hooks\": {\n    \"SessionStart\": [\n      " + ownHook + ", // mine\n    ],\n  },\n}\n",
	`{"hooks": 1, "hooks": {}}`,
}

// checkRoundTrip sets an agent up twice, and removes that twice.
func (h home) checkRoundTrip(agent *load.Agent, check func(files map[string]string)) {
	h.Helper()
	before := h.files()
	if h.run(agent, true) != 0 || h.run(agent, false) == 0 || h.run(agent, false) != 0 {
		h.Errorf("it removed what it had not added, added nothing, or added it twice: %q", h.files())
	}
	check(h.files())
	if h.run(agent, true) == 0 || h.run(agent, true) != 0 || !maps.Equal(h.files(), before) {
		h.Errorf("removal leaves %q of %q", h.files(), before)
	}
}

func TestRemovalGivesBackEveryByteOfAJSONFile(t *testing.T) {
	for _, file := range jsonFiles {
		for _, text := range jsonSettings {
			newHome(t, map[string]string{file.name: text}).checkRoundTrip(file.agent, func(files map[string]string) {
				var d document
				after := strings.TrimPrefix(files[file.name], "\uFEFF")
				if err := d.parse(after); err != nil || !strings.Contains(d.get().Get(file.path).Str, "/opt/my ") {
					t.Errorf("%s: %q became %q (%v)", file.name, text, after, err)
				}
				if json.Valid([]byte(text)) && !json.Valid([]byte(after)) {
					t.Errorf("%s: %q is no longer plain JSON", file.name, after)
				}
				if strings.Contains(text, "\r\n") && strings.Count(after, "\n") != strings.Count(after, "\r\n") {
					t.Errorf("%s: %q has mixed line ends", file.name, after)
				}
			})
		}
	}
}

func TestRemovalGivesBackEveryByteOfCodexsConfig(t *testing.T) {
	const name = ".codex/config.toml"
	for _, text := range []string{
		"", "\n", "model = \"gpt-5.5\"", "# mine\nmodel = \"gpt-5.5\" # the best\n\n\n", "\uFEFFmodel = \"a\"\r\n[tui]\r\nx = 1\r\n",
		"[mcp_servers.other]\ncommand = \"other\"\n# the end", "[mcp_servers]\nother = { command = \"other\" }\n",
	} {
		newHome(t, map[string]string{name: text}).checkRoundTrip(load.Codex, func(files map[string]string) {
			if _, server, err := besideOurServer(files[name]); server == "" || !strings.HasPrefix(files[name], text) {
				t.Errorf("%q became %q (%v)", text, files[name], err)
			}
		})
	}
}

func TestRemovalDeletesTheFilesThatSetupMade(t *testing.T) {
	for _, agent := range load.Agents {
		newHome(t, nil).checkRoundTrip(agent, func(files map[string]string) {
			if len(files) != 2 {
				t.Errorf("%s has %q", agent.Name, files)
			}
		})
	}
}

func TestRemovalKeepsWhatWasAddedSince(t *testing.T) {
	h := newHome(t, map[string]string{".codex/config.toml": "model = \"a\"\n"})
	h.run(load.Codex, false)
	h.run(load.ClaudeCode, false)
	files, twin := h.files(), `{"command": "/old hook claude-code 2>>carryover.log"}`
	h.write(".codex/config.toml", files[".codex/config.toml"]+"\n# slow here\ntool_timeout_sec = 90\n"+
		"\n[mcp_servers.carryover.tools.recall]\napproval_mode = \"approve\"\n"+
		"\n# trusted\n[projects.\"/p\"]\ntrust_level = \"trusted\"\n")
	h.write(".claude/settings.json", strings.ReplaceAll(files[".claude/settings.json"], `20}]`, `20}, {"command": "mine"}, `+twin+`]`))
	edited := `{"args":["mcp"],"command":"/old","env":{"A":"1","` + serverMark + `":"1"}}`
	h.write(".claude.json", `{"mcpServers":{"carryover":`+edited+`,"b":{}},"starts":2}`)
	h.run(load.Codex, true)
	h.run(load.ClaudeCode, true)
	for name, want := range map[string]string{
		".codex/config.toml": "model = \"a\"\n\n# trusted\n[projects.\"/p\"]\ntrust_level = \"trusted\"\n",
		".claude.json":       `{"mcpServers":{"b":{}},"starts":2}`,
		".claude/settings.json": `{"hooks":{"PreCompact":[{"hooks":[{"command":"mine"}]}],` +
			`"SessionStart":[{"matcher":"compact","hooks":[{"command":"mine"}]}]}}`,
	} {
		if got := h.files()[name]; got != want && strings.Join(strings.Fields(got), "") != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestSetupFromAnotherPlaceMovesItsEntries(t *testing.T) {
	for _, agent := range load.Agents {
		h := newHome(t, nil)
		h.run(agent, false)
		want := h.files()
		_, err := h.try(agent, "/elsewhere/co", false)
		for name, text := range h.files() {
			if err != nil || strings.Contains(text, "/opt/") || !strings.Contains(text, "/elsewhere/co") {
				t.Errorf("%s is %q (%v)", name, text, err)
			}
		}
		if h.run(agent, false); !maps.Equal(h.files(), want) {
			t.Errorf("got %q, want %q", h.files(), want)
		}
	}
}

func TestAServerThatTheUserRegisteredIsLeftAlone(t *testing.T) {
	for name, text := range map[string]string{
		".claude.json":       `{"mcpServers":{"carryover":{"command":"carryover","args":["mcp"],"env":{"A":"1"}}}}`,
		".codex/config.toml": "[mcp_servers.carryover]\ncommand = \"carryover\"\nargs = [\"mcp\"]\n",
	} {
		h := newHome(t, map[string]string{name: text})
		for _, remove := range []bool{false, true} {
			h.run(load.ClaudeCode, remove)
			if h.run(load.Codex, remove); h.files()[name] != text {
				t.Errorf("%s became %q", name, h.files()[name])
			}
		}
	}
}

func TestAFileThatCannotBeChangedSafelyStopsEveryChange(t *testing.T) {
	for _, c := range []struct {
		agent            *load.Agent
		name, text, want string
	}{
		{load.ClaudeCode, ".claude/settings.json", "{\n\"model\": opus\n}", "not valid JSON: line 2"},
		{load.ClaudeCode, ".claude/settings.json", "```json\n{}\n```", "not valid JSON"},
		{load.ClaudeCode, ".claude/settings.json", `{"hooks": []}`, `"hooks" is not of the form {…}`},
		{load.ClaudeCode, ".claude/settings.json", `{"hooks": {"SessionStart": {}}}`, `"hooks.SessionStart" is not of the form […]`},
		{load.ClaudeCode, ".claude.json", `{"mcpServers": {`, "not valid JSON"},
		{load.ClaudeCode, ".claude.json", `[]`, "no JSON object"},
		{load.Codex, ".codex/config.toml", "model = 1\n[tui\n", "not valid TOML: line 2"},
		{load.Codex, ".codex/config.toml", "mcp_servers = { a = { command = \"a\" } }\n", "cannot change safely"},
		{load.Opencode, ".config/opencode/opencode.jsonc", `{"mcp": null}`, `"mcp" is not of the form`},
		{load.Opencode, ".config/opencode/plugins/carryover.js", "// mine", "will not replace"},
	} {
		before := map[string]string{c.name: c.text}
		h := newHome(t, before)
		_, err := h.try(c.agent, program, false)
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), c.name) || !maps.Equal(h.files(), before) {
			t.Errorf("%q: got %v and %q, want %q", c.text, err, h.files(), c.want)
		}
	}
}

func TestALinkAndItsModeAreKept(t *testing.T) {
	h := newHome(t, map[string]string{"dotfiles/claude.json": "{}"})
	link, target := filepath.Join(h.root, ".claude.json"), filepath.Join(h.root, "dotfiles/claude.json")
	h.must(os.Symlink(target, link))
	h.must(os.Chmod(target, 0o440))
	before := h.files()
	if _, err := h.try(load.ClaudeCode, program, false); err == nil || !maps.Equal(h.files(), before) {
		t.Errorf("a read-only file: got %v and %q", err, h.files())
	}
	h.must(os.Chmod(target, 0o640))
	h.run(load.ClaudeCode, false)
	info, err := os.Lstat(target)
	h.must(err)
	if to, _ := os.Readlink(link); to != target || info.Mode() != 0o640 || !strings.Contains(h.files()["dotfiles/claude.json"], "carryover") {
		t.Errorf("the link goes to %q, with mode %v", to, info.Mode())
	}
	h.write("dotfiles/claude.json", "{\n  "+h.files()["dotfiles/claude.json"][1:len(h.files()["dotfiles/claude.json"])-1]+"\n}\n")
	if h.run(load.ClaudeCode, true); h.files()[".claude.json"] != "{}\n" {
		t.Errorf("once laid out as setup's own, removal leaves %q", h.files())
	}
}

func TestSetupHonoursEachAgentsHome(t *testing.T) {
	for variable, agent := range map[string]*load.Agent{
		"CLAUDE_CONFIG_DIR": load.ClaudeCode, "CODEX_HOME": load.Codex, "OPENCODE_CONFIG_DIR": load.Opencode, "XDG_CONFIG_HOME": load.Opencode,
	} {
		h := newHome(t, nil)
		t.Setenv(variable, filepath.Join(h.root, "work"))
		h.run(agent, false)
		for name := range h.files() {
			if !strings.HasPrefix(name, "work/") {
				t.Errorf("with %s, it wrote %s", variable, name)
			}
		}
	}
}
