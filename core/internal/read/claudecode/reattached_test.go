package claudecode_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/transcript"

	rt "carryover/core/internal/read/readtest"
)

// chain reads a session of steps. Each is some rows, which link to the row "PARENT" and end in "SELF".
func chain(t *testing.T, steps ...string) *transcript.Transcript {
	rows := []string{types("0", "go")}
	for i, step := range steps {
		rows = append(rows, strings.NewReplacer("PARENT", fmt.Sprint(i), "SELF", fmt.Sprint(i+1)).Replace(step))
	}
	return rt.Read(t, rt.Lines(rows...))
}

func uses(tool, input, result, stored string) string {
	call := fmt.Sprintf(`{"type":"tool_use","id":"idSELF","name":%q,"input":{%s}}`, tool, input)
	answer := rt.With(returns("SELF<cSELF", "idSELF", result), `"toolUseResult":{`+stored+`}`)
	return replyRow("cSELF<PARENT", "mSELF", "", call) + "\n" + answer
}

func readsFile(name string) string {
	return uses("Read", `"file_path":`+rt.Quote(name), "     1→"+name, fmt.Sprintf(`"file":{"content":%q,"numLines":1,"totalLines":1}`, name))
}

func readsPart(name string) string {
	stored := fmt.Sprintf(`"file":{"content":%q,"numLines":1,"totalLines":10}`, name)
	return uses("Read", `"limit":1,"file_path":`+rt.Quote(name), "     1→"+name, stored)
}

func editsFile(name string) string {
	return uses("Edit", `"file_path":`+rt.Quote(name), "done", fmt.Sprintf(`"originalFile":"old","oldString":"old","newString":%q`, name))
}

func writesFile(name, content string) string {
	return uses("Write", `"file_path":`+rt.Quote(name), "done", `"content":`+rt.Quote(content))
}

var (
	compacts     = boundaryRow("bSELF", "PARENT", "") + "\n" + summaryRow("SELF<bSELF", "so far")
	resumes      = row("SELF<PARENT", "progress", `"data":{"hookEvent":"SessionStart","hookName":"SessionStart:resume"}`)
	answers      = says("SELF<PARENT", "ok")
	skillText    = "Base directory for this skill: /skills/tide\n\nRead the table."
	invokesSkill = rt.With(types("SELF<PARENT", skillText), `"isMeta":true`)
	attachesFile = row("SELF<PARENT", "attachment", `"attachment":{"type":"file","content":{"file":{"content":"a\nb","startLine":9}}}`)
)

func TestWhatAnOldCompactionPutsBack(t *testing.T) {
	for name, c := range map[string]struct{ steps, want []string }{
		"five files, the changed ones first": {
			[]string{editsFile("a"), readsFile("b"), readsFile("c"), readsFile("d"), editsFile("e"), readsFile("a"), readsFile("f"), compacts},
			[]string{"1→e", "1→a", "1→f", "1→d", "1→c"},
		},
		"a file as a JSON string":          {[]string{writesFile("a", "x\n\t\"y\""), compacts}, []string{`1→x\n     2→\t\"y\"`}},
		"the whole of a file read in part": {[]string{readsPart("a"), compacts}, []string{"1→a × 10"}},
		"only the name of a huge file":     {[]string{writesFile("a", strings.Repeat("x", 40_000)), compacts}, []string{""}},
		"a file as a later version numbers it": {
			[]string{uses("Read", `"file_path":"a"`, "1\tx", `"file":{"content":"x\ny","numLines":2,"totalLines":2}`), compacts},
			[]string{"1\tx\n2\ty"},
		},
		"the plan, and not its file": {
			[]string{writesFile("/h/.claude/plans/p.md", "Dig."), uses("ExitPlanMode", `"plan":"Dig."`, "approved", ""), compacts},
			[]string{"Dig."},
		},
		"the latest to-do list": {
			[]string{uses("TodoWrite", `"todos":[1]`, "ok", ""), uses("TodoWrite", `"todos":[2]`, "ok", ""), compacts},
			[]string{`{"todos":[2]}`},
		},
		"a skill once": {[]string{invokesSkill, answers, invokesSkill, answers, compacts}, []string{skillText}},
		"what the compaction before it put back": {
			[]string{invokesSkill, editsFile("a"), compacts, readsFile("b"), compacts},
			[]string{"1→a", "1→b", skillText},
		},
		"after a resume, only what was read or written whole": {
			[]string{
				editsFile("z"), compacts, invokesSkill, readsFile("a"), readsPart("b"), editsFile("c"), writesFile("d", "d"), resumes, compacts,
			},
			[]string{"1→d", "1→a"},
		},
		"nothing, where the version stores it": {[]string{readsFile("a"), compacts, attachesFile}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			compactions := chain(t, c.steps...).Compactions
			for _, text := range compactions[len(compactions)-1].Unstored {
				got = append(got, strings.TrimSuffix(fmt.Sprintf("%s × %g", strings.TrimSpace(text.Text), text.Times), " × 1"))
			}
			rt.Same(t, "texts", got, c.want)
		})
	}
}

func TestAStoredFileIsSentWithItsLineNumbers(t *testing.T) {
	rt.Equal(t, "text", chain(t, attachesFile).Items[1].Text, "9\ta\n10\tb")
}

func TestAResumeDropsWhatWasNotStored(t *testing.T) {
	by := func(version string) string { return rt.With(answers, `"version":`+rt.Quote(version)) }
	var drops []bool
	for _, request := range chain(t, by("2.1.7"), resumes, compacts, answers, resumes, answers, by("2.1.7"), by("2.1.9")).Requests {
		drops = append(drops, request.DropsUnstored)
	}
	rt.Same(t, "requests", drops, []bool{false, false, true, false, true})
}

func TestASessionThatStartsMidway(t *testing.T) {
	rt.Equal(t, "a whole one", chain(t, answers, compacts).Midway, false)
	rt.Equal(t, "one without its first parent", rt.Read(t, types("u<lost", "go")).Midway, true)
	rt.Equal(t, "one that opens with a summary", rt.Read(t, rt.Lines(boundaryRow("b", "lost", ""), summaryRow("s<b", "so far"))).Midway, true)
}
