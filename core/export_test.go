package core_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"

	"carryover/core"
	"carryover/core/internal/coretest"
	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
	"carryover/core/view"
	"carryover/samples"
)

func compactWith(tb testing.TB, session *core.Session, strategy string) *core.Result {
	tb.Helper()
	result, err := session.Compact(view.Cut{}, view.Choice{Strategy: strategy})
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func exportAs(tb testing.TB, result *core.Result, format string) view.File {
	tb.Helper()
	file, err := result.Export(view.Export{Format: format})
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

func readLocal(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func TestEveryStateExports(t *testing.T) {
	check := func(t *testing.T, data []byte) {
		session := open(t, data)
		for _, strategy := range core.Catalog().Strategies {
			t.Run(strategy.ID, func(t *testing.T) {
				result := compactWith(t, session, strategy.ID)
				checkChatMessages(t, exportAs(t, result, "openai").Data)
				checkStateReopens(t, result, session.Overview().Calibration)
				checkOnlyOurMarkup(t, exportAs(t, result, "markdown").Data)
			})
		}
	}
	for _, sample := range samples.All {
		t.Run(sample.File, func(t *testing.T) { check(t, readLocal(t, "../samples/"+sample.File)) })
	}
	for _, file := range realFiles {
		t.Run(file.pattern, func(t *testing.T) { check(t, sharedtest.Read(t, file.pattern)) })
	}
}

type exportedMessage struct {
	Role    string
	Content json.RawMessage
	CallID  string `json:"tool_call_id"`
	Calls   []struct {
		ID, Type string
		Function struct{ Name, Arguments string }
	} `json:"tool_calls"`
}

var validIdentifier = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// checkChatMessages applies the rules by which OpenAI refuses a request.
func checkChatMessages(t *testing.T, data []byte) {
	t.Helper()
	var messages []exportedMessage
	if err := json.Unmarshal(data, &messages); err != nil || len(messages) == 0 {
		t.Fatalf("got %d messages (%v)", len(messages), err)
	}
	var ids, waiting []string
	for i, m := range messages {
		switch at := slices.Index(waiting, m.CallID); {
		case m.Role == "tool" && at >= 0 && m.Content[0] == '"':
			waiting = slices.Delete(waiting, at, at+1)
		case !slices.Contains([]string{"system", "user", "assistant"}, m.Role) || len(waiting) > 0:
			t.Fatalf("message %d has the role %q and the call id %q, while %q await results", i, m.Role, m.CallID, waiting)
		case len(m.Calls) == 0 && slices.Contains([]string{"null", `""`, "[]"}, string(m.Content)):
			t.Errorf("message %d is empty", i)
		}
		for _, call := range m.Calls {
			var arguments map[string]json.RawMessage
			err := json.Unmarshal([]byte(call.Function.Arguments), &arguments)
			if err != nil || m.Role != "assistant" || call.Type != "function" || slices.Contains(ids, call.ID) || len(call.ID) > 40 ||
				!validIdentifier.MatchString(call.ID) || !validIdentifier.MatchString(call.Function.Name) {
				t.Errorf("message %d has the invalid call %q to %q (%v)", i, call.ID, call.Function.Name, err)
			}
			ids, waiting = append(ids, call.ID), append(waiting, call.ID)
		}
	}
	if len(waiting) > 0 {
		t.Errorf("%q have no results", waiting)
	}
}

// checkStateReopens compares a reopened state with the entries of the result's last step.
func checkStateReopens(t *testing.T, result *core.Result, scale view.Calibration) {
	t.Helper()
	state := coretest.State(result)
	reopened := open(t, exportAs(t, result, "json").Data)
	read := reopened.Transcript()
	context := read.Context(read.End())
	if len(context) != len(state) || len(read.Warnings) > 0 {
		t.Fatalf("reopened with %d items and the warnings %q, want %d items", len(context), read.Warnings, len(state))
	}
	for i, e := range state {
		if item := context[i].Item; item.Kind != e.Item.Kind || item.Failed != e.Item.Failed || item.Text != e.Text {
			t.Fatalf("item %d reopened as %s %.80q, want %s %.80q", i, item.Kind, item.Text, e.Item.Kind, e.Text)
		}
	}
	budget, err := reopened.Budget(view.Cut{})
	if want := result.Trace().Cut.Window; err != nil || budget.Window != want {
		t.Errorf("reopened with a window of %d (%v), want %d", budget.Window, err, want)
	}
	got := reopened.Overview().Calibration
	if got.Calibrated != scale.Calibrated || got.Overhead != scale.Overhead || got.Ratio != scale.Ratio || got.Framing != scale.Framing {
		t.Errorf("reopened on the scale %+v, want %+v", got, scale)
	}
}

var (
	renderedCode = regexp.MustCompile(`(?s)<pre><code class="language-text">.*?</code></pre>|<code>.*?</code>`)
	ourMarkup    = regexp.MustCompile(`^(<h2>(User|Assistant|System|Summary|Context: )</h2>|<h3>Tool call: </h3>|<p>(Result( \(failed\))?:)?</p>)?$`)
)

// checkOnlyOurMarkup renders an export, and wants nothing outside code but our own headings.
func checkOnlyOurMarkup(t *testing.T, markdown []byte) {
	t.Helper()
	var html bytes.Buffer
	if err := goldmark.Convert(markdown, &html); err != nil {
		t.Fatal(err)
	}
	_, body, found := strings.Cut(renderedCode.ReplaceAllString(html.String(), ""), "</p>\n")
	if !found || !strings.Contains(body, "<h2>") {
		t.Fatalf("the export has no messages: %.200s", markdown)
	}
	for line := range strings.SplitSeq(body, "\n") {
		if !ourMarkup.MatchString(line) {
			t.Fatalf("transcript text became markup: %.200s", line)
		}
	}
}

// keptWhole compacts a chat so that its last reply, and what follows, stay as they are.
func keptWhole(t *testing.T, name string, lastRound ...string) *core.Result {
	t.Helper()
	const earlier = `{"role":"user","content":"go"},{"role":"assistant","content":"on it"},{"role":"user","content":"go on"},`
	return compactWith(t, openNamed(t, name, []byte("["+earlier+strings.Join(lastRound, ",")+"]")), "claude-code")
}

func callMessage(calls ...[3]string) string {
	var written []string
	for _, call := range calls {
		written = append(written, fmt.Sprintf(`{"id":%q,"function":{"name":%q,"arguments":%q}}`, call[0], call[1], call[2]))
	}
	return `{"role":"assistant","tool_calls":[` + strings.Join(written, ",") + `]}`
}

func resultMessage(id, text string) string {
	return fmt.Sprintf(`{"role":"tool","tool_call_id":%q,"content":%q}`, id, text)
}

func TestChatExportRepairsWhatAProviderWouldRefuse(t *testing.T) {
	file := exportAs(t, keptWhole(t, "chat.json",
		callMessage([3]string{"ok", "ls", "{}"}, [3]string{"ok", "ls", "{}"}, [3]string{"a.b|c", "mcp:find", "free text"}, [3]string{"lost", "ls", "{}"}),
		resultMessage("ok", "first"), `{"role":"user","content":"wait"}`, resultMessage("ok", "second"), resultMessage("a.b|c", "third"), resultMessage("stray", "fourth"),
	), "openai")
	checkChatMessages(t, file.Data)
	var messages []exportedMessage
	if err := json.Unmarshal(file.Data, &messages); err != nil {
		t.Fatal(err)
	}
	var results []string
	for _, m := range messages {
		if m.Role == "tool" {
			results = append(results, m.CallID+" "+string(m.Content))
		}
	}
	if want := []string{`ok "first"`, `call_carried_1 "second"`, `call_carried_2 "third"`, `lost "[No result was recorded for this call.]"`}; !slices.Equal(results, want) {
		t.Errorf("got %q, want %q", results, want)
	}
	warnings := strings.Join(file.Warnings, " ")
	if !bytes.Contains(file.Data, []byte("fourth")) || !strings.Contains(warnings, "placeholder result for 1 call") || !strings.Contains(warnings, "1 result without a call") {
		t.Errorf("the stray result or a warning is missing: %q", warnings)
	}
}

func TestChatExportCarriesIntactImagesOnly(t *testing.T) {
	const pixel = "data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs="
	images := fmt.Sprintf(`[{"type":"image_url","image_url":%q},{"type":"image_url","image_url":"data:image/png;base64,torn"}]`, pixel)
	file := exportAs(t, keptWhole(t, "chat.json", callMessage([3]string{"1", "shoot", "{}"}), `{"role":"tool","tool_call_id":"1","content":`+images+`}`), "openai")
	checkChatMessages(t, file.Data)
	if text := string(file.Data); !strings.Contains(text, pixel) || strings.Contains(text, "torn") || !strings.Contains(text, "[Attached image/png") {
		t.Errorf("want the intact image, and the name of the torn one:\n%s", text)
	}
}

func TestMarkdownKeepsTranscriptTextAsText(t *testing.T) {
	const markup = "```\n# Heading\n`````\n~~~\n<b>bold</b> ![picture](https://example.com/a.png)\r````"
	file := exportAs(t, keptWhole(t, markup, callMessage([3]string{"1", markup, markup}), resultMessage("1", markup), fmt.Sprintf(`{"role":"user","content":%q}`, markup)), "markdown")
	checkOnlyOurMarkup(t, file.Data)
	if n := bytes.Count(file.Data, []byte(markup)); n < 3 {
		t.Errorf("the text appears %d times, want it whole as input, result and prompt", n)
	}
}

func TestFileNamesAreSafe(t *testing.T) {
	for name, want := range map[string]string{
		"fix-login.jsonl":        "fix-login",
		`../a\b: "c" $(d).json`:  "a-b-c-d",
		"--help":                 "help",
		"cafe\u0301.json":        "cafe\u0301",
		"":                       "transcript",
		"...":                    "transcript",
		"CON.json":               "transcript-CON",
		strings.Repeat("潮", 200): strings.Repeat("潮", 72),
	} {
		got := exportAs(t, keptWhole(t, name, `{"role":"assistant","content":"ok"}`), "openai").Name
		if got != want+".claude-code.openai.json" || len(got) > 255 {
			t.Errorf("%q became %q, want the stem %q", name, got, want)
		}
	}
}

func TestAnUnknownExportFormatListsTheKnownOnes(t *testing.T) {
	if _, err := keptWhole(t, "chat.json", `{"role":"assistant","content":"ok"}`).Export(view.Export{Format: "pdf"}); err == nil || !strings.Contains(err.Error(), "markdown, claude-code, codex") {
		t.Errorf("got %v", err)
	}
}

func TestAStateKeepsTheOriginalOfWhatItOffloaded(t *testing.T) {
	log := strings.Repeat("a line of the build log\n", 4000)
	file := exportAs(t, keptWhole(t, "chat.json", callMessage([3]string{"1", "bash", "{}"}), resultMessage("1", log)), "json")
	items := open(t, file.Data).Transcript().Items
	at := slices.IndexFunc(items, func(item *transcript.Item) bool { return item.Kind == transcript.Result })
	if at < 0 || len(items[at].Text) >= len(log) || items[at].Full != log {
		t.Errorf("want a shortened result with its whole original, in:\n%.2000s", file.Data)
	}
}

// Users keep these files. Never edit the fixture: a new version gets one of its own.
func TestAVersion1StateOpens(t *testing.T) {
	session := open(t, readLocal(t, "testdata/state-v1.json"))
	read := session.Transcript()
	var got []string
	for _, item := range read.Items {
		got = append(got, fmt.Sprintf("%s: %s", item.Kind, item.Original()))
	}
	want := []string{"summary: The tide table rounds down.", "thinking: ", `call: {"file_path":"tides.go"}`, "result: package tides", "media: ", "user: Round to the nearest."}
	if !slices.Equal(got, want) || len(read.Warnings) > 0 || len(transcript.Validate(read.Context(read.End()))) > 0 {
		t.Fatalf("got %q with the warnings %q, want %q", got, read.Warnings, want)
	}
	if result, media := read.Items[3], read.Items[4]; result.Text != "[see line 9]" || media.Tool != result.Tool || media.Attachment.Width != 1 {
		t.Errorf("got the result %+v and its image %+v", result, media)
	}
	overview := session.Overview()
	if c := overview.Calibration; read.Window != 50_000 || read.MaxOutput != 8000 || c.Overhead != 18_000 || c.Ratio != 1.2 || overview.Counts.Requests != 1 {
		t.Errorf("got a window of %d, an output limit of %d and %+v", read.Window, read.MaxOutput, overview)
	}
	if history := strings.Join(overview.History, "\n"); !strings.Contains(history, "tides.jsonl") || !strings.Contains(history, "keep=3") || !strings.Contains(history, "Over the trigger.") {
		t.Errorf("got the history %q", history)
	}
}
