package strategy_test

import (
	"strings"
	"testing"

	"carryover/core/internal/strategy"
	. "carryover/core/internal/strategy/strategytest"
)

func TestAFilesVersionChoosesItsAgentsPreset(t *testing.T) {
	for _, c := range []struct {
		agent, version, provider string
		compaction               Part
		want, checkedUpTo        string
	}{
		{agent: "Claude Code", version: "1.0.98", want: "claude-code:2.0.76"},
		{agent: "Claude Code", version: "2.1.5", want: "claude-code:2.1.17"},
		{agent: "Claude Code", version: "2.1.25", want: "claude-code:2.1.29"},
		{agent: "Claude Code", version: "2.1.110", want: "claude-code:2.1.29"},
		{agent: "Claude Code", version: "2.1.358", want: "claude-code:2.1.358"},
		{agent: "Claude Code", version: "2.1.359", want: "claude-code:2.1.358", checkedUpTo: "Claude Code 2.1.358"},
		{agent: "Claude Code", version: "3.0.0-beta.1", want: "claude-code:2.1.358", checkedUpTo: "Claude Code 2.1.358"},
		{agent: "Claude Code", want: ":"},
		{agent: "Claude Code", version: "local", want: ":"},
		{agent: "Codex", version: "0.145.0-alpha.18", provider: "openai", want: "codex:remote"},
		{agent: "Codex", version: "0.50.0", provider: "openai", compaction: OldSummary("old"), want: "codex:local"},
		{agent: "Codex", version: "0.177.3", provider: "azure", compaction: Ciphertext, want: "codex:remote"},
		{agent: "Codex", version: "0.180.0", provider: "ollama", want: "codex:local", checkedUpTo: "Codex 0.177.3"},
		{agent: "opencode", version: "1.4.3", want: "opencode:1.17.11"},
		{agent: "opencode", version: "1.20.0", want: "opencode:1.19.5", checkedUpTo: "opencode 1.19.5"},
		{agent: "pi", version: "99.0.0", want: ":"},
	} {
		in := AnsweredAt(100)
		if c.compaction != nil {
			Compacted("", c.compaction)(in)
		}
		in.Agent, in.Version, in.Provider = c.agent, c.version, c.provider
		got, note := strategy.Nearest(in), strategy.Unchecked(in)
		if got.Strategy+":"+got.Preset != c.want || !strings.Contains(note, c.checkedUpTo) || (note == "") != (c.checkedUpTo == "") {
			t.Errorf("%s %s: got %v and %q", c.agent, c.version, got, note)
		}
	}
}
