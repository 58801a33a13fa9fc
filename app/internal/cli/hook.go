//go:build !js

package cli

import (
	"strings"
	"time"

	"carryover/app/internal/hook"
	"carryover/app/internal/load"
)

type hookCommand struct {
	Agent string `arg:"" help:"claude-code, codex or opencode."`
}

func (c *hookCommand) Run(term *terminal) error {
	agent, err := load.AgentNamed(c.Agent)
	if err != nil {
		return err
	}
	text, err := hook.Answer(agent, term.program, term.files.Stdin)
	if err != nil {
		return err
	}
	return term.printFile([]byte(text))
}

// logHookError stands in for failing, which could stop the agent. Setup sends standard error to a log.
func logHookError(term *terminal, err error) {
	term.note(time.Now().Format(time.RFC3339) + " carryover hook added nothing: " + strings.Join(strings.Fields(err.Error()), " "))
}
