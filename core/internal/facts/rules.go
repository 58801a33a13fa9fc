package facts

import (
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// readRules makes one fact of a whole file of project rules, as agents put it back whole or not at all.
func readRules(b *builder) reader {
	return func(item *transcript.Item) {
		if item.Topic != transcript.Rules {
			return
		}
		if opening := clip.Line(item.Text, 80); opening != "" {
			b.state(item, item.Label+opening, Fact{Kind: view.RulesFact, Text: item.Label + ": " + clip.Line(item.Text, 200), Quote: item.Text})
		}
	}
}
