package reasons

import (
	"slices"
	"strings"

	"carryover/core/internal/text/prose"
)

// The cues are looked for in a sentence that is in lower case, with a space at each end.
var (
	because = []string{
		" because ", " that's why ", " which is why ", " this is why ", " weil ", " porque ", " parce qu", " perché ", " omdat ",
		" protože ", " ponieważ ", " çünkü ", " потому что", " karena ", " bởi vì ", "因为", "因為", "原因", "なぜなら", "ためです", "때문", " لأن",
		"क्योंकि",
	}
	causes = []string{
		" root cause", " the cause ", " caused by ", " the culprit", " turns out", " turned out", " comes down to ", " stems from ",
		" bug is", " bug was", " problem is", " problem was", " the issue is", " the issue was", " real issue", " actual issue",
		" found it: ", " real cause", " actual cause",
	}
	troubles = []string{
		" fail", " bug ", " broke", " break", " crash", " error", " wrong", " hang", " loses ", " lost ", " missing", " null",
		" flak",
	}
	announcements = []string{
		" root cause", " found it", " found the ", " see the issue", " see the problem", " see the bug", " there's the ", " there it is",
		" the problem", " the bug:", " the issue:", " the issue is", " the cause", " cause:", " diagnosis",
	}
	overruling = []string{
		" real cause", " real bug", " real issue", " real problem", " real root", " actual cause", " actual root", " actual bug",
		" actual issue", " actual problem", " is actually ", " was actually ",
	}
	hedges = []string{
		" maybe ", " perhaps ", " might ", " may be ", " may have ", " could be ", " could have ", " could there ", " i bet ",
		" i wonder ", " i suspect ", " my guess", " possibly ", " should now ", " should let ", " first try ",
	}
	suspicions = []string{
		" i bet ", " i suspect ", " my guess", " could have been ", " might be ", " would explain ",
	}

	choices = []string{
		" decided", " i chose ", " we chose ", " opted ", " going with ", " i went with ", " stays for now", " stay for now",
		" deliberately ", " intentionally ", " on purpose", " by design", " not worth ", "n't worth ", " the downside", " the tradeoff",
		" the trade-off", " the catch is", " left as is", " left as-is", " left alone", " out of scope",
	}
	purposes = []string{
		" since ", " so that ", " otherwise ", " to avoid ", " to prevent ", " on the grounds ",
	}
	choosers = []string{
		" i'm using ", " i'm reusing ", " i'm keeping ", " i'm leaving ", " i'm treating ", " i'm switching to ", " i'm sticking ",
		"'ll use ", "'ll keep ", "'ll switch ", "'ll go with ", " will use ", " will keep ", " let's use ", " let's keep ", " i used ",
		" i kept ", " i left ", " i switched ", " i did not ", " i didn't ", " i made ", " i put ", " i moved ", " we use ", " we keep ",
	}
	denials = []string{
		" not ", "n't ", " no ", " never ", " cannot ",
	}

	failures = []string{
		" i tried ", " we tried ", " won't work", " didn't work", " did not work", " didn't help", " did not help", " dead end",
		" i reverted ", " i'm reverting ", " i rolled back ", " backed out ", " gave up ", " giving up ", " abandon", " i'm dropping ",
		" i dropped ",
	}
	setbacks    = []string{" not work", "n't work", " not help", "n't help", " not fix", "n't fix", " it worse", " no difference"}
	retractions = []string{
		" i was wrong", " i was mistaken", " i misread", " i misdiagnosed", " red herring", " ruled out", " rules out", " rules that out",
		" scratch that", "not the cause", "n't the cause", "not the root cause", "n't the root cause", "not the problem",
		"n't the problem", "not the issue", "n't the issue", "not the culprit", "n't the culprit", " that's not it", " that wasn't it",
		" that isn't it", " disprove", " refute", " take that back",
	}
	beliefs   = []string{" theory ", " hypothesis ", " diagnosis ", " assumption ", " explanation ", " guess "}
	disproofs = []string{"was wrong", "is wrong", "was incorrect", "is incorrect", "was mistaken", "does not hold", "doesn't hold"}
	rebuttals = []string{
		" not it", " not the cause", "n't the cause", " not the problem", "n't the problem", " not the issue", "n't the issue",
		" that's wrong", " you're wrong", " you are wrong", " that's not right", " not true", " i don't think ", " i doubt ", " can't be ",
		" prematurely", " nope", " didn't work", " didn't fix", " didn't help", " did not work", " did not fix", " did not help",
		" same error", " same problem", " same issue", " still fail", " still broken", " still happen", " still the same",
		" still looks the same", " still not work", " still doesn't", " still get",
	}
	chatter = []string{
		" let me ", " i'll check", " i'll note", " i'll now", " then i'll ", " next step", " next i", " while they ", " while that runs",
		" before i ", " i need to ", " i'm marking ", " i'm running ", " i'm rerunning ", " i'm watching ", " i'm waiting ",
		" i'm getting ", " i'm starting ", " i'm pulling ", " i'm reading ", " i'm checking ", " i'm looking ", " i'm inspecting ",
		" i'm reviewing ", " i'm verifying ", " i'm locating ", " i'm opening ", " i'm searching ", " the sed ", " my sed ",
		" shell quoting", " the edit failed", " the edit didn't", " my edit ", " old_string", " the patch failed", " the patch didn't",
		" the patch missed", " context mismatch", " cause investigation", " cause analysis",
	}

	commonplace = prose.TermsOf("their because cause root issue problem wrong real actual doesn't isn't wasn't that's only still " +
		"think right earlier previous first theory hypothesis diagnosis assumption explanation guess mistaken incorrect does hold scratch")
)

// cuesByStart has every cue that gives a sentence a kind, by a hash of its first four bytes.
var cuesByStart = func() (table [1024][]string) {
	for _, cue := range slices.Concat(because, causes, announcements, suspicions, choices, purposes, failures, setbacks, retractions,
		beliefs,
		[]string{" revert", " rolled back", " tried ", " instead", " rather than "}) {
		table[start(cue)] = append(table[start(cue)], cue)
	}
	return table
}()

func start(text string) uint32 {
	return (uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24) * 0x9E3779B1 >> 22
}

// hasCue spares most texts a search for each list.
func hasCue(words string) bool {
	for ; len(words) >= 4; words = words[1:] {
		for _, cue := range cuesByStart[start(words)] {
			if strings.HasPrefix(words, cue) {
				return true
			}
		}
	}
	return false
}
