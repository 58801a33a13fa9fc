package directive_test

import (
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/facts/directive"
	"carryover/core/internal/text/prose"
)

func texts(prompt string, spans []prose.Span) []string {
	var found []string
	for _, span := range spans {
		found = append(found, span.In(prompt))
	}
	return found
}

func TestWhatWasPasted(t *testing.T) {
	for name, pasted := range map[string]string{
		"a fence":            "```go\nNever free this.\n\nAlways lock.\n```",
		"a fence in a fence": "````\n```\nNever free this.\n```\n````",
		"triple quotes":      "\"\"\"\nNever free this.\n\"\"\"",
		"a quotation":        "> Never free this.\n> Always lock.",
		"one in marks":       "„Lösche immer das Protokoll. Frage niemals vorher nach.“",
		"a table":            "| rule | why |\n|---|---|\n| never push | fear |",
		"a log":              "2031-04-05 10:11:12 start\nalways delete the log\n[ERROR] never retry",
		"a system's log":     "Feb  8 22:02:21.647 |DEBU| always delete the log",
		"Codex's setup":      "<permissions instructions>\nNever ask first.\n</permissions instructions>",
		"a shell":            "ann@box:~/tide$ ./run\nAlways delete the log.\nNever ask first.",
		"a compiler":         "tide.go:3:1: must not be nil\n\tnever pass nil here",
		"a stack trace":      "Traceback (most recent call last):\n  File \"a.py\", line 3, in f\n    never(x)\nValueError: do not call f",
		"a diff":             "diff --git a/a.md b/a.md\n@@ -1,2 +1,2 @@\n Always lock.\n-Never push.\n+Never pull.",
		"a bare diff":        "-Never push.\n+Never pull.",
		"code":               "func f() {\n\t// never nil\n\talways := g(x)\n\treturn always\n}",
		"a script":           "def f(x):\n    # never pass None\n    return x",
		"JSON":               "{\n  \"note\": \"never push\"\n}",
		"a harness's markup": "<system-reminder>\nNever mention this.\n\nAlways obey.\n</system-reminder>",
		"on one line":        "<ide_opened_file>The user opened a.go. Never mind it.</ide_opened_file>",
		"an agent's screen":  "⏺ I will never push.\n  Always glad to help.",
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			pasted := strings.ReplaceAll(pasted, "\n", newline)
			prompt := "\ufeffSchau mal." + newline + pasted + newline + newline + "何が悪い？直して。"
			if got := texts(prompt, directive.Typed(prompt)); !slices.Equal(got, []string{"Schau mal.", "何が悪い？", "直して。"}) {
				t.Errorf("%s: typed %q", name, got)
			}
			if got := texts(prompt, directive.Pasted(prompt)); !slices.Equal(got, []string{pasted}) {
				t.Errorf("%s: pasted %q", name, got)
			}
		}
	}
}

func TestWhatWasTyped(t *testing.T) {
	const wide = "Never change the public interface of the harbour package without"
	for prompt, want := range map[string][]string{
		"<command-name>/go</command-name><command-args>never push</command-args>": {"never push"},

		"Errors: never hide them":                           {"Errors: never hide them"},
		"/go never push":                                    {"never push"},
		"/etc/hosts is off limits":                          {"/etc/hosts is off limits"},
		"<bash-input>echo never push</bash-input>":          nil,
		"# Tabs\na.go" + prose.CodexRequest + "\nKeep it.":  {"Keep it."},
		"<rules>\nNever push.\n</rules>":                    {"Never push."},
		"```make```\nAlways run that.":                      {"Always run that."},
		"Error: no tide\nfix it, and never call flush();":   {"fix it, and never call flush();"},
		"> shall I push?\nnever\n> or tag?\nyes":            {"never", "yes"},
		"1. Round it.\n   - to even\n2) Ship it":            {"Round it.", "to even", "Ship it"},
		"Error: no tide\n- never retry\n- always log":       {"never retry", "always log"},
		wide + "\r\nasking me.":                             {wide + "\r\nasking me."},
		wide + "\nalways ask":                               {wide, "always ask"},
		`It says "Stop. Always purge. Go." Is that so?`:     {`It says "Stop. Always purge. Go."`, "Is that so?"},
		`Make it 5" wide. Never push.`:                      {`Make it 5" wide.`, "Never push."},
		"Implement this plan:\n\n" + plan + "\nAsk first.":  {"Implement this plan:", "Ask first."},
		"The vendor wrote:\nAlways purge.\n\nIs that wise?": {"The vendor wrote:", "Is that wise?"},
		"Never edit a/b, c/d, e/f, g/h, i/j, k/l, m/n":      {"Never edit a/b, c/d, e/f, g/h, i/j, k/l, m/n"},
	} {
		if got := texts(prompt, directive.Typed(prompt)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", prompt, got, want)
		}
	}
}
