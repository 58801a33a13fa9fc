//go:build !js

package cli

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	mock "carryover/app/internal/endpoint/endpointtest"
	"carryover/core"
)

const (
	password   = "Tide9-gauge7"
	secretChat = `[{"role":"user","content":"Log in with DB_PASSWORD=` + password + `. Never drop a table."},
		{"role":"assistant","content":"Done."},{"role":"user","content":"Thanks."},{"role":"assistant","content":"Bye."}]`
)

func TestARequestIsPrintedAndItsAnswerFitsOnlyIt(t *testing.T) {
	request, log := succeed(t, secretChat, "compact", "--strategy", "memory-transfer", "--request", "-")
	if !strings.HasPrefix(request, "<system>\n") {
		t.Fatalf("got %s\n%s", request, log)
	}
	holds(t, request, "[User]: Log in with DB_PASSWORD=[MASKED-1].")
	lacks(t, request+log, password)

	id := regexp.MustCompile(`--for (\w+)`).FindStringSubmatch(log)[1]
	answer := fileWith(t, "\ufeff```markdown\r\n## Objective\r\nUse [MASKED-1].\r\n```\r\n")
	args := []string{"compact", "--strategy", "memory-transfer", "--summary", answer, "--for", id, "-"}
	out, log := succeed(t, secretChat, args...)
	holds(t, out, "text\n## Objective\nUse [masked DB_PASSWORD value].\n")
	kept, _ := succeed(t, secretChat, append(args, "--keep-secrets")...)
	holds(t, kept, "text\n## Objective\nUse "+password+".\n")
	holds(t, log, "lacks 7 sections: User Directives; Plan;")
	refuse(t, "another request", secretChat, append(args, "--at", "2")...)
}

func TestEveryTemplateIsListed(t *testing.T) {
	list, _ := succeed(t, "", "templates")
	var ids []string
	for _, template := range core.Templates() {
		holds(t, list, template.ID, template.About)
		ids = append(ids, template.ID)
	}
	refuse(t, strings.Join(ids, ", "), "", "templates", "no-such")
	refuse(t, strings.Join(ids, ", ")+", or a file", chat, "compact", "--template", "no-such", "-")
}

func TestAPrintedTemplateCanBeEditedAndGivenBack(t *testing.T) {
	template, _ := succeed(t, "", "templates", "memory-transfer")
	want, _ := succeed(t, chat, "compact", "--template", "Memory-Transfer", "--request", "-")
	fromWindows := fileWith(t, "\ufeff"+strings.ReplaceAll(template, "\n", "\r\n"))
	if got, _ := succeed(t, chat, "compact", "--template", fromWindows, "--request", "-"); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	out, _ := succeed(t, secretChat, "compact", "--template", fileWith(t, "Sum up.\n\n# User directives\n# Mood"), "-")
	if !strings.Contains(out, "# User directives\n- The user said: “Never drop a table.”\n\n# Mood\n(Only a model") {
		t.Errorf("got %s", out)
	}
}

func TestTheRecordedSummary(t *testing.T) {
	_, _, err := try("", "compact", "--strategy", "opencode", "--recorded", opencodeSample)
	at := regexp.MustCompile(`no readable summary at this cut.*--at (\d+)`).FindStringSubmatch(err.Error())
	if at == nil {
		t.Fatal(err)
	}
	out, _ := succeed(t, "", "compact", "--strategy", "opencode", "--recorded", "--at", at[1], "--to", "json", opencodeSample)
	holds(t, out, `"summary": "recorded"`)
}

func TestAnEndpointIsSentNothingWithoutSend(t *testing.T) {
	const key = "key-of-the-test-0042"
	t.Setenv("CARRYOVER_API_KEY", key)
	model := mock.New(t, mock.Stream(mock.OpenAI("stop", "It is ", "[MASKED-1].")...), mock.Stream(mock.OpenAI("length", "It")...))
	args := []string{"compact", "--endpoint", model.URL, "--model", "m", "--to", "json", "-"}
	out, log, err := try(secretChat, args...)
	if err == nil || out != "" || len(model.Requests()) > 0 {
		t.Fatalf("got %q, %q and %v", out, log, err)
	}
	holds(t, log, model.URL+"/v1/chat/completions", " tokens (")

	out, log = succeed(t, secretChat, append(args, "--send")...)
	if sent := model.Requests()[0]; strings.Contains(sent.Body, password) || sent.Header.Get("Authorization") != "Bearer "+key {
		t.Errorf("it was sent %+v", sent)
	}
	holds(t, out, "It is [masked DB_PASSWORD value].", `"summary": "model"`)
	holds(t, log, "It is [MASKED-1].")
	lacks(t, out+log, key)

	refuse(t, "cut off", secretChat, append(args, "--send")...)
}

func TestSummaryFlagsThatMakeNoSense(t *testing.T) {
	model := mock.New(t, mock.Respond(500, ""))
	for want, flags := range map[string][]string{
		"need --endpoint":            {"--send"},
		"can't be used together":     {"--recorded", "--request"},
		"needs <system>":             {"--template", fileWith(t, "<system>\nRules.\nSum up.")},
		"makes no summary":           {"--strategy", "sliding-window", "--request"},
		"not a model's answer":       {"--summary", fileWith(t, "Here.\n<conversation>\n[User]: Hi\n</conversation>\nSum up.")},
		"name of a model":            {"--endpoint", model.URL, "--send"},
		"unknown format":             {"--endpoint", model.URL, "--model", "m", "--send", "--to", "no-such"},
		"Give its name, not the key": {"--endpoint", model.URL, "--model", "m", "--send", "--key-env", password},
	} {
		_, log, err := try(chat, append([]string{"compact", "-"}, flags...)...)
		holds(t, fmt.Sprint(err), want)
		lacks(t, fmt.Sprint(err)+log, password)
	}
	if sent := model.Requests(); len(sent) > 0 {
		t.Errorf("it was sent %+v", sent)
	}
}

func TestCompactSaysWhenItAssumesAWindow(t *testing.T) {
	const warning = "The window of 200,000 is assumed: claude-opus-9 is an unknown model"
	request := func(model string) string {
		return `{"model": "` + model + `", "max_tokens": 900, "messages": [{"role": "user", "content": "Hi"}]}`
	}
	_, log := succeed(t, request("claude-opus-9"), "compact", "-")
	holds(t, log, warning)
	_, log = succeed(t, request("claude-opus-9"), "compact", "--window", "1000k", "-")
	lacks(t, log, "assumed")
	_, log = succeed(t, request("claude-opus-5-6"), "compact", "-")
	lacks(t, log, "assumed")
}

func TestCompactSaysOnceThatItsSummaryIsAStandIn(t *testing.T) {
	for _, c := range []struct {
		flags []string
		times int
	}{
		{[]string{"--strategy", "codex"}, 1},
		{[]string{"--strategy", "opencode", "--mask-secrets", "--to", "json"}, 1},
		{[]string{"--strategy", "carryover"}, 0},
		{[]string{"--strategy", "sliding-window"}, 0},
		{[]string{"--strategy", "codex:remote"}, 0},
		{[]string{"--strategy", "codex", "--summary", fileWith(t, "Done.")}, 0},
		{[]string{"--strategy", "codex", "--request"}, 0},
	} {
		out, log := succeed(t, "", append([]string{"compact", opencodeSample}, c.flags...)...)
		if lacks(t, out, standInNote); strings.Count(log, standInNote) != c.times {
			t.Errorf("%q: want the note %d times in %q", c.flags, c.times, log)
		}
	}
	_, log := succeed(t, "", "compact", opencodeSample, "--strategy", "codex", "--to", "codex")
	if note, commands, _ := strings.Cut(log, "\n\n"); !strings.Contains(note, standInNote) || !strings.Contains(commands, "codex resume") {
		t.Errorf("want the note before the commands in %q", log)
	}
}

// summaryOfSize is one word, so that every format holds it unchanged, and no part of it is another's copy.
func summaryOfSize(size int) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		fmt.Fprintf(&text, "ж%d,", i)
	}
	return "§" + strings.ToValidUTF8(text.String()[:size-1], "")
}

func TestASummaryIsUsedWholeOrTheUserIsTold(t *testing.T) {
	source, told := fileWith(t, secretChat), regexp.MustCompile(`makes no summary|cannot hold`)
	for _, size := range []int{1, 79, 200_000} {
		summary := summaryOfSize(size)
		model := mock.New(t, mock.Stream(mock.OpenAI("stop", summary)...))
		for _, strategy := range core.Catalog().Strategies {
			for route, flags := range map[string][]string{
				"file":     {"--summary", fileWith(t, summary)},
				"pipe":     {"--summary", "-", "--to", "claude-code"},
				"endpoint": {"--endpoint", model.URL, "--model", "m", "--send", "--to", "openai"},
			} {
				out, log, err := try(summary, append([]string{"compact", "--strategy", strategy.ID, source}, flags...)...)
				if !strings.Contains(out, summary) && !told.MatchString(fmt.Sprint(log, err)) {
					t.Errorf("%s, %d bytes by %s: it is not in the state, and the terminal has %.300q and %v", strategy.ID, size, route, log, err)
				}
			}
		}
	}
}
