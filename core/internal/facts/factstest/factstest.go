// Package factstest is a small vocabulary for writing conversations in tests.
package factstest

import "carryover/core/transcript"

// Part adds to a transcript.
type Part func(*transcript.Transcript)

// History is the transcript of some parts. Each item is on a line of its own.
func History(parts ...Part) *transcript.Transcript {
	t := &transcript.Transcript{Directory: "/app"}
	All(parts...)(t)
	return t
}

// All is one part after another.
func All(parts ...Part) Part {
	return func(t *transcript.Transcript) {
		for _, part := range parts {
			part(t)
		}
	}
}

func add(t *transcript.Transcript, item transcript.Item) *transcript.Item {
	item.ID, item.Line, item.Message, item.Request = len(t.Items), len(t.Items)+1, len(t.Items), transcript.NoRequest
	announced := item.Kind == transcript.Call && item.ID > 0 && t.Items[item.ID-1].Kind == transcript.Assistant // in the same reply
	if item.FromModel() && !announced {
		t.Requests = append(t.Requests, transcript.Request{Line: item.Line, Sent: t.End()})
	}
	if item.FromModel() || item.Tool != nil {
		item.Request = len(t.Requests) - 1
	}
	t.Items = append(t.Items, &item)
	return &item
}

// Item is any item. Its id, line, message and request are filled in.
func Item(item transcript.Item) Part { return func(t *transcript.Transcript) { add(t, item) } }

// Notice is text that the harness injected.
func Notice(text string) Part { return Item(transcript.Item{Kind: transcript.Injected, Text: text}) }

// User is a prompt.
func User(text string) Part { return Item(transcript.Item{Kind: transcript.User, Text: text}) }

// Say is a message of the agent's.
func Say(text string) Part { return Item(transcript.Item{Kind: transcript.Assistant, Text: text}) }

// Rules is an injected AGENTS.md.
func Rules(text string) Part {
	return Item(transcript.Item{Kind: transcript.Injected, Topic: transcript.Rules, Label: "AGENTS.md", Text: text})
}

// Use is a call of any tool, and its result.
func Use(tool transcript.Tool, input, output string) Part {
	return func(t *transcript.Transcript) {
		own := tool
		add(t, transcript.Item{Kind: transcript.Call, Tool: &own, Text: input})
		add(t, transcript.Item{Kind: transcript.Result, Tool: &own, Text: output})
	}
}

// Read reads a file.
func Read(path, content string) Part {
	return Use(transcript.Tool{Name: "Read", Class: transcript.ReadTool, Target: path, Paths: []string{path}}, path, content)
}

// Edit changes a file.
func Edit(path string) Part { return EditWith(path, path) }

// EditWith changes a file by a call with the given input.
func EditWith(path, input string) Part {
	return Use(transcript.Tool{Name: "Edit", Class: transcript.EditTool, Target: path, Paths: []string{path}}, input, "done")
}

// Run runs a command.
func Run(command, output string) Part {
	return Use(transcript.Tool{Name: "Bash", Class: transcript.ShellTool, Target: command}, command, output)
}

// Todo calls a plan tool.
func Todo(input, output string) Part {
	return Use(transcript.Tool{Name: "Todo", Class: transcript.PlanTool}, input, output)
}

// Failing makes a call's result an error.
func Failing(call Part) Part {
	return func(t *transcript.Transcript) {
		call(t)
		t.Items[len(t.Items)-1].Failed = true
	}
}

// Compacted is a recorded compaction that leaves only a summary, which is encrypted if it is empty.
func Compacted(summary string) Part {
	return func(t *transcript.Transcript) {
		kind := transcript.Summary
		if summary == "" {
			kind = transcript.Opaque
		}
		item := add(t, transcript.Item{Kind: kind, Text: summary})
		t.Compactions = append(t.Compactions, transcript.Compaction{
			Line: item.Line, From: item.ID, To: item.ID + 1, Entries: []transcript.Entry{{Item: item, Text: summary}},
		})
	}
}

// Cleared is a recorded clearing of the result with the given id.
func Cleared(id int) Part {
	return func(t *transcript.Transcript) {
		end := len(t.Items)
		t.Compactions = append(t.Compactions, transcript.Compaction{
			Line: end, From: end, To: end, Partial: true, Entries: []transcript.Entry{{Item: t.Items[id], Text: "[cleared]"}},
		})
	}
}
