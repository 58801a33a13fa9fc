package pathname_test

import (
	"testing"

	"carryover/core/internal/text/pathname"
)

func TestEachFileHasOneSpelling(t *testing.T) {
	for _, c := range []struct {
		directory, want string
		spellings       []string
	}{
		{`C:\Users\Zoë\my app`, `src\New.ts`, []string{
			`c:\users\ZOË\my app\src\New.ts`, `C:/Users/Zoë/my app/SRC/new.ts`, `\\?\C:\Users\Zoë\my app\src\new.ts`, `.\src\new.ts`, `src/new.ts`,
			`/c/Users/Zoë/my app/src/new.ts`, `/mnt/c/Users/Zoë/my app/src/new.ts`, `/C:/Users/Zoë/my app/lib/../src/new.ts`,
		}},
		{`\\?\c:\app\`, `a.go`, []string{`C:\app\a.go`, `C:\\app\\a.go`}},
		{`C:\app`, `C:\apple\a.go`, []string{`c:/apple/a.go`, `..\Apple\a.go`}},
		{`C:\app`, `D:\app\a.go`, []string{`d:\app\a.go`, `/d/app/a.go`}},
		{`C:\app`, `/tmp/a.go`, []string{`/tmp/a.go`}},
		{`\\nas\work\app`, `a.go`, []string{`\\NAS\Work\app\a.go`, `//nas/work/app/A.go`, `\\?\UNC\nas\work\app\a.go`}},
		{`/mnt/c/app`, `src/a.go`, []string{`/mnt/c/app/src/a.go`, `C:\App\src\a.go`}},
		{"", `C:\app\a.go`, []string{`c:/app/a.go`, `C:\APP\a.go`}},
	} {
		speller := pathname.NewSpeller(c.directory)
		for _, name := range c.spellings {
			if got := pathname.Within(speller.Spell(name), c.directory); got != c.want {
				t.Errorf("%s in %s: got %s, want %s", name, c.directory, got, c.want)
			}
		}
	}
}

func TestUnixPathsStayAsTheyAre(t *testing.T) {
	speller := pathname.NewSpeller("/c/app")
	for _, name := range []string{"/c/app/Makefile", "/c/app/makefile", "/mnt/c/app/a.go", `odd\name`, "./a.go", "a:b"} {
		if got := speller.Spell(name); got != name {
			t.Errorf("%s became %s", name, got)
		}
	}
	wsl := pathname.NewSpeller(`\\wsl$\Ubuntu\app`)
	if a, b := wsl.Spell("Makefile"), wsl.Spell("makefile"); a == b {
		t.Errorf("two files of WSL are both %s", a)
	}
}

func TestRelativeShortensEverySpellingInAText(t *testing.T) {
	const text = `diff c:\App\a.go "C:\\app\\b.go" /c/app/c.go /srv/c/app/d.go C:\apple\e.go`
	if got, want := pathname.Relative(text, `C:\app`), `diff a.go "b.go" c.go /srv/c/app/d.go C:\apple\e.go`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLastArgument(t *testing.T) {
	for command, want := range map[string]string{`cat a.go `: "a.go", `cat "my app/a.go"`: "my app/a.go", `sed -n '1p' 'a.go'`: "a.go"} {
		if got := pathname.LastArgument(command); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

func TestRelativeOnUnix(t *testing.T) {
	const text = "diff /app/a.go /apple/b.go"
	for directory, want := range map[string]string{"/app": "diff a.go /apple/b.go", "/": text, "": text} {
		if got := pathname.Relative(text, directory); got != want {
			t.Errorf("from %q: got %q, want %q", directory, got, want)
		}
	}
}
