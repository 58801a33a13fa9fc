//go:build !js

package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"carryover/app/internal/load"
	"carryover/app/internal/setup"
)

type setupCommand struct {
	Yes    bool   `short:"y" help:"Make the change without asking."`
	Remove bool   `help:"Take out what setup added."`
	Agent  string `arg:"" help:"claude-code, codex or opencode."`
}

func (c *setupCommand) Run(term *terminal) error {
	agent, err := load.AgentNamed(c.Agent)
	if err != nil {
		return err
	}
	s, err := setup.New(agent, term.program, c.Remove)
	if err != nil {
		return err
	}
	changed, err := c.change(term, s)
	switch {
	case err != nil:
		return err
	case c.Remove && changed:
		s.Tidy()
		return term.print("Carryover is out of " + agent.Name + "'s settings.\n")
	case c.Remove:
		return term.print("Nothing to remove: Carryover is not in " + agent.Name + "'s settings.\n")
	}
	done := agent.Name + " is set up."
	if !changed {
		done = agent.Name + " was set up already, and nothing was changed."
	}
	if err := term.print(done + " Still to do:\n- " + strings.Join(s.ToDo(), "\n- ") + "\n\n"); err != nil {
		return err
	}
	if err := s.Try(); err != nil {
		return err
	}
	return term.print(fmt.Sprintf("The hook ran on a made-up session, and gave back its rule: “%s”\n"+
		"If it ever fails, it says why in %s.\n", setup.TrialRule, s.Log()))
}

func (c *setupCommand) change(term *terminal, s setup.Setup) (changed bool, _ error) {
	changes, err := s.Plan()
	if err != nil || len(changes) == 0 {
		return false, err
	}
	for _, change := range changes {
		if err := term.print(term.files.maskMessage(strings.ReplaceAll(change.Diff(), "\r\n", "\n")) + "\n"); err != nil {
			return false, err
		}
	}
	if !c.Yes {
		_, _ = fmt.Fprint(term.log, "Make this change? [y/N] ")
		answer, _ := bufio.NewReader(term.files.Stdin).ReadString('\n') // no answer is a no
		if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
			return false, errors.New("nothing was changed (--yes skips the question)")
		}
		if changes, err = s.Plan(); err != nil { // a running agent may have written its settings meanwhile
			return false, err
		}
	}
	return true, setup.Apply(changes)
}

// program is this one's absolute path. It keeps a link by which it was called, as that outlasts an upgrade.
func program() string {
	path, err := exec.LookPath(os.Args[0])
	if err != nil {
		path, _ = os.Executable() // setup's trial fails without one
	}
	path, _ = filepath.Abs(path)
	return path
}
