//go:build eval

package eval_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"carryover/core/view"
)

var markedRule = regexp.MustCompile(`⟦(.*?)⟧`)

// compactedSession is a Claude Code file in which each prompt gets an edit, a test run and the reply, and then a compaction follows.
func compactedSession(prompts []string, reply, summary string) []byte {
	var file []byte
	rows := 0
	add := func(fields string) {
		rows++
		file = fmt.Appendf(file, `{"uuid":"u%d","sessionId":"s","cwd":"/srv/app","version":"2.1.220",%s}`+"\n", rows, fields)
	}
	message := func(role, content, more string) {
		parent := "null"
		if rows > 0 {
			parent = fmt.Sprintf(`"u%d"`, rows)
		}
		add(fmt.Sprintf(`"type":%q,"parentUuid":%s,"message":{"id":"m%d","role":%[1]q,"content":%[4]s}%s`, role, parent, rows, content, more))
	}
	call := func(name, input, result string) {
		id := fmt.Sprint("c", rows)
		message("assistant", fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":%q,"input":%s}]`, id, name, input), "")
		message("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":%q}]`, id, result), "")
	}
	text := func(words string) string {
		return `[{"type":"text","text":` + string(gjson.AppendJSONString(nil, words)) + `}]`
	}
	for i, prompt := range prompts {
		message("user", text(prompt), "")
		call("Edit", fmt.Sprintf(`{"file_path":"/srv/app/part%d.py","old_string":"limit = 1","new_string":"limit = 2"}`, i), "Updated.")
		call("Bash", `{"command":"pytest -q"}`, fmt.Sprintf("%d passed in 0.4s", 20+i))
		message("assistant", text(reply), "")
	}
	add(fmt.Sprintf(`"type":"system","subtype":"compact_boundary","parentUuid":null,"logicalParentUuid":"u%d"`, rows))
	message("user", text(summary), `,"isCompactSummary":true`)
	return file
}

// A model wrote each file, in a language that nothing was tuned on: a summary, the agent's reply, and then a prompt a line.
// Two standing rules are marked ⟦so⟧, and the summary has neither.
// The other prompts are counted too, as a list of all would hold the rules.
func TestRulesInOtherLanguages(t *testing.T) {
	ev := newEvaluator(t, heldOut)
	paths, err := filepath.Glob("testdata/held-out/rules/*.txt")
	ev.must(err)
	var there table
	reminded, instructed := there.row("Rules in the reminder"), there.row("Rules among the state's instructions")
	for _, path := range paths {
		marked := strings.TrimSpace(string(ev.read(path)))
		lines := strings.Split(markedRule.ReplaceAllString(marked, "$1"), "\n")
		session := ev.open("session.jsonl", compactedSession(lines[2:], lines[1], lines[0]))
		reminder := ev.forgotten(session, 0).Reminder
		listed := sections(ev.notes(ev.state(session, view.Cut{}, fullBudget)), "instructions")
		for _, rule := range markedRule.FindAllStringSubmatch(marked, -1) {
			reminded.count(strings.Contains(reminder, rule[1]))
			instructed.count(strings.Contains(listed, rule[1]))
		}
		for _, prompt := range strings.Split(marked, "\n")[2:] {
			if !markedRule.MatchString(prompt) {
				there.row("Finished requests in the reminder").count(strings.Contains(reminder, prompt))
				there.row("Finished requests among the state's instructions").count(strings.Contains(listed, prompt))
			}
		}
	}
	ev.print(&there, "Other languages", "There word for word")
	ev.target(reminded.atLeast(1, 1), "every rule is in the reminder")
}
