//go:build !js

package cli

import "strings"

type repeatsCommand struct {
	JSON  bool     `name:"json" help:"Print JSON in place of Markdown."`
	Turns positive `default:"300" placeholder:"N" help:"Project the cost over this many turns. Default: ${default}."`
	transcriptArg
}

func (c *repeatsCommand) Run(term *terminal) error {
	session, err := term.files.Open(c.File)
	if err != nil {
		return err
	}
	term.warnOfReading(session.Overview())
	if c.JSON {
		review, err := session.Repeats(int(c.Turns))
		if err != nil {
			return err
		}
		return printJSON(term, review)
	}
	report, err := session.RepeatsReport(int(c.Turns))
	if err != nil {
		return err
	}
	return term.print(strings.ReplaceAll(string(report.Data), "\r\n", "\n"))
}
