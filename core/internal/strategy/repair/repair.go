// Package repair makes the smallest change after which a provider takes a history again.
package repair

import (
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/provider"
	"carryover/core/internal/strategy/steps"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Strategy mends a stuck session. It is no way to compact, so nothing compares it unless asked to.
var Strategy = compact.Strategy{
	ID: view.RepairStrategy, Name: "Repair",
	About:   "For a stuck session: mend or remove what the provider refuses, keep all the rest, and never summarise.",
	Presets: []compact.Preset{{ID: "default", About: "The smallest change."}},
	Trigger: trigger,
	Steps: []compact.Step{
		{ID: steps.Notice.ID, Job: compact.Notice, Title: "Check whether it is stuck", Run: notice},
		{ID: "mend", Job: compact.Offload, Title: "Mend what is refused", Run: mend},
		{ID: "fit", Job: compact.Offload, Title: "Make it fit", Run: fit},
	},
}

// NotStuck is the warning of a run that changes nothing.
const NotStuck = "There is nothing to repair: the session is not stuck, so every item stays as it is."

func stuckOn(c *compact.Context) provider.Stuck {
	if c.Past != nil { // a replay's next reply is fixed, so it cannot be stuck
		return provider.Stuck{}
	}
	return provider.StuckAt(c.Transcript, c.Point)
}

func trigger(c *compact.Context) compact.Decision {
	d := compact.Decision{Counted: "an estimate", Limit: "the window"}
	d.Count, d.Threshold = c.Size.Total(), c.Cut.Window
	d.Fires = d.Count > d.Threshold || stuckOn(c).Cause != ""
	return d
}

func notice(c *compact.Context) compact.Outcome {
	switch stuck := stuckOn(c); {
	case stuck.Cause != "":
		return compact.Outcome{
			Brief: "stuck", Note: fmt.Sprintf("At %s a request was refused for %s, and no reply has come since.", stuck.Place(), stuck.Cause),
		}
	case c.Decision.Fires:
		return compact.Outcome{Brief: "too long", Note: "No request has been refused, but the history is larger than the window."}
	}
	return compact.Outcome{Brief: "not stuck", Note: "The session is not stuck, and fits its window."}
}

// faults lists what the session is stuck on, and what it would be stuck on next.
func faults(c *compact.Context) []provider.Fault {
	if c.Past != nil {
		return nil
	}
	context := compact.Plain(c.Entries)
	found := slices.Concat(provider.Among(context, provider.Blame(c.Transcript, c.Point)), provider.ThinkingAhead(c.Transcript, context))
	found = append(found, provider.Ahead(c.Transcript, provider.Mend(context, found))...)
	seen := map[*transcript.Item]provider.Cause{}
	return slices.DeleteFunc(provider.Among(context, found), func(f provider.Fault) bool {
		twice := f.Cause.IsLike(seen[f.Item])
		seen[f.Item] = f.Cause
		return twice
	})
}

func mend(c *compact.Context) compact.Outcome {
	found := faults(c)
	if len(found) == 0 {
		outcome := compact.Skipped("nothing to mend", "No message is known to be at fault.")
		if !c.Decision.Fires {
			outcome.Warning = NotStuck
		} else if _, tooLong := limit(c); !tooLong {
			outcome.Warning = "No item is known to be at fault, so all of them stay. An export writes them afresh, which may be enough."
		}
		return outcome
	}
	outcome := steps.Mend(c, found)
	outcome.Brief, outcome.Note = view.Plural(len(found), "item")+" mended", strings.Join(provider.Describe(found), " ")
	outcome.Warning = outcome.Note
	// What is removed has no place in which a marker could stand.
	if at := slices.IndexFunc(found, provider.Fault.Removes); at >= 0 {
		marker := "[Left out of the messages above, since the provider refuses it: " + string(found[at].Cause) + ".]"
		outcome.Rebuild = append(outcome.Rebuild, compact.NewItem(transcript.Injected, "", "repair", marker))
	}
	return outcome
}
