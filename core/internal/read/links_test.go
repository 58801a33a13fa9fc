package read_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"carryover/core/internal/read"
	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
	"carryover/core/view"
)

// rollout numbers its records from the ordinal at which it leaves its origin, if it has one.
func rollout(id, origin string, from int, records ...string) string {
	header := `{"id":` + quote(id) + `}`
	if origin != "" {
		header = with(header, fmt.Sprintf(`"history_base":{"thread_id":%q,"end_ordinal_exclusive":%d}`, origin, from))
	}
	records = append(list(envelope("session_meta", header)), records...)
	for i, record := range records {
		records[i] = with(record, fmt.Sprintf(`"ordinal":%d`, from+i))
	}
	return lines(records...)
}

func readLinked(t *testing.T, text string, files map[string]string) *transcript.Transcript {
	t.Helper()
	input := view.Input{Data: []byte(text), Linked: map[string]view.Linked{}}
	for id, data := range files {
		input.Linked[id] = view.Linked{Name: id + ".jsonl", Data: []byte(data)}
	}
	got, err := read.Transcript(input)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func describeLinks(t *transcript.Transcript) (links []string) {
	for _, link := range t.Links {
		links = append(links, fmt.Sprintf("%s %s %t", link.Kind, link.ID, link.Attached))
	}
	return links
}

func TestAForkInheritsFromItsOrigins(t *testing.T) {
	root := rollout("root", "", 0, asks("one"), answers("1"), asks("abandoned"), answers("x"))
	middle := rollout("middle", "root", 3, asks("two"), answers("2"))
	fork := rollout("fork", "middle", 6, asks("three"))
	own := "three, line 2"
	whole := list("one, line 2 of root.jsonl", "1, line 3 of root.jsonl", "two, line 2 of middle.jsonl", "2, line 3 of middle.jsonl", own)
	for _, c := range []struct {
		name         string
		files        map[string]string
		items, links []string
		warning      string
	}{
		{"a chain", map[string]string{"root": root, "middle": middle}, whole, list("origin middle true", "origin root true"), ""},
		{
			"origins saved on Windows", map[string]string{"root": "\uFEFF" + strings.ReplaceAll(root, "\n", "\r\n"), "middle": middle},
			whole, list("origin middle true", "origin root true"), "",
		},
		{"no origin", nil, list(own), list("origin middle false"), `name ends "middle.jsonl"`},
		{"half a chain", map[string]string{"middle": middle}, whole[2:], list("origin middle true", "origin root false"), `name ends "root.jsonl"`},
		{"another thread's file", map[string]string{"middle": root}, list(own), list("origin middle false"), "middle.jsonl is not the origin"},
		{"a file that is no rollout", map[string]string{"middle": "notes"}, list(own), list("origin middle false"), "middle.jsonl is not the origin"},
		{
			"an origin that is cut short", map[string]string{"middle": rollout("middle", "", 3, asks("two"))},
			list(whole[2], own), list("origin middle true"), "lacks the last 1 record",
		},
		{
			"a damaged origin", map[string]string{"middle": strings.Replace(rollout("middle", "", 3, asks("two"), answers("2")), `"two"`, `"two`, 1)},
			whole[3:], list("origin middle true"), "line 1: in the origin middle.jsonl, line 2: skipped a torn",
		},
		{
			"a cycle", map[string]string{"middle": rollout("middle", "fork", 3, asks("two"), answers("2")), "fork": fork},
			whole[2:], list("origin middle true", "origin fork true"), "form a cycle",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := readLinked(t, fork, c.files)
			var items []string
			for _, item := range got.Items {
				items = append(items, item.Text+", "+item.Place())
			}
			same(t, "items", items, c.items)
			same(t, "links", describeLinks(got), c.links)
			if warnings := fmt.Sprint(got.Warnings); !strings.Contains(warnings, c.warning) || c.warning == "" && len(got.Warnings) > 0 {
				t.Errorf("the warnings are %s, want %q", warnings, c.warning)
			}
		})
	}
}

func TestAForkWithNoTurnOfItsOwnNamesItsOrigin(t *testing.T) {
	if _, err := read.Transcript(view.Input{Data: []byte(rollout("fork", "root", 3))}); err == nil || !strings.Contains(err.Error(), "root.jsonl") {
		t.Errorf("got %v", err)
	}
}

func TestTheRecordedForkAndRevertStartWhereTheyLeftTheirOrigin(t *testing.T) {
	paths := sharedtest.Glob(t, "recordings/codex/manual-fork-revert-*/*")
	var texts []string
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(data))
	}
	origin := mustRead(t, texts[0])
	for i, text := range texts[1:] {
		alone := mustRead(t, text)
		got := readLinked(t, text, map[string]string{alone.Links[0].ID: texts[0]})
		inherited := len(got.Requests) - len(alone.Requests)
		if len(got.Warnings) > 0 || inherited < 1 {
			t.Fatalf("%s inherits %d requests, with the warnings %v", filepath.Base(paths[i+1]), inherited, got.Warnings)
		}
		same(t, "prompt sizes", promptSizes(got), append(promptSizes(origin)[:inherited], promptSizes(alone)...))
		equal(t, "all of the origin is inherited", inherited == len(origin.Requests), !strings.Contains(filepath.Base(paths[i+1]), "_"))
	}
}

func TestASavedResultIsAttachedOrNamed(t *testing.T) {
	const path = "/home/dev/s/tool-results/b1.txt"
	for name, notice := range map[string]string{
		"a preview":        "<persisted-output>\nOutput too large (40KB). Full output saved to: " + path + "\n\nPreview (first 2KB):\nrow\n</persisted-output>",
		"a bare notice":    "Error: result (90,000 characters) is too long. Output has been saved to " + path + ".\nRead it in parts.",
		"a tail":           "...output truncated...\n\nFull output saved to: " + path + "\n\nrow",
		"a head":           "row\n\n...12 lines truncated...\n\nIt was cut. Full output saved to: " + path + "\nSearch it.",
		"a tail with CRLF": "...output truncated...\n\nFull output saved to: " + path + "\r\n\nrow",
	} {
		t.Run(name, func(t *testing.T) {
			session := lines(types("u", "go"), replyRow("c<u", "m", "", readBlock("a")), returns("r<c", "a", notice))
			alone := mustRead(t, session)
			equal(t, "unattached", alone.Items[2].Unattached, path)
			same(t, "links", alone.Links, []transcript.Link{{Kind: transcript.SavedLink, ID: "b1.txt", Name: "b1.txt"}})
			result := readLinked(t, session, map[string]string{"b1.txt": "every row"}).Items[2]
			same(t, "sent, whole and unattached", list(result.Text, result.Full, result.Unattached), list(notice, "every row", ""))
		})
	}
	quoted := "notes.md says:\nFull output saved to: /etc/hosts"
	same(t, "links of an output that quotes a notice", mustRead(t, lines(types("u", "go"), replyRow("c<u", "m", "", readBlock("a")), returns("r<c", "a", quoted))).Links, nil)
}

func TestSubagentsAreLinked(t *testing.T) {
	task := strings.Replace(readBlock("t"), "Read", "Task", 1)
	for agent, session := range map[string]string{
		"Claude Code": lines(types("u", "go"), replyRow("c<u", "m", "", task), with(returns("r<c", "t", "done"), `"toolUseResult":{"agentId":"kid"}`)),
		"Codex": lines(asks("go"), strings.Replace(runs("s"), "exec_command", "spawn_agent", 1), outputs("s", `{"agent_id":"kid"}`),
			event("sub_agent_activity", `"kind":"started","agent_thread_id":"kid"`)),
		"opencode": export(prompt("u", textBlock("go")),
			step("a", strings.Replace(toolPart("t", `"status":"completed","output":"done","metadata":{"sessionId":"kid"}`), `"read"`, `"task"`, 1))),
	} {
		same(t, agent, describeLinks(mustRead(t, session)), list("subagent kid false"))
	}
}
