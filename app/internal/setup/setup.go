//go:build !js

// Package setup adds Carryover's hook and MCP server to an agent's settings, and takes them out again.
package setup

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"carryover/app/internal/hook"
	"carryover/app/internal/load"
	"carryover/core/view"
)

const serverName, logName = "carryover", "carryover.log"

// Setup is one agent's.
type Setup struct {
	Agent   *load.Agent
	Program string // Carryover's absolute path
	Remove  bool
	home    string
}

// New finds the agent's settings.
func New(agent *load.Agent, program string, remove bool) (Setup, error) {
	if runtime.GOOS == "windows" {
		return Setup{}, errors.New("the hook needs a POSIX shell: on Windows, run the agent and setup in WSL")
	}
	home, err := agent.Home()
	return Setup{agent, program, remove, home}, err
}

// Log is the file in which a hook that fails leaves a line.
func (s Setup) Log() string { return filepath.Join(s.home, logName) }

// command is what the agent runs. The shell covers what Carryover cannot: that it was moved, or killed.
func (s Setup) command() string {
	return view.ShellWord(s.Program) + s.commandMark() + view.ShellWord(s.Log()) + " || true"
}

func (s Setup) commandMark() string { return " hook " + s.Agent.ID + " 2>>" }

// Plan works out the changes, and writes nothing. There are none if the settings are as asked.
func (s Setup) Plan() (changes []Change, _ error) {
	for _, f := range s.files() {
		change, err := read(f.path)
		if err == nil {
			change.After, err = f.edit(change.Before)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w. Nothing was changed", f.path, err)
		}
		if !change.After.Exists && change.target != f.path && filepath.Ext(f.path) == ".json" { // a link stays, so its file must parse
			change.After = Content{"{}\n", true}
		}
		if change.After != change.Before {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// file is a settings file, with how to change it.
type file struct {
	path string
	edit func(Content) (Content, error)
}

func (s Setup) files() []file {
	in := func(name string) string { return filepath.Join(s.home, name) }
	switch s.Agent {
	case load.ClaudeCode:
		servers := in(".claude.json")
		if os.Getenv("CLAUDE_CONFIG_DIR") == "" {
			servers = s.home + ".json"
		}
		hooks := []func(*document) error{s.hook(hook.Before, ""), s.hook(hook.After, "compact")}
		if s.Remove { // so that each edit is undone on the text that it made
			slices.Reverse(hooks)
		}
		return []file{
			{in("settings.json"), editJSON(hooks...)},
			{servers, editJSON(s.server("mcpServers", `{"type": "stdio", "command": %s, "args": ["mcp"], "env": {%q: "1"}}`, "command"))},
		}
	case load.Codex: // No hook can steer its summary. It runs this one at the next prompt, which may follow a restart.
		return []file{{in("hooks.json"), editJSON(s.hook(hook.After, "compact|resume"))}, {in("config.toml"), s.editCodexConfig}}
	}
	files := []file{{in("plugins/carryover.js"), s.editPlugin}}
	for _, name := range s.opencodeSettings() {
		const form = `{"type": "local", "command": [%s, "mcp"], "environment": {%q: "1"}}`
		files = append(files, file{in(name), editJSON(s.server("mcp", form, "command", "0"))})
	}
	return files
}

// opencodeSettings names the file to change. opencode merges both, and the user may have made the other since.
func (s Setup) opencodeSettings() []string {
	names := []string{"opencode.json", "opencode.jsonc"}
	plain, _ := os.ReadFile(filepath.Join(s.home, names[0])) // Plan gives the error
	switch _, err := os.Stat(filepath.Join(s.home, names[1])); {
	case s.Remove:
		return names
	case err != nil || strings.Contains(string(plain), `"`+serverName+`"`):
		return names[:1]
	}
	return names[1:]
}

//go:embed plugin.js
var plugin string

func (s Setup) editPlugin(before Content) (Content, error) {
	mark, _, _ := strings.Cut(plugin, "\n")
	switch ours := strings.HasPrefix(before.Text, mark); {
	case s.Remove && ours:
		return Content{}, nil
	case s.Remove:
		return before, nil
	case before.Exists && !ours:
		return before, errors.New("setup did not write this file, and will not replace it")
	}
	return Content{strings.NewReplacer(`"@COMMAND@"`, quote(s.command()), `"@LOG@"`, quote(s.Log())).Replace(plugin), true}, nil
}

// Tidy deletes the log and the plugin's folder, if they are empty.
func (s Setup) Tidy() {
	if info, err := os.Stat(s.Log()); err == nil && info.Size() == 0 {
		_ = os.Remove(s.Log()) // it does no harm
	}
	plugins := filepath.Join(s.home, "plugins")
	if info, err := os.Lstat(plugins); err == nil && info.IsDir() && s.Agent == load.Opencode {
		_ = os.Remove(plugins) // which fails if it holds any
	}
}
