// Package omo models oh-my-opencode, a plugin that runs on top of opencode, and reads and writes its config file.
package omo

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/opencode"
	"carryover/core/internal/strategy/steps"
	"carryover/core/internal/summary"
	"carryover/core/transcript"
	"carryover/core/view"
)

// The plugin's hooks. Each is a switch, which disabled_hooks turns off.
const (
	truncatorHook  = "tool-output-truncator"
	preemptiveHook = "preemptive-compaction"
	injectorHook   = "compaction-context-injector"
	overflowHook   = "anthropic-context-window-limit-recovery"
	recoveryHook   = "session-recovery"
)

// Strategy is opencode's, with the plugin.
var Strategy = compact.Strategy{
	ID: "oh-my-opencode", Name: "oh-my-opencode", Extends: opencode.Strategy.ID, ConfigFile: configName,
	About: "opencode with the plugin's options: compact early, truncate, and recover from a refusal.",
	Parameters: slices.Concat([]view.Parameter{
		{Key: "preemptive_compaction_threshold", Default: 0.85, Min: 0.5, Max: 0.95, Fraction: true, Source: compact.Documented,
			About: "Share of the window at which it compacts: 0.75 to 0.8 is early, 0.9 to 0.95 late. Newer releases have dropped it."},
		compact.Switch("truncate_all_tool_outputs", 0, compact.Documented,
			"Truncate the output of every tool, not only of Grep, Glob, LSP and AST-grep."),
		compact.Switch("dcp_for_compaction", 0, compact.Documented,
			"On overflow, first prune duplicate calls, superseded writes, old errors and old outputs. Newer releases have dropped it."),
		compact.Switch("aggressive_truncation", 0, compact.Documented,
			"On overflow, cut the largest outputs; failing that summarise; failing that revert."),
		compact.Switch("auto_resume", 0, compact.Documented,
			"After repairing a thinking-block error, take the last user message and continue. Newer releases have dropped it."),
		compact.Switch("preemptive_compaction", 1, compact.Documented, "Use the threshold at all."),
		compact.Switch("deduplication.enabled", 1, compact.Documented, "Prune all but the last of identical calls."),
		compact.Switch("supersede_writes.enabled", 1, compact.Documented, "Prune a write whose file was read later."),
		compact.Switch("supersede_writes.aggressive", 0, compact.Documented, "Do not spare the last write to each file."),
		compact.Switch("purge_errors.enabled", 1, compact.Documented, "Prune old failed calls."),
		compact.Number("purge_errors.turns", 5, 1, 20, compact.Documented, "Replies after which an error is old."),
		compact.Switch("old_outputs.enabled", 1, compact.Documented, "Prune old outputs. The plugin documented this, but never built it."),
		compact.Number("old_outputs.turns", 10, 1, 1000, compact.Chosen, "Replies after which an output is old."),
		compact.Switch("turn_protection.enabled", 1, compact.Documented,
			"Never prune the newest replies. The plugin declared this, but never applied it."),
		compact.Number("turn_protection.turns", 3, 1, 10, compact.Documented, "Replies that are protected."),
		compact.Switch(truncatorHook, 1, compact.Documented, "The hook that truncates outputs; off if it is in disabled_hooks."),
		compact.Switch(preemptiveHook, 1, compact.Documented, "The hook that watches the threshold."),
		compact.Switch(injectorHook, 1, compact.Documented, "The hook that adds five demands to a preemptive summary's request."),
		compact.Switch(overflowHook, 1, compact.Documented, "The hook that answers an overflow. Without it, opencode does."),
		compact.Switch(recoveryHook, 1, compact.Documented, "The hook that repairs a refused history."),
		compact.Switch("claude_only", 0, compact.Documented, "Apply the threshold only to Claude models, as the plugin's code did."),
		compact.Switch("opencode_trigger", 0, compact.Documented,
			"Let opencode's own trigger fire first where it is lower, as it does unless compaction.auto is false."),
		compact.Number("preemptive_minimum", 50_000, 0, view.MaxTokens, compact.Documented, "Used tokens below which the threshold never fires."),
		compact.Number("cooldown", 60, 0, 86_400, compact.Documented, "Seconds after a compaction in which the threshold does not fire."),
		compact.Number("truncator_tokens", 50_000, 1, view.MaxTokens, compact.Documented,
			"Most tokens of one output; less if that is over half the room left."),
		compact.Number("truncation_target", 50, 1, 100, compact.Documented, "Percent of the window that aggressive truncation aims for."),
	}, opencode.Parameters),
	Presets: []compact.Preset{
		{ID: "documented", About: "What the plugin's manual promised at the end of 2025."},
		{
			ID:    "as-built",
			About: "Nearer to its code then: pruning is on unless refused, the threshold is for Claude alone, and opencode may fire first.",
			Values: map[string]float64{
				"dcp_for_compaction": 1, "old_outputs.enabled": 0, "turn_protection.enabled": 0, "claude_only": 1, "opencode_trigger": 1,
			},
		},
	},
	Trigger: trigger,
	Steps: []compact.Step{
		{ID: steps.Notice.ID, Job: compact.Notice, Title: steps.Notice.Title, Run: notice},
		{ID: "repair", Job: compact.Offload, Title: "Repair a stuck session", Run: repair},
		opencode.CutStep,
		{ID: "truncate", Job: compact.Offload, Title: "Cut long tool results", Run: truncate},
		{ID: "prune", Job: compact.Offload, Title: "Clear old tool results", Run: opencode.Prune},
		{ID: "dcp", Job: compact.Offload, Title: "Clear outdated tool calls", Run: pruneStale},
		{ID: "old-outputs", Job: compact.Offload, Title: "Clear results by age (never built)", Run: pruneOld},
		{ID: "largest", Job: compact.Offload, Title: "Clear the largest tool results", Run: cutLargest},
		{ID: "skip", Job: compact.Boundary, Title: "Build on the last summary", Run: ifSummarising(opencode.Skip)},
		{ID: "tail", Job: compact.Boundary, Title: "Keep the latest messages", Run: ifSummarising(opencode.Tail)},
		{ID: "cap", Job: compact.Offload, Title: "Cut what the summariser sees", Run: ifSummarising(opencode.Cap)},
		{ID: "summarise", Job: compact.Apply, Title: "Summarise the rest", Run: ifSummarising(summarise)},
		{ID: "revert", Job: compact.Apply, Title: "Undo the last turn", Run: revert},
		{ID: "continue", Job: compact.Preserve, Title: "Tell the agent to go on", Run: goOn},
	},
	Routine:  map[string]compact.CheckPoint{opencode.CutStep.ID: compact.OnArrival, "truncate": compact.OnArrival, "prune": compact.AfterTurn},
	Settings: settings(),
}

// settings are opencode's and the plugin's own.
func settings() map[string]compact.Setting {
	option := func(key, value string) string {
		setting := `{"experimental": {"` + key + `": ` + value + "}}"
		if isDropped(key) {
			return "// " + oldConfigName + "\n" + setting
		}
		return "// .omo/" + configName + "\n" + `{"` + ownSection + `": ` + setting + "}"
	}
	all := maps.Clone(opencode.Strategy.Settings)
	all["preemptive_compaction_threshold"] = func(share float64, _ int) string {
		return option("preemptive_compaction_threshold", strconv.FormatFloat(share, 'g', -1, 64))
	}
	for _, key := range []string{"truncate_all_tool_outputs", "dcp_for_compaction", "aggressive_truncation"} {
		all[key] = compact.SwitchSetting(option(key, "%t"))
	}
	return all
}

func trigger(c *compact.Context) compact.Decision {
	d := opencode.Trigger(c)
	if threshold, inactive := preemptiveThreshold(c); inactive != "" {
		d.Limit = "opencode's own, since " + inactive
	} else if c.On("opencode_trigger") && d.Threshold <= threshold {
		d.Limit = "opencode's own, which comes before the plugin's " + view.Number(threshold)
	} else if own := preemptiveDecision(c, threshold); own.Fires && coolingDown(c) {
		d.Limit = "opencode's own, since the plugin has only just compacted"
	} else {
		d = own
	}
	_, overflows := providerLimit(c)
	d.Fires = d.Count >= d.Threshold || overflows
	return d
}

// preemptiveThreshold is the preemptive trigger in tokens, or the reason why there is none.
func preemptiveThreshold(c *compact.Context) (tokens int, inactive string) {
	const rounding = 1e-6 // 0.57 × 100 is just under 57
	share := int(c.Fraction("preemptive_compaction_threshold")*float64(c.Cut.Window) + rounding)
	switch least := c.Value("preemptive_minimum"); {
	case !c.On("preemptive_compaction") || !c.On(preemptiveHook):
		return 0, "the plugin's early compaction is off"
	case c.On("claude_only") && !strings.Contains(strings.ToLower(c.Transcript.Model), "claude"):
		return 0, "the threshold is only for Claude models"
	case least >= c.Cut.Window:
		return 0, "the plugin waits for " + view.Number(least) + " tokens"
	default:
		return max(share, least), ""
	}
}

func preemptiveDecision(c *compact.Context, threshold int) compact.Decision {
	percent := 100 * c.Fraction("preemptive_compaction_threshold")
	d := compact.Decision{Counted: steps.Estimated, Limit: fmt.Sprintf("%.4g%% of the window", percent)}
	if d.Count, d.Threshold = c.Size.Total(), threshold; threshold == c.Value("preemptive_minimum") {
		d.Limit = "the least at which it acts"
	}
	if _, usage, ok := c.LastUsage(); ok {
		d.Count = max(0, usage.Prompt-usage.CacheWrite+usage.Output-usage.Reasoning)
		d.Counted = "the last recorded size, without reasoning or what was newly cached"
	}
	d.Fires = d.Count >= d.Threshold
	return d
}

// now is the time of the newest item, or zero where the transcript has none.
func now(c *compact.Context) (newest time.Time) {
	for _, e := range c.Entries {
		if e.Item.Time.After(newest) {
			newest = e.Item.Time
		}
	}
	return newest
}

func coolingDown(c *compact.Context) bool {
	since := now(c).Add(-time.Duration(c.Value("cooldown")) * time.Second)
	return slices.ContainsFunc(c.Entries, func(e compact.Entry) bool {
		return e.Item.Kind == transcript.Summary && !e.Item.Time.IsZero() && e.Item.Time.After(since)
	})
}

func notice(c *compact.Context) compact.Outcome {
	d := c.Decision
	if defect := findDefect(c); defect.cause != "" && !d.Fires && c.On(recoveryHook) && c.HasStep("repair") {
		note := fmt.Sprintf("%s It is %s tokens short of compacting, so it needs a repair and no summary.",
			defect.sentence(), view.Number(d.Threshold-d.Count))
		return compact.Outcome{Brief: "stuck", Note: note}
	}
	outcome := steps.Notice.Run(c)
	addClause := func(clause string) { outcome.Note = strings.TrimSuffix(outcome.Note, ".") + "; " + clause + "." }
	threshold, inactive := preemptiveThreshold(c)
	if _, overflows := providerLimit(c); overflows && d.Count >= d.Threshold {
		outcome.Brief = "too large to send"
		addClause("the next request is too large, so it tries the steps below in turn")
	}
	if inactive != "" || d.Threshold != threshold {
		return outcome
	}
	if own := opencode.Trigger(c).Threshold; own < threshold {
		addClause("opencode itself would compact first, at " + view.Number(own) + ", unless compaction.auto is false")
	}
	if d.Fires && now(c).IsZero() {
		addClause("the file has no times, so the wait between compactions is ignored")
	}
	return outcome
}

// ifSummarising runs one of opencode's steps, unless the plugin has made a summary needless.
func ifSummarising(step func(*compact.Context) compact.Outcome) func(*compact.Context) compact.Outcome {
	return func(c *compact.Context) compact.Outcome {
		switch {
		case !c.Decision.Fires && c.Acted("repair"):
			return compact.Skipped("not needed", "The repair was all that it needed, so the history stays word for word.")
		case cutEnough(c):
			return compact.Skipped("not needed", "The steps above brought it down to about %s tokens, which is enough, so no summary is needed.",
				view.Number(c.Size.Total()))
		}
		return step(asOpencode(c))
	}
}

// asOpencode is the context as opencode sees it when the plugin asks for a compaction:
// its own usable size, and no refused turn to replay.
func asOpencode(c *compact.Context) *compact.Context {
	asked := *c
	asked.Decision.Threshold = opencode.Trigger(c).Threshold
	asked.Decision.Count = asked.Decision.Threshold
	if opencode.Overflows(c) && !c.On(overflowHook) {
		asked.Decision.Count-- // refused under its trigger, so opencode answers that itself
	}
	return &asked
}

// preemptiveTemplate is opencode's, with the demands that the plugin adds ahead of a preemptive summary.
var preemptiveTemplate = func() *summary.Template {
	template := *summary.Opencode
	template.Prompt.System += "\n\nCover five things: the user's requests in their own words, the end goal, " +
		"the work that is finished, the work that remains, and what must not be done, with the approaches that failed."
	return &template
}()

func summarise(c *compact.Context) compact.Outcome {
	write := opencode.Summarise
	injects := c.On(injectorHook) && c.On(preemptiveHook) && c.On("preemptive_compaction")
	if c.Decision.Fires && injects && !c.On("legacy_prompt") && !answersOverflow(c) {
		write = func(c *compact.Context) compact.Outcome { return opencode.SummariseTo(c, preemptiveTemplate) }
	}
	outcome := write(c)
	if outcome.Warning == opencode.RequestTooLarge && answersOverflow(c) && c.On("aggressive_truncation") && c.HasStep("revert") {
		return compact.Skipped("fails", "The summary request is itself larger than the window of %s, so both attempts fail.",
			view.Number(c.Cut.Window))
	}
	for _, item := range outcome.Rebuild {
		if item.ID == compact.Unnumbered {
			item.Time = now(c) // starts the cooldown
		}
	}
	return outcome
}

func goOn(c *compact.Context) compact.Outcome {
	_, overflows := providerLimit(c)
	switch {
	case c.Acted("revert"):
		return compact.Skipped("waits for you",
			"After undoing a turn the plugin sends nothing: your last message is gone, and you must say what comes next.")
	case c.Summarised() && (c.Decision.Fires || !c.Acted("repair")):
		return opencode.Continue(asOpencode(c))
	case c.Acted("repair") && c.On("auto_resume"):
		return resume(c)
	case c.Acted("repair"):
		return compact.Skipped("waits for you", "The setting auto_resume is off, so the repaired session waits for your next message.")
	case c.Acted(overflowSteps...) && (!overflows || cutEnough(c)):
		return compact.Outcome{
			Rebuild: steps.WithMessage(c, transcript.Continue, "continue", "Continue"),
			Brief:   "1 message added", Note: "The context fits again, so the plugin tells the agent to go on.",
		}
	}
	return compact.Skipped("not needed", "Nothing interrupted the agent that it could now go on with.")
}
