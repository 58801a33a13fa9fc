//go:build !js

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheNearestOmoFileWinsInAnyOrder(t *testing.T) {
	top := t.TempDir()
	t.Setenv("HOME", filepath.Join(top, "home/me"))
	config := func(folder string) string {
		path := filepath.Join(top, folder, ".omo/omo.jsonc")
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("{} // of "+folder), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for _, c := range [][2]string{{"home/me", "srv"}, {"home/me", "home/me/app"}, {"srv", "srv/app"}} {
		loses, wins := config(c[0]), config(c[1])
		for _, order := range [][2]string{{loses, wins}, {wins, loses}} {
			if out, _ := succeed(t, "", "save-config", "--config", order[0], "--config", order[1]); out != "{} // of "+c[1] {
				t.Errorf("%v: got %q", order, out)
			}
		}
	}
}

func TestSaveConfigKeepsAFileFromWindowsAndItsKeys(t *testing.T) {
	const text = "\uFEFF// mine\r\n{\"[opencode]\": {\r\n\t\"token\": \"" + "ghp_" + "MadeUp0Pear1Ledger2Quince3Crate4Fig56\",\r\n" +
		"\t\"experimental\": {\"aggressive_truncation\": true}\r\n}}\r\n"
	out, _ := succeed(t, text, "save-config", "--config", "-", "--set", "aggressive_truncation=false")
	if want := strings.Replace(text, "true", "false", 1); out != want {
		t.Errorf("got %q, want %q", out, want)
	}
}
