//go:build !js

package load

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Agent is one whose sessions are found on this machine.
type Agent struct {
	ID, Name string

	variable string   // that names its home
	files    []string // the patterns of its sessions, from there; opencode has a database instead
}

// The agents.
var (
	ClaudeCode = &Agent{ID: "claude-code", Name: "Claude Code", variable: "CLAUDE_CONFIG_DIR", files: []string{"projects/*/*.jsonl"}}
	Codex      = &Agent{ID: "codex", Name: "Codex", variable: "CODEX_HOME", files: []string{"sessions/" + codexDays, "sessions/" + rollouts}}
	Opencode   = &Agent{ID: "opencode", Name: "opencode", variable: "OPENCODE_CONFIG_DIR"}

	Agents = []*Agent{ClaudeCode, Codex, Opencode}
)

const (
	rollouts  = "rollout-*.jsonl*" // some end in .zst
	codexDays = "*/*/*/" + rollouts
)

// AgentNamed finds an agent by its id or its name.
func AgentNamed(name string) (*Agent, error) {
	for _, a := range Agents {
		if strings.EqualFold(name, a.ID) || strings.EqualFold(name, a.Name) {
			return a, nil
		}
	}
	return nil, fmt.Errorf("%q is no agent that Carryover works with: choose claude-code, codex or opencode", name)
}

// Home is the absolute path of the folder with the agent's settings.
func (a *Agent) Home() (string, error) {
	if set := os.Getenv(a.variable); set != "" {
		return filepath.Abs(set)
	}
	user, err := os.UserHomeDir()
	switch a {
	case ClaudeCode:
		return filepath.Join(user, ".claude"), err
	case Codex:
		return filepath.Join(user, ".codex"), err
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(user, ".config")), "opencode"), err
}
