package tokens

import (
	"strings"
	"testing"

	"carryover/core/transcript"
)

func TestWindow(t *testing.T) {
	for _, c := range []struct {
		agent, model   string
		prompt, window int
		source         string
	}{
		{"Claude Code", "claude-sonnet-4-6", 0, 200_000, "usual for claude-sonnet-4-6 in Claude Code"},
		{"Claude Code", "claude-sonnet-4-6[1m]", 0, 1_000_000, "usual"},
		{"Claude Code", "claude-sonnet-4-6", 300_000, 1_000_000, "inferred"},
		{"Claude Code", "claude-sonnet-4-5", 300_000, 1_000_000, "inferred"},
		{"Claude Code", "claude-mythos-5-2", 0, 1_000_000, "usual"},
		{"opencode", "claude-sonnet-4-6", 0, 1_000_000, "usual"},
		{"opencode", "gpt-5.5", 0, 922_000, "usual"},
		{"opencode", "gpt-5.3-codex", 0, 272_000, "usual"},
		{"", "gpt-5.2-chat-latest", 0, 128_000, "usual"},
		{"Codex", "gpt-6.3-astra", 0, 272_000, "usual"},
		{"Codex", "gpt-6.2-sol", 0, 500_000, "usual"},
		{"pi", "gpt-5.5", 300_000, 922_000, "inferred"},
		{"Gemini CLI", "gemini-2.5-pro", 0, 1_048_576, "usual"},
		{"Claude Code", "claude-opus-5-7", 0, 200_000, "assumed: claude-opus-5-7 is an unknown model"},
		{"", "gpt-6.4-astra", 300_000, 1_000_000, "assumed: gpt-6.4-astra is an unknown model"},
		{"", "", 0, 200_000, "assumed: the file names no model"},
	} {
		in := transcript.Transcript{Agent: c.agent, Model: c.model, Requests: []transcript.Request{
			{Model: "another", Usage: transcript.Usage{Prompt: 950_000}}, {Model: c.model, Usage: transcript.Usage{Prompt: c.prompt}},
		}}
		if window, source := Window(&in); window != c.window || !strings.HasPrefix(source, c.source) {
			t.Errorf("%+v: got %d (%s)", c, window, source)
		}
	}
	for in, want := range map[*transcript.Transcript]int{
		{Agent: "opencode", Provider: "github-copilot", Model: "claude-sonnet-4.6"}: 200_000,
		{Agent: "pi", Provider: "openai-codex", Model: "gpt-6.2-sol"}:               500_000,
	} {
		if window, source := Window(in); window != want {
			t.Errorf("%s: got %d (%s), want %d", in.Provider, window, source, want)
		}
	}
	if window, source := Window(&transcript.Transcript{Model: "gpt-5.5", Window: 40_000}); window != 40_000 {
		t.Errorf("the file's own window gave way to %d (%s)", window, source)
	}
}

func TestOutputLimit(t *testing.T) {
	for _, c := range []struct {
		model        string
		stated, want int
	}{{"gpt-4o", 0, 16_384}, {"gpt-4o", 500, 500}, {"claude-opus-5-6", 0, 32_000}, {"homemade", 0, 32_000}} {
		if got := OutputLimit(&transcript.Transcript{Model: c.model, MaxOutput: c.stated}); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
