package pasted_test

import (
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
)

func TestTextWithoutRolesIsOneMessage(t *testing.T) {
	for _, text := range []string{
		"Dear diary,\ntoday",
		"[1] A footnote",
		`Please set {"a": 1} in the file, and test it`,
		"int main()\n{\n  return 0;\n}",
		"# User\nA model of the shop",
		"Model: large\nSystem: Linux",
		strings.Repeat("x++\n", 9) + `if has(s, ` + "`{\"a`" + `) {` + strings.Repeat("\ny++", 99),
		"\x1b[31mFAIL\x1b[0m",
		strings.Repeat("A line of notes\n", 9) + `{"pattern":"x"}`,
	} {
		got := rt.Read(t, text)
		rt.Equal(t, "format of "+text, got.Format, "text")
		rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{"user: " + text})
		rt.Equal(t, "says so", strings.Contains(got.Lacks, "one message"), true)
	}
}
