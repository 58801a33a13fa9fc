package core_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"carryover/core"
	"carryover/core/view"
	"carryover/core/vocabulary"
)

// must keeps the examples short.
func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Open a file, compact it, and export the state.
func Example() {
	counter := must(vocabulary.Counter(core.O200kBase))
	data := must(os.ReadFile("../samples/claude-code.jsonl"))
	session := must(core.Open(view.Input{Name: "session.jsonl", Data: data}, counter, nil))
	result := must(session.Compact(view.Cut{}, view.Choice{Strategy: "codex"}))
	file := must(result.Export(view.Export{Format: "markdown"}))

	fmt.Println(file.Name, result.Trace().After < result.Trace().Before)
	// Output: session.codex.md true
}

func ExampleCounter_Count() {
	counter := must(vocabulary.Counter(core.O200kBase))
	fmt.Println(counter.Count("Hello, world!"))
	// Output: 4
}

// See what a strategy left of each item.
func ExampleResult_Context() {
	chat := "User: Never push to main.\nAssistant: Understood.\nUser: Now fix the login."
	session := must(core.Open(view.Input{Data: []byte(chat)}, must(vocabulary.Counter(core.O200kBase)), nil))
	result := must(session.Compact(view.Cut{}, view.Choice{Strategy: "codex"}))

	last := result.Context(len(result.Trace().Steps))
	for _, e := range append(last.Entries, last.Gone...) {
		fmt.Println(e.Item.Kind, e.Fate)
	}
	// Output:
	// user kept
	// user kept
	// summary added
	// assistant summarised
}

// Core never calls a model. Take the request to one, and compact again with its answer.
func ExampleResult_SummaryRequest() {
	data := must(os.ReadFile("../samples/codex.jsonl"))
	session := must(core.Open(view.Input{Data: data}, must(vocabulary.Counter(core.O200kBase)), nil))
	choice := view.Choice{Strategy: "codex", Summariser: view.Model}
	request := must(must(session.Compact(view.Cut{}, choice)).SummaryRequest())

	const answer = "The loader counted each refund twice." // from the model, given request.Prompt
	choice.Answers = map[string]string{request.ID: answer}
	result := must(session.Compact(view.Cut{}, choice))

	state := must(result.Export(view.Export{Format: "markdown"}))
	fmt.Println(result.Trace().Summary, strings.Contains(string(state.Data), answer))
	// Output: model true
}
