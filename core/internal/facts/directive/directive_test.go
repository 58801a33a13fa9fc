package directive

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func texts(prompt string) []string {
	var found []string
	for _, span := range Find(prompt) {
		text := span.In(prompt)
		if span.Correction {
			text = "correction: " + text
		}
		found = append(found, text)
	}
	return found
}

func TestFind(t *testing.T) {
	report := strings.Repeat("The parser is slow on large inputs. ", 30)
	for _, c := range []struct {
		name, prompt string
		want         []string
	}{
		{"a task is no directive", "Fix the tide table. Never touch the schema.", []string{"Never touch the schema."}},
		{"nor is a question", "Should the table use metres?", nil},
		{"nor a description", "That looks like a crash instead of a failure.", nil},
		{"a short correction keeps what completes it", "No, not nearest. Round to even. Then commit.", []string{"correction: No, not nearest. Round to even."}},
		{"blame is a correction", "you renamed the wrong column", []string{"correction: you renamed the wrong column"}},
		{"a qualified task says how", "Fix it. Run the linter before you commit.", []string{"Run the linter before you commit."}},
		{"a report's wishes are not the user's", "See this:\n\n" + report + "The lock should be held. It is never tested.\n\nDon’t edit files.", []string{"Don’t edit files."}},
		{"an order counts anywhere", "See this:\n\n" + report + "Do not add dependencies.\n\nThanks.", []string{"Do not add dependencies."}},
		{"so does a listed rule", report + "\n\n## Rules\n\n- Write British English.\n\n## Notes\n\n- Write soon.\n\nThanks.", []string{"Write British English."}},
		{"code, quotations and logs are passed over", "```\n// never free this\nalways()\n```\n> never mind\na.go:3: must not be nil", nil},
		{"a fence on one line opens nothing", "```make```\nAlways run that.", []string{"Always run that."}},
		{"a wrapped sentence is whole", "Never change the public interface of the harbour package without\r\nasking me first.\r\n", []string{"Never change the public interface of the harbour package without\r\nasking me first."}},
		{"an abbreviation ends no sentence", "Use SI units, e.g. metres.", []string{"Use SI units, e.g. metres."}},
		{"a command's arguments are typed", "<command-name>/go</command-name><command-args>never push</command-args>", []string{"never push"}},
		{"a shell line is not", "<bash-input>echo never push</bash-input>", nil},
		{"nor an editor's preamble", "# Context\nAlways open: a.go\n## My request for Codex:\nKeep the header.", []string{"Keep the header."}},
		{"other languages", "修复这个错误。不要修改数据库。", []string{"不要修改数据库。"}},
		{"both ends of a huge prompt are read", "Never push.\n" + strings.Repeat("12 34 56\n", 50_000) + "Keep the log.", []string{"Never push.", "Keep the log."}},
	} {
		if got := texts(c.prompt); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func FuzzSpansAreOrderedAndWhole(f *testing.F) {
	f.Add("No. Never do\nthat。 ## Rules:\n- use é")
	f.Add("<command-args></command-args>")
	f.Fuzz(func(t *testing.T, prompt string) {
		end := 0
		for _, span := range Find(prompt) {
			if span.Start < end || span.End <= span.Start || utf8.ValidString(prompt) && !utf8.ValidString(span.In(prompt)) {
				t.Fatalf("%+v follows %d in %q", span, end, prompt)
			}
			end = span.End
		}
	})
}
