package handover_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/internal/facts"
	"carryover/core/internal/facts/factstest"
	"carryover/core/internal/handover"
	"carryover/core/transcript"
)

type part = factstest.Part

var (
	all, failing          = factstest.All, factstest.Failing
	user, say, notice     = factstest.User, factstest.Say, factstest.Notice
	read, edit, run, todo = factstest.Read, factstest.Edit, factstest.Run, factstest.Todo
)

var (
	task  = user("Fix the tide table.")
	paste = strings.Repeat("a line of the pasted report\n", 900)
)

// busy is so many calls. Forty are more than any budget here can keep.
func busy(calls int) part {
	parts := make([]part, calls)
	for i := range parts {
		parts[i] = run(fmt.Sprint("ls d", i), strings.Repeat("some file\n", 60))
	}
	return all(parts...)
}

// count stands in for a vocabulary, with four bytes to a token.
func count(text string) int { return (len(text) + 3) / 4 }

// export stands in for the Markdown writer.
func export(entries []transcript.Entry) string {
	var out strings.Builder
	for _, e := range entries {
		fmt.Fprintf(&out, "## %s\n%s\n\n", e.Item.Kind, e.Text)
	}
	return out.String()
}

func input(budget int, parts ...part) handover.Input {
	t := factstest.History(parts...)
	return handover.Input{
		Name: "session.jsonl", Directory: t.Directory, Past: t.Items, Facts: facts.NewIndex(t.Items, t.Directory),
		Budget: budget, Count: count, Export: export,
	}
}

func compose(t *testing.T, in handover.Input) *handover.State {
	t.Helper()
	state, err := handover.Compose(in)
	if err != nil {
		t.Fatal(err)
	}
	return state
}

// under is the lines below a heading of the notes.
func under(state *handover.State, heading string) string {
	_, rest, _ := strings.Cut(state.Notes.Text, heading+"\n")
	lines, _, _ := strings.Cut(rest, "\n\n")
	return lines
}

// resumed is a session that starts from a state.
func resumed(state *handover.State) part {
	var parts []part
	for _, e := range state.Entries {
		item := *e.Item
		item.Text, item.Carried = e.Text, false
		parts = append(parts, factstest.Item(item))
	}
	return all(parts...)
}

// followed puts a later turn of so many calls after some work.
func followed(work part, calls int) part {
	return all(task, work, say("Done."), user("Go on."), busy(calls))
}
