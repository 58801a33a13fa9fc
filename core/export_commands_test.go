package core_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/coretest"
	"carryover/core/view"
)

// standInAgents print their folder, and the session that the real ones would find.
const standInAgents = `claude() { pwd; cat "${CLAUDE_CONFIG_DIR:-$HOME/.claude}"/projects/*/"$2".jsonl; }
codex() { pwd; cat "${CODEX_HOME:-$HOME/.codex}"/sessions/*/*/*/*"$2".jsonl; }
opencode() { [ "$1" != session ] || shift; if [ "$1" = import ]; then cp "$2" "$HOME/imported"; else pwd; cat "$HOME/imported"; fi; }
`

// compactedIn is the state of a session that ran in a folder.
func compactedIn(t *testing.T, folder string) *core.Result {
	t.Helper()
	row := `{"type":"user","uuid":"1","cwd":` + coretest.Quote(folder) + `,"message":{"role":"user","content":"go"}}`
	return compactWith(t, open(t, []byte(row)), "codex")
}

// download is an export in a user's downloads folder, with its project beside that.
type download struct {
	view.File
	t                        *testing.T
	home, project, downloads string
}

func newDownload(t *testing.T, project, format string) download {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("this test needs a POSIX shell")
	}
	home := t.TempDir()
	d := download{t: t, home: home, project: filepath.Join(home, project), downloads: filepath.Join(home, project+" downloads")}
	d.File = exportAs(t, compactedIn(t, d.project), format)
	d.must(os.Mkdir(d.project, 0o700))
	d.must(os.Mkdir(d.downloads, 0o700))
	d.must(os.WriteFile(filepath.Join(d.downloads, d.Name), d.Data, 0o600))
	return d
}

func (d download) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

// paste gives the commands to an interactive shell, which takes a line at a time and goes on after an error.
func (d download) paste(environment ...string) string {
	shell := exec.CommandContext(d.t.Context(), "sh", "-i", "+m")
	shell.Stdin = strings.NewReader(standInAgents + d.Resume.Commands + "\n")
	shell.Dir, shell.Env = d.downloads, append([]string{"HOME=" + d.home, "PATH=/usr/bin:/bin"}, environment...)
	out, _ := shell.Output() // what the agent printed tells more
	return string(out)
}

func (d download) checkResumes(environment ...string) {
	d.t.Helper()
	if out := d.paste(environment...); out != d.project+"\n"+string(d.Data) {
		d.t.Errorf("with %q, the commands\n%s\nprint %.200q", environment, d.Resume.Commands, out)
	}
}

func TestResumeCommandsSurviveAnyFolderName(t *testing.T) {
	for _, name := range []string{"Dev's app", `$(touch pwned) "x" \`, "`touch pwned`; *", "-rf ~ !é"} {
		for format := range sessionRules {
			d := newDownload(t, name, format)
			d.checkResumes()
			if made, _ := filepath.Glob(filepath.Join(d.home, "*", "pwned")); len(made) > 0 {
				t.Errorf("%s: the shell ran the name %q, in\n%s", format, name, d.Resume.Commands)
			}
		}
	}
}

func TestResumeCommandsStopAtTheStepThatFails(t *testing.T) {
	for name, breakIt := range map[string]func(download) error{
		"the project is gone": func(d download) error { return os.Remove(d.project) },
		"the export is gone":  func(d download) error { return os.Remove(filepath.Join(d.downloads, d.Name)) },
	} {
		for _, format := range []string{"claude-code", "codex", "opencode", "opencode-2"} {
			t.Run(name+"/"+format, func(t *testing.T) {
				d := newDownload(t, "app", format)
				d.must(breakIt(d))
				if out := d.paste(); out != "" {
					t.Errorf("the agent ran, in %.200q, after\n%s", out, d.Resume.Commands)
				}
			})
		}
	}
}

func TestAZipsCommandsStopAtTheStepThatFails(t *testing.T) {
	for _, c := range []struct {
		unzip      string
		hasProject bool
		want       string
	}{{"true", true, "unzip\nclaude\n"}, {"false", true, "unzip\n"}, {"true", false, ""}} {
		d := newDownload(t, "app", "zip")
		d.Resume.Commands = "unzip() { echo unzip; " + c.unzip + "; }; cp() { :; }; claude() { echo claude; }\n" + d.Resume.Commands
		if !c.hasProject {
			d.must(os.Remove(d.project))
		}
		if out := d.paste(); out != c.want {
			t.Errorf("%+v: ran %q, after\n%s", c, out, d.Resume.Commands)
		}
	}
}

func TestResumeCommandsUseTheAgentsOwnFolder(t *testing.T) {
	for format, variable := range map[string]string{"claude-code": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME"} {
		for _, folder := range []string{filepath.Join(t.TempDir(), "my agent"), ".within-the-project", ""} {
			newDownload(t, "app", format).checkResumes(variable + "=" + folder)
		}
	}
}

func TestResumeCommandsRunAgainWithoutOverwritingTheSession(t *testing.T) {
	d := newDownload(t, "app", "claude-code")
	d.checkResumes()
	d.must(os.WriteFile(filepath.Join(d.downloads, d.Name), []byte("an older state"), 0o600))
	d.checkResumes()
}

func TestAFolderThatCannotBeShownStaysOutOfTheCommands(t *testing.T) {
	resume := exportAs(t, compactedIn(t, "/tmp/a\nrm -rf b\x1b[2K"), "claude-code").Resume
	checkLacks(t, "the commands", resume.Commands, "rm -rf")
	checkHas(t, "their explanation", resume.About, "run it in yours")
}
