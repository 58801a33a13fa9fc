//go:build !js

package cli

import (
	"fmt"
	"strings"

	"carryover/core/vocabulary"
)

type countCommand struct {
	Encoding string `default:"o200k_base" help:"o200k_base or cl100k_base."`
	File     string `arg:"" help:"A text file, or - for standard input."`
}

func (c *countCommand) Run(term *terminal) error {
	counter, err := vocabulary.Counter(strings.ToLower(c.Encoding))
	if err != nil {
		return err
	}
	text, err := term.files.Text(c.File)
	if err != nil {
		return err
	}
	return term.print(fmt.Sprintln(counter.Count(text)))
}
