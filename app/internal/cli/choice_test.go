//go:build !js

package cli

import (
	"strings"
	"testing"
)

func TestEveryCommandSpellsAChoiceAlike(t *testing.T) {
	for want, flags := range map[string][]string{
		`"preset": "remote"`:  {"--strategy", "Codex:Remote"},
		`"preset": "2.1.358"`: {"--strategy", "claude-code", "--set", "Preset = 2.1.358"},
		`0.6`:                 {"--strategy", "oh-my-opencode", "--set", "experimental.preemptive_compaction_threshold=0.6"},
	} {
		for _, command := range [][]string{{"compact", "--to", "json", "-"}, {"compare", "--json", "-"}} {
			if out, _ := succeed(t, chat, append(command, flags...)...); !strings.Contains(out, want) {
				t.Errorf("%v %v lacks %s:\n%s", command, flags, want, out)
			}
		}
	}
}

func thresholdOf(share string) string {
	return `{"experimental": {"preemptive_compaction_threshold": ` + share + `,}} // mine`
}

func TestTheProjectsConfigWinsWhereThePathsTellAndOtherwiseTheLater(t *testing.T) {
	config := func(folder, share string) string { return fileAt(t, folder+"/oh-my-opencode.json", thresholdOf(share)) }
	user, project := config(".config/opencode", "0.6"), config(".opencode", "0.7")
	a, b := config("a", "0.8"), config("b", "0.9")
	for _, c := range []struct{ first, second, want string }{
		{user, project, "140,000"},
		{project, user, "140,000"},
		{project, a, "140,000"},
		{a, user, "160,000"},
		{a, b, "180,000"},
		{b, a, "160,000"},
	} {
		_, log := succeed(t, chat, "compact", "--config", c.first, "--config", c.second, "--trace", "-")
		if !strings.Contains(log, "compacts at "+c.want) || !strings.Contains(log, "have dropped preemptive_compaction_threshold") {
			t.Errorf("%s, then %s: want a trigger of %s and a note in:\n%s", c.first, c.second, c.want, log)
		}
	}
}

func TestSaveConfigChangesOnlyWhatWasSet(t *testing.T) {
	out, _ := succeed(t, "", "save-config", "--config", fileWith(t, thresholdOf("0.6")), "--set", "preemptive_compaction_threshold=0.8")
	if want := thresholdOf("0.8"); out != want {
		t.Errorf("got %q, want %q", out, want)
	}
}

func TestASavedStrategyRunsInCompactAndInCompare(t *testing.T) {
	const sample = root + "samples/overflow.json"
	saved, _ := succeed(t, "", "save-strategy", "--strategy", "masking", "--set", "keep_results=1", "--set", "trigger_percent=60")
	file := fileWith(t, saved)
	want, _ := succeed(t, "", "compact", "--strategy", "masking", "--set", "keep_results=1", "--to", "openai", sample)
	if got, _ := succeed(t, "", "compact", "--strategy", file, "--to", "openai", sample); got != want {
		t.Error("the file gives another state than its strategy")
	}

	got := comparison(t, "--strategy", file, "--strategy", "masking", sample)
	if mine, usual := got.Strategies[0], got.Strategies[1]; mine.ID != "my-masking" || len(mine.Compactions) == 0 || mine.Peak >= usual.Peak {
		t.Errorf("got %+v", got)
	}
}

func TestAMistakeInASettingsFileNamesTheFile(t *testing.T) {
	config, strategy := fileWith(t, thresholdOf("2")), fileWith(t, "{\n!")
	for want, args := range map[string][]string{
		config + ": line 1: preemptive_compaction_threshold must be a number from 0.5 to 0.95": {"compare", "--config", config},
		strategy + ": line 2, column 1": {"compact", "--strategy", strategy},
		"open gone.json":                {"compact", "--strategy", "gone.json"},
		"is empty":                      {"compare", "--strategy", fileWith(t, "")},
		"reads no config file":          {"compact", "--strategy", "codex", "--config", config},
		"add --strategy oh-my-opencode": {"compare", "--strategy", "codex", "--config", config},
	} {
		refuse(t, want, chat, append(args, "-")...)
	}
}

func TestASessionStuckOnAThinkingErrorComesOutAsOneThatResumes(t *testing.T) {
	const failure = "messages.1.content.0: Invalid `signature` in `thinking` block"
	for format, stuck := range map[string]string{
		"claude-code": `{"type":"user","uuid":"1","parentUuid":null,"message":{"content":"Rename Foo."}}
{"type":"assistant","uuid":"2","parentUuid":"1","message":{"model":"claude-opus-4-5",` +
			`"content":[{"type":"thinking","thinking":"Pondering.","signature":"c2ln"},{"type":"text","text":"Renamed."}]}}
{"type":"user","uuid":"3","parentUuid":"2","message":{"content":"Now Bar."}}
{"type":"assistant","uuid":"4","parentUuid":"3","isApiErrorMessage":true,"message":{"model":"<synthetic>",` +
			`"content":[{"type":"text","text":"API Error: 400 ` + failure + `"}]}}`,
		"opencode": `{"info":{"id":"ses_1"},"messages":[{"info":{"role":"user"},"parts":[{"type":"text","text":"Rename Foo."}]},
{"info":{"role":"assistant"},"parts":[{"type":"reasoning","text":"Pondering."},{"type":"text","text":"Renamed."}]},
{"info":{"role":"user"},"parts":[{"type":"text","text":"Now Bar."}]},
{"info":{"role":"assistant","error":{"name":"APIError","data":{"message":"` + failure + `"}}},"parts":[]}]}`,
	} {
		repaired, _ := succeed(t, stuck, "compact", "--strategy", "oh-my-opencode", "--set", "auto_resume=true", "--to", format, "-")
		if strings.Contains(repaired, "Pondering") || strings.Contains(repaired, "signature") || strings.Contains(repaired, "ummary") ||
			!strings.Contains(repaired, `"Renamed."`) || strings.Count(repaired, "Now Bar.") != 2 {
			t.Errorf("%s came out as:\n%s", format, repaired)
		}
		if _, log := succeed(t, repaired, "compact", "--strategy", "oh-my-opencode", "--trace", "-"); !strings.Contains(log, "is not stuck") {
			t.Errorf("%s is still stuck:\n%s", format, log)
		}
	}
}
