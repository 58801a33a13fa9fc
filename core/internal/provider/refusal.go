package provider

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// wordings are tried in order: errors about thinking mention tool results too.
var wordings = []struct {
	cause Cause
	about string
	anyOf []string
}{
	{ThinkingDisabled, "thinking is disabled", []string{"cannot contain"}},
	{ThinkingAltered, "thinking", []string{"signature", "cannot be modified", "must contain thinking"}},
	{ThinkingOrder, "thinking", []string{
		"first block", "final block", "must start with", "must begin with", "but found", "preceeding", "preceding",
	}},
	{MissingResult, "tool_use", []string{"tool_result"}},
	{MissingResult, "tool use", []string{"concurrency"}}, // Claude Code's own wording of it
	{TooLong, "", []string{
		"prompt is too long", "input is too long", "maximum context length", "exceeds the context window",
		"context_length_exceeded", "contextoverflowerror",
	}},
}

// Classify reads an error message. It is empty for one that a retry may cure, such as a rate limit.
func Classify(message string) Cause {
	text := strings.ToLower(strings.ReplaceAll(clip.Line(message, 2000), "`", ""))
	for _, w := range wordings {
		if strings.Contains(text, w.about) && prose.ContainsAny(text, w.anyOf...) {
			return w.cause
		}
	}
	return ""
}

// Stuck is a recorded refusal that the session has not got past.
type Stuck struct {
	transcript.Refusal
	Cause Cause // empty if the session is not stuck
}

// StuckAt finds the latest refusal of the history that no reply and no summary has followed by p.
func StuckAt(t *transcript.Transcript, p transcript.Point) Stuck {
	end := sort.Search(len(t.Refusals), func(i int) bool { return t.Refusals[i].Items > p.Items })
	if end == 0 {
		return Stuck{}
	}
	since := p.Items
	for since > 0 && !movedOn(t.Items[since-1]) {
		since--
	}
	for _, r := range slices.Backward(t.Refusals[:end]) {
		if r.Items < since {
			break
		}
		if cause := Classify(r.Text); cause != "" {
			return Stuck{r, cause}
		}
	}
	return Stuck{}
}

func movedOn(item *transcript.Item) bool {
	return item.FromModel() || item.Kind == transcript.Summary || item.Kind == transcript.Opaque
}

// Sizes reads the size of a prompt that was too long, and the limit, from its
// error: the larger and the smaller of its first two large numbers. Both are 0 without two.
func (s Stuck) Sizes() (size, limit int) {
	var found []int
	for word := range strings.FieldsSeq(clip.Head(s.Text, 2000)) {
		if n, err := strconv.Atoi(strings.Trim(word, `().,"`)); err == nil && n >= 1000 && n <= view.MaxTokens {
			if found = append(found, n); len(found) == 2 {
				return slices.Max(found), slices.Min(found)
			}
		}
	}
	return 0, 0
}
