package core_test

import (
	"testing"

	"carryover/core/internal/sharedtest"
)

func TestNotesListEachWindowsFileOnce(t *testing.T) {
	state := markdownOf(t, compactWith(t, open(t, sharedtest.Case(t, "read/windows-paths.jsonl")), "carryover"))
	checkHas(t, "the state", state, "## Files changed\n- lib\\index.ts\n- src\\new.ts\n\n")
	checkLacks(t, "the state", state, "## Files read")
}

func TestARuleTypedDuringATurnIsAnInstruction(t *testing.T) {
	for file, rule := range map[string]string{"queued-prompt": "Never touch", "queued-prompt-without-uuid": "Do not touch"} {
		state := markdownOf(t, compactWith(t, open(t, sharedtest.Case(t, "read/"+file+".jsonl")), "carryover"))
		checkHas(t, file, state, "- Never edit prices.csv.\n- "+rule+" the quince table.\n")
	}
}
