package tokens

import (
	"strings"
	"testing"

	"carryover/core/transcript"
)

func TestImagesArePricedByTheProvidersRule(t *testing.T) {
	for _, c := range []struct {
		model, detail       string
		width, height, want int
	}{
		{"claude-sonnet-4-6", "", 1000, 1000, 1296},
		{"claude-sonnet-4-6", "", 3840, 2160, 1560},
		{"claude-opus-4-7", "", 3840, 2160, 4784},
		{"claude-opus-4-7", "", 2160, 3840, 4784},
		{"claude-opus-4-7", "", 8000, 1, 92},
		{"claude-opus-4-7", "", 0, 0, 52 * 33}, // undecodable, so 1440 × 900
		{"gpt-4o", "", 1024, 1024, 85 + 4*170},
		{"gpt-4o", "", 2048, 4096, 85 + 6*170},
		{"gpt-4o", "low", 2048, 4096, 85},
		{"gpt-5", "", 1024, 1024, 70 + 4*140},
		{"gpt-5.5", "", 1024, 1024, 1229}, // 1,024 patches × 1.2, rounded up
		{"gpt-5.5", "low", 4000, 4000, 308},
		{"gpt-5.5", "high", 4000, 4000, 3000},
		{"gpt-5.5", "original", 4000, 4000, 12_000},
	} {
		if got := describeModel(c.model).image(&transcript.Attachment{Width: c.width, Height: c.height, Detail: c.detail}); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestWindowOfAModel(t *testing.T) {
	for model, want := range map[string]int{
		"claude-3-5-sonnet-20241022":             200_000,
		"claude-opus-4-20250514":                 200_000,
		"us.anthropic.claude-haiku-4-5-20251001": 200_000,
		"claude-sonnet-4-6":                      200_000,
		"claude-sonnet-4-6[1m]":                  1_000_000,
		"Claude-Opus-4.7":                        1_000_000,
		"anthropic/claude-4.7-opus-20260416":     1_000_000,
		"claude-sonnet-5":                        1_000_000,
		"gpt-5.3-codex":                          272_000,
		"gpt-6.1-sol":                            500_000,
		"chatgpt-4o-latest":                      128_000,
		"openai/o3":                              200_000,
		"gemini-2.5-pro":                         1_048_576,
		"olmo3":                                  0,
	} {
		if got := describeModel(model).window; got != want {
			t.Errorf("%s: got %d, want %d", model, got, want)
		}
	}
}

func TestWindowOfATranscript(t *testing.T) {
	const sonnet = "claude-sonnet-4-6"
	large := func(model string) []transcript.Request {
		return []transcript.Request{{Model: model, Usage: transcript.Usage{Prompt: 300_000}}}
	}
	for _, c := range []struct {
		in     transcript.Transcript
		window int
		source string
	}{
		{transcript.Transcript{Model: "gpt-5.5", Window: 40_000}, 40_000, "stated"},
		{transcript.Transcript{Model: "gpt-5.5"}, 272_000, "usual"},
		{transcript.Transcript{Model: "m1"}, 200_000, "assumed"},
		{transcript.Transcript{Model: sonnet, Requests: large(sonnet)}, 1_000_000, "inferred"},
		{transcript.Transcript{Model: sonnet, Requests: large("claude-opus-4-7")}, 200_000, "usual"},
	} {
		if window, source := Window(&c.in); window != c.window || !strings.HasPrefix(source, c.source) {
			t.Errorf("%s: got %d (%s), want %d (%s)", c.in.Model, window, source, c.window, c.source)
		}
	}
}
