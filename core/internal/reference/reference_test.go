package reference

import (
	"testing"

	"carryover/core/transcript"
)

func TestAReferenceCanBePointedElsewhere(t *testing.T) {
	inherited := &transcript.Item{Origin: &transcript.Origin{File: "first.jsonl", Line: 9}}
	for _, c := range []struct{ got, want string }{
		{Item(&transcript.Item{Line: 3}, "s.jsonl"), "All of it is at line 3 of s.jsonl."},
		{Item(inherited, "s.jsonl"), "All of it is at line 9 of first.jsonl."},
		{ToFile("Cut.\n"+Line(3, "s.jsonl")+"\nEnd", "a.txt"), "Cut.\nAll of it is in a.txt.\nEnd"},
		{ToFile("Cut.", "a.txt"), "Cut.\nAll of it is in a.txt."},
		{ToHistory(Transcript("s.jsonl")+" Carry on with it.", "h.md"), Transcript("h.md") + " Carry on with it."},
		{ToHistory("So far.", "h.md"), "So far.\n\n" + Transcript("h.md")},
		{ReplaceSaved("Long. Output has been saved to /a.txt.", "/a.txt", Lost), "Long. " + Lost},
		{ReplaceSaved("[showing 0 lines of 1; full output saved to /a]", "/a", Lost), "[showing 0 lines of 1]\n" + Lost},
		{ReplaceSaved("Full output saved to: /a.txt", "", Lost), "Full output saved to: /a.txt"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
