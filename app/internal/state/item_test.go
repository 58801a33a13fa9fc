//go:build !js

package state_test

import (
	"strconv"
	"strings"
	"testing"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state/statetest"
)

func TestALongItemIsReadInPartsAndCopiedWhole(t *testing.T) {
	text := strings.Repeat("A line of a long paste.\n", 20_000) + "The end."
	source := `{"role":"user","content":` + strconv.Quote(text) + `}`
	p := statetest.New(t)
	p.Opener.Open(statetest.File("long.json", `[`+source+`,{"role":"assistant","content":"Read."}]`))
	p.Settle()
	for _, column := range []int{p.Column("codex").Key, protocol.FromTranscript} {
		p.Selection.Clear()
		p.Selection.Select(column, 0)
		p.Settle()
		statetest.Is(t, p.Screen.Selected.Parts, 5)
		p.Selection.ShowPart(5)
		p.Selection.Copy()
		p.Settle()
		statetest.Has(t, p.Screen.Selected.HTML, "The end.")
		statetest.Is(t, p.Clipboard == text, true)

		p.Selection.SetTab(protocol.SourceTab)
		p.Selection.Copy()
		p.Settle()
		statetest.Is(t, p.Screen.Selected.Part, 1)
		statetest.Is(t, p.Clipboard == source, true)
	}
}
