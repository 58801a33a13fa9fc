package codex

import (
	"fmt"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// shellLimit is the model's own limit, to which the history adds a fifth.
func shellLimit(c *compact.Context) int { return c.Value("output_limit") * 5 / 6 }

// outputLimit is how many tokens of a result Codex keeps, and how many more bytes one has if it has been cut already.
func outputLimit(c *compact.Context, e compact.Entry) (tokens, spare int) {
	const marker, shellHeader, mcpHeaderTokens = 64, 256, 9
	own := c.Transcript.Agent == "Codex"
	if own || e.Text != e.Item.Original() {
		spare = marker
	}
	switch tool := e.Item.Tool; {
	case tool.Class == transcript.ShellTool && own:
		return shellLimit(c), shellHeader
	case tool.Class == transcript.ShellTool:
		return shellLimit(c), spare
	case strings.HasPrefix(tool.Name, "mcp__") && !own:
		return max(1, c.Value("output_limit")-mcpHeaderTokens), spare
	}
	return c.Value("output_limit"), spare
}

// storedOutput is a result as it enters Codex's history.
func storedOutput(c *compact.Context, e compact.Entry) string {
	limit, spare := outputLimit(c, e)
	if len(e.Text) <= 4*limit+spare {
		return e.Text
	}
	return clip.MiddleTokens(e.Text, limit)
}

func cutOutputs(c *compact.Context) compact.Outcome {
	var changes []compact.Change
	for _, e := range compact.Results(c.Entries) {
		if text := storedOutput(c, e); text != e.Text {
			limit, _ := outputLimit(c, e)
			changes = append(changes, compact.Replace(e, text, view.Shortened,
				fmt.Sprintf("%s tokens by its count, so cut in the middle to %s", view.Number(clip.CodexTokens(len(e.Text))), view.Number(limit))))
		}
	}
	limits := fmt.Sprintf("%s tokens by its count for a command, %s for other tools",
		view.Number(shellLimit(c)), view.Number(c.Value("output_limit")))
	if len(changes) == 0 {
		return compact.Skipped("none too long", "No tool result is over its limit (%s).", limits)
	}
	return compact.Outcome{
		Changes: changes, Brief: view.Plural(len(changes), "result") + " cut short",
		Note: fmt.Sprintf("Cut the middle out of %s, keeping both ends. The limits: %s.", view.Plural(len(changes), "result"), limits),
	}
}
