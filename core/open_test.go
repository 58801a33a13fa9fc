package core_test

import (
	"slices"
	"strings"
	"testing"
	"unsafe"

	"carryover/core"
	"carryover/core/view"
)

func TestASessionKeepsItsInputOnlyIfItMay(t *testing.T) {
	for _, noCopy := range []bool{false, true} {
		data := chat{}.user("Tidy up.").says("Done.").data()
		text := openInput(t, view.Input{Data: data, NoCopy: noCopy}).Transcript().Items[0].Text
		if kept := unsafe.StringData(text) == &data[strings.Index(string(data), "Tidy")]; kept != noCopy {
			t.Errorf("with NoCopy %t, the input was kept: %t", noCopy, kept)
		}
	}
}

func TestProgressMovesWhileALargeFileIsRead(t *testing.T) {
	data := slices.Repeat(readSample(t, "claude-code.jsonl"), 20)
	var reading, all []float64
	must(core.Open(view.Input{Data: data}, newCounter(t), func(p view.Progress) {
		if all = append(all, p.Done); p.Stage == "Reading" {
			reading = append(reading, p.Done)
		}
	}))
	if len(slices.Compact(reading)) < 5 || !slices.IsSorted(all) || slices.Max(all) > 1 {
		t.Errorf("got %v", all)
	}
}
