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
		{
			name:   "a task is no directive",
			prompt: "Fix the tide table. Never touch the schema.",
			want:   []string{"Never touch the schema."},
		},
		{
			name:   "nor is a question",
			prompt: "Should the table use metres?",
		},
		{
			name:   "nor a description",
			prompt: "That looks like a crash instead of a failure.",
		},
		{
			name:   "a short correction keeps what completes it",
			prompt: "No, not nearest. Round to even. Then commit.",
			want:   []string{"correction: No, not nearest. Round to even."},
		},
		{
			name:   "blame is a correction",
			prompt: "you renamed the wrong column",
			want:   []string{"correction: you renamed the wrong column"},
		},
		{
			name:   "a qualified task says how",
			prompt: "Fix it. Run the linter before you commit.",
			want:   []string{"Run the linter before you commit."},
		},
		{
			name:   "a report's wishes are not the user's",
			prompt: "See this:\n\n" + report + "The lock should be held. It is never tested.\n\nDon’t edit files.",
			want:   []string{"Don’t edit files."},
		},
		{
			name:   "an order counts anywhere",
			prompt: "See this:\n\n" + report + "Do not add dependencies.\n\nThanks.",
			want:   []string{"Do not add dependencies."},
		},
		{
			name:   "so does a listed rule",
			prompt: report + "\n\n## Rules\n\n- Write British English.\n\n## Notes\n\n- Write soon.\n\nThanks.",
			want:   []string{"Write British English."},
		},
		{
			name:   "code, quotations and logs are passed over",
			prompt: "```\n// never free this\nalways()\n```\n> never mind\na.go:3: must not be nil",
		},
		{
			name:   "a fence on one line opens nothing",
			prompt: "```make```\nAlways run that.",
			want:   []string{"Always run that."},
		},
		{
			name:   "a wrapped sentence is whole",
			prompt: "Never change the public interface of the harbour package without\r\nasking me first.\r\n",
			want:   []string{"Never change the public interface of the harbour package without\r\nasking me first."},
		},
		{
			name:   "an abbreviation ends no sentence",
			prompt: "Use SI units, e.g. metres.",
			want:   []string{"Use SI units, e.g. metres."},
		},
		{
			name:   "a command's arguments are typed",
			prompt: "<command-name>/go</command-name><command-args>never push</command-args>",
			want:   []string{"never push"},
		},
		{
			name:   "a shell line is not",
			prompt: "<bash-input>echo never push</bash-input>",
		},
		{
			name:   "nor an editor's preamble",
			prompt: "# Context\nAlways open: a.go\n## My request for Codex:\nKeep the header.",
			want:   []string{"Keep the header."},
		},
		{
			name:   "other languages",
			prompt: "修复这个错误。不要修改数据库。",
			want:   []string{"不要修改数据库。"},
		},
		{
			name:   "both ends of a huge prompt are read",
			prompt: "Never push.\n" + strings.Repeat("12 34 56\n", 50_000) + "Keep the log.",
			want:   []string{"Never push.", "Keep the log."},
		},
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
