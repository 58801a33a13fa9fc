package pattern_test

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"carryover/core/internal/text/pattern"
)

func TestAPatternIsCompiledOnlyForATextWithAHint(t *testing.T) {
	broken := pattern.New(`(`, "tide")
	if broken.In("ebb") || broken.Find("ebb") != "" || broken.All("ebb", -1) != nil || broken.Replace("ebb", "") != "ebb" {
		t.Error("a text without the hint matched")
	}
	for expression, want := range map[string]string{`tide \d`: "tide 4", `tide (\d)`: "4", `tide x`: ""} {
		if got := pattern.New(expression, "tide").Find("high tide 4"); got != want {
			t.Errorf("%s found %q, want %q", expression, got, want)
		}
	}
}

// A broken expression would otherwise show only on the first text that has one of its hints.
func TestEveryPatternOfTheProjectCompiles(t *testing.T) {
	files, found := token.NewFileSet(), 0
	err := filepath.WalkDir("../../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if call, is := node.(*ast.CallExpr); is && types.ExprString(call.Fun) == "pattern.New" {
				value, err := types.Eval(files, nil, token.NoPos, types.ExprString(call.Args[0]))
				if found++; err == nil {
					_, err = regexp.Compile(constant.StringVal(value.Value))
				}
				if err != nil {
					t.Errorf("%s: %v", files.Position(call.Pos()), err)
				}
			}
		}
		return nil
	})
	if err != nil || found == 0 {
		t.Errorf("found %d patterns (%v)", found, err)
	}
}
