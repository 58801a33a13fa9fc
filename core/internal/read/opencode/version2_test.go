package opencode_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"carryover/core/internal/read"
	"carryover/core/transcript"

	rt "carryover/core/internal/read/readtest"
)

func flat(id, kind, fields string) string {
	return fmt.Sprintf(`{"id":%q,%s,"type":%q}`, id, fields, kind)
}
func typed(id, text string) string { return flat(id, "user", `"text":`+rt.Quote(text)) }

func answer(id string, blocks ...string) string {
	return flat(id, "assistant", `"model":{"id":"m1","providerID":"p"},"content":`+rt.Array(blocks...))
}

func toolBlock(name, path, state string) string {
	return fmt.Sprintf(`{"type":"tool","id":%q,"name":%q,"state":{"input":{"path":%[1]q},%[3]s}}`, path, name, state)
}

func readBlock(path string, content ...string) string {
	return toolBlock("read", path, `"status":"completed","content":`+rt.Array(content...))
}

func checkpoint(summary, metadata string) string {
	return flat("c"+summary, "compaction", fmt.Sprintf(`"status":"completed","reason":"auto","summary":%q,"metadata":{%s}`, summary, metadata))
}

func textFile(text string) string {
	return fmt.Sprintf(`{"mime":"text/plain","name":"a.txt","data":%q}`, base64.StdEncoding.EncodeToString([]byte(text)))
}

const (
	thought = `{"type":"reasoning","text":"hm"}`
	goal    = `"metadata":{"source":"goal"},"text":"Aim:\n<untrusted_objective>\na&lt;b\n</untrusted_objective>\nNever stop."`
	refusal = `"error":{"type":"provider.invalid-request","message":"too long"}`
)

var (
	pictureFile  = `{"mime":"image/png","name":"a.png","data":` + strings.Replace(rt.PictureURL(30, 20), "data:image/png;base64,", "", 1) + `}`
	pictureBlock = `{"type":"file","mime":"image/png","name":"b.png","uri":` + rt.PictureURL(30, 20) + `}`
)

func TestVersion2Messages(t *testing.T) {
	rt.Check(t, []rt.Rule{
		{
			Name: "results follow all the calls of their reply",
			In: export(typed("u", "go"), answer("a", thought, readBlock("a", rt.TextBlock("A"), rt.TextBlock("more")), rt.TextBlock("and"),
				readBlock("b", rt.TextBlock("B"), pictureBlock))),
			Context: []string{"user: go", "thinking: hm", "call a", "assistant: and", "call b", "result a: A\nmore", "result b: B", "media 30x20"},
		},
		{
			Name: "only the text of a user's message is the user's",
			In: export(flat("u", "user", `"text":"go","skills":[{"name":"tidy","text":"Be tidy."}],"files":`+rt.Array(textFile("A"), pictureFile)),
				flat("s", "synthetic", `"text":"Never push."`), flat("y", "system", `"text":"New rules."`), flat("k", "skill", `"name":"x","text":"X"`),
				flat("h", "shell", `"command":"ls","output":{"output":"a"}`), flat("l", "location-switched", `"location":{"directory":"/b"}`)),
			Context: []string{
				"injected (skill tidy)", "user: go", "injected (attached file)", "media 30x20", "injected (added by the agent)",
				"injected (system update)", "injected (skill x)", "injected (shell command)", "injected (change of folder)",
			},
		},
		{
			Name: "of a goal, the user typed only the objective, and only once",
			In:   export(flat("g", "synthetic", goal+`,"description":"Goal"`), flat("h", "synthetic", goal), flat("u", "user", goal)),
			Context: []string{
				"injected (goal)", "user: a<b", "injected (goal)", "injected (added by the agent)", "injected (goal)", "user: a<b", "injected (goal)",
			},
		},
		{
			Name:    "a picture alone is a prompt",
			In:      export(flat("u", "user", `"text":"","files":`+rt.Array(pictureFile))),
			Context: []string{"user:", "media 30x20"},
		},
		{
			Name: "bookkeeping sends nothing",
			In: export(typed("u", "go"), flat("i", "idle", `"outcome":"succeeded"`), flat("g", "agent-switched", `"agent":"plan"`),
				flat("m", "model-switched", `"model":{}`), flat("h", "shell", `"command":"ls","metadata":{"background":true}`)),
			Context: []string{"user: go"},
		},
		{
			Name:    "the prompt's size is the sum of three figures",
			In:      export(typed("u", "go"), rt.With(answer("a"), `"tokens":{"input":5,"output":9,"cache":{"read":20,"write":100}}`)),
			Prompts: []int{125},
		},
		{
			Name:    "a reply that failed is sent without its reasoning",
			In:      export(typed("u", "go"), rt.With(answer("a", thought, rt.TextBlock("half")), refusal), rt.With(answer("b"), refusal)),
			Context: []string{"user: go", "assistant: half"},
			Prompts: []int{0},
		},
		{
			Name: "a tool that failed or never ended has a result",
			In: export(typed("u", "go"), answer("a", toolBlock("read", "a", `"status":"error","error":{"message":"No file"}`),
				toolBlock("read", "b", `"status":"running"`))),
			Context: []string{"user: go", "call a", "call b", "result a: No file", "result b: [Tool execution was interrupted]"},
		},
		{
			Name: "a revert undoes its message and all later ones",
			In: strings.Replace(export(typed("u", "go"), typed("v", "oops"), answer("a", rt.TextBlock("ok"))),
				`"id":"ses_1"`, `"id":"ses_1","revert":{"messageID":"v"}`, 1),
			Context:  []string{"user: go"},
			Warnings: []string{"line 3: left out the messages from here on"},
		},
		{
			Name: "nothing is skipped silently",
			In: export(typed("u", "go"), flat("x", "poll", `"text":"?"`), answer("a", `{"type":"video"}`), flat("v", "user", `"words":"hi"`),
				flat("s", "synthetic", `"words":"hi"`), flat("b", "assistant", `"parts":[]`), typed("u", "go"),
				flat("w", "user", `"text":"","files":[{"mime":"text/plain","data":"!"}]`)),
			Warnings: []string{
				`line 3: skipped an unknown message type "poll"`, `line 4: skipped an unknown content block "video"`, `line 5: a message has no "text"`,
				"line 6: skipped a message with nothing readable", `line 7: a message has no "content"`,
				"line 8: a message that the export already held", "line 9: an attached file is damaged",
			},
		},
		{
			Name:     "a reply cannot come first",
			In:       export(answer("a", rt.TextBlock("ok"))),
			Warnings: []string{"line 2: the prompt that this reply answers is missing"},
		},
		{
			Name:     "a sanitized export says so",
			In:       export(typed("u", "[redacted:text:u]")),
			Warnings: []string{"line 2: this export was made with --sanitize"},
		},
	})
}

func TestVersion2Checkpoints(t *testing.T) {
	fits := strings.Repeat("🙂", 1250)
	native := func(block string) string {
		return flat("n", "compaction", `"status":"completed","summary":"","model":{"id":"m1","providerID":"p"},"native":{"messages":[`+
			`{"id":"v","role":"user","content":[{"type":"text","text":"two"}]},{"role":"assistant","content":[`+block+`]}]}`)
	}
	rt.Check(t, []rt.Rule{
		{
			Name: "the summary is followed by the tail, and then by later messages",
			In: export(typed("u", "one"), typed("v", "two"), answer("a", rt.TextBlock("ok")),
				checkpoint("S", `"keepID":"v"`), typed("w", "three")),
			Context: []string{"summary: S", "user: two", "assistant: ok", "user: three"},
		},
		{
			Name: "the tail has no reasoning and no system updates, and its results are cut",
			In: export(typed("u", "go"), flat("y", "system", `"text":"New rules."`),
				answer("a", thought, readBlock("a", rt.TextBlock(fits)), readBlock("b", rt.TextBlock(fits+"!"), pictureBlock)),
				checkpoint("S", `"keepID":"u"`)),
			Context: []string{
				"summary: S", "user: go", "call a", "call b", "result a: " + fits, "result b: " + fits + "\n[truncated]",
				"media 30x20 [Attached image/png: b.png]",
			},
		},
		{
			Name:    "a tail never holds an earlier summary",
			In:      export(typed("u", "one"), checkpoint("S", `"recent":"old"`), typed("v", "two"), checkpoint("T", `"keepID":"u"`)),
			Context: []string{"summary: T", "user: one", "user: two"},
		},
		{
			Name:    "a tail that is stored as text is nobody's words",
			In:      export(typed("u", "one"), checkpoint("S", `"recent":"[User]: one"`)),
			Context: []string{"summary: S", "injected (recent context)"},
		},
		{
			Name:     "a tail that starts nowhere is not sent",
			In:       export(typed("u", "one"), checkpoint("S", `"keepID":"gone"`)),
			Context:  []string{"summary: S"},
			Warnings: []string{"line 3: this compaction's tail starts at a message that is not in the export"},
		},
		{
			Name: "one that failed or never finished hides nothing",
			In: export(typed("u", "one"), flat("c", "compaction", `"status":"failed",`+refusal),
				flat("d", "compaction", `"status":"running"`)),
			Context:  []string{"user: one"},
			Warnings: []string{"line 4: this compaction never finished"},
		},
		{
			Name: "a provider's own keeps what it lists",
			In: export(typed("u", "one"), typed("v", "two"), native(`{"type":"compaction","encrypted":"xyz"}`),
				answer("a", rt.TextBlock("ok"))),
			Context: []string{"user: two", "opaque (encrypted summary)", "assistant: ok"},
		},
		{
			Name: "another model cannot read a provider's own",
			In: export(typed("u", "one"), native(`{"type":"compaction","text":"S"}`),
				strings.Replace(answer("a", rt.TextBlock("ok")), "m1", "m2", 1)),
			Context:  []string{"injected (kept by the provider)", "summary: S", "assistant: ok"},
			Warnings: []string{"line 4: this model cannot read the last compaction"},
		},
	})
}

func TestVersion2KeepsOnlyTheNameOfATextFileInTheTail(t *testing.T) {
	got := rt.Read(t, export(flat("u", "user", `"text":"go","files":`+rt.Array(textFile("A"))), checkpoint("S", `"keepID":"u"`)))
	kept := got.Context(got.End())[2]
	rt.Equal(t, "as first sent", kept.Item.Text, "Attached file: a.txt\n\nA")
	rt.Equal(t, "in the tail", kept.Text, "[Attached text/plain: a.txt]")
}

func TestVersion2RecordsEachErrorOnce(t *testing.T) {
	got := rt.Read(t, export(typed("u", "go"), rt.With(answer("a"), refusal), flat("i", "idle", refusal),
		rt.With(answer("b"), `"error":{"type":"aborted","message":"Stopped"}`),
		flat("c", "compaction", `"status":"failed","error":{"type":"compaction.failed","message":"No summary"}`),
		flat("d", "compaction", `"status":"failed","error":{"type":"compaction.interrupted","message":"Stopped"}`),
		typed("v", "again"), flat("j", "idle", `"error":{"message":"No model"}`)))
	var refusals []string
	for _, r := range got.Refusals {
		refusals = append(refusals, fmt.Sprint(r.Line, " ", r.Text, " ", r.Compaction))
	}
	rt.Same(t, "refusals", refusals, []string{"3 too long false", "6 No summary true", "9 No model false"})
}

func TestVersion2Tools(t *testing.T) {
	const cut = "9\n\n[showing lines 9-9 of 9; full output saved to /data/shell/p/sh_1.out]"
	got := rt.Read(t, export(typed("u", "go"), answer("a",
		toolBlock("shell", "a", `"status":"completed","metadata":{"exit":3},"content":`+rt.Array(rt.TextBlock(cut), rt.TextBlock("Exit 3"))),
		toolBlock("subagent", "b", `"status":"completed","metadata":{"sessionID":"ses_2"},"content":`+rt.Array(rt.TextBlock("found"))),
		toolBlock("edit", "c", `"status":"error","error":{"message":"No match"}`))))
	var results []string
	for _, item := range got.Items {
		if item.Kind == transcript.Result {
			results = append(results, fmt.Sprint(item.Tool.Class, " ", item.Tool.Paths, " ", item.Failed, item.Ran))
		}
	}
	rt.Same(t, "class, paths, failed, ran", results, []string{"shell [] true true", "other [] false true", "edit [c] true false"})
	rt.Same(t, "links", rt.DescribeLinks(got), []string{"subagent ses_2 false", "saved result sh_1.out false"})
}

func TestVersion2IsIdentifiedFromItsStart(t *testing.T) {
	const head = `{"info": {"id": "ses_2", "parentID": "ses_1", "location": {"directory": "/app"}},` + "\n" + `"messages": [`
	got := read.Identify(head+typed("u", "Fix it")+`, {"id": "a", "conte`, "")
	rt.Same(t, "session", []string{got.Agent, got.ID, got.Parent, got.Directory, got.Title},
		[]string{"opencode", "ses_2", "ses_1", "/app", "Fix it"})
}
