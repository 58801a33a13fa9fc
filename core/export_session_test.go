package core_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core"
	"carryover/core/internal/coretest"
	"carryover/core/transcript"
	"carryover/core/view"
)

var exportTime = time.Date(2026, time.March, 4, 5, 6, 7, 0, time.UTC)

// sessionRules are what each agent needs of a file, and breaks on without a word.
var sessionRules = map[string]func(*testing.T, view.File){
	"claude-code": checkClaudeSession,
	"codex":       checkRollout,
	"opencode":    checkOpencodeImport,
	"opencode-2":  checkOpencode2Import,
}

func TestEveryStateBecomesEachAgentsSession(t *testing.T) {
	forEachFile(t, ownFiles(), checkEachAgentsSession)
}

func checkEachAgentsSession(t *testing.T, source []byte) {
	forEachStrategy(t, open(t, source), func(t *testing.T, result *core.Result) {
		for format, checkRules := range sessionRules {
			file := export(t, result, view.Export{Format: format, Seed: "seed", Now: exportTime})
			checkRules(t, file)
			checkAccepted(t, format, file.Data)
			checkSessionReadsBack(t, result, file, format)
			id := file.Resume.Commands[strings.LastIndex(file.Resume.Commands, " ")+1:]
			if !strings.Contains(file.Name, id) || bytes.Contains(source, []byte(id)) {
				t.Errorf("%s is resumed as %q, which should be its own new id", file.Name, id)
			}
		}
		checkMessagesRequest(t, exportAs(t, result, "anthropic").Data)
	})
}

// checkPromptsReadBack wants nothing to have become the user's words on the way.
func checkPromptsReadBack(t *testing.T, result *core.Result, read *transcript.Transcript) {
	t.Helper()
	want := gjson.GetBytes(exportAs(t, result, "json").Data, `[state.#(kind=="user")#,state.#(topic=="replay")#].@flatten`).Array()
	got := slices.DeleteFunc(slices.Clone(read.Items), func(item *transcript.Item) bool { return !item.IsPrompt() })
	if len(got) > len(want) {
		t.Errorf("%s reads back with %d prompts, from a state with %d", read.Format, len(got), len(want))
	}
}

// checkSessionReadsBack wants the state's prompts, replies, summary and results again, in order.
func checkSessionReadsBack(t *testing.T, result *core.Result, file view.File, format string) {
	t.Helper()
	read := open(t, file.Data).Transcript()
	context := read.Context(read.End())
	// The warning about a sanitized export stays true of its copy.
	warned := slices.ContainsFunc(read.Warnings, func(w transcript.Warning) bool { return !strings.Contains(w.Text, "--sanitize") })
	if faults := transcript.Validate(context); read.Format != format || warned || len(faults) > 0 {
		t.Fatalf("%s reads back as %s, with the warnings %q and the faults %v", format, read.Format, read.Warnings, faults)
	}
	if slices.ContainsFunc(read.Requests, func(r transcript.Request) bool { return r.Usage != transcript.Usage{} }) ||
		slices.ContainsFunc(read.Items, func(item *transcript.Item) bool { return item.Sealed > 0 && item.Kind != transcript.Opaque }) {
		t.Errorf("%s holds usage or signed reasoning", format)
	}
	checkPromptsReadBack(t, result, read)
	var said, results strings.Builder
	for _, e := range context {
		if e.Item.Kind == transcript.Result {
			results.WriteString(withoutSpaces(e.Item.Original()))
		} else {
			said.WriteString(withoutSpaces(e.Text))
		}
	}
	rest := said.String()
	for _, e := range coretest.State(result) {
		if !slices.Contains([]transcript.Kind{transcript.Summary, transcript.User, transcript.Assistant, transcript.Result}, e.Item.Kind) {
			continue
		}
		want, found := withoutSpaces(e.Text), false
		if e.Item.Kind == transcript.Result { // parallel results follow the order of their calls
			found = strings.Contains(results.String(), want) || strings.Contains(said.String(), want)
		} else {
			_, rest, found = strings.Cut(rest, want)
		}
		if !found {
			t.Fatalf("%s lacks the %s of line %d, or has it out of order: %.200q", format, e.Item.Kind, e.Item.Line, e.Text)
		}
	}
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

func linesOf(t *testing.T, data []byte) []gjson.Result {
	t.Helper()
	var lines []gjson.Result
	for line := range bytes.Lines(data) {
		if !gjson.ValidBytes(line) || !bytes.HasSuffix(line, []byte("\n")) {
			t.Fatalf("not a whole line of JSON: %.200s", line)
		}
		lines = append(lines, gjson.ParseBytes(line))
	}
	return lines
}

func checkClaudeSession(t *testing.T, file view.File) {
	t.Helper()
	parent, seen := "", map[string]bool{}
	for i, row := range linesOf(t, file.Data) {
		if row.Get("sessionId").Str+".jsonl" != file.Name {
			t.Fatalf("row %d is of the session %q, in %s", i, row.Get("sessionId").Str, file.Name)
		}
		if !row.Get("message").Exists() {
			continue
		}
		id := row.Get("uuid").Str
		if seen[id] || row.Get("parentUuid").Str != parent {
			t.Fatalf("row %d breaks the chain: %.300s", i, row.Raw)
		}
		if at, err := time.Parse(time.RFC3339, row.Get("timestamp").Str); err != nil || at.After(exportTime) {
			t.Fatalf("row %d has no time, or one in the future: %.300s", i, row.Raw)
		}
		parent, seen[id] = id, true
	}
}

func checkMessagesRequest(t *testing.T, data []byte) {
	t.Helper()
	request := gjson.ParseBytes(data)
	messages := request.Get("messages").Array()
	if !json.Valid(data) || request.Get("model").Str == "" || request.Get("max_tokens").Int() < 1 || len(messages)%2 == 0 {
		t.Fatalf("want a model, a limit, and a user's message at each end: %.300s", data)
	}
	checkAccepted(t, "anthropic", data)
	for i, message := range messages {
		if want := []string{"user", "assistant"}[i%2]; message.Get("role").Str != want {
			t.Fatalf("message %d is not the %s's", i, want)
		}
		for _, name := range message.Get(`content.#(type=="tool_use")#.name`).Array() {
			if !request.Get(`tools.#(name==` + name.Raw + `).input_schema`).IsObject() {
				t.Fatalf("the tool %s is not declared", name)
			}
		}
	}
}

var rolloutName = regexp.MustCompile(`^rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-([0-9a-f-]{36})\.jsonl$`)

func checkRollout(t *testing.T, file view.File) {
	t.Helper()
	lines, name := linesOf(t, file.Data), rolloutName.FindStringSubmatch(file.Name)
	header := lines[0].Get("payload")
	if name == nil || lines[0].Get("type").Str != "session_meta" || header.Get("id").Str != name[1] {
		t.Fatalf("%s starts with %.300s", file.Name, lines[0].Raw)
	}
	for _, field := range []string{"timestamp", "cwd", "originator", "cli_version", "model_provider"} {
		if header.Get(field).Str == "" {
			t.Errorf("the header lacks %s", field)
		}
	}
	listed := false
	for i, line := range lines[1:] {
		item := line.Get("payload")
		listed = listed || item.Get("type").Str == "user_message"
		part := map[bool]string{true: "output_text", false: "input_"}[item.Get("role").Str == "assistant"]
		if item.Get("type").Str == "message" && !strings.HasPrefix(item.Get("content.0.type").Str, part) ||
			item.Get("type").Str == "function_call" && !gjson.Valid(item.Get("arguments").Str) || item.Get("id").Exists() {
			t.Fatalf("line %d would be skipped or refused: %.300s", i+2, line.Raw)
		}
	}
	if !listed {
		t.Error("without a user event, the picker would not list it")
	}
}

func checkOpencodeImport(t *testing.T, file view.File) {
	t.Helper()
	session, last, asked := gjson.GetBytes(file.Data, "info.id").Str, gjson.Result{}, ""
	for i, message := range gjson.GetBytes(file.Data, "messages").Array() {
		info, parts := message.Get("info"), message.Get("parts").Array()
		id, created := info.Get("id").Str, info.Get("time.created").Int()
		if info.Get("role").Str == "user" {
			asked = id
		} else if info.Get("parentID").Str != asked || info.Get("finish").Str == "" {
			t.Fatalf("reply %d has no parent or never ended: %s", i, info.Raw)
		}
		if id <= last.Get("id").Str || created <= last.Get("time.created").Int() || created > exportTime.UnixMilli() {
			t.Fatalf("message %d is out of order, or from the future: %s", i, info.Raw)
		}
		if info.Get("sessionID").Str != session || len(parts) == 0 {
			t.Fatalf("message %d is of another session, or empty: %s", i, info.Raw)
		}
		for j, part := range parts {
			if part.Get("messageID").Str != id || j > 0 && part.Get("id").Str <= parts[j-1].Get("id").Str {
				t.Fatalf("part %d of message %d is out of place: %.200s", j, i, part.Raw)
			}
		}
		last = info
	}
}

func checkOpencode2Import(t *testing.T, file view.File) {
	t.Helper()
	last := ""
	for i, message := range gjson.GetBytes(file.Data, "messages").Array() {
		id, kind := message.Get("id").Str, message.Get("type").Str
		if !strings.HasPrefix(id, "msg_") || id <= last || kind == "compaction" && i > 0 {
			t.Fatalf("message %d is out of order, or hides those before it: %.200s", i, message.Raw)
		}
		if kind == "assistant" && (!message.Get("time.completed").Exists() || message.Get("tokens").Exists()) {
			t.Fatalf("reply %d would be dropped, or has old usage: %.200s", i, message.Raw)
		}
		last = id
	}
}

func TestTheSeedAloneDecidesASessionsIDs(t *testing.T) {
	result := keptWhole(t, view.Input{}, chat{}.asks(toolCall{"old_id", "ls", "{}"}).result("old_id", "a.go"))
	for format := range sessionRules {
		seeded := func(seed string) view.File { return export(t, result, view.Export{Format: format, Seed: seed}) }
		first := seeded("a")
		if !bytes.Equal(first.Data, seeded("a").Data) {
			t.Errorf("%s: one seed gives two files", format)
		}
		if first.Name == seeded("b").Name {
			t.Errorf("%s: two seeds give one session", format)
		}
		checkLacks(t, format, string(first.Data), "old_id")
	}
}
