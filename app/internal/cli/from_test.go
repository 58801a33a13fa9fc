//go:build !js

package cli

import (
	"strings"
	"testing"
)

func TestFromOverridesRecognition(t *testing.T) {
	if out, _ := succeed(t, chat, "inspect", "--from", "text", "-"); !strings.Contains(out, "Plain text\n1 prompt, 0 requests") {
		t.Errorf("got\n%s", out)
	}
	for _, command := range []string{"inspect", "compact", "repeats", "forgotten", "calibration"} {
		if _, _, err := try(chat, command, "--from", "codex", "-"); err == nil || !strings.Contains(err.Error(), "cannot be read as a Codex rollout") {
			t.Errorf("%s: got %v", command, err)
		}
	}
}

func TestALossyFormatSaysWhatItLacks(t *testing.T) {
	const copied, lacks = "User: Rename Foo.\nAssistant: Renamed.", "only its visible words"
	text, _ := succeed(t, copied, "inspect", "-")
	data, _ := succeed(t, copied, "inspect", "--json", "-")
	_, log := succeed(t, copied, "compact", "-")
	for _, got := range []string{text, data, log} {
		if !strings.Contains(got, lacks) {
			t.Errorf("want %q in\n%s", lacks, got)
		}
	}
}
