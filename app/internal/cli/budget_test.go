//go:build !js

package cli

import (
	"strings"
	"testing"
)

func TestBudgetPinAndDrop(t *testing.T) {
	long := strings.Repeat("The tide is high. ", 200)
	source := `[{"role":"user","content":"Fix it."},{"role":"assistant","content":"ok"},
		{"role":"user","content":"` + long + `"},
		{"role":"user","content":"A private remark."},
		{"role":"assistant","content":"ok"},{"role":"user","content":"Go on."}]`
	out, log := succeed(t, source, "compact", "--budget", "1k", "-")
	if strings.Contains(out, long) || !strings.Contains(out, "private") || !strings.Contains(log, "line 2, shortened: The tide") {
		t.Errorf("unpinned, got %q and %q", out, log)
	}
	if out, _ = succeed(t, source, "compact", "--budget", "1300", "--pin", "2", "--drop", "3", "-"); !strings.Contains(out, long) || strings.Contains(out, "private") {
		t.Errorf("pinned, got %q", out)
	}
	for want, args := range map[string][]string{
		"the least that works is": {"--budget", "10"}, "starts at line 9": {"--pin", "9"}, "need --strategy carryover": {"--strategy", "codex", "--pin", "2"},
	} {
		if out, _, err := try(source, append([]string{"compact", "-"}, args...)...); err == nil || !strings.Contains(err.Error(), want) || out != "" {
			t.Errorf("%q gave %v, want %q", args, err, want)
		}
	}
}
