package stored_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/read"
	"carryover/core/view"
)

// frozen reads a file that an earlier release wrote. Never write one again: users hold files like it.
func frozen(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestVersion1FilesOpenWhole(t *testing.T) {
	const cleared = "[Old tool result content cleared]"
	for _, c := range []struct {
		file, format string
		offloaded    string // what stands for the result that was cut
		hasOriginals bool
	}{
		{"v1.json", "json", cleared, true},
		{"v1.zip", "zip", cleared + "\nAll of it is in carryover-unepv4/originals/1-Read-result.txt.", true},
		{"v1.md", "markdown", cleared, false},
	} {
		t.Run(c.file, func(t *testing.T) {
			got, err := read.Transcript(view.Input{Data: frozen(t, c.file)})
			if err != nil {
				t.Fatal(err)
			}
			var items []string
			for _, item := range got.Items {
				name := item.Label
				switch {
				case item.Tool != nil:
					name = item.Tool.Name
				case item.Attachment != nil:
					name = item.Attachment.Type
				}
				items = append(items, fmt.Sprintf("%s (%s): %s", item.Kind, name, item.Text))
			}
			want := []string{
				"injected (system reminder): <system-reminder>The clock is in UTC.</system-reminder>",
				"user (): The tide table rounds down. Round to the nearest minute.",
				"assistant (): I will read the code.",
				`call (Read): {"file_path":"tides.go"}`,
				"result (Read): " + c.offloaded,
				`call (Bash): {"command":"go test"}`,
				"result (Bash): ```\nFAIL TestRounding\n```",
				"user (): It looks like this.",
				"media (image/gif): ",
				"assistant (): The test needs math.Round.",
			}
			if !slices.Equal(items, want) || got.Format != c.format || len(got.Warnings) > 0 {
				t.Fatalf("read as %s, with the warnings %q:\n got %q\nwant %q", got.Format, got.Warnings, items, want)
			}
			if len(got.Requests) != 3 || got.Items[4].Failed || !got.Items[6].Failed {
				t.Errorf("got %d requests, or the wrong result has failed", len(got.Requests))
			}
			if !c.hasOriginals {
				return
			}
			if original := got.Items[4].Full; !strings.HasPrefix(original, "package tides\n") || !strings.HasSuffix(original, "tide59 = 23\n") {
				t.Errorf("the original is %q", original)
			}
			if got.Items[8].Attachment.Width != 1 || got.Items[0].Time.IsZero() {
				t.Error("the picture or the time is lost")
			}
			const source = "Claude Code 2.1.29 claude-sonnet-4-6 /srv/tides tides.jsonl masking, preset continuous"
			saved := []string{got.Agent, got.Version, got.Model, got.Directory, got.Saved.Source, got.Saved.Strategy}
			if strings.Join(saved, " ") != source || !slices.Contains(got.Saved.Parameters, "keep_results=1") || len(got.Saved.Steps) == 0 {
				t.Errorf("got %q and %+v", saved, got.Saved)
			}
		})
	}
}

func TestEveryFieldOfVersion1IsReadWithoutAWarning(t *testing.T) {
	got, err := read.Transcript(view.Input{Data: frozen(t, "v1-every-field.json")})
	if err != nil {
		t.Fatal(err)
	}
	written := everyField().Entries
	if len(got.Items) != len(written) || len(got.Warnings) > 0 {
		t.Fatalf("got %d items and the warnings %q", len(got.Items), got.Warnings)
	}
	for i, item := range got.Items {
		want := written[i].Item
		if item.Kind != want.Kind || item.Topic != want.Topic || item.Sealed != want.Sealed || item.Metadata != want.Metadata {
			t.Errorf("got %+v, want %+v", item, want)
		}
	}
	if !got.Items[1].Pinned || !got.Items[3].Tool.Hosted || got.Window != 20 || got.MaxOutput != 21 || got.Saved.Ratio != 1.5 {
		t.Errorf("got %+v, with %+v", got, got.Saved)
	}
}
