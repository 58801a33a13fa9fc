//go:build conformance && linux

package conformance_test

import (
	"path/filepath"
	"testing"

	"carryover/core"
)

func TestRealSessionsResumeInEveryAgent(t *testing.T) {
	paths, _ := filepath.Glob("../../../shared/corpus/*/*.json*")
	if len(paths) == 0 {
		t.Skip("this test needs the real transcripts in ../shared, beside the repository")
	}
	strategies := core.Catalog().Strategies
	for i, path := range paths {
		for j, target := range targets() {
			strategy := strategies[(i+j)%len(strategies)].ID
			t.Run(filepath.Base(path)+" to "+target+" by "+strategy, func(t *testing.T) { checkResume(t, path, target, "--strategy", strategy) })
		}
	}
}
