//go:build !js

package cli

import "carryover/core"

type saveConfigCommand struct {
	Set []string `sep:"none" placeholder:"KEY=VALUE" help:"Change an option, or switch a hook on or off; may be repeated."`
	configFlags
}

func (*saveConfigCommand) Help() string {
	return `Without --config, it prints a new file. Do not redirect it onto the file that it reads.

Example:

  carryover save-config --config .omo/omo.jsonc --set aggressive_truncation=true > new.jsonc`
}

func (c *saveConfigCommand) Run(term *terminal) error {
	choice, err := c.readChoice(term, configStrategy, "", c.Set)
	if err != nil {
		return err
	}
	return term.printSaved(core.SaveConfig(choice))
}
