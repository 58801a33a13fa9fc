package claudecode

import (
	"fmt"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/reference"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

func offloadLarge(c *compact.Context) compact.Outcome {
	var changes []compact.Change
	previews := 0
	for _, e := range compact.Results(c.Entries) {
		key := limitKey(e.Item)
		if key == "" {
			continue
		}
		length, unit, limit := e.Length(), "characters", c.Value(key)
		if key == "shell_limit" {
			length, unit = len(e.Text), "bytes"
		}
		reason := fmt.Sprintf("%s %s, over the limit of %s", view.Number(length), unit, view.Number(limit))
		switch {
		case length <= limit:
		case key != "shell_error_limit":
			if text := withPreview(c, e, length); len(text) < len(e.Text) {
				changes, previews = append(changes, compact.Replace(e, text, view.Offloaded, reason)), previews+1
			}
		default:
			if text := failedOutput(c, e.Text); text != e.Text {
				changes = append(changes, compact.Replace(e, text, view.Shortened, reason+" for a failed command"))
			}
		}
	}
	limits := fmt.Sprintf("%s bytes for a command, %s characters if it failed, %s for a search, %s for other tools; none for reading a file",
		view.Number(c.Value("shell_limit")), view.Number(c.Value("shell_error_limit")),
		view.Number(c.Value("search_limit")), view.Number(c.Value("result_limit")))
	if len(changes) == 0 {
		return compact.Skipped("none too large", "No tool result is over its limit (%s).", limits)
	}
	var did []string
	if previews > 0 {
		did = append(did, view.Plural(previews, "large result")+" to a preview that says where the rest is")
	}
	if failures := len(changes) - previews; failures > 0 {
		did = append(did, "the output of "+view.Plural(failures, "failed command")+" to its start and end")
	}
	return compact.Outcome{
		Changes: changes, Brief: view.Plural(len(changes), "result") + " cut short",
		Note: fmt.Sprintf("Shrank %s. The limits: %s.", strings.Join(did, ", and "), limits),
	}
}

// failedOutput keeps both ends, but only of what a command may print at all: the end of a longer output is lost.
func failedOutput(c *compact.Context, text string) string {
	const spare, exitLine = 1024, len("Exit code 1\n")
	limit, unstated := c.Value("shell_error_limit"), exitLine
	if strings.HasPrefix(text, "Exit code ") {
		unstated = 0
	}
	end := min(len(text), max(limit, c.Value("shell_limit"))+exitLine-unstated)
	printed := strings.TrimSpace(strings.ToValidUTF8(text[:end], "\uFFFD"))
	length := unstated + clip.Units(printed)
	if length <= limit+spare && len(text)-end <= spare {
		return text
	} else if length <= limit+spare {
		return fmt.Sprintf("%s\n\n... [%d characters truncated] ...", printed, clip.Units(text[end:]))
	}
	return fmt.Sprintf("%s\n\n... [%d characters truncated] ...\n\n%s",
		clip.Head(printed, limit/2-unstated), length-limit, clip.Tail(printed, limit-limit/2))
}

func limitKey(result *transcript.Item) string {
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

// withPreview refers to the transcript, where the real one names a file that it saved.
func withPreview(c *compact.Context, e compact.Entry, length int) string {
	preview := clip.Head(e.Text, c.Value("preview"))
	if end := strings.LastIndexByte(preview, '\n'); end > 0 && clip.Units(preview[:end]) > c.Value("preview")/2 {
		preview = preview[:end]
	}
	return fmt.Sprintf("<persisted-output>\nOutput too large (%.1fKB). %s\n\nPreview (first %.0fKB):\n%s\n...\n</persisted-output>",
		float64(length)/1024, reference.Item(e.Item, c.Name), float64(c.Value("preview"))/1024, preview)
}

// isClearable reports whether a tool's results count towards clearing. Web
// searches do: one recorded total adds up only with them.
func isClearable(tool *transcript.Tool) bool {
	if tool == nil {
		return false
	}
	return tool.Class != transcript.PlanTool && tool.Class != transcript.OtherTool || strings.EqualFold(tool.Name, "WebSearch")
}

// clearsEarly goes by the last usage alone: two recorded clearings came straight after it first passed 135,000.
func clearsEarly(c *compact.Context) bool {
	early := c.Value("clear_early")
	return early > 0 && min(c.Past.Usage.Prompt, c.Size.Total()) >= trigger(c).Threshold-early
}

func clearOld(c *compact.Context) compact.Outcome {
	if !c.On("clear") {
		return compact.Skipped("off", "Clearing is off, as in the releases that were never seen to clear a result.")
	}
	if c.IsRoutine() && !clearsEarly(c) {
		return compact.Outcome{Skipped: true}
	}
	clearable := compact.Where(c.Entries, func(e compact.Entry) bool {
		return (e.Item.Kind == transcript.Result || e.Item.Kind == transcript.Media) && isClearable(e.Item.Tool) && e.Text != clip.Cleared
	})
	total := 0
	for _, e := range clearable {
		total += estimate(e)
	}
	protect, unread := c.Value("clear_protect"), compact.LastRequest(c.Entries)
	var changes []compact.Change
	saved, cleared := 0, 0
	for i, e := range clearable {
		partOfLast := i > 0 && clearable[i-1].Item.Tool == e.Item.Tool
		if !partOfLast && (total-saved <= protect || e.Item.Request == unread) {
			break
		}
		if saved += estimate(e); !partOfLast {
			cleared++
		}
		changes = append(changes, compact.Replace(e, clip.Cleared, view.Offloaded,
			fmt.Sprintf("older than the newest %s tokens of results; its call stays, and can be run again", view.Number(protect))))
	}
	switch {
	case total <= protect:
		return compact.Skipped("none old enough", "Tool results hold %s tokens, and the newest %s are never cleared.",
			view.Number(total), view.Number(protect))
	case len(changes) == 0:
		return compact.Skipped("none old enough",
			"Tool results hold %s tokens, but all of them answer the last reply, and the model has yet to read them.", view.Number(total))
	case saved < c.Value("clear_minimum"):
		return compact.Skipped("too little to gain",
			"Tool results hold %s tokens. Clearing all but the newest %s would save %s, short of the %s that makes it worthwhile.",
			view.Number(total), view.Number(protect), view.Number(saved), view.Number(c.Value("clear_minimum")))
	}
	return compact.Outcome{
		Changes: changes, Brief: view.Plural(cleared, "result") + " cleared",
		Note: fmt.Sprintf("Cleared %s (%s tokens by its count), so that the newest take at most %s. The rule is inferred from three real cases.",
			view.Plural(cleared, "old result"), view.Number(saved), view.Number(protect)),
	}
}
