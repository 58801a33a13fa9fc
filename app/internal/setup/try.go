//go:build !js

package setup

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"carryover/app/internal/hook"
	"carryover/app/internal/load"
)

// TrialRule is what the hook must give back.
const TrialRule = "Never edit the files in vendor/."

// Try runs the very command that the agent will, on a made-up session.
func (s Setup) Try() error {
	folder, err := os.MkdirTemp("", "carryover-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	event := hook.Event{Name: hook.After, Source: "compact", Session: "ses_trial"}
	session := `{"info":{"id":"ses_trial"},"messages":[{"info":{"role":"user"},"parts":[{"type":"text","text":"` + TrialRule + `"}]}]}`
	if s.Agent != load.Opencode { // which name a file, of whatever format
		event.Transcript = filepath.Join(folder, "trial.json")
		if err := os.WriteFile(event.Transcript, []byte(session), 0o600); err != nil {
			return err
		}
	}
	input, _ := json.Marshal(event) // it has only strings
	command := exec.Command("/bin/sh", "-c", s.command())
	command.Stdin = strings.NewReader(string(input) + session)
	printed, _ := command.Output() // it always succeeds
	var output hook.Output
	if json.Unmarshal(printed, &output) != nil || !strings.Contains(output.Specific.Context, TrialRule) {
		return fmt.Errorf("the hook is set up, but did not work when it was tried: see %s", s.Log())
	}
	return nil
}

// ToDo lists what the user must still do.
func (s Setup) ToDo() []string {
	steps := []string{"Start " + s.Agent.Name + " again, if it is running."}
	switch s.Agent {
	case load.ClaudeCode:
		steps = append(steps, "Allow the tool mcp__carryover__recall when it first asks.")
		var d document
		if settings, _ := read(filepath.Join(s.home, "settings.json")); d.parse(settings.Before.Text) == nil && d.get("disableAllHooks").Bool() {
			steps = append(steps, "Take disableAllHooks out of its settings.json. Until then, no hook runs.")
		}
	case load.Codex:
		steps = append(steps, "Trust the hook: run codex, type /hooks, and approve Carryover's. Until then, Codex skips it without a word.")
		if config, _ := load.CodexConfig(); config.HooksAreOff() {
			steps = append(steps, "Set hooks = true under [features] in its config.toml. Until then, no hook runs.")
		}
	}
	return steps
}
