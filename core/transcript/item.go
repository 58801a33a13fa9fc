package transcript

import (
	"cmp"
	"fmt"
	"time"
)

// Kind says what an item is, whichever agent wrote it.
type Kind string

// The kinds of item.
const (
	System    Kind = "system"   // instructions that precede the conversation
	Injected  Kind = "injected" // text that the harness added and no person typed
	User      Kind = "user"
	Assistant Kind = "assistant"
	Thinking  Kind = "thinking"
	Call      Kind = "call"
	Result    Kind = "result"
	Media     Kind = "media"
	Summary   Kind = "summary"
	Opaque    Kind = "opaque" // sent to the model, but unreadable in the file
)

// Topic says what a system or injected item is for, which decides whether an
// agent puts it back after a compaction.
type Topic string

// The topics. An item without one is a passing notice.
const (
	Rules    Topic = "rules"    // CLAUDE.md, AGENTS.md
	Setup    Topic = "setup"    // the agent's own prompt, environment and listings
	Toolset  Topic = "toolset"  // tool definitions
	Skill    Topic = "skill"    // the body of an invoked skill
	Plan     Topic = "plan"     // an approved plan
	Marker   Topic = "marker"   // opencode's question ahead of a summary
	Continue Topic = "continue" // a message by which the harness starts a turn
	Replay   Topic = "replay"   // the harness's copy of a prompt, after a compaction
)

// NoRequest is the Request of an item that belongs to no model reply.
const NoRequest = -1

// Item is one piece of what the model was sent, or of what it answered.
type Item struct {
	ID    int // the index in Transcript.Items
	Line  int // counted from 1; 0 for an item that a strategy made, or that has an Origin
	Kind  Kind
	Topic Topic
	Label string // a short name for a system, injected or opaque item
	Time  time.Time
	// Branch is the Git branch that the agent recorded with the item, if it did.
	Branch string

	Text   string // what the model reads; for a call, its input
	Full   string // the whole text, where the file or a saved result holds more than the model read
	Source string // the record that the item was read from

	// Unattached is the path at which a result says that its whole text was
	// saved, where that file was not supplied. If it was, its text is Full.
	Unattached string
	// Origin is set for an item that a fork inherits from another file.
	Origin *Origin

	Message int // shared by the items of one stored message
	Request int // the reply that the item is part of or answers, or NoRequest

	Tool       *Tool // shared by a call, its result and that result's media
	Failed     bool  // a result that reports an error
	Ran        bool  // the file says that the tool ran, so a failed result is its output and no notice of the agent's
	Attachment *Attachment

	// Goal is set where the agent recorded a change to the thread's goal just after the item: the new objective, or "" at its end.
	Goal *string

	Sealed   int  // bytes of signature or ciphertext that travel with the item
	Metadata int  // characters of provider options that opencode sends with it
	Pinned   bool // by the user, in the state that the item was read from
	Carried  bool // known only from a compaction's record, so not new activity
}

// Origin is the place of an item in the file that it is inherited from.
type Origin struct {
	File string // its name, without a folder
	Path string // its absolute path, where that is known
	Line int
}

// Place says where the item can be read: "line 12", or "line 12 of FILE" if it is inherited.
func (it *Item) Place() string { return place(it.Line, it.Origin) }

func place(line int, origin *Origin) string {
	switch {
	case origin != nil:
		return fmt.Sprintf("line %d of %s", origin.Line, origin.File)
	case line == 0:
		return "a message that the strategy made"
	}
	return fmt.Sprintf("line %d", line)
}

// FromModel reports whether the model wrote the item as part of a reply.
func (it *Item) FromModel() bool {
	return it.Kind == Assistant || it.Kind == Thinking || it.Kind == Call
}

// IsPrompt reports whether the item holds the user's words, typed or replayed.
func (it *Item) IsPrompt() bool {
	return it.Kind == User || it.Topic == Replay
}

// Original is the most that the file holds of the item's text.
func (it *Item) Original() string {
	return cmp.Or(it.Full, it.Text)
}

// ToolClass is the small vocabulary that every agent's tool names map to.
type ToolClass string

// The tool classes.
const (
	ReadTool   ToolClass = "read"
	EditTool   ToolClass = "edit"
	SearchTool ToolClass = "search"
	ShellTool  ToolClass = "shell"
	PlanTool   ToolClass = "plan"
	OtherTool  ToolClass = "other"
)

// Tool is one use of a tool. Items are paired by this pointer, because real
// files repeat call ids.
type Tool struct {
	CallID string
	Name   string
	Class  ToolClass
	Target string   // the path, command or pattern, for people to read
	Paths  []string // the files that it changed (EditTool) or read (any other)
	Hosted bool     // run by the provider, so it needs no result

	Namespace string // the group that Codex offers the tool in, without which the API refuses the call
}

// Attachment is the image or document of a Media item.
type Attachment struct {
	Type          string // the MIME type
	Name          string
	URL           string // usually a data: URL
	Detail        string // OpenAI's detail setting
	Width, Height int    // 0 where the data cannot be decoded
}

// Label is the text that stands for the attachment where it cannot be sent.
func (a *Attachment) Label() string {
	return "[Attached " + a.Type + ": " + cmp.Or(a.Name, "file") + "]"
}
