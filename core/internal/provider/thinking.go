package provider

import (
	"slices"
	"strings"

	"carryover/core/transcript"
)

// ThinkingFaults lists the thinking blocks of a context that Anthropic's API would
// refuse, whether or not it has been asked yet. It is empty for other providers' models,
// and for a file that keeps no signatures, which says nothing of what was sent.
func ThinkingFaults(t *transcript.Transcript, context []transcript.Entry) []transcript.Fault {
	isSigned := func(e transcript.Entry) bool { return e.Item.Kind == transcript.Thinking && e.Item.Sealed > 0 }
	if !strings.Contains(strings.ToLower(t.Model), "claude") || !slices.ContainsFunc(context, isSigned) {
		return nil
	}
	// opencode sends the reasoning of another model as plain text.
	isSentAsThinking := func(item *transcript.Item) bool {
		return t.Agent != "opencode" || item.Request >= 0 && t.Requests[item.Request].Model == t.Model
	}
	first, last, newest := map[int]*transcript.Item{}, map[int]*transcript.Item{}, transcript.NoRequest
	for _, e := range context {
		isBlank := e.Item.Kind == transcript.Assistant && strings.TrimSpace(e.Text) == "" // and so never sent
		if item := e.Item; item.FromModel() && !isBlank {
			if first[item.Request] == nil {
				first[item.Request] = item
			}
			last[item.Request], newest = item, max(newest, item.Request)
		}
	}

	var faults []transcript.Fault
	for _, e := range context {
		problem := ""
		switch item := e.Item; {
		case item.Kind != transcript.Thinking || !isSentAsThinking(item):
		case item.Sealed == 0:
			problem = "a thinking block without its signature"
		case item.Request != newest: // the later replies show that its place was accepted
		case first[newest].Kind != transcript.Thinking:
			problem = "a thinking block that does not open its reply"
		case last[newest] == item:
			problem = "a thinking block that ends its reply"
		}
		if problem != "" {
			faults = append(faults, transcript.Fault{Item: e.Item, Problem: problem})
		}
	}
	return faults
}
