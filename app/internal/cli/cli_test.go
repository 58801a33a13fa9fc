//go:build !js

package cli

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"carryover/core/view"
)

const (
	root           = "../../../"
	codexSample    = root + "samples/codex.jsonl"
	claudeSample   = root + "samples/claude-code.jsonl"
	opencodeSample = root + "samples/opencode.json"

	chat = `[{"role":"user","content":"Rename Foo."},{"role":"assistant","content":"Renamed."},` +
		`{"role":"user","content":"Thanks."},{"role":"assistant","content":"Done."}]`
)

func try(input string, args ...string) (out, log string, err error) {
	var stdout, stderr strings.Builder
	err = run(args, newTerminal(strings.NewReader(input), &stdout, &stderr), "")
	return stdout.String(), stderr.String(), err
}

func succeed(t *testing.T, input string, args ...string) (out, log string) {
	t.Helper()
	out, log, err := try(input, args...)
	if err != nil {
		t.Fatalf("%v: %v", args, err)
	}
	return out, log
}

// refuse expects a command to print nothing, and to fail with a message that holds want.
func refuse(t *testing.T, want, input string, args ...string) {
	t.Helper()
	if out, _, err := try(input, args...); err == nil || !strings.Contains(err.Error(), want) || out != "" {
		t.Errorf("%q: got %v and %q, want an error with %q", args, err, out, want)
	}
}

func holds(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%.4000s", want, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("want no %q in:\n%.4000s", part, text)
		}
	}
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%.4000s", err, text)
	}
	return value
}

// fileAt writes a file at a path under a new folder.
func fileAt(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func fileWith(t *testing.T, content string) string {
	t.Helper()
	return fileAt(t, "file", content)
}

func fileOfSize(t *testing.T, size int64) string {
	t.Helper()
	path := fileWith(t, "")
	if err := os.Truncate(path, size); err != nil {
		t.Fatal(err)
	}
	return path
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestCount(t *testing.T) {
	for _, c := range []struct{ text, encoding, want string }{
		{"hello world", "o200k_base", "2\n"},
		{"\ufeffhello world", "o200k_base", "2\n"},
		{"", "o200k_base", "0\n"},
		{"お誕生日おめでとう", "o200k_base", "8\n"},
		{"お誕生日おめでとう", "CL100K_BASE", "9\n"},
	} {
		if got, _ := succeed(t, c.text, "count", "--encoding", c.encoding, "-"); got != c.want {
			t.Errorf("%q in %s: got %q, want %q", c.text, c.encoding, got, c.want)
		}
	}
}

func TestAFailureNamesItsCause(t *testing.T) {
	huge := fileOfSize(t, view.MaxInput+1)
	for want, args := range map[string][]string{
		"no such file":        {"inspect", "absent.jsonl"},
		"--with: open ":       {"inspect", "--with", t.TempDir() + "/absent", "-"},
		"is a folder":         {"inspect", t.TempDir()},
		"256 MB":              {"inspect", huge},
		"cl100k_base":         {"count", "--encoding", "p50k", "-"},
		"opencode":            {"compact", "--strategy", "no-such", "-"},
		"markdown":            {"compact", "--to", "no-such", "-"},
		"2.1.358":             {"compact", "--preset", "9", "-"},
		"KEY=VALUE":           {"compact", "--set", "prune", "-"},
		"keep_user_tokens":    {"compact", "--strategy", "codex", "--set", "keep=1", "-"},
		"must be true or":     {"compact", "--strategy", "opencode", "--set", "prune=maybe", "-"},
		"has 2 requests":      {"compact", "--at", "3", "-"},
		"at least 1":          {"compact", "--window", "0", "-"},
		"is empty":            {"compact", "--summary", fileWith(t, "\n"), "-"},
		"only once":           {"compact", "--summary", "-", "-"},
		"neither a command":   {"inpsect", "-"},
		"need --strategy":     {"compact", "--strategy", "codex", "--budget", "8k", "-"},
		"there is no folder":  {"compact", "--output", t.TempDir() + "/absent/", "-"},
		"never overwrites":    {"compact", "--output", huge, "-"},
		"at least six":        {"calibration", "-"},
		"carryover --help":    {"compact"},
		"missing port in add": {"serve", "--addr", "127.0.0.1"},
	} {
		refuse(t, want, chat, args...)
	}
}

// endless is a pipe that never closes.
type endless struct{}

func (endless) Read(buffer []byte) (int, error) { return len(buffer), nil }

func TestInputPastALimitIsRefused(t *testing.T) {
	huge := fileOfSize(t, 8*view.MaxInput)
	for _, command := range []string{"inspect", "compact", "compare", "repeats", "forgotten", "count"} {
		if _, _, err := try("", command, huge); !errors.Is(err, view.ErrTooLarge) {
			t.Errorf("%s: got %v", command, err)
		}
	}
	if err := run([]string{"inspect", "-"}, newTerminal(endless{}, io.Discard, io.Discard), ""); !errors.Is(err, view.ErrTooLarge) {
		t.Errorf("an endless pipe: got %v", err)
	}
	if _, _, err := try(strings.Repeat("[", 1_000_000), "inspect", "-"); !errors.Is(err, view.ErrTooDeep) {
		t.Errorf("deep JSON: got %v", err)
	}
}

func TestFromOverridesRecognition(t *testing.T) {
	if out, _ := succeed(t, chat, "inspect", "--from", "text", "-"); !strings.Contains(out, "Plain text\n1 prompt, 0 requests") {
		t.Errorf("got\n%s", out)
	}
	for _, command := range []string{"inspect", "compact", "repeats", "forgotten", "calibration"} {
		refuse(t, "cannot be read as a Codex rollout", chat, command, "--from", "codex", "-")
	}
}

func TestNoCommandPutsWhatAForkInheritsAtLineZero(t *testing.T) {
	const thread = "00000000-0000-4000-8000-000000000000"
	origin := fileAt(t, "rollout-t-"+thread+".jsonl", `{"type":"session_meta","payload":{"id":"`+thread+`"}}
`+contentOf(t, codexSample)+`{"type":"compacted","payload":{"message":"So far, so good."}}
{"type":"response_item","payload":{"type":"message","role":"assistant","content":"On."}}`)
	fork := fileWith(t, `{"type":"session_meta","payload":{"id":"f","history_base":{"thread_id":"`+thread+`","end_ordinal_exclusive":9999}}}`)
	nowhere := regexp.MustCompile(`(?i).*\bline (0|-\d).*`)
	lines := []string{"inspect", "compact --trace", "forgotten", "forgotten --reminder", "repeats", "compare --quote --window 40k"}
	for _, line := range lines {
		out, log := succeed(t, "", append(strings.Fields(line), "--with", filepath.Dir(origin), fork)...)
		if found := nowhere.FindString(out + log); found != "" || strings.Contains(log, "is missing") {
			t.Errorf("%s says %q, and warns: %s", line, found, log)
		}
	}
}

func TestCalibrationGivesARowForEachFile(t *testing.T) {
	out, _ := succeed(t, chat, "calibration", claudeSample, codexSample, "-")
	holds(t, out, "  claude-code.jsonl\n", "  codex.jsonl\n", "9 in 10", "too few", "for the worst, of 2 files.")
	refuse(t, "-: ", "", "calibration", claudeSample, "-")
}
