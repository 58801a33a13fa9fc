package claudecode_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"carryover/core/transcript"

	rt "carryover/core/internal/read/readtest"
)

// tangledSession has rows of every kind, a quarter of them linked at random. Each message's text is its uuid.
func tangledSession(r *rand.Rand) (session string, texts []string) {
	rows, last := []string{types("0", "go")}, 0
	for i := 1; i < 30; i++ {
		if r.IntN(4) == 0 {
			last = r.IntN(32)
		}
		link, text := fmt.Sprint(i, "<", last), fmt.Sprint("<", i, ">")
		messages := []string{types(link, text), says(link, text), queuedRow(link, rt.Quote(text)), operation("enqueue", text)}
		others := []string{
			row(link, "progress", `"data":{}`), retryRow(link, "{}"), boundaryRow(fmt.Sprint(i), fmt.Sprint(last), ""),
			operation("remove", ""), operation("dequeue", ""), operation("popAll", ""), operation("popOne", ""),
		}
		next := others[r.IntN(len(others))]
		if r.IntN(3) > 0 {
			next, texts = messages[r.IntN(len(messages))], append(texts, text)
		}
		if rows = append(rows, next); !strings.Contains(next, "queue-operation") {
			last = i
		}
	}
	return rt.Lines(rows...), texts
}

func TestNoMessageIsReadTwiceOrLostInSilence(t *testing.T) {
	for seed := range uint64(500) {
		session, texts := tangledSession(rand.New(rand.NewPCG(seed, 0)))
		got := rt.Read(t, session)
		warned := slices.ContainsFunc(got.Warnings, func(w transcript.Warning) bool { return strings.HasPrefix(w.Text, "left out") })
		for _, text := range texts {
			others := slices.DeleteFunc(slices.Clone(got.Items), func(item *transcript.Item) bool { return item.Text == text })
			if times := len(got.Items) - len(others); times > 1 || times == 0 && !warned {
				t.Fatalf("seed %d: %s was read %d times, with the warnings %q, from\n%s", seed, text, times, got.Warnings, session)
			}
		}
	}
}
