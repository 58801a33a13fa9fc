//go:build !js

package cli

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"carryover/core"
)

// The key is put together here so that no scanner takes this file for a leak.
const keyBody = "Zq7xK2mPv9Lw4TbN8cRy3HdF6sJg1VeA5uXo"

const githubKey = "ghp_" + keyBody

// keyedSession is a compacted Claude Code session whose texts are made of the key, so that any cut falls in it.
func keyedSession(t *testing.T, shift int) (path string) {
	rows := []string{
		`"type":"user","message":{"role":"user","content":"Never push without ` + githubKey + `.\n\nKEYS"}`,
		`"type":"assistant","message":{"id":"a","role":"assistant","content":[{"type":"thinking","thinking":"KEYS"},` +
			`{"type":"tool_use","id":"t","name":"Bash","input":{"command":"push KEYS"}}]}`,
		`"type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"t","is_error":true,"content":"Error: KEYS"}]}`,
		`"type":"system","subtype":"compact_boundary"`,
		`"type":"user","isCompactSummary":true,"message":{"role":"user","content":"It failed."}`,
		`"type":"user","message":{"role":"user","content":"Try KEYS"}`,
		`"type":"assistant","message":{"id":"b","role":"assistant","content":[{"type":"text","text":"I tried KEYS"},{"type":"KEYS"}]}`,
		`"type":"user","message":{"role":"user","content":"Again."}`,
		`"type":"assistant","isApiErrorMessage":true,"message":{"model":"<synthetic>","content":[{"type":"text","text":"API Error: 400 KEYS"}]}`,
		`"type":"custom-title","customTitle":"KEYS"`,
	}
	var text strings.Builder
	for i, row := range rows {
		fmt.Fprintf(&text, `{"uuid":"u%d","parentUuid":"u%d","sessionId":"s","cwd":"/srv/orchard",%s}`+"\n", i+1, i, row)
	}
	keys := strings.Repeat("x", shift) + strings.Repeat(" "+githubKey, 60)
	return fileAt(t, githubKey+".jsonl", strings.NewReplacer("KEYS", keys, `"u0"`, "null").Replace(text.String()))
}

func lacksTheKey(t *testing.T, what, text string) {
	t.Helper()
	const run = 6
	for i := range len(githubKey) - run + 1 {
		if at := strings.Index(text, githubKey[i:i+run]); at >= 0 {
			t.Errorf("%s holds %q", what, text[max(0, at-80):at+run])
			return
		}
	}
}

// saved gives the names and the contents of the files in a folder, and of those in its zips.
func saved(t *testing.T, folder fs.FS) (text string) {
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		if archive, notZip := zip.NewReader(strings.NewReader(string(data)), int64(len(data))); notZip == nil {
			data = []byte(saved(t, archive))
		}
		text += name + "\n" + string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return text
}

var reports = [][]string{
	{"inspect"}, {"inspect", "--json"}, {"forgotten"}, {"forgotten", "--json"}, {"forgotten", "--reminder"},
	{"forgotten", "--find", githubKey}, {"compare", "--quote"}, {"compare", "--quote", "--json"}, {"repeats"},
	{"compact"}, {"compact", "--request"},
}

func TestNoCommandPrintsOrSavesAPartOfAKey(t *testing.T) {
	catalog := core.Catalog()
	commands := append(slices.Clone(reports), []string{"repeats", "--json"}, []string{"calibration"}, []string{"inspect", "--from", "codex"})
	for i, strategy := range catalog.Strategies {
		commands = append(commands, []string{"compact", "--trace", "--strategy", strategy.ID, "--to", catalog.Formats[i%len(catalog.Formats)].ID})
	}
	for _, format := range catalog.Formats {
		commands = append(commands, []string{"compact", "--budget", "700", "--trace", "--to", format.ID, "--output"})
	}
	for i, args := range commands {
		t.Run(fmt.Sprint(i, " ", args[0]), func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			if args[len(args)-1] == "--output" {
				args = append(args, folder)
			}
			if slices.Contains(args, "claude-code") {
				args = append(args, "--mask-secrets")
			}
			var out strings.Builder
			term := newTerminal(nil, &out, &out)
			if err := run(append(args, keyedSession(t, i)), term, ""); err != nil {
				if args[0] != "calibration" && !slices.Contains(args, "--from") {
					t.Error(err)
				}
				term.note(err.Error())
			}
			lacksTheKey(t, fmt.Sprint(args), out.String()+saved(t, os.DirFS(folder)))
		})
	}
}

func TestKeepSecretsOptsOutOfEveryCommand(t *testing.T) {
	path := keyedSession(t, 0)
	for _, args := range reports {
		out, log := succeed(t, "", append(args, "--keep-secrets", path)...)
		holds(t, out, githubKey)
		lacks(t, out, "[masked", "[MASKED")
		holds(t, log, "olds credentials: GitHub token")
	}
	refuse(t, "can't be used together", "", "compact", "--keep-secrets", "--mask-secrets", path)
}

func TestOnlyASessionForTheSameAgentKeepsCredentials(t *testing.T) {
	path := keyedSession(t, 0)
	out, log := succeed(t, "", "compact", "--budget", "900", "--trace", "--to", "Claude-Code", path)
	holds(t, out, githubKey)
	holds(t, log, "Holds credentials: GitHub token. --mask-secrets masks them.")
	lacksTheKey(t, "standard error", log)

	out, log = succeed(t, "", "compact", "--to", "codex", path)
	holds(t, out, "[masked GitHub token]", "--keep-secrets")
	holds(t, log, "Masked: GitHub token. --keep-secrets keeps them.")
}

func TestAReminderSaysWhatItsLabelsAre(t *testing.T) {
	out, log := succeed(t, "", "forgotten", "--reminder", keyedSession(t, 0))
	holds(t, out, "Never push without [masked GitHub token]", "square brackets: GitHub token.")
	holds(t, log, "Masked: GitHub token. --keep-secrets keeps them.")
}

func TestFindLooksForAKeyByItsValue(t *testing.T) {
	out, _ := succeed(t, "", "forgotten", "--find", githubKey, keyedSession(t, 0))
	holds(t, out, "word for word", "API error at line 9: API Error: 400 [masked GitHub token]")
}

func TestAKeyThatTheNotesWouldCutShortIsMaskedWhole(t *testing.T) {
	out, log := succeed(t, "", "compact", "--strategy", "carryover", root+"core/testdata/cases/state/clipped-secret.jsonl")
	holds(t, out, "--as [masked GitHub token] ledger.csv")
	holds(t, log, "Masked: GitHub token.")
	lacks(t, out+log, "ghp_", "MadeUp", "Plum56")
}
