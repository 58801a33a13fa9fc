//go:build !js

package ui_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestEverySheetKeepsToTheTypeSizesAndTheSpacingScale(t *testing.T) {
	ownLength := regexp.MustCompile(`[\s{](font|font-size|(row-|column-)?gap|(margin|padding)[-a-z]*):[^;}]*\d(px|r?em|pt|v[wh])\b[^;}]*`)
	if !ownLength.MatchString("a { padding: 0 5px; }") {
		t.Fatal("the check finds nothing")
	}
	sheets, _ := filepath.Glob("../../../web/*.css")
	if len(sheets) == 0 {
		t.Fatal("there are no style sheets")
	}
	for _, sheet := range sheets {
		text, err := os.ReadFile(sheet)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range ownLength.FindAll(text, -1) {
			t.Errorf("%s has%s: use a variable of base.css", filepath.Base(sheet), found)
		}
	}
}
