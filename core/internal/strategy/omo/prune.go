package omo

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/steps"
	"carryover/core/transcript"
	"carryover/core/view"
)

// protectedTools are never pruned, and neither is any agent's plan.
var protectedTools = []string{"task", "agent", "lsp_rename", "lsp_code_action_resolve", "session_read", "session_write", "session_search"}

// toolUse is a call that has its result.
type toolUse struct {
	call     compact.Entry
	failed   bool
	age      int // in replies; 0 in the last one
	prunable bool
}

func toolUses(c *compact.Context) []toolUse {
	var uses []toolUse
	answers, ages := map[*transcript.Tool]*transcript.Item{}, map[int]int{}
	for _, e := range slices.Backward(c.Entries) {
		item := e.Item
		if _, known := ages[item.Request]; !known && item.FromModel() {
			ages[item.Request] = len(ages)
		}
		if item.Kind == transcript.Result {
			answers[item.Tool] = item
		} else if answer := answers[item.Tool]; answer != nil && item.Kind == transcript.Call {
			age := ages[item.Request]
			protected := item.Tool.Class == transcript.PlanTool ||
				slices.Contains(protectedTools, strings.ToLower(item.Tool.Name)) || c.Protects(item.Tool) ||
				c.On("turn_protection.enabled") && age < c.Value("turn_protection.turns")
			uses = append(uses, toolUse{e, answer.Failed, age, !protected})
		}
	}
	slices.Reverse(uses)
	return uses
}

// staleRules run in this order. Each reports which of the uses are stale.
var staleRules = []struct {
	key, noun, reason string
	find              func(*compact.Context, []toolUse) func(toolUse) bool
}{
	{"deduplication.enabled", "duplicate call", "the same call was made again later", duplicateCalls},
	{"supersede_writes.enabled", "outdated write", "its file was read again later", supersededWrites},
	{"purge_errors.enabled", "old error", "an old error", oldErrors},
}

func duplicateCalls(_ *compact.Context, uses []toolUse) func(toolUse) bool {
	repeated, newest := map[*transcript.Item]bool{}, map[string]*transcript.Item{}
	for _, use := range uses {
		signature := use.call.Item.Tool.Name + " " + sortedKeys(use.call.Item.Text)
		repeated[newest[signature]], newest[signature] = true, use.call.Item
	}
	return func(use toolUse) bool { return repeated[use.call.Item] }
}

// sortedKeys writes JSON with its keys sorted at every depth, and leaves any other input as it is.
func sortedKeys(input string) string {
	decoder := json.NewDecoder(strings.NewReader(input))
	decoder.UseNumber()
	var value map[string]any
	if view.JSONDeeperThan(input, view.MaxDepth) || decoder.Decode(&value) != nil || decoder.More() {
		return input
	}
	sorted, _ := json.Marshal(value) // what was decoded can be encoded
	return string(sorted)
}

func supersededWrites(c *compact.Context, uses []toolUse) func(toolUse) bool {
	lastRead, lastWrite := map[string]int{}, map[string]*transcript.Item{}
	for _, use := range uses {
		for _, path := range use.call.Item.Tool.Paths {
			switch {
			case use.failed:
			case use.call.Item.Tool.Class == transcript.EditTool:
				lastWrite[path] = use.call.Item
			default:
				lastRead[path] = use.age
			}
		}
	}
	return func(use toolUse) bool {
		tool := use.call.Item.Tool
		return tool.Class == transcript.EditTool && len(tool.Paths) > 0 && !slices.ContainsFunc(tool.Paths, func(path string) bool {
			age, read := lastRead[path]
			return !read || age >= use.age || lastWrite[path] == use.call.Item && !c.On("supersede_writes.aggressive")
		})
	}
}

func oldErrors(c *compact.Context, _ []toolUse) func(toolUse) bool {
	return func(use toolUse) bool { return use.failed && use.age >= c.Value("purge_errors.turns") }
}

// prunedInput keeps what the call was about, so that the history still reads.
func prunedInput(tool *transcript.Tool) string {
	input, _ := json.Marshal(map[string]string{"pruned": tool.Target}) // strings always encode
	return string(input)
}

func pruneStale(c *compact.Context) compact.Outcome {
	if outcome, skip := skipUnlessOverflow(c, "dcp_for_compaction"); skip {
		return outcome
	}
	uses, reasons := toolUses(c), map[*transcript.Tool]string{}
	var changes []compact.Change
	for _, rule := range staleRules {
		if !c.On(rule.key) {
			continue
		}
		isStale := rule.find(c, uses)
		for _, use := range uses {
			if tool := use.call.Item.Tool; use.prunable && reasons[tool] == "" && isStale(use) {
				reasons[tool] = rule.reason
				if input := prunedInput(tool); 2*len(input) < len(use.call.Text) {
					changes = append(changes, compact.Replace(use.call, input, view.Shortened, rule.reason))
				}
			}
		}
	}
	outputs, _ := steps.ClearOutputs(c.Entries, reasons)
	changes = append(changes, outputs...)

	counted, counts := map[*transcript.Tool]bool{}, map[string]int{}
	for _, change := range changes {
		if !counted[change.Item.Tool] {
			counted[change.Item.Tool] = true
			counts[change.Reason]++
		}
	}
	var found []string
	for _, rule := range staleRules {
		if n := counts[rule.reason]; n > 0 {
			found = append(found, view.Plural(n, rule.noun))
		}
	}
	if len(found) == 0 {
		return compact.Skipped("none outdated", "There is no duplicate call, outdated write or old error that it may clear.")
	}
	return compact.Outcome{
		Changes: changes, Brief: view.Plural(len(counted), "call") + " cleared",
		Note: "Cleared " + strings.Join(found, ", ") + ". A placeholder stands for each result.",
	}
}

func pruneOld(c *compact.Context) compact.Outcome {
	const neverBuilt = " The plugin documented this rule, but never built it."
	if outcome, skip := skipUnlessOverflow(c, "dcp_for_compaction"); skip {
		return outcome
	}
	if !c.On("old_outputs.enabled") {
		return compact.Skipped("off", "The setting old_outputs.enabled is off."+neverBuilt)
	}
	turns, reasons := c.Value("old_outputs.turns"), map[*transcript.Tool]string{}
	age := "at least " + view.Plural(turns, "turn") + " old"
	for _, use := range toolUses(c) {
		if use.prunable && !use.failed && use.age >= turns {
			reasons[use.call.Item.Tool] = age + "; its call stays, and can be run again"
		}
	}
	changes, pruned := steps.ClearOutputs(c.Entries, reasons)
	if pruned == 0 {
		return compact.Skipped("none old enough", "No tool result that it may clear is %s."+neverBuilt, age)
	}
	return compact.Outcome{
		Changes: changes, Brief: view.Plural(pruned, "result") + " cleared",
		Note: fmt.Sprintf("Cleared %s %s, where a turn is one reply."+neverBuilt, view.Plural(pruned, "tool result"), age),
	}
}
