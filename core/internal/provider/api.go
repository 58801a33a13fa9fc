// Package provider holds what each API refuses. It finds those faults in a context, mends
// them, and tells from a recorded error why a session is stuck.
package provider

import (
	"strings"

	"carryover/core/transcript"
)

// API is the limits of one provider's API. Zero means that it has no such limit.
type API struct {
	longestID, longestName, longestKey int // of a call, in characters
	longestText, longestInput          int // in bytes; the input is a call's JSON
	refusesBlanks, refusesAnimation    bool

	longestEdge           int // of an image, in pixels
	manyImages, crowdEdge int // a request of more images than that allows only this edge
	imageBytes            int // in base64
	mostImages, mostPages int
	requestBytes          int

	accepted map[int]bool // the ids of the attachments that the model has answered
}

// The APIs. Where a limit depends on the model or the platform, it is the lowest.
var (
	Anthropic = API{
		longestName: 64, refusesBlanks: true,
		longestEdge: 8000, manyImages: 20, crowdEdge: 2000, imageBytes: 5 << 20, mostImages: 100, mostPages: 100, requestBytes: 32e6,
	}
	Chat = API{
		longestID: 40, longestName: 64, longestText: 10 << 20,
		refusesAnimation: true, imageBytes: 20 << 20, mostImages: 500, requestBytes: 50e6,
	}
	Responses = API{
		longestID: 64, longestName: 64, longestKey: 256, longestText: 10 << 20, longestInput: 1 << 20,
		refusesAnimation: true, imageBytes: 20 << 20, mostImages: 500, requestBytes: 50e6,
	}
	// Any refuses what any of them does. It is for a session that may go on with any model.
	Any = func() API {
		a := Anthropic
		a.longestID, a.longestKey, a.longestText, a.refusesAnimation = Chat.longestID, Responses.longestKey, Responses.longestText, true
		a.longestInput = Responses.longestInput
		return a
	}()
)

// Of is the API that a transcript's next request would go to.
func Of(t *transcript.Transcript) API {
	switch {
	case t.Agent == "Codex":
		return Responses
	case t.Agent == "Claude Code" || isClaude(t):
		return Anthropic
	case strings.Contains(strings.ToLower(t.Model), "gpt-"):
		return Responses
	}
	return Chat
}

func isClaude(t *transcript.Transcript) bool {
	return strings.Contains(strings.ToLower(t.Model), "claude")
}
