package tokens

import (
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
