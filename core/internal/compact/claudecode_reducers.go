package compact

import (
	"fmt"
	"strings"

	"carryover/core/internal/reference"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

const claudeCutMarker = " characters truncated] ..."

func claudeOffload(c *Context) Outcome {
	var changes []Change
	previews := 0
	for _, e := range where(c.Entries, func(e Entry) bool { return e.Item.Kind == transcript.Result }) {
		key := claudeLimitKey(e.Item)
		if key == "" {
			continue
		}
		length, limit := e.length(), c.Value(key)
		reason := fmt.Sprintf("%s characters, over the limit of %s", view.Number(length), view.Number(limit))
		switch {
		case length <= limit:
		case key != "shell_error_limit":
			if text := claudePreview(c, e, length); len(text) < len(e.Text) {
				changes, previews = append(changes, replace(e, text, view.Offloaded, reason)), previews+1
			}
		case length > limit+200 || !strings.Contains(e.Text, claudeCutMarker): // not cut already
			text := fmt.Sprintf("%s\n\n... [%d%s\n\n%s", clip.Head(e.Text, limit/2), length-limit, claudeCutMarker, clip.Tail(e.Text, limit-limit/2))
			changes = append(changes, replace(e, text, view.Shortened, reason+" for a failed command"))
		}
	}
	limits := fmt.Sprintf("%s characters for a command, %s if it failed, %s for a search, %s for other tools; reads are exempt",
		view.Number(c.Value("shell_limit")), view.Number(c.Value("shell_error_limit")), view.Number(c.Value("search_limit")), view.Number(c.Value("result_limit")))
	if len(changes) == 0 {
		return skipped("none too large", "No result is over its limit (%s).", limits)
	}
	var did []string
	if previews > 0 {
		did = append(did, view.Plural(previews, "oversized result")+" to a reference and a preview")
	}
	if failures := len(changes) - previews; failures > 0 {
		did = append(did, "the output of "+view.Plural(failures, "failed command")+" to its two ends")
	}
	return Outcome{
		Changes: changes, Brief: view.Plural(len(changes), "result"),
		Note: fmt.Sprintf("Shrank %s. The limits: %s.", strings.Join(did, ", and "), limits),
	}
}

func claudeLimitKey(result *transcript.Item) string {
	switch class := result.Tool.Class; {
	case class == transcript.ReadTool:
		return ""
	case class == transcript.ShellTool && result.Failed:
		return "shell_error_limit"
	case class == transcript.ShellTool:
		return "shell_limit"
	case class == transcript.SearchTool:
		return "search_limit"
	}
	return "result_limit"
}

// claudePreview refers to the transcript, where the real one names a file that it saved.
func claudePreview(c *Context, e Entry, length int) string {
	preview := clip.Head(e.Text, c.Value("preview"))
	if end := strings.LastIndexByte(preview, '\n'); end > len(preview)/2 {
		preview = preview[:end]
	}
	return fmt.Sprintf("<persisted-output>\nOutput too large (%.1fKB). %s\n\nPreview (first %.0fKB):\n%s\n...\n</persisted-output>",
		float64(length)/1024, reference.Item(e.Item, c.Name), float64(c.Value("preview"))/1024, preview)
}

// claudeClearable reports whether a tool's results count towards clearing. Web
// searches do: one recorded total adds up only with them.
func claudeClearable(tool *transcript.Tool) bool {
	return tool != nil && (tool.Class != transcript.PlanTool && tool.Class != transcript.OtherTool || strings.EqualFold(tool.Name, "WebSearch"))
}

// claudeClearsEarly goes by the last usage alone: two recorded clearings came straight after it first passed 135,000.
func claudeClearsEarly(c *Context) bool {
	early := c.Value("clear_early")
	return early > 0 && min(c.Past.Usage.Prompt, c.Size.Total()) >= claudeTrigger(c).Threshold-early
}

func claudeClear(c *Context) Outcome {
	if !c.On("clear") {
		return skipped("off", "Clearing is off, as in release 2.1.358, which was never seen to clear a result.")
	}
	if c.routine() && !claudeClearsEarly(c) {
		return Outcome{Skipped: true}
	}
	results := where(c.Entries, func(e Entry) bool {
		return (e.Item.Kind == transcript.Result || e.Item.Kind == transcript.Media) && claudeClearable(e.Item.Tool) && e.Text != clip.Cleared
	})
	total := 0
	for _, e := range results {
		total += claudeTokens(e)
	}
	protect, unread := c.Value("clear_protect"), lastRequest(c.Entries)
	var changes []Change
	saved, cleared := 0, 0
	for i, e := range results {
		partOfLast := i > 0 && results[i-1].Item.Tool == e.Item.Tool
		if !partOfLast && (total-saved <= protect || e.Item.Request == unread) {
			break
		}
		if saved += claudeTokens(e); !partOfLast {
			cleared++
		}
		changes = append(changes, replace(e, clip.Cleared, view.Offloaded,
			fmt.Sprintf("older than the newest %s tokens of results; its call stays, and can be run again", view.Number(protect))))
	}
	switch {
	case total <= protect:
		return skipped("none old enough", "Results hold %s tokens, and the newest %s are never cleared.", view.Number(total), view.Number(protect))
	case len(changes) == 0:
		return skipped("none old enough", "Results hold %s tokens, but all of them answer the last reply, and the model has yet to read them.", view.Number(total))
	case saved < c.Value("clear_minimum"):
		return skipped("too little to gain", "Results hold %s tokens. Clearing all but the newest %s would save %s, short of the %s that makes it worthwhile.",
			view.Number(total), view.Number(protect), view.Number(saved), view.Number(c.Value("clear_minimum")))
	}
	return Outcome{
		Changes: changes, Brief: view.Plural(cleared, "result"),
		Note: fmt.Sprintf("Cleared %s (%s tokens by its count) to keep the newest within %s. This rule is fitted to three recorded clearings.",
			view.Plural(cleared, "old result"), view.Number(saved), view.Number(protect)),
	}
}
