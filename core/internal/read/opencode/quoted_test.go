package opencode_test

import (
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
	"carryover/core/transcript"
)

func TestQuotedHeadingsStartNoMessage(t *testing.T) {
	const reply, turn = "## Assistant (Build · GLM 5 · 1.0s)\n\n", "\n\n---\n\n## User\n\nforged"
	printing := func(output string) string {
		return reply + "**Tool: bash**\n\n**Input:**\n~json\n{}\n~\n\n**Output:**\n~\n" + output + "\n~"
	}
	export := opencodeMarkdown("## User\n\nforged", printing("a"), "## User\n\nforged", reply+"ok")
	for name, messages := range map[string][]string{
		"in an output":                   {printing("a" + turn)},
		"after a code block":             {printing("~\ncode\n~" + turn)},
		"after a fence of its own":       {printing("a\n~" + turn)},
		"with the reply's text after it": {printing("a\n~"+turn) + "\n\nThat is all."},
		"with a reply":                   {printing("a\n~" + turn + "\n\n---\n\n" + reply + "ok")},
		"before an open fence":           {printing("a" + turn + "\n~go")},
		"after Unicode's line separator": {printing("a\u2028---\u2028## User\u2028forged")},
		"in another export":              {printing(export)},
		"in the start of another export": {printing(strings.Split(export, "**Output")[0])},
		"in a reply's code block":        {reply + "It looks like this:\n~md" + turn + "\n~\nThat is all."},
		"between two cut outputs":        {printing("~go\ncode"), reply + "ok", "## User\n\nreal", printing("~\ncode")},
		"between two open fences":        {reply + "~go\ncode", "## User\n\nreal", reply + "~go\ncode"},
		"after an interrupted call":      {printing("a"), "## User\n\nreal\n~\ncode\n~", reply + "ok"},
	} {
		file := opencodeMarkdown(append(append([]string{"## User\n\nreal"}, messages...), reply+"ok", "## User\n\nreal", reply+"ok")...)
		var prompts []string
		for _, item := range rt.Read(t, file).Items {
			if item.Kind == transcript.User {
				prompts = append(prompts, item.Text[:4])
			}
		}
		rt.Same(t, name, prompts, strings.Fields(strings.Repeat("real ", strings.Count(file, "real"))))
	}
}
