//go:build !js

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"carryover/core/view"
)

func TestContinueWritesANewSessionThatRecallFollowsBack(t *testing.T) {
	m := newMachine(t)
	long := "The quince crates ship from dock 47.\n" + strings.Repeat("Another pear was weighed and packed. ", 3000)
	original := m.claude(1, m.project, "Tidy the ledger.", long, "Go on.", "Done.")
	whole := contentOf(t, original) + `{"type":"user","uuid":"u4","parentUuid":"u3","message":{"role":"user","content":"Still being wr`
	m.write(strings.TrimPrefix(original, m.home), whole)
	m.write(".codex/config.toml", "profile = \"work\"\n[profiles.work]\nmodel_provider = \"own\"\n")

	out, log := succeed(t, "", "continue", "--budget", "600")
	id, resumes := strings.CutPrefix(strings.TrimSpace(out), "claude --resume ")
	placed, _ := filepath.Glob(filepath.Join(m.home, ".claude/projects/*-Dev-s-app", id+".jsonl"))
	if !resumes || len(placed) != 1 || contentOf(t, original) != whole {
		t.Fatalf("it printed %q, and wrote %q", out, placed)
	}
	holds(t, log, "Compacted from about", "torn")

	out, _ = succeed(t, "", "continue", "--to", "Codex", id)
	id = strings.TrimSpace(strings.TrimPrefix(out, "codex resume "))
	placed, _ = filepath.Glob(filepath.Join(m.home, ".codex/sessions/*/*/*/*"+id+".jsonl"))
	holds(t, contentOf(t, placed[0]), `"model_provider":"own"`)
	checkListed(t, listed(t), "codex Tidy the ledger. (carried over)", "claude-code Tidy the ledger. (carried over)",
		"claude-code Tidy the ledger.")

	for _, question := range []string{"where do the quinces ship from?", "All of it is at line 2 of " + original + "."} {
		out, _ = succeed(t, "", "recall", placed[0], question)
		holds(t, out, "dock 47", "[line 2, agent]", filepath.Base(original))
	}
	m.claude(1, m.project, "Tidy the ledger.", long, "Go on.", "Done.", "The quinces have moved to dock 9.")
	out, _ = succeed(t, "", "recall", placed[0], "where do the quinces ship from?")
	lacks(t, out, "dock 9") // said in the original after it was continued
	m.codex(30, "", "Something else.")
	for _, reference := range []string{"line 3 of " + original, "`" + original + ":3`"} {
		out, _ = succeed(t, "", "recall", reference)
		holds(t, out, "> Go on.")
	}

	if err := os.Remove(original); err != nil {
		t.Fatal(err)
	}
	_, log = succeed(t, "", "recall", placed[0], "ledger")
	holds(t, log, "continues "+original+", which was not searched")
}

func TestContinueGoesToTheSessionsFolderIfThisMachineHasIt(t *testing.T) {
	m := newMachine(t)
	here, away := m.claude(1, m.project, "Pears", "Done."), m.claude(2, "/no/such/folder", "Plums", "Done.")
	refuse(t, "needs opencode", "", "continue", "--to", "opencode", here)
	refuse(t, "choose claude-code, codex or opencode", "", "continue", "--to", "markdown", here)
	refuse(t, "choose one of them with --to", chat, "continue", "-")
	m.opencode("")
	t.Chdir(m.home)
	out, _ := succeed(t, "", "continue", "--to", "opencode", here)
	holds(t, out, "cd "+view.ShellWord(m.project)+" && opencode --session ses_")
	holds(t, contentOf(t, filepath.Join(m.project, "imported")), "Pears", here)

	out, log := succeed(t, "", "continue", "--to", "opencode", away)
	lacks(t, out, "cd ")
	holds(t, log, "the new one is for "+m.home)
}

func TestContinueMasksCredentialsOnlyForAnotherAgent(t *testing.T) {
	m := newMachine(t)
	key := "ghp_" + strings.Repeat("aB3dE6gH9", 4)
	source := m.claude(1, m.project, "Sign in with "+key, "Done.")
	for to, pattern := range map[string]string{"claude-code": ".claude/projects/*app/*", "codex": ".codex/sessions/*/*/*/*"} {
		succeed(t, "", "continue", "--to", to, source)
		placed, _ := filepath.Glob(filepath.Join(m.home, pattern))
		info, err := os.Stat(placed[0])
		if err != nil || info.Mode() != 0o600 || strings.Contains(contentOf(t, placed[0]), key) != (to != "codex") {
			t.Errorf("%s gets, with %v:\n%s", to, info.Mode(), contentOf(t, placed[0]))
		}
	}
}
