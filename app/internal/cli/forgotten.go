//go:build !js

package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"carryover/core"
	"carryover/core/view"
)

type forgottenCommand struct {
	JSON     bool     `name:"json" help:"Print JSON, with every fact."`
	All      bool     `help:"List every fact, with files and names, and print the real summaries."`
	Find     *string  `xor:"question" placeholder:"TEXT" help:"Ask whether each compaction kept this text."`
	Reminder bool     `xor:"question" help:"${reminder}"`
	Strategy []string `sep:"none" placeholder:"ID|FILE" help:"${forgotten_strategy}"`
	cutFlags
	sessionArg
}

var forgottenHelp = kong.Vars{
	"reminder": "Print all that still holds and that the agent lacks, as a message to paste to it. With --at: as of that request.",
	"forgotten_strategy": "A strategy to judge at the cut; may be repeated. One of ${strategies}, or a strategy file. " +
		"Default: the page's columns.",
}

func (*forgottenCommand) Help() string {
	return `Examples:

  carryover forgotten session.jsonl
  carryover forgotten --find "never touch the schema" session.jsonl
  carryover forgotten --reminder session.jsonl`
}

func (c *forgottenCommand) Run(term *terminal) error {
	if err := c.orNewest(term); err != nil {
		return err
	}
	session, err := term.files.Open(c.File)
	if err != nil {
		return err
	}
	overview := session.Overview()
	term.warnOfReading(overview)
	recorded := overview.Compactions
	if after := slices.IndexFunc(recorded, func(r view.Compaction) bool { return c.At > 0 && r.Request > int(c.At) }); after >= 0 {
		recorded = recorded[:after]
	}
	if c.Reminder {
		return c.remind(term, session, recorded)
	}
	results, err := c.results(term, session, overview)
	if err != nil {
		return err
	}
	if c.Find != nil {
		return c.find(term, session, recorded, results)
	}

	report := forgottenReport{Recorded: make([]view.Forgotten, len(recorded))}
	for i := range recorded {
		term.progress.report(view.Progress{Stage: "Judging the compactions", Done: float64(i) / float64(len(recorded)+1)})
		if report.Recorded[i], err = session.Forgotten(i); err != nil {
			return err
		}
	}
	if report.Facts, err = session.Facts(c.cut(), results...); err != nil {
		return err
	}
	if c.JSON {
		return printJSON(term, report)
	}
	return term.print(c.text(report))
}

func (c *forgottenCommand) results(term *terminal, session *core.Session, overview view.Overview) ([]*core.Result, error) {
	ids := c.Strategy
	for _, strategy := range core.Catalog().Strategies {
		if strategy.Default && len(c.Strategy) == 0 {
			ids = append(ids, strategy.ID)
		}
	}
	besideReal := slices.ContainsFunc(overview.Compactions, func(r view.Compaction) bool { return c.At > 0 && r.At == int(c.At) })
	var results []*core.Result
	for _, id := range ids {
		choice, err := term.strategyNamed(id)
		if err != nil {
			return nil, err
		}
		if nearest := overview.Nearest.For(choice); besideReal && nearest.Preset != choice.Preset {
			choice = nearest
			term.note(overview.Nearest.About(overview.Agent))
		}
		result, err := session.Compact(c.cut(), choice)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

func (c *forgottenCommand) remind(term *terminal, session *core.Session, recorded []view.Compaction) error {
	reminder, err := session.Reminder(c.cut())
	switch {
	case err != nil:
		return err
	case len(recorded) == 0:
		return errors.New("the transcript records no compaction up to there, so there is nothing to remind the agent of")
	case reminder == "":
		term.note("Nothing that still holds was found missing from the agent's context.")
	}
	if c.JSON {
		return printJSON(term, map[string]string{"reminder": reminder})
	}
	return term.print(reminder)
}

type findReport struct {
	Answers []findAnswer    `json:"answers"`
	Errors  []view.APIError `json:"errors,omitempty"`
}

// findAnswer is one compaction's answer to --find.
type findAnswer struct {
	Strategy string `json:"strategy,omitempty"`
	Line     int    `json:"line,omitempty"` // of a recorded compaction
	view.Lookup
	title string
}

func (c *forgottenCommand) find(term *terminal, session *core.Session, recorded []view.Compaction, results []*core.Result) error {
	text := term.files.mask(*c.Find) // as the session has it
	var answers []findAnswer
	for i, r := range recorded {
		kept, err := session.Kept(i, text)
		if err != nil {
			return err
		}
		answers = append(answers, findAnswer{Line: r.Line, Lookup: kept, title: recordedTitle(r)})
	}
	for _, result := range results {
		kept, err := result.Keeps(text)
		if err != nil {
			return err
		}
		trace := result.Trace()
		answers = append(answers, findAnswer{Strategy: trace.Strategy, Lookup: kept, title: trace.Name + ", " + cutName(int(c.At))})
	}
	apiErrors := session.FindErrors(text)
	if c.JSON {
		return printJSON(term, findReport{answers, apiErrors})
	}
	var out strings.Builder
	for _, answer := range answers {
		fmt.Fprintf(&out, "%s: %s\n  %s\n", answer.title, answer.Verdict, answer.Sentence())
		if answer.Passage != "" {
			fmt.Fprintf(&out, "  In %s: %s\n", answer.Where, answer.Passage)
		}
		if answer.Source != nil && answer.Verdict != view.Verbatim {
			fmt.Fprintf(&out, "  It was in %s.\n", answer.Source)
		}
	}
	for _, e := range apiErrors {
		fmt.Fprintf(&out, "%s: %s\n", e.Title(), e.Text)
	}
	return term.print(out.String())
}
