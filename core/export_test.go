package core_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/yuin/goldmark"

	"carryover/core"
	"carryover/core/internal/coretest"
	"carryover/core/transcript"
	"carryover/core/view"
	"carryover/core/wiretest"
)

func TestEveryStateExports(t *testing.T) { forEachFile(t, ownFiles(), checkEveryStateExports) }

func checkEveryStateExports(t *testing.T, data []byte) {
	session := open(t, data)
	forEachStrategy(t, session, func(t *testing.T, result *core.Result) {
		checkAccepted(t, "openai", exportAs(t, result, "openai").Data)
		checkStateReopens(t, result, session.Overview().Calibration)
		checkOnlyOurMarkup(t, markdownOf(t, result))
	})
}

// checkStateReopens wants the JSON state to keep the window and the scale, as well as the items.
func checkStateReopens(t *testing.T, result *core.Result, scale view.Calibration) {
	t.Helper()
	reopened := coretest.Reopen(t, newCounter(t), result)
	if warnings := reopened.Overview().Warnings; len(warnings) > 0 {
		t.Errorf("reopened with the warnings %q", warnings)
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
	ourMarkup    = regexp.MustCompile(`^(<h2>(User|Assistant|System|Summary|Context: )</h2>` +
		`|<h3>Tool call: </h3>|<p>(Result( \(failed\))?:)?</p>)?$`)
)

func render(t *testing.T, markdown string) string {
	t.Helper()
	var html strings.Builder
	if err := goldmark.Convert([]byte(markdown), &html); err != nil {
		t.Fatal(err)
	}
	return html.String()
}

// checkOnlyOurMarkup renders an export, and wants nothing outside code but our own headings.
func checkOnlyOurMarkup(t *testing.T, markdown string) {
	t.Helper()
	_, body, found := strings.Cut(renderedCode.ReplaceAllString(render(t, markdown), ""), "</p>\n")
	if !found || !strings.Contains(body, "<h2>") {
		t.Fatalf("the export has no messages: %.200s", markdown)
	}
	for line := range strings.SplitSeq(body, "\n") {
		if !ourMarkup.MatchString(line) {
			t.Fatalf("transcript text became markup: %.200s", line)
		}
	}
}

func TestChatExportRepairsWhatAProviderWouldRefuse(t *testing.T) {
	calls := []toolCall{{"ok", "ls", "{}"}, {"ok", "ls", "{}"}, {"a.b|c", "mcp:find", "free text"}, {"lost", "ls", "{}"}}
	round := chat{}.asks(calls...).result("ok", "first").user("wait").
		result("ok", "second").result("a.b|c", "third").result("stray", "fourth")
	file := exportAs(t, keptWhole(t, view.Input{}, round), "openai")
	checkAccepted(t, "openai", file.Data)
	var results []string
	for _, m := range gjson.GetBytes(file.Data, `#(role=="tool")#`).Array() {
		results = append(results, m.Get("tool_call_id").Str+" "+m.Get("content").Raw)
	}
	want := []string{`ok "first"`, `call_carried_1 "second"`, `call_carried_2 "third"`, `lost "[No result was recorded for this call.]"`}
	if !slices.Equal(results, want) {
		t.Errorf("got %q, want %q", results, want)
	}
	checkHas(t, "the export", string(file.Data), "fourth")
	checkHas(t, "the warnings", fmt.Sprint(file.Warnings), "a call without its result", "a result without its call")
}

func TestChatExportCarriesIntactImagesOnly(t *testing.T) {
	pixel := "data:image/gif;base64," + wiretest.Image("gif", 1)
	images := fmt.Sprintf(`[{"type":"image_url","image_url":%q},{"type":"image_url","image_url":"data:image/png;base64,torn"}]`, pixel)
	round := chat{}.asks(toolCall{"1", "shoot", "{}"}).add(`{"role":"tool","tool_call_id":"1","content":` + images + `}`)
	file := exportAs(t, keptWhole(t, view.Input{}, round), "openai")
	checkAccepted(t, "openai", file.Data)
	checkHas(t, "the export", string(file.Data), pixel, "[Attached image/png")
	checkLacks(t, "the export", string(file.Data), "torn")
}

func TestMarkdownKeepsTranscriptTextAsText(t *testing.T) {
	const markup = "```\n# Heading\n`````\n~~~\n<b>bold</b> ![picture](https://example.com/a.png)\r````"
	state := markdownOf(t, keptWhole(t, view.Input{Name: markup}, chat{}.calls(markup, markup, markup).user(markup)))
	checkOnlyOurMarkup(t, state)
	if n := strings.Count(state, markup); n < 3 {
		t.Errorf("the text appears %d times, want it whole as input, result and prompt", n)
	}
}

// sampleWithText puts text at the start of a sample's messages, results, tool names, paths and ids.
func sampleWithText(t *testing.T, text string) []byte {
	data, escaped := readSample(t, "claude-code.jsonl"), strings.Trim(coretest.Quote(text), `"`)
	for field := range strings.FieldsSeq("text content name file_path command model cwd gitBranch id tool_use_id sessionId") {
		key := `"` + field + `":"`
		data = bytes.ReplaceAll(data, []byte(key), []byte(key+escaped))
	}
	return data
}

func TestNoStrategyLetsTextOutOfItsPlace(t *testing.T) {
	const text = "../../`a` ![b](planted) <i>c</i>\n```\n````\n~~~\n\n# planted\n\n![b](planted) "
	session := openInput(t, view.Input{Name: text + ".jsonl", Data: sampleWithText(t, text)})
	forEachStrategy(t, session, func(t *testing.T, result *core.Result) {
		checkOnlyOurMarkup(t, markdownOf(t, result))
		for name, content := range filesOf(t, exportAs(t, result, "zip")) {
			if !fs.ValidPath(name) || strings.ContainsAny(name, "\\\n`<") {
				t.Errorf("the zip holds %q", name)
			}
			if strings.HasSuffix(name, ".md") {
				checkLacks(t, "the rendered "+name, render(t, content), "<img", "<h1>planted", "raw HTML omitted")
			}
		}
	})
}

func TestCredentialsAreKeptNamedAndMaskedInEveryFormat(t *testing.T) {
	key, password := "sk-ant-"+strings.Repeat("Zq7x", 8), "tide9Gauge!42"
	result := keptWhole(t, view.Input{}, chat{}.
		runs("KEY="+key+" run", "DB_PASSWORD="+password+"\n"+strings.Repeat("log\n", 20_000)).
		user("Log in with "+password+" and "+key+"."))
	for _, format := range core.Catalog().Formats {
		for _, mask := range []bool{false, true} {
			file := export(t, result, view.Export{Format: format.ID, MaskSecrets: mask})
			files := filesOf(t, file)
			has, lacks := []string{key, password}, []string{"[masked Anthropic API key]"}
			if mask {
				has, lacks = lacks, has
			}
			what := fmt.Sprintf("%s, masking %t,", format.ID, mask)
			checkHas(t, what, fmt.Sprint(files), has...)
			checkLacks(t, what, fmt.Sprint(files), lacks...)
			if want := []string{"Anthropic API key", "DB_PASSWORD value"}; !slices.Equal(file.Secrets, want) {
				t.Errorf("%s names %q, want %q", what, file.Secrets, want)
			}
			for name, content := range files {
				if strings.HasSuffix(name, ".json") && !json.Valid([]byte(content)) {
					t.Errorf("%s is no longer JSON", name)
				}
			}
		}
	}
}

func TestOnlyCredentialsInTheExportAreNamed(t *testing.T) {
	session := chat{}.user("go").calls("bash", "{}", "ghp_"+strings.Repeat("aB3d", 9)).says("ok").open(t)
	result := compactWith(t, session, "codex")
	if named := exportAs(t, result, "markdown").Secrets; len(named) != 0 {
		t.Errorf("the state, which lost the token, names %q", named)
	}
	if named := exportAs(t, result, "zip").Secrets; len(named) != 1 {
		t.Errorf("the zip, which has the token, names %q", named)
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
		got := exportAs(t, keptWhole(t, view.Input{Name: name}, chat{}.says("ok")), "openai").Name
		if got != want+".claude-code.openai.json" || len(got) > 255 {
			t.Errorf("%q became %q, want the stem %q", name, got, want)
		}
	}
}

func TestAnUnknownExportFormatListsTheKnownOnes(t *testing.T) {
	_, err := keptWhole(t, view.Input{}, chat{}.says("ok")).Export(view.Export{Format: "pdf"})
	if err == nil {
		t.Fatal("pdf was accepted")
	}
	var known []string
	for _, format := range core.Catalog().Formats {
		known = append(known, format.ID)
	}
	checkHas(t, "the error", err.Error(), strings.Join(known, ", "))
}

func TestAStateKeepsTheOriginalOfWhatItOffloaded(t *testing.T) {
	log := strings.Repeat("a line of the build log\n", 4000)
	file := exportAs(t, keptWhole(t, view.Input{}, chat{}.calls("bash", "{}", log)), "json")
	items := open(t, file.Data).Transcript().Items
	at := slices.IndexFunc(items, func(item *transcript.Item) bool { return item.Kind == transcript.Result })
	if at < 0 || len(items[at].Text) >= len(log) || items[at].Full != log {
		t.Errorf("want a shortened result with its whole original, in:\n%.2000s", file.Data)
	}
}

// Users keep these files. Never edit the fixture: a new version gets one of its own.
func TestAVersion1StateOpens(t *testing.T) {
	session := open(t, readFile(t, "testdata/state-v1.json"))
	read := session.Transcript()
	var got []string
	for _, item := range read.Items {
		got = append(got, fmt.Sprintf("%s: %s", item.Kind, item.Original()))
	}
	want := []string{
		"summary: The tide table rounds down.",
		"thinking: ",
		`call: {"file_path":"tides.go"}`,
		"result: package tides",
		"media: ",
		"user: Round to the nearest.",
	}
	if !slices.Equal(got, want) || len(read.Warnings) > 0 || len(transcript.Validate(read.Context(read.End()))) > 0 {
		t.Fatalf("got %q with the warnings %q, want %q", got, read.Warnings, want)
	}
	result, media := read.Items[3], read.Items[4]
	if result.Text != "[see line 9]" || media.Tool != result.Tool || media.Attachment.Width != 1 {
		t.Errorf("got the result %+v and its image %+v", result, media)
	}
	if read.Window != 50_000 || read.MaxOutput != 8000 {
		t.Errorf("got a window of %d and an output limit of %d", read.Window, read.MaxOutput)
	}
	overview := session.Overview()
	if c := overview.Calibration; c.Overhead != 18_000 || c.Ratio != 1.2 || overview.Counts.Requests != 1 {
		t.Errorf("got %+v", overview)
	}
	checkHas(t, "the history", strings.Join(overview.History, "\n"), "tides.jsonl", "keep=3", "Over the trigger.")
}

func TestAMarkdownStateAndAZipOpenAgain(t *testing.T) {
	forEachFile(t, ownFiles(), func(t *testing.T, data []byte) {
		result := compactWith(t, open(t, data), "opencode")
		state := open(t, exportAs(t, result, "json").Data).Transcript()
		for _, format := range []string{"markdown", "zip"} {
			got := open(t, exportAs(t, result, format).Data).Transcript()
			if got.Format != format || len(got.Warnings) > 0 {
				t.Errorf("%s was read as %s, with the warnings %q", format, got.Format, got.Warnings)
			}
			for _, kind := range []transcript.Kind{transcript.User, transcript.Summary, transcript.Call, transcript.Result} {
				repointed := format == "zip" && kind == transcript.Summary
				if !repointed && !bytes.Equal(textsOfKind(got, kind), textsOfKind(state, kind)) {
					t.Errorf("%s: the %s items differ from the state's", format, kind)
				}
			}
		}
	})
}

func textsOfKind(t *transcript.Transcript, kind transcript.Kind) []byte {
	var texts []byte
	for _, item := range t.Items {
		if item.Kind == kind {
			texts = append(texts, strings.TrimSuffix(item.Text, "\n")+"\x00"...)
		}
	}
	return texts
}
