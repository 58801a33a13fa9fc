package codex_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/internal/read"
	"carryover/core/view"

	rt "carryover/core/internal/read/readtest"
)

// rollout numbers its records from the ordinal at which it leaves its origin, if it has one.
func rollout(id, origin string, from int, records ...string) string {
	header := `{"id":` + rt.Quote(id) + `}`
	if origin != "" {
		header = rt.With(header, fmt.Sprintf(`"history_base":{"thread_id":%q,"end_ordinal_exclusive":%d}`, origin, from))
	}
	records = append([]string{envelope("session_meta", header)}, records...)
	for i, record := range records {
		records[i] = rt.With(record, fmt.Sprintf(`"ordinal":%d`, from+i))
	}
	return rt.Lines(records...)
}

func TestAForkInheritsFromItsOrigins(t *testing.T) {
	root := rollout("root", "", 0, asks("one"), answers("1"), asks("abandoned"), answers("x"))
	middle := rollout("middle", "root", 3, asks("two"), answers("2"))
	fork := rollout("fork", "middle", 6, asks("three"))
	own := "three, line 2"
	whole := []string{"one, line 2 of root.jsonl", "1, line 3 of root.jsonl", "two, line 2 of middle.jsonl", "2, line 3 of middle.jsonl", own}
	for _, c := range []struct {
		name         string
		files        map[string]string
		items, links []string
		warning      string
	}{
		{"a chain", map[string]string{"root": root, "middle": middle}, whole, []string{"origin middle true", "origin root true"}, ""},
		{
			"origins saved on Windows", map[string]string{"root": "\uFEFF" + strings.ReplaceAll(root, "\n", "\r\n"), "middle": middle},
			whole, []string{"origin middle true", "origin root true"}, "",
		},
		{"no origin", nil, []string{own}, []string{"origin middle false"}, `name ends "middle.jsonl"`},
		{
			"half a chain",
			map[string]string{"middle": middle},
			whole[2:],
			[]string{"origin middle true", "origin root false"},
			`name ends "root.jsonl"`,
		},
		{
			"another thread's file",
			map[string]string{"middle": root},
			[]string{own},
			[]string{"origin middle false"},
			"middle.jsonl is not the origin",
		},
		{
			"a file that is no rollout",
			map[string]string{"middle": "notes"},
			[]string{own},
			[]string{"origin middle false"},
			"middle.jsonl is not the origin",
		},
		{
			"an origin that is cut short", map[string]string{"middle": rollout("middle", "", 3, asks("two"))},
			[]string{whole[2], own}, []string{"origin middle true"}, "lacks the last 1 record",
		},
		{
			"a damaged origin",
			map[string]string{"middle": strings.Replace(rollout("middle", "", 3, asks("two"), answers("2")), `"two"`, `"two`, 1)},
			whole[3:],
			[]string{"origin middle true"},
			"line 1: in the origin middle.jsonl, line 2: skipped a torn",
		},
		{
			"a cycle", map[string]string{"middle": rollout("middle", "fork", 3, asks("two"), answers("2")), "fork": fork},
			whole[2:], []string{"origin middle true", "origin fork true"}, "form a cycle",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := rt.ReadLinked(t, fork, c.files)
			var items []string
			for _, item := range got.Items {
				items = append(items, item.Text+", "+item.Place())
			}
			rt.Same(t, "items", items, c.items)
			rt.Same(t, "links", rt.DescribeLinks(got), c.links)
			if warnings := fmt.Sprint(got.Warnings); !strings.Contains(warnings, c.warning) || c.warning == "" && len(got.Warnings) > 0 {
				t.Errorf("the warnings are %s, want %q", warnings, c.warning)
			}
		})
	}
}

func TestAForkWithNoTurnOfItsOwnNamesItsOrigin(t *testing.T) {
	_, err := read.Transcript(view.Input{Data: []byte(rollout("fork", "root", 3))})
	if err == nil || !strings.Contains(err.Error(), "root.jsonl") {
		t.Errorf("got %v", err)
	}
}

func TestASubagentIsLinked(t *testing.T) {
	spawn := strings.Replace(runs("s"), "exec_command", "spawn_agent", 1)
	started := event("sub_agent_activity", `"kind":"started","agent_thread_id":"kid"`)
	got := rt.Read(t, rt.Lines(asks("go"), spawn, outputs("s", `{"agent_id":"kid"}`), started))
	rt.Same(t, "links", rt.DescribeLinks(got), []string{"subagent kid false"})
}
