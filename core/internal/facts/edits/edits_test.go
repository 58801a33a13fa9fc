package edits_test

import (
	"fmt"
	"testing"

	"carryover/core/internal/facts/edits"
)

func TestNames(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.go", "const (\n\tlow = 2 // m\n)\ntype Gauge struct {\n\tx := f()\n// func old()\nfunc New[T any]() {", "[low = 2 Gauge New]"},
		{"a.py", "LIMIT: int = 5\nclass Tide:\n    async def ebb(self):\n        level = 3", "[LIMIT = 5 Tide ebb]"},
		{
			"a.ts", "export const ebb = () => {\n  const x = 1;\n  if (x) {\n  async flow(a: T): void {\nit('rises', () => {",
			`[ebb flow test "rises"]`,
		},
		{"a.rs", "pub const MAX: u8 = 9;\npub(crate) async fn ebb() {\n    let x = 1;", "[MAX = 9 ebb]"},
		{"A.java", "private static final int MAX = 9;\npublic List<Tide> ebb(int a) throws Dry {\n  return flow(a);", "[MAX = 9 ebb]"},
		{"a.c", "#define MAX 9\nstatic int ebb(void) {", "[MAX = 9 ebb]"},
		{"a.rb", "def self.ebb\n  it 'rises' do", `[ebb test "rises"]`},
		{"a.md", "func ebb() {", "[]"},
	} {
		if got := fmt.Sprint(edits.Names(c.text, c.file)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.file, got, c.want)
		}
	}
}
