package memorytransfer_test

import (
	"testing"

	. "carryover/core/internal/strategy/strategytest"
)

func TestHandover(t *testing.T) {
	const id, projected = "memory-transfer", "compaction marker, stand-in summary"
	three := History(Turn("one", 100), Turn("two", 100), Turn("three", 100))
	Check(t, id, []Rule{
		{Name: "it fires where opencode does", In: AnsweredAt(168_000), Trigger: Fires(168_000, 168_000), Context: projected + ", continue"},
		{Name: "it keeps opencode's exact tail", In: three, Set: "tail_turns=1", Context: projected + ", three, three!"},
		{Name: "coding work has sections for code", In: three, Sends: "## Resolved Code"},
		{Name: "other work has its own", In: three, Set: "preset=general", Sends: "## Open Questions", Omits: "Resolved Code"},
		{
			Name: "a long result is capped as opencode's newest release does",
			In:   History(User("go"), Round("read a", 2001)), Set: "tail_turns=0",
			Step: "cap", Sends: Filler(2000) + "\n[truncated]",
		},
	})
}
