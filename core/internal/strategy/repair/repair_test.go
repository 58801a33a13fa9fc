package repair_test

import (
	"testing"

	. "carryover/core/internal/strategy/strategytest"
)

func TestRepair(t *testing.T) {
	const tooLong = "prompt is too long"
	work := Together(User("go"), Round("read a", 80_000), Round("read b", 200_000), Round("bash c", 400), Answer("ok"))
	Check(t, "repair", []Rule{
		{Name: "a healthy session stays as it is", In: History(work), Fates: AllKept, Says: "There is nothing to repair"},
		{Name: "so does one that ended on a rate limit", In: History(work, Refused("429 rate limit")), Fates: AllKept, Says: "not stuck"},
		{
			Name: "a marker stands in for the image", In: History(work, User("see"), Image("a.png"), Refused("Could not process image")),
			Fates: "a.png: shortened", Sends: "[Attached image/png: a.png] [Left out",
		},
		{
			Name:    "reasoning goes, and a note says so",
			In:      History(User("go"), Reply(Thinking("hm", 90), Say("ok")), Refused("The encrypted content could not be verified.")),
			Context: "go, ok, repair", Sends: "Left out of the messages above", Omits: "hm",
		},
		{
			Name:    "an open call is answered before the next prompt",
			In:      History(User("go"), Unanswered("bash a"), User("well?"), Refused("No tool output found for function call c1.")),
			Context: "go, , well?", Fates: AllKept, Sends: "No result was recorded",
		},
		{
			Name: "an unknown error changes no item", In: History(work, Refused("API Error: 400 The flux is low.")),
			Fates: AllKept, Says: "No item is known to be at fault",
		},
		{
			Name: "too long a history loses its largest result, and no more", In: History(work, Refused(tooLong)),
			Fates: "read b: offloaded", Sends: "line 5 of session.jsonl", Says: "nothing is summarised",
		},
		{Name: "as does one over the window", In: History(work), Window: 60_000, Fates: "read b: offloaded"},
		{
			Name:  "a huge prompt is cut if nothing else will do",
			In:    History(User("go"), Answer("ok"), Sized(User("log"), 400_000), Refused(tooLong)),
			Fates: "log: offloaded", Sends: "log the the", Says: "cuts 1 long message short",
		},
		{
			Name: "no prompt is cut in vain", In: History(Sized(User("spec"), 8000), Answer("ok"), Usage(150_000)), Window: 100_000,
			Fates: AllKept, Says: "The strategy carryover makes a small state",
		},
	})
}
