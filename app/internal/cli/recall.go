//go:build !js

package cli

import (
	"errors"
	"strings"

	"carryover/app/internal/load"
	"carryover/core"
)

type recallCommand struct {
	Budget positive `placeholder:"N" help:"The most o200k_base tokens in the whole answer. Default: ${recall_budget}."`
	sessionArg
	Question string `arg:"" optional:"" help:"What to look up, in quotes, or a reference such as \"line 12 of FILE\". It is required."`
}

func (*recallCommand) Help() string {
	return `Examples:

  carryover recall "why did we drop the retry queue?"
  carryover recall session.jsonl "line 212"`
}

func (c *recallCommand) Run(term *terminal) error {
	if c.Question == "" {
		looksLikeOne := strings.HasSuffix(c.File, ".jsonl") && !strings.Contains(c.File, " ")
		if c.File == "" || c.File == "-" || looksLikeOne || load.Transcript(load.Absolute(c.File)) != "" {
			return errors.New(`there is no question: carryover recall [FILE] "QUESTION"`)
		}
		c.Question, c.File = c.File, load.Transcript(core.ReferredTo(c.File))
	}
	if err := c.orNewest(term); err != nil {
		return err
	}
	session, err := term.files.openOriginal(c.File)
	if err != nil {
		return err
	}
	term.warnOfReading(session.Overview())
	recalled, err := session.Recall(c.Question, int(c.Budget), term.files.Origins(session)...)
	if err != nil {
		return err
	}
	term.noteSecrets(term.files.kinds(recalled.Text), !term.files.KeepSecrets)
	return term.printFile([]byte(recalled.Text))
}
