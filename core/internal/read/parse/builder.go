// Package parse holds what every reader shares: the records of a file, the values in them, and the Builder of a transcript.
package parse

import (
	"cmp"
	"time"

	"carryover/core/transcript"
	"carryover/core/view"
)

// Builder assembles a transcript for a reader, and owns what all formats
// share: ids, the pairing of calls with results, and warnings.
type Builder struct {
	transcript.Transcript

	Input    view.Input
	Progress func(done float64) // may be nil

	At      Record // the record being read
	Time    time.Time
	Message int
	Branch  string

	waiting map[string][]*transcript.Item // unanswered calls, by call id
	repeats map[string]*repeatedWarning
	linked  map[transcript.Link]bool
	goal    string

	passed    int // bytes, for Progress
	accounted int // what was ignored or only counted, and so shows in no list
}

// NewBuilder starts an empty transcript.
func NewBuilder() *Builder {
	return &Builder{waiting: map[string][]*transcript.Item{}, repeats: map[string]*repeatedWarning{}, linked: map[transcript.Link]bool{}}
}

// StartMessage makes the items that follow part of one new message.
func (b *Builder) StartMessage(at Record, when time.Time) {
	b.At, b.Time = at, when
	b.Message++
	b.pass(len(at.Raw))
}

// pass notes bytes that have been gone through. Most are twice: to find their record, and to read it.
func (b *Builder) pass(bytes int) {
	const step = 1 << 20
	before := b.passed
	if b.passed += bytes; b.Progress != nil && b.passed/step > before/step {
		b.Progress(min(1, float64(b.passed)/float64(2*b.Input.Size())))
	}
}

// StartReply opens a request, whose reply is the model's items that follow.
func (b *Builder) StartReply(model string, usage transcript.Usage) {
	b.Model = cmp.Or(model, b.Model)
	b.Requests = append(b.Requests, transcript.Request{Line: b.At.Line, Sent: b.End(), Time: b.Time, Model: b.Model, Usage: usage})
}

// Add adds an item to the current message, and to the open reply if the model wrote it.
func (b *Builder) Add(item transcript.Item) *transcript.Item {
	item.ID, item.Line, item.Source = len(b.Items), b.At.Line, b.At.Raw
	item.Time, item.Message, item.Request = b.Time, b.Message, transcript.NoRequest
	item.Branch = b.Branch
	if item.FromModel() && !item.Carried {
		item.Request = len(b.Requests) - 1
	}
	b.Items = append(b.Items, &item)
	return &item
}

// Inject adds text that the harness sent and no person typed.
func (b *Builder) Inject(topic transcript.Topic, label, text string) *transcript.Item {
	return b.Add(transcript.Item{Kind: transcript.Injected, Topic: topic, Label: label, Text: text})
}

// SetGoal records the thread's goal, which is no item as the model is not sent it. An empty objective ends it.
func (b *Builder) SetGoal(objective string) {
	if n := len(b.Items); n > 0 && (objective == "" || objective != b.goal) {
		b.Items[n-1].Goal, b.goal = &objective, objective
	}
}

// Call adds a call, which then waits for its Result.
func (b *Builder) Call(id, name, input string) *transcript.Item {
	item := b.Add(transcript.Item{Kind: transcript.Call, Text: input, Tool: describeTool(id, name, input)})
	b.waiting[id] = append(b.waiting[id], item)
	return item
}

// Result adds the answer to the waiting call with the given id. Where ids
// repeat, that is the first such call of the newest reply.
func (b *Builder) Result(id, text string, failed bool) *transcript.Item {
	item := b.Add(transcript.Item{Kind: transcript.Result, Text: text, Failed: failed})
	calls := b.waiting[id]
	if len(calls) == 0 {
		b.WarnOnce(item.Line, "a tool result has no call")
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

// Attach adds an image or a document, as part of result if that is not nil.
func (b *Builder) Attach(attachment *transcript.Attachment, result *transcript.Item) {
	item := b.Add(transcript.Item{Kind: transcript.Media, Attachment: attachment})
	if result != nil {
		item.Tool, item.Request = result.Tool, result.Request
	}
}

// Refuse records that the request at this point ended in an error.
func (b *Builder) Refuse(text string) {
	b.Refusals = append(b.Refusals, transcript.Refusal{Line: b.At.Line, Time: b.Time, Items: len(b.Items), Text: text, Source: b.At.Raw})
}

// FailCompaction records that the request for a summary at this point ended in an error.
func (b *Builder) FailCompaction(text string) {
	b.Refuse(text)
	b.Refusals[len(b.Refusals)-1].Compaction = true
}

// Finish returns the transcript, with its saved results attached and its warnings in order.
func (b *Builder) Finish() *transcript.Transcript {
	b.RecogniseLabels()
	b.unifyPaths()
	b.attachSavedResults()
	b.summariseWarnings()
	finished := b.Transcript
	return &finished
}

// StartPassage starts a message at a stretch of prose.
func (b *Builder) StartPassage(line int, source string) {
	b.StartMessage(Passage(line, source), time.Time{})
}
