//go:build !js

package cli

import (
	"regexp"
	"strings"
	"testing"

	mock "carryover/app/internal/endpoint/endpointtest"
)

const (
	password   = "Tide9-gauge7"
	secretChat = `[{"role":"user","content":"Log in with DB_PASSWORD=` + password + `. Never drop a table."},{"role":"assistant","content":"Done."},
		{"role":"user","content":"Thanks."},{"role":"assistant","content":"Bye."}]`
)

func TestARequestIsPrintedAndItsAnswerFitsOnlyIt(t *testing.T) {
	request, log := succeed(t, secretChat, "compact", "--strategy", "memory-transfer", "--request", "-")
	if !strings.HasPrefix(request, "<system>\n") || !strings.Contains(request, "[User]: Log in with DB_PASSWORD=[MASKED-1].") || strings.Contains(request+log, password) {
		t.Fatalf("got %s\n%s", request, log)
	}
	answer := []string{"--summary", fileWith(t, "\ufeff```markdown\r\n## Objective\r\nUse [MASKED-1].\r\n```\r\n"), "--for", regexp.MustCompile(`--for (\w+)`).FindStringSubmatch(log)[1], "-"}
	out, log := succeed(t, secretChat, append([]string{"compact", "--strategy", "memory-transfer"}, answer...)...)
	if !strings.Contains(out, "text\n## Objective\nUse "+password+".\n") || !strings.Contains(log, "lacks 7 sections: User Directives; Plan;") {
		t.Errorf("got %s\n%s", out, log)
	}
	if _, _, err := try(secretChat, append([]string{"compact", "--strategy", "memory-transfer", "--at", "2"}, answer...)...); err == nil || !strings.Contains(err.Error(), "another request") {
		t.Errorf("at another cut, got %v", err)
	}
}

func TestAPrintedTemplateCanBeEditedAndGivenBack(t *testing.T) {
	template, _ := succeed(t, "", "templates", "memory-transfer")
	want, _ := succeed(t, chat, "compact", "--template", "Memory-Transfer", "--request", "-")
	if got, _ := succeed(t, chat, "compact", "--template", fileWith(t, "\ufeff"+strings.ReplaceAll(template, "\n", "\r\n")), "--request", "-"); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	out, _ := succeed(t, secretChat, "compact", "--template", fileWith(t, "Sum up.\n\n# User directives\n# Mood"), "-")
	if !strings.Contains(out, "# User directives\n- The user said: “Never drop a table.”\n\n# Mood\n(Only a model") {
		t.Errorf("got %s", out)
	}
}

func TestTheRecordedSummary(t *testing.T) {
	sample := root + "samples/opencode.json"
	_, _, err := try("", "compact", "--strategy", "opencode", "--recorded", sample)
	at := regexp.MustCompile(`no readable summary at this cut.*--at (\d+)`).FindStringSubmatch(err.Error())
	if at == nil {
		t.Fatal(err)
	}
	if out, _ := succeed(t, "", "compact", "--strategy", "opencode", "--recorded", "--at", at[1], "--to", "json", sample); !strings.Contains(out, `"summary": "recorded"`) {
		t.Errorf("got %.2000s", out)
	}
}

func TestAnEndpointIsSentNothingWithoutSend(t *testing.T) {
	const key = "key-of-the-test-0042"
	t.Setenv("CARRYOVER_API_KEY", key)
	model := mock.New(t, mock.Stream(mock.OpenAI("stop", "It is ", "[MASKED-1].")...), mock.Stream(mock.OpenAI("length", "It")...))
	args := []string{"compact", "--endpoint", model.URL, "--model", "m", "--to", "json", "-"}
	out, log, err := try(secretChat, args...)
	if err == nil || out != "" || !strings.Contains(log, model.URL+"/v1/chat/completions") || !strings.Contains(log, " tokens (") || len(model.Requests()) > 0 {
		t.Fatalf("got %q, %q and %v", out, log, err)
	}

	out, log = succeed(t, secretChat, append(args, "--send")...)
	if sent := model.Requests()[0]; strings.Contains(sent.Body, password) || sent.Header.Get("Authorization") != "Bearer "+key {
		t.Errorf("it was sent %+v", sent)
	}
	if !strings.Contains(out, "It is "+password+".") || !strings.Contains(out, `"summary": "model"`) || !strings.Contains(log, "It is [MASKED-1].") || strings.Contains(out+log, key) {
		t.Errorf("got %s\n%s", out, log)
	}
	if out, _, err = try(secretChat, append(args, "--send")...); out != "" || err == nil || !strings.Contains(err.Error(), "cut off") {
		t.Errorf("got %q and %v", out, err)
	}
}

func TestSummaryFlagsThatMakeNoSense(t *testing.T) {
	model := mock.New(t, mock.Respond(500, ""))
	for want, flags := range map[string][]string{
		"need --endpoint":             {"--send"},
		"can't be used together":      {"--recorded", "--request"},
		"memory-transfer, general, o": {"--template", "memory"},
		"needs <system>":              {"--template", fileWith(t, "<system>\nRules.\nSum up.")},
		"makes no summary":            {"--strategy", "sliding-window", "--request"},
		"not a model's answer":        {"--summary", fileWith(t, "Here.\n<conversation>\n[User]: Hi\n</conversation>\nSum up.")},
		"name of a model":             {"--endpoint", model.URL, "--send"},
		"unknown format":              {"--endpoint", model.URL, "--model", "m", "--send", "--to", "pdf"},
		"Give its name, not the key":  {"--endpoint", model.URL, "--model", "m", "--send", "--key-env", password},
	} {
		if _, log, err := try(chat, append([]string{"compact", "-"}, flags...)...); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error()+log, password) {
			t.Errorf("%v: got %v, want %q", flags, err, want)
		}
	}
	if sent := model.Requests(); len(sent) > 0 {
		t.Errorf("it was sent %+v", sent)
	}
}
