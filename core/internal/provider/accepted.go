package provider

import (
	"slices"

	"carryover/core/transcript"
)

// Knowing is the API as a transcript's own model has shown it to be. Where a context that got
// its replies is past a lowest limit, the model has the highest one, and takes what it took before.
func (api API) Knowing(t *transcript.Transcript, context []transcript.Entry) API {
	isAnswered := answered(t)
	context = slices.DeleteFunc(slices.Clone(context), func(e transcript.Entry) bool { return !isAnswered(e.Item) })
	var seen API
	for _, e := range context {
		if e.Item.Kind == transcript.Call {
			seen.longestName = max(seen.longestName, len(e.Item.Tool.Name))
		}
	}
	api.accepted = map[int]bool{}
	for _, a := range attachments(context) {
		api.accepted[a.ID] = true
		seen.mostPages, seen.requestBytes = seen.mostPages+a.pages, seen.requestBytes+len(a.data)
		if !a.isPDF() {
			seen.mostImages++
			seen.longestEdge, seen.imageBytes = max(seen.longestEdge, a.edge()), max(seen.imageBytes, len(a.data))
		}
	}
	raise := func(limit *int, reached, highest int) {
		if *limit > 0 && reached > *limit {
			*limit = highest
		}
	}
	highest := highestOf(t)
	raise(&api.longestName, seen.longestName, highest.longestName)
	raise(&api.longestEdge, seen.longestEdge, highest.longestEdge)
	raise(&api.imageBytes, seen.imageBytes, highest.imageBytes)
	raise(&api.mostImages, seen.mostImages, highest.mostImages)
	raise(&api.mostPages, seen.mostPages, highest.mostPages)
	raise(&api.requestBytes, seen.requestBytes, highest.requestBytes)
	if seen.longestEdge > api.crowdEdge {
		raise(&api.manyImages, seen.mostImages, highest.manyImages)
	}
	return api
}

// highestOf is the limits that Knowing raises, at their highest for a transcript's provider.
func highestOf(t *transcript.Transcript) API {
	if Of(t).refusesBlanks {
		a := Anthropic
		a.longestName, a.imageBytes, a.mostImages, a.mostPages = 200, 10<<20, 600, 600
		return a
	}
	return API{longestName: 128, imageBytes: 20 << 20, mostImages: 1500, requestBytes: 512e6}
}

// answered reports whether the latest model was sent an item, and replied. After a refusal the agent may
// have left the item out, and a reply with no usage may have been carried over from another provider.
func answered(t *transcript.Transcript) func(*transcript.Item) bool {
	refused := map[int]bool{}
	for _, r := range t.Refusals {
		if _, outside := Classify(r.Text); outside == "" {
			refused[r.Items] = true
		}
	}
	got, reply := make([]bool, len(t.Items)), false
	for id := len(t.Items) - 1; id >= 0; id-- {
		reply = reply && !refused[id+1]
		got[id] = reply
		if request := t.Items[id].Request; t.Items[id].FromModel() && request >= 0 && t.Requests[request].Sent.Items == id {
			reply = reply || t.Requests[request].Model == t.Model && t.Requests[request].Usage.Prompt > 0
		}
	}
	return func(item *transcript.Item) bool { return item.ID >= 0 && item.ID < len(got) && got[item.ID] }
}
