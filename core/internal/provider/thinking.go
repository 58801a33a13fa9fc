package provider

import (
	"slices"
	"strings"

	"carryover/core/transcript"
)

// ThinkingFaults lists the thinking blocks of a context that Anthropic's API would
// refuse, whether or not it has been asked yet. It is empty for other providers' models,
// and for a file that keeps no signatures, which says nothing of what was sent.
func ThinkingFaults(t *transcript.Transcript, context []transcript.Entry) []Fault {
	isSigned := func(e transcript.Entry) bool { return e.Item.Kind == transcript.Thinking && e.Item.Sealed > 0 }
	if !isClaude(t) || !slices.ContainsFunc(context, isSigned) {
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

	var faults []Fault
	for _, e := range context {
		switch item := e.Item; {
		case item.Kind != transcript.Thinking || !isSentAsThinking(item):
		case item.Sealed == 0:
			faults = append(faults, dropReasoning(item, Unsigned, ""))
		case item.Request != newest: // the later replies show that its place was accepted
		case first[newest].Kind != transcript.Thinking:
			faults = append(faults, dropReasoning(item, ThinkingOrder, "it does not open its reply"))
		case last[newest] == item:
			faults = append(faults, dropReasoning(item, ThinkingOrder, "it ends its reply"))
		}
	}
	return faults
}

// ThinkingAhead is those of the ThinkingFaults that no request has got past.
func ThinkingAhead(t *transcript.Transcript, context []transcript.Entry) []Fault {
	return Among(Fresh(context), ThinkingFaults(t, context))
}

func dropReasoning(item *transcript.Item, cause Cause, detail string) Fault {
	return Fault{Item: item, Cause: cause, Detail: detail, Remedy: "removes the reasoning", drop: true}
}
