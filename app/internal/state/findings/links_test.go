//go:build !js

package findings_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"carryover/app/internal/state/findings"
	"carryover/app/internal/state/statetest"
	"carryover/core/view"
)

const root = "../../../../"

func TestEveryLinkOpensItsMessage(t *testing.T) {
	checkLinks(t, root+"samples/*.json*", root+"core/testdata/cases/*/*.json*")
}

func TestEveryLinkOfARealFileOpensItsMessage(t *testing.T) {
	const shared = root + "../shared/"
	if _, err := os.Stat(shared); err != nil {
		t.Skip("this test needs the real transcripts in ../shared, beside the repository")
	}
	checkLinks(t, shared+"compacted/*.jsonl", shared+"corpus/*/*.json*", shared+"cases/*/*.json*")
}

func checkLinks(t *testing.T, patterns ...string) {
	links := 0
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) { links += checkLinksOf(t, path) })
		}
	}
	if t.Logf("%d links", links); links < 50 {
		t.Error("too few links were checked")
	}
}

func checkLinksOf(t *testing.T, path string) (links int) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	p := statetest.New(t)
	v := findings.New(p.App)
	p.Opener.Open(statetest.File(filepath.Base(path), string(data)))
	p.Settle()
	p.Nav.Show(findings.View)
	if p.Settle(); v.Review.Answer == nil { // a case of what cannot be read
		return 0
	}
	for _, f := range v.Review.Answer.Findings {
		for _, at := range f.Positions {
			links++
			p.Selection.Clear()
			v.Open(f, at)
			if p.Settle(); !p.Selection.Shown() || p.Nav.View != findings.View {
				t.Errorf("%s, %s: nothing opens in place", f.Check, at.Label)
			} else if shown := p.Screen.Selected; !isAt(shown.Row, at) || f.Quote != "" && !strings.Contains(shown.HTML, "<mark>") {
				t.Errorf("%s, %s at line %d: it opens %+v", f.Check, at.Label, at.Line, shown.Row)
			}
		}
	}
	return links
}

// isAt allows for a reply or a compaction that is stored in several lines.
func isAt(row view.Row, at view.Position) bool {
	switch {
	case at.Error != nil:
		return row.Line == at.Line && row.Label == "API error"
	case strings.HasPrefix(at.Label, "request"):
		return row.Line >= at.Line && (row.Kind == "assistant" || row.Kind == "call" || row.Kind == "thinking")
	}
	return row.Line == at.Line || row.Line > at.Line && (row.Kind == "summary" || row.Kind == "opaque")
}
