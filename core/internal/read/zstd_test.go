package read_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"carryover/core/internal/read"
	rt "carryover/core/internal/read/readtest"
	"carryover/core/view"
)

func TestAPackedRolloutReadsAsThePlainOne(t *testing.T) {
	one, two := rt.Lines(asks("one")), rt.Lines(answers("two"))
	want := []string{"user: one", "assistant: two"}
	rt.Check(t, []rt.Rule{
		{Name: "one frame", In: rt.Zstd(one + two), Context: want},
		{Name: "two frames", In: rt.Zstd(one) + rt.Zstd(two), Context: want},
		{Name: "after a skippable frame", In: "\x50\x2a\x4d\x18\x01\x00\x00\x00x" + rt.Zstd(one+two), Context: want},
	})
}

func TestADamagedPackedFileIsRefused(t *testing.T) {
	whole := rt.Zstd(rt.Conversations["codex"])
	refused := func(data, want string) {
		t.Helper()
		if _, err := read.Transcript(view.Input{Data: []byte(data)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%d of %d bytes: got %v, want %q", len(data), len(whole), err, want)
		}
	}
	for end := 4; end < len(whole); end++ {
		refused(whole[:end], "a zstd file that is cut short")
	}
	refused(whole[:len(whole)-4]+"oops", "a zstd file that is damaged")
}

func TestTheLimitIsOnTheUnpackedSize(t *testing.T) {
	bomb := strings.Repeat(rt.Zstd(strings.Repeat("a", 1<<20)), view.MaxInput>>20+1)
	if _, err := read.Transcript(view.Input{Data: []byte(bomb)}); !errors.Is(err, view.ErrTooLarge) {
		t.Errorf("got %v, want %v", err, view.ErrTooLarge)
	}
}

func TestAForksOriginMayBePacked(t *testing.T) {
	origin := rt.Zstd(rt.Lines(`{"type":"session_meta","payload":{"id":"a"}}`, asks("one")))
	fork := rt.Lines(`{"type":"session_meta","payload":{"id":"b","history_base":{"thread_id":"a","end_ordinal_exclusive":2}}}`, asks("two"))
	got := rt.ReadLinked(t, fork, map[string]string{"a": origin})
	rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{"user: one", "user: two"})

	got = rt.ReadLinked(t, fork, map[string]string{"a": origin[:30]})
	rt.Same(t, "links", rt.DescribeLinks(got), []string{"origin a false"})
	rt.Equal(t, "warning", got.Warnings[0].Text, "a.jsonl was left out: found a zstd file that is cut short. Copy the whole of it again")
}

func TestAPackedRolloutIsIdentifiedByItsHead(t *testing.T) {
	rows := []string{`{"type":"session_meta","payload":{"id":"a","cwd":"/shop"}}`, asks("Count the crates")}
	for i := range 20000 {
		rows = append(rows, answers(fmt.Sprint(i*i*i)))
	}
	packed := rt.Zstd(rt.Lines(rows...))
	want := view.SessionInfo{Agent: "Codex", ID: "a", Title: "Count the crates", Directory: "/shop"}
	rt.Equal(t, "half of it", read.Identify(packed[:len(packed)/2], packed[len(packed)-99:]), want)
	rt.Equal(t, "less than a block", read.Identify(packed[:99], ""), view.SessionInfo{Partial: true})
	rt.Equal(t, "the date of a whole one", read.Identify(rt.Zstd(rt.Lines(rows[:3]...)), "").Time.Year(), 2026)
}
