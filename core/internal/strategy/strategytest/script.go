// Package strategytest scripts transcripts, and checks what strategies make of
// them. Tests import it with a dot, so that a case reads like the rule that it checks.
package strategytest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"carryover/core/transcript"
)

// Part adds to a scripted transcript. Each item's Label names it in expectations.
type Part func(*transcript.Transcript)

// History is the transcript of some parts.
func History(parts ...Part) *transcript.Transcript {
	t := &transcript.Transcript{Format: "opencode", Agent: "opencode"}
	Together(parts...)(t)
	return t
}

// Together makes one part of several.
func Together(parts ...Part) Part {
	return func(t *transcript.Transcript) {
		for _, p := range parts {
			p(t)
		}
	}
}

// Filler is so many characters long, and a quarter as many tokens by any count.
func Filler(characters int) string { return strings.Repeat(" the", characters/4+1)[:characters] }

// Add appends an item, and numbers it.
func Add(item transcript.Item) Part {
	return func(t *transcript.Transcript) {
		added := item
		added.ID, added.Line, added.Message, added.Request = len(t.Items), len(t.Items)+1, len(t.Items), transcript.NoRequest
		if item.FromModel() || item.Tool != nil {
			added.Request = len(t.Requests) - 1
		}
		t.Items = append(t.Items, &added)
	}
}

// Edited changes the last item of a part.
func Edited(p Part, change func(*transcript.Item)) Part {
	return Together(p, func(t *transcript.Transcript) { change(t.Items[len(t.Items)-1]) })
}

// Sized pads the last item of a part to so many characters.
func Sized(p Part, characters int) Part {
	return Edited(p, func(item *transcript.Item) { item.Text += Filler(characters - len(item.Text)) })
}

// Failing marks a part's last item as failed.
func Failing(p Part) Part { return Edited(p, func(item *transcript.Item) { item.Failed = true }) }

// OneMessage stores its parts' items together.
func OneMessage(parts ...Part) Part {
	return func(t *transcript.Transcript) {
		from := len(t.Items)
		Together(parts...)(t)
		for _, item := range t.Items[from:] {
			item.Message = from
		}
	}
}

// User is a prompt.
func User(text string) Part {
	return Add(transcript.Item{Kind: transcript.User, Label: text, Text: text})
}

// Injected is a text that the harness added.
func Injected(topic transcript.Topic, label string) Part {
	return Add(transcript.Item{Kind: transcript.Injected, Topic: topic, Label: label, Text: label})
}

// Image is an attachment.
func Image(name string) Part {
	attachment := &transcript.Attachment{Type: "image/png", Name: name, URL: "data:image/png;base64,AAAA", Width: 100, Height: 100}
	return Add(transcript.Item{Kind: transcript.Media, Label: name, Attachment: attachment})
}

// Thinking is reasoning, with so many bytes of signature or ciphertext.
func Thinking(text string, sealed int) Part {
	return Add(transcript.Item{Kind: transcript.Thinking, Label: "thinking", Text: text, Sealed: sealed})
}

// Say is a text within a reply.
func Say(text string) Part {
	return Add(transcript.Item{Kind: transcript.Assistant, Label: text, Text: text})
}

// Reply is one model call.
func Reply(parts ...Part) Part {
	return func(t *transcript.Transcript) {
		t.Requests = append(t.Requests, transcript.Request{Line: len(t.Items) + 1, Sent: t.End(), Model: t.Model})
		Together(parts...)(t)
	}
}

// Answer is a reply of one text.
func Answer(text string) Part { return Reply(Say(text)) }

// Usage gives the last reply its recorded total.
func Usage(total int) Part {
	return func(t *transcript.Transcript) {
		t.Requests[len(t.Requests)-1].Usage = transcript.Usage{Prompt: total - 10, Output: 10, OmitsOldReasoning: true}
	}
}

var toolClasses = map[string]transcript.ToolClass{
	"read": transcript.ReadTool, "edit": transcript.EditTool, "grep": transcript.SearchTool, "bash": transcript.ShellTool,
	"todo": transcript.PlanTool, "ExitPlanMode": transcript.PlanTool,
}

// Use is a call such as "read a.go", and a result of so many characters.
func Use(call string, characters int) Part {
	name, target, _ := strings.Cut(call, " ")
	return func(t *transcript.Transcript) {
		tool := &transcript.Tool{CallID: "c1", Name: name, Class: cmp.Or(toolClasses[name], transcript.OtherTool), Target: target}
		if name == "read" || name == "edit" {
			tool.Paths = []string{target}
		}
		input := `{"filePath":"` + target + `"}`
		if name == "ExitPlanMode" {
			input = `{"plan":"` + target + `"}`
		}
		Add(transcript.Item{Kind: transcript.Call, Label: "call " + call, Text: input, Tool: tool})(t)
		Add(transcript.Item{Kind: transcript.Result, Label: call, Text: Filler(characters), Tool: tool})(t)
	}
}

// Round is a reply that uses one tool.
func Round(call string, characters int) Part { return Reply(Use(call, characters)) }

// Compacted records a compaction that added the parts, and kept the items from the one named tail.
func Compacted(tail string, parts ...Part) Part {
	return func(t *transcript.Transcript) {
		from := len(t.Items)
		Together(parts...)(t)
		kept := t.Items[from:]
		if start := slices.IndexFunc(t.Items, func(item *transcript.Item) bool { return item.Label == tail }); start >= 0 {
			kept = slices.Concat(kept, t.Items[start:from])
		}
		c := transcript.Compaction{Line: from + 1, From: from, To: len(t.Items)}
		for _, item := range kept {
			c.Entries = append(c.Entries, transcript.Entry{Item: item, Text: item.Text})
		}
		t.Compactions = append(t.Compactions, c)
	}
}

// OldSummary is the summary of a recorded compaction.
func OldSummary(text string) Part {
	return Add(transcript.Item{Kind: transcript.Summary, Label: text, Text: text})
}

// Ciphertext is an encrypted summary.
var Ciphertext = Add(transcript.Item{Kind: transcript.Opaque, Label: "ciphertext", Sealed: 12_000})

// Refused records the provider's error.
func Refused(message string) Part {
	return func(t *transcript.Transcript) {
		t.Refusals = append(t.Refusals, transcript.Refusal{Line: len(t.Items) + 1, Items: len(t.Items), Text: message})
	}
}

// WithInput replaces the input of a part's last call.
func WithInput(input string, p Part) Part {
	return Together(p, func(t *transcript.Transcript) { t.Items[len(t.Items)-2].Text = input })
}

// Unanswered is a reply whose call has no result.
func Unanswered(call string) Part {
	return Together(Round(call, 0), func(t *transcript.Transcript) { t.Items = t.Items[:len(t.Items)-1] })
}

// Model names the model of the replies that follow.
func Model(name string) Part { return func(t *transcript.Transcript) { t.Model = name } }

// After dates the parts' items and requests, by the time since the session began. Others have no time.
func After(elapsed time.Duration, parts ...Part) Part {
	return func(t *transcript.Transcript) {
		items, requests, now := len(t.Items), len(t.Requests), time.Unix(1e9, 0).Add(elapsed)
		Together(parts...)(t)
		for _, item := range t.Items[items:] {
			item.Time = now
		}
		for i := requests; i < len(t.Requests); i++ {
			t.Requests[i].Time = now
		}
	}
}

// Turn is a prompt and an answer of the given size, by opencode's estimate.
func Turn(name string, tokens int) Part {
	const frame = `[{"role":"user","content":[{"type":"text","text":""}]},{"role":"assistant","content":[{"type":"text","text":""}]}]`
	return Together(User(name), Sized(Answer(name+"!"), 4*tokens-len(frame)-len(name)))
}

// AnsweredAt is the shortest transcript whose usage has a given total.
func AnsweredAt(total int) *transcript.Transcript {
	return History(User("go"), Answer("ok"), Usage(total))
}

// AnsweredTwiceAt is the same for Claude Code, which never fires after its first reply.
func AnsweredTwiceAt(total int) *transcript.Transcript {
	return History(User("go"), Answer("first"), User("more"), Answer("ok"), Usage(total))
}
