package shell_test

import (
	"testing"

	"carryover/core/internal/facts/shell"
)

func TestErrorOf(t *testing.T) {
	for _, c := range []struct{ name, output, want string }{
		{
			name:   "a complaint comes with what it announces",
			output: "No drafts.\na release named v2 already exists:\nhttps://example.com/v2",
			want:   "a release named v2 already exists: https://example.com/v2",
		},
		{
			name:   "so does a named error",
			output: "InputError: the call was bad for this reason:\n`day` is required",
			want:   "InputError: the call was bad for this reason: `day` is required",
		},
		{"and so does the last line but one", "these differ:\ntide.go", "these differ: tide.go"},
		{"advice is passed over", "No toolchain is set for tide\nTry one of these\ntide 1.2\ntide 1.3", "No toolchain is set for tide"},
		{"so is a warning", "moon.c:2:8: warning: unused value\n--- FAIL: TestNeap", "--- FAIL: TestNeap"},
		{"and a browser's log", "[7:0101/1.2:ERROR:net.cc:8] Bad certificate:\nERROR: no issuer\n2 tests failed", "2 tests failed"},
		{"and the exit status", "the gauge is dry\n\nCommand exited with code 1", "the gauge is dry"},
		{"which alone says nothing", "Exit code 1\n", ""},
		{"nor does an output that ends before its error", "compiling\n[truncated]", ""},
	} {
		if got := shell.ErrorOf(c.output); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
