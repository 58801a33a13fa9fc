package write_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/write"
	"carryover/core/transcript"
	"carryover/core/view"
	"carryover/core/wiretest"
)

func TestEveryFormatReadsBackAsTheStateThatWasWritten(t *testing.T) {
	state := stateOf("", withPicture(user("Fix <this> & café"), dot), exchange("1", "Read", `{"path":"a.go"}`, "```\nA"), assistant("Done."))
	want := []string{"user: Fix <this> & café", "media:", `call: {"path":"a.go"}`, "result: ```\nA", "assistant: Done.", "user: Thanks"}
	state.Entries = append(state.Entries, transcript.Entry{Item: user("Thanks")[0], Text: "Thanks"})
	for _, format := range write.Formats() {
		t.Run(format.ID, func(t *testing.T) {
			options := view.Export{Format: format.ID, Seed: "one"}
			file := export(t, state, options)
			if got := reopen(t, file); !slices.Equal(got, want) {
				t.Errorf("got %q\nwant %q", got, want)
			}
			if again := export(t, state, options); !bytes.Equal(again.Data, file.Data) {
				t.Error("the same seed gave another file")
			}
			options.Preview = true
			if preview := export(t, state, options); preview.Data != nil || preview.Name != file.Name || preview.Resume.About == "" {
				t.Errorf("the preview is %+v", preview)
			}
		})
	}
}

func TestAnExportWarnsOfWhatItCouldNotCarry(t *testing.T) {
	call := func() items { return exchange("1", "ls", "{}", "a") }
	large := stateOf("", user("go"))
	large.Trace.After = 300_000
	for _, c := range []struct {
		format string
		state  write.State
		want   string
	}{
		{"openai", stateOf("", user("go"), say(transcript.Thinking, "hm")), "Leaves out 1 thinking block"},
		{"openai", stateOf("", say(transcript.Opaque, "")), "Cannot carry 1 encrypted summary block"},
		{"openai", stateOf("", user("go"), call()[:1]), "Mends a call without its result (line 2): answers the call with a placeholder."},
		{"openai", stateOf("", user("go"), call()[1:], call()[1:]), "Mends a result without its call (line 2, and 1 more)"},
		{"markdown", stateOf("", user("go"), call()[1:]), "Mends a result without its call (line 2)"},
		{"openai", stateOf("", withPicture(user("go"), "data:image/gif;base64,!")), "Mends an image that cannot be read (line 2)"},
		{"codex", stateOf("", withPicture(user("go"), "https://example.com/a.gif")), "Only names 1 attachment"},
		{"markdown", stateOf("", injected(transcript.Setup, "cwd"), user("go")), "Leaves out 1 block of the agent's own setup"},
		{"markdown", stateOf("", withPicture(call(), dot)), "Only names 1 attachment; Markdown cannot"},
		{"anthropic", stateOf("", user("go"), assistant("ok")), "Ends with an added “Continue.”"},
		{"anthropic", stateOf("", user("go"), call()), "Declares 1 tool by name only"},
		{"claude-code", stateOf("Claude Code", injected(transcript.Rules, "Be brief"), user("go")), "Leaves out 1 block of setup"},
		{"claude-code", large, "over the 167,000 at which Claude Code usually compacts"},
		{"codex", large, "over the 244,800 at which Codex usually compacts"},
		{"opencode", large, "over the 168,000 at which opencode usually compacts"},
	} {
		file := export(t, c.state, view.Export{Format: c.format})
		if len(file.Warnings) != 1 || !strings.Contains(file.Warnings[0], c.want) {
			t.Errorf("%s warns %q, want %q", c.format, file.Warnings, c.want)
		}
	}
}

func TestEachFormatIsLaidOutAsItsReaderNeeds(t *testing.T) {
	summary := func() items { return say(transcript.Summary, "So far") }
	for _, c := range []struct {
		name, format string
		state        write.State
		path, want   string
	}{
		{
			name: "a repeated or invalid call id is replaced", format: "openai",
			state: stateOf("", exchange("1", "a", "{}", ""), exchange("1", "b", "{}", ""), exchange("not valid", "c", "{}", "")),
			path:  "#.tool_call_id", want: `["1","call_carried_1","call_carried_2"]`,
		},
		{
			name: "a call gets a valid name, and an object for its input", format: "openai",
			state: stateOf("", exchange("1", "web.run", "ls", "")),
			path:  "0.tool_calls.0.function", want: `{"name":"web_run","arguments":"{\"input\":\"ls\"}"}`,
		},
		{
			name: "a result's picture follows in a user message", format: "openai",
			state: stateOf("", withPicture(exchange("1", "look", "{}", ""), "https://example.com/a.gif")),
			path:  "2.[role,content.1.image_url.url]", want: `["user","https://example.com/a.gif"]`,
		},
		{
			name: "the system prompt stands apart, and the user speaks first", format: "anthropic",
			state: stateOf("", say(transcript.System, "Be brief"), failed(exchange("1", "ls", "{}", "no"))),
			path:  "[system,messages.#.role,messages.2.content.0.is_error]", want: `["Be brief",["user","assistant","user"],true]`,
		},
		{
			name: "a PDF is a document", format: "anthropic",
			state: stateOf("", withPicture(user("see"), "data:application/pdf;base64,"+wiretest.PDF(""))),
			path:  "messages.0.content.1.[type,source.media_type]", want: `["document","application/pdf"]`,
		},
		{
			name: "an error holds text alone, so a failed call with a picture is no error", format: "anthropic",
			state: stateOf("", user("go"), withPicture(failed(exchange("1", "look", "{}", "no")), dot)),
			path:  "messages.2.content.0.{is_error,content.#.type}", want: `{"type":["text","image"]}`,
		},
		{
			name: "what follows a hosted call follows its result", format: "openai",
			state: stateOf("", oneReply(hosted(exchange("1", "search", "{}", "found")), assistant("So it is."))),
			path:  "#.content", want: `[null,"found","So it is."]`,
		},
		{
			name: "opencode's own PDF is a file", format: "opencode",
			state: stateOf("opencode", withPicture(user("see"), "data:application/pdf;base64,"+wiretest.PDF(""))),
			path:  "messages.0.parts.1.[type,mime]", want: `["file","application/pdf"]`,
		},
		{
			name: "only an opening summary is flagged as one", format: "claude-code",
			state: stateOf("", summary(), user("go"), summary()),
			path:  "#.{isCompactSummary,isMeta}", want: `[{"isCompactSummary":true},{},{"isMeta":true},{}]`,
		},
		{
			name: "a summary is flagged, and a title lists the session", format: "codex",
			state: stateOf("", summary()),
			path:  "[1.payload.message,2.payload.internal_chat_message_metadata_passthrough.content_item_kinds.0]",
			want:  `["tides.jsonl (carried over)","compaction.summary"]`,
		},
		{
			name: "Codex's own free text stays a custom call, and a long output stays whole", format: "codex",
			state: stateOf("Codex", user("go"), exchange("1", "apply_patch", "*** Begin Patch", strings.Repeat("x", 20_000))),
			path:  "[3.payload.type,4.metadata.fallback_token_limit_override]", want: `["custom_tool_call",5001]`,
		},
		{
			name: "a result's picture is a part of its output", format: "codex",
			state: stateOf("", user("go"), withPicture(exchange("1", "look", "{}", "here"), dot)),
			path:  "4.payload.output.#.type", want: `["input_text","input_image"]`,
		},
		{
			name: "an opening summary becomes a compaction", format: "opencode",
			state: stateOf("", summary(), user("go")),
			path:  "messages.#.parts.0.type", want: `["compaction","text","text"]`,
		},
		{
			name: "so does opencode's own marker with its summary", format: "opencode",
			state: stateOf("opencode", injected(transcript.Marker, "Where?"), summary()),
			path:  "messages.#.parts.0.[type,text]", want: `[["compaction"],["text","So far"]]`,
		},
		{
			name: "a failed call has an error", format: "opencode",
			state: stateOf("", user("go"), failed(exchange("1", "ls", "{}", "no"))),
			path:  "messages.1.parts.0.state.[status,error]", want: `["error","no"]`,
		},
		{
			name: "an opening summary becomes a checkpoint, and only what was typed is the user's", format: "opencode-2",
			state: stateOf("opencode", injected(transcript.Marker, "Where?"), summary(), user("go"), summary()),
			path:  "messages.#.type", want: `["compaction","user","synthetic"]`,
		},
		{
			name: "a picture is stored without its URL's header", format: "opencode-2",
			state: stateOf("", withPicture(user("see"), dot)),
			path:  "messages.0.files.0.[mime,data]", want: `["image/gif","` + strings.TrimPrefix(dot, "data:image/gif;base64,") + `"]`,
		},
		{
			name: "a call that failed without running has an error", format: "opencode-2",
			state: stateOf("", user("go"), failed(exchange("1", "ls", "{}", "no"))),
			path:  "messages.1.content.0.state.[status,error.message]", want: `["error","no"]`,
		},
		{
			name: "another agent's session names no model, and so gets the user's own", format: "opencode-2",
			state: stateOf("Codex", user("go")),
			path:  "info.model", want: ``,
		},
	} {
		t.Run(c.format+"/"+c.name, func(t *testing.T) {
			if got := field(export(t, c.state, view.Export{Format: c.format}), c.path); got != c.want {
				t.Errorf("got %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestOpencodeResumesOnTheSourcesModel(t *testing.T) {
	for _, c := range []struct{ agent, model, want string }{
		{"opencode", "qwen3", "local/qwen3"},
		{"Codex", "gpt-5", "openai/gpt-5"},
		{"Gemini CLI", "gemini-3", "google/gemini-3"},
		{"Claude Code", "claude-opus-4-6", "anthropic/claude-opus-4-6"},
		{"pi", "qwen3", "anthropic/claude-sonnet-4-6"},
	} {
		state := stateOf(c.agent, user("go"))
		state.Source.Provider, state.Source.Model = "local", c.model
		checkHolds(t, "the advice", export(t, state, view.Export{Format: "opencode"}).Resume.About, c.want)
	}
}

func TestResumeCommandsQuoteTheProjectOrLeaveItOut(t *testing.T) {
	for folder, want := range map[string]string{
		"/srv/tides":  "\ncd /srv/tides &&\n",
		"/srv/it's":   "\n" + `cd '/srv/it'\''s' &&`,
		"~/my tides":  "\ncd ~/'my tides' &&\n",
		"tides":       "state' &&\nsession=",
		"/srv/a\x1bb": "state' &&\nsession=",
	} {
		state := stateOf("", user("go"))
		state.Source.Directory = folder
		file := export(t, state, view.Export{Format: "codex", Path: "/tmp/my state"})
		checkHolds(t, "the commands", file.Resume.Commands, want, "file='/tmp/my state' &&", "/"+file.Name)
	}
}

func TestAFileIsNamedSafelyAfterItsSource(t *testing.T) {
	for source, want := range map[string]string{"my $(notes).txt": "my-notes", "con.json": "transcript-con", "": "transcript"} {
		state := stateOf("", user("go"))
		state.Name = source
		if got := export(t, state, view.Export{Format: "Markdown"}).Name; got != want+".masking.md" {
			t.Errorf("%q gives %q", source, got)
		}
	}
}

func TestAnUnknownFormatIsRefusedWithTheKnownOnes(t *testing.T) {
	_, err := write.Export(stateOf(""), view.Export{Format: "yaml"})
	if err == nil || !strings.Contains(err.Error(), "markdown, claude-code") {
		t.Errorf("got %v", err)
	}
}

func TestAHandoverImitatesNoAgent(t *testing.T) {
	state := stateOf("", say(transcript.System, "Be brief"), say(transcript.Summary, "So far"), injected("", "x"))
	text := write.Handover(state.Name, state.Source)(state.Entries)
	checkHolds(t, "the Markdown", text, "`tides.jsonl`, compacted by Carryover.", "\n## System\n", "\n## Summary\n", "\n## Context: `note`\n")
}
