package read

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// mostWarnings keeps a badly damaged file from burying the page in them.
const mostWarnings = 200

// builder assembles a transcript for a reader, and owns what all formats
// share: ids, the pairing of calls with results, and warnings.
type builder struct {
	transcript.Transcript

	input view.Input

	at      record // the record being read
	time    time.Time
	message int

	waiting map[string][]*transcript.Item // unanswered calls, by call id
	repeats map[string]*repeatedWarning
	linked  map[transcript.Link]bool
}

type repeatedWarning struct{ index, more int }

func newBuilder() *builder {
	return &builder{waiting: map[string][]*transcript.Item{}, repeats: map[string]*repeatedWarning{}, linked: map[transcript.Link]bool{}}
}

// startMessage makes the items that follow part of one new message.
func (b *builder) startMessage(at record, when time.Time) {
	b.at, b.time = at, when
	b.message++
}

// startReply opens a request, whose reply is the model's items that follow.
func (b *builder) startReply(model string, usage transcript.Usage) {
	b.Model = cmp.Or(model, b.Model)
	b.Requests = append(b.Requests, transcript.Request{Line: b.at.line, Sent: b.End(), Time: b.time, Model: b.Model, Usage: usage})
}

func (b *builder) add(item transcript.Item) *transcript.Item {
	item.ID, item.Line, item.Source = len(b.Items), b.at.line, b.at.Raw
	item.Time, item.Message, item.Request = b.time, b.message, transcript.NoRequest
	if item.FromModel() && !item.Carried {
		item.Request = len(b.Requests) - 1
	}
	b.Items = append(b.Items, &item)
	return &item
}

func (b *builder) inject(topic transcript.Topic, label, text string) *transcript.Item {
	return b.add(transcript.Item{Kind: transcript.Injected, Topic: topic, Label: label, Text: text})
}

func (b *builder) call(id, name, input string) *transcript.Item {
	item := b.add(transcript.Item{Kind: transcript.Call, Text: input, Tool: describeTool(id, name, input)})
	b.waiting[id] = append(b.waiting[id], item)
	return item
}

// result adds the answer to the waiting call with the given id. Where ids
// repeat, that is the first such call of the newest reply.
func (b *builder) result(id, text string, failed bool) *transcript.Item {
	item := b.add(transcript.Item{Kind: transcript.Result, Text: text, Failed: failed})
	calls := b.waiting[id]
	if len(calls) == 0 {
		b.warnOnce(item.Line, "a tool result has no call")
		item.Tool = &transcript.Tool{CallID: id, Name: "unknown", Class: transcript.OtherTool}
		return item
	}
	for calls[0].Request != calls[len(calls)-1].Request {
		calls = calls[1:]
	}
	item.Tool, item.Request, b.waiting[id] = calls[0].Tool, calls[0].Request, calls[1:]
	item.Failed = failed || item.Tool.Class != transcript.ReadTool && reportsFailure(text)
	return item
}

// attach adds an image or a document, as part of result if that is not nil.
func (b *builder) attach(attachment *transcript.Attachment, result *transcript.Item) {
	item := b.add(transcript.Item{Kind: transcript.Media, Attachment: attachment})
	if result != nil {
		item.Tool, item.Request = result.Tool, result.Request
	}
}

// refuse records that the request at this point ended in an error.
func (b *builder) refuse(text string) {
	b.Refusals = append(b.Refusals, transcript.Refusal{Line: b.at.line, Items: len(b.Items), Text: text})
}

// clear records that the agent blanked these results, at this point.
func (b *builder) clear(c transcript.Compaction, results []*transcript.Item) {
	c.Partial, c.From, c.To = true, len(b.Items), len(b.Items)
	for _, result := range results {
		c.Entries = append(c.Entries, transcript.Entry{Item: result, Text: clip.Cleared})
		for _, media := range b.Items[result.ID+1:] {
			if media.Tool != result.Tool {
				break
			}
			c.Entries = append(c.Entries, transcript.Entry{Item: media, Text: clip.Cleared})
		}
	}
	b.Compactions = append(b.Compactions, c)
}

// compact records a full compaction whose own items end here.
func (b *builder) compact(c transcript.Compaction) {
	c.To = len(b.Items)
	b.Compactions = append(b.Compactions, c)
}

func whole(items []*transcript.Item) []transcript.Entry {
	entries := make([]transcript.Entry, len(items))
	for i, item := range items {
		entries[i] = transcript.Entry{Item: item, Text: item.Text}
	}
	return entries
}

func (b *builder) warn(line int, format string, args ...any) {
	b.Warnings = append(b.Warnings, transcript.Warning{Line: line, Text: fmt.Sprintf(format, args...)})
}

// warnOnce is for what may recur on every line: later ones are only counted.
func (b *builder) warnOnce(line int, text string) {
	if repeat := b.repeats[text]; repeat != nil {
		repeat.more++
		return
	}
	b.repeats[text] = &repeatedWarning{index: len(b.Warnings)}
	b.warn(line, "%s", text)
}

func (b *builder) unknown(line int, what, name string) {
	b.warnOnce(line, fmt.Sprintf("skipped an unknown %s %q", what, clip.Line(name, 60)))
}

func (b *builder) finish() *transcript.Transcript {
	b.attachSavedResults()
	for _, repeat := range b.repeats {
		if repeat.more > 0 {
			b.Warnings[repeat.index].Text += fmt.Sprintf(" (and %d more like it)", repeat.more)
		}
	}
	slices.SortStableFunc(b.Warnings, func(x, y transcript.Warning) int { return x.Line - y.Line })
	if extra := len(b.Warnings) - mostWarnings; extra > 1 {
		b.Warnings[mostWarnings].Text = fmt.Sprintf("%d more warnings from here on", extra)
		b.Warnings = b.Warnings[:mostWarnings+1]
	}
	finished := b.Transcript
	return &finished
}
