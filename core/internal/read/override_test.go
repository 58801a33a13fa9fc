package read_test

import (
	"maps"
	"strings"
	"testing"

	"carryover/core/internal/read"
	"carryover/core/view"

	rt "carryover/core/internal/read/readtest"
)

func TestAChosenFormatOverridesRecognition(t *testing.T) {
	for _, c := range []struct{ from, in, want string }{
		{"text", "User: go\nAssistant: ok", "user: User: go\nAssistant: ok"},
		{"TEXT", `{"broken":`, `user: {"broken":`},
		{"chat", "A long way down.\nUser: go", "injected (text above the chat) user: go"},
		{"openai", "User: see\n" + rt.Chat(rt.ChatText("user", "go")) + "\nAssistant: ok", "user: go"},
		{"anthropic", rt.Chat(rt.ChatText("user", "<system-reminder>x</system-reminder>")), "injected (system reminder)"},
		{"codex", "User: go", "the input cannot be read as a Codex rollout: found no JSON"},
		{"chat", "go", `the input cannot be read as a copied chat: no line starts with a role name, such as "User:" or "## Assistant"`},
		{"text", "\x00\x01", "found binary data"},
		{"yaml", "go", `there is no input format "yaml"; choose one of claude-code, `},
	} {
		got, err := read.Transcript(view.Input{Format: c.from, Data: []byte(c.in)})
		switch {
		case err == nil:
			rt.Equal(t, c.from, strings.Join(rt.Describe(got.Context(got.End())), " "), c.want)
		case !strings.HasPrefix(err.Error(), c.want):
			t.Errorf("%s: got %v, want %q", c.from, err, c.want)
		}
	}
}

func TestAWrongChoiceIsRefusedOrOwnedUpTo(t *testing.T) {
	inputs := maps.Clone(rt.Conversations)
	maps.Copy(inputs, rt.ProseConversations)
	for id, text := range inputs {
		for _, chosen := range read.Formats() {
			got, err := read.Transcript(view.Input{Format: chosen.ID, Data: []byte(text)})
			switch {
			case chosen.ID == id && (err != nil || len(got.Warnings) > 0):
				t.Errorf("%s as itself: %v %v", id, err, got)
			case err == nil && got.Format != chosen.ID:
				t.Errorf("%s as %s was read as %s", id, chosen.ID, got.Format)
			case err == nil && len(got.Warnings) == 0 && got.Lacks == "" && len(got.Items) != len(rt.Read(t, text).Items):
				t.Errorf("%s as %s gave %d items without a word", id, chosen.ID, len(got.Items))
			}
		}
	}
}
