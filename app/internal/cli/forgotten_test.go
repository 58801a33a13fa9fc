//go:build !js

package cli

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestForgotten(t *testing.T) {
	const file, rule = root + "samples/opencode.json", "don't add any dependencies"
	for _, c := range []struct {
		flags []string
		want  []string
	}{
		{nil, []string{"Recorded auto compaction, line 1246", "left out", rule, "Dropped and then needed", "Simulated at the end"}},
		{[]string{"--reminder"}, []string{"What I told you", rule}},
		{[]string{"--find", rule}, []string{"line 1246: left out", "Codex, at the end: left out", "That happened earlier", "line 30"}},
		{[]string{"--find", rule, "--at", "5", "--strategy", "codex"}, []string{"Codex, before request 5: word for word"}},
	} {
		out, _ := succeed(t, "", append([]string{"forgotten", file}, c.flags...)...)
		for _, want := range c.want {
			if !strings.Contains(out, want) {
				t.Errorf("%v lacks %q:\n%s", c.flags, want, out)
			}
		}
	}

	var report forgetting
	out, _ := succeed(t, chat, "forgotten", "--json", "-")
	if err := json.Unmarshal([]byte(out), &report); err != nil || len(report.Facts.Columns) < 3 || strings.Contains(out, "null") {
		t.Errorf("with no compaction and no fact: %v\n%s", err, out)
	}
	for want, flags := range map[string][]string{
		"records no compaction": {"--reminder"}, "no text to look for": {"--find", " "}, "unknown strategy": {"--strategy", "x"}, "used together": {"--reminder", "--find", "x"},
	} {
		if _, _, err := try(chat, append([]string{"forgotten", "-"}, flags...)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", flags, err, want)
		}
	}
}
