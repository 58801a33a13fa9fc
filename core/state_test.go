package core_test

import (
	"strings"
	"testing"

	"carryover/core/internal/sharedtest"
)

// notesOf is the notes with which the default state of a file opens, and then the rest of it.
func notesOf(t *testing.T, data []byte) (notes, rest string) {
	t.Helper()
	notes, rest, _ = strings.Cut(markdownOf(t, compactWith(t, open(t, data), "carryover")), "\n## User\n")
	return notes, rest
}

func TestTheStateOfEachCaseIsTrue(t *testing.T) {
	const rules = "(a later one wins)\n"
	for name, c := range map[string]struct{ has, lacks, nowhere []string }{
		"cancelled-plan.jsonl": {
			has: []string{"Latest request: Cancel that plan."}, nowhere: []string{"Copy the ledger", "Delete ledger.csv"},
		},
		"goal-lost.jsonl": {
			has: []string{"- Goal: Convert every weight in the pear ledger from pounds to kilograms", "Next: go on towards"},
		},
		"output-poses-as-user.jsonl": {has: []string{"FAILED: “Row 12 was rejected."}, lacks: []string{rules, "refused"}},
		"refuted-diagnosis.jsonl": {
			has:   []string{"`pytest` passed", "## Dead ends\n- Given up: “The root cause is the rounding", "Crate 7 is listed twice."},
			lacks: []string{"FAILED", "## Decisions\n- The root cause"}, nowhere: []string{"\nThe root cause is the rounding", "41 != 40"},
		},
		"rejected-push.json":          {has: []string{"failed to push some refs"}, lacks: []string{"refused"}},
		"rule-in-a-long-prompt.jsonl": {has: []string{rules + "- The accountant reads the file by position, so the column order should"}},
		"rules-in-czech.jsonl":        {has: []string{rules + "- Nikdy neměň prices.csv.\n- Vždy spusť testy.\n\n"}},
		"rules-in-german.jsonl":       {has: []string{rules + "- Ändere niemals die Datei schema.sql.", "mach das rückgängig.\n\n"}},
		"rules-in-chinese.jsonl":      {has: []string{rules + "- 永远不要修改 schema.sql 文件。", "改回去。\n\n"}},
	} {
		notes, rest := notesOf(t, sharedtest.Case(t, "state/"+name))
		checkHas(t, name, notes, c.has...)
		checkLacks(t, name, notes, c.lacks...)
		checkLacks(t, name, notes+rest, c.nowhere...)
	}
}

func TestTheNotesOfTheFirstReleaseAccumulate(t *testing.T) {
	saved := readFile(t, "testdata/notes-v1.md")
	notes, _ := notesOf(t, saved)
	checkHas(t, "the notes", notes,
		"- Never touch the vendor folder.", "- a/tide.go", "1a2b3c4", "- In progress: Add the neap tides", "- To do: Rename the moon table",
		"- Failing: `go test ./...`\n", "## Commands that failed\n- `./migrate ports` → “fatal: the ports table is locked”\n\n")
	checkLacks(t, "the notes", notes, "migrate moons")

	messages := strings.TrimSpace(string(exportAs(t, compactWith(t, open(t, saved), "carryover"), "openai").Data))
	later := chat{messages[1 : len(messages)-1]}.user("Go on.").runs("./migrate ports", "done").runs("go test ./...", "ok").edits("b.go")
	notes, _ = notesOf(t, later.data())
	checkHas(t, "the later notes", notes, "- Never touch the vendor folder.", "- a/tide.go", "- b.go", "`go test ./...` passed")
	checkLacks(t, "the later notes", notes, "is locked", "FAILED", "Failing")
}
