package provider

import (
	"carryover/core/transcript"
)

const (
	noResult = "[No result was recorded for this call.]"
	noCall   = "[A tool's result, whose call is not in the transcript]\n"
)

// Pairing holds every API to one rule: each call has one result, before anything else is said.
func Pairing(context []transcript.Entry) []Fault {
	var faults []Fault
	for _, unpaired := range transcript.Validate(context) {
		if unpaired.Item.Kind == transcript.Call {
			faults = append(faults, Fault{Item: unpaired.Item, Cause: MissingResult, Remedy: "answers the call with a placeholder"})
		} else {
			faults = append(faults, Fault{Item: unpaired.Item, Cause: MissingCall, Remedy: "turns the result into plain text", edit: asText})
		}
	}
	turn, asked := 0, map[*transcript.Tool]int{}
	var call *transcript.Item
	for _, e := range context {
		item := e.Item
		if call != nil && endsExchange(call, item) {
			turn, call = turn+1, nil
		}
		if item.Kind == transcript.Call && !item.Tool.Hosted {
			call, asked[item.Tool] = item, turn
		} else if at, waits := asked[item.Tool]; waits && item.Kind == transcript.Result {
			if delete(asked, item.Tool); at != turn {
				faults = append(faults, Fault{Item: item, Cause: LateResult, Remedy: "moves the result up to its call"})
			}
		}
	}
	return faults
}

// endsExchange reports whether an item comes too late to be followed by the call's result.
func endsExchange(call, item *transcript.Item) bool {
	return item.IsPrompt() || item.Kind == transcript.Summary || item.FromModel() && item.Request != call.Request
}

func asText(e *transcript.Entry) {
	item := editItem(e)
	item.Kind, item.Label, item.Tool, item.Failed, item.Request = transcript.Injected, "tool result", nil, false, transcript.NoRequest
	e.Text = noCall + e.Text
}

// answer puts a result for each of the tools at the end of its call's exchange: its own, or else a placeholder.
func answer(context []transcript.Entry, tools map[*transcript.Tool]bool) []transcript.Entry {
	if len(tools) == 0 {
		return context
	}
	own, rest := map[*transcript.Tool][]transcript.Entry{}, make([]transcript.Entry, 0, len(context))
	for _, e := range context {
		if tool := e.Item.Tool; tools[tool] && (e.Item.Kind == transcript.Result || len(own[tool]) > 0) {
			own[tool] = append(own[tool], e)
		} else {
			rest = append(rest, e)
		}
	}
	var whole []transcript.Entry
	var open []*transcript.Item
	settle := func() {
		for _, call := range open {
			if len(own[call.Tool]) == 0 {
				result := &transcript.Item{ID: -1, Kind: transcript.Result, Text: noResult, Tool: call.Tool, Request: call.Request, Time: call.Time}
				whole = append(whole, transcript.Entry{Item: result, Text: noResult})
			}
			whole = append(whole, own[call.Tool]...)
		}
		open = nil
	}
	for _, e := range rest {
		if len(open) > 0 && (endsExchange(open[0], e.Item) || e.Item.Tool == nil && !e.Item.FromModel()) {
			settle()
		}
		if whole = append(whole, e); e.Item.Kind == transcript.Call && tools[e.Item.Tool] {
			open = append(open, e.Item)
		}
	}
	settle()
	return whole
}
