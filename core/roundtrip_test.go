package core_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/coretest"
	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
	"carryover/core/view"
)

func forEachFormat(t *testing.T, result *core.Result, check func(*testing.T, *core.Session)) {
	for _, format := range core.Catalog().Formats {
		t.Run(format.ID, func(t *testing.T) { check(t, open(t, exportAs(t, result, format.ID).Data)) })
	}
}

// textsOf gives the texts of one kind in a context, with single spaces.
func textsOf(context core.Context, wanted func(*transcript.Item) bool) []string {
	var texts []string
	for _, e := range context.Entries {
		if text := strings.Join(strings.Fields(e.Text), " "); wanted(e.Item) && text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func TestAnExportOpensWithEachMessageInItsRole(t *testing.T) {
	forEachFile(t, []string{claudeFixture, codexFixture, "../samples/overflow.json", "../samples/chat-bridge.json"}, checkRoundTrip)
}

func checkRoundTrip(t *testing.T, data []byte) {
	kinds := map[string]func(*transcript.Item) bool{
		"prompts":   (*transcript.Item).IsPrompt,
		"summaries": func(item *transcript.Item) bool { return item.Kind == transcript.Summary },
		"replies":   func(item *transcript.Item) bool { return item.Kind == transcript.Assistant },
	}
	forEachStrategy(t, open(t, data), func(t *testing.T, result *core.Result) {
		sent := result.Context(len(result.Trace().Steps))
		forEachFormat(t, result, func(t *testing.T, reopened *core.Session) {
			read := compactWith(t, reopened, "masking").Context(0)
			for name, ofKind := range kinds {
				want, got := textsOf(sent, ofKind), textsOf(read, ofKind)
				if name == "summaries" && len(got) < len(want) {
					t.Errorf("%d summaries became %d", len(want), len(got))
				} else if name != "summaries" && !sameWords(want, got) {
					t.Errorf("the %s were\n%.300q\nand are\n%.300q", name, want, got)
				}
			}
		})
	})
}

// sameWords lets an export join two messages, name an attachment in one, and point a reference elsewhere.
func sameWords(sent, read []string) bool {
	words := func(texts []string) []string {
		return strings.Fields(addedByExport.ReplaceAllString(strings.Join(texts, " "), ""))
	}
	return slices.Equal(words(sent), words(read))
}

var addedByExport = regexp.MustCompile(`\[Attached [^\]]*\]|All of it is (at line \d+ of|in) \S+`)

func TestASecondCompactionKeepsWhatTheFirstDid(t *testing.T) {
	for name, kept := range map[string][]string{
		"anthropic-round-trip.jsonl": {"Build the invoice export"},
		"compacted-twice.jsonl":      {"schema.sql"},
	} {
		session := open(t, sharedtest.Case(t, "state/"+name))
		for _, first := range []string{"claude-code", "codex", "opencode", "carryover", "memory-transfer"} {
			t.Run(name+"/"+first, func(t *testing.T) {
				t.Parallel()
				forEachFormat(t, compactWith(t, session, first), func(t *testing.T, reopened *core.Session) {
					forEachStrategy(t, reopened, func(t *testing.T, second *core.Result) {
						checkHas(t, "the second state", markdownOf(t, second), kept...)
					})
				})
			})
		}
	}
}

func TestASuppliedSummaryIsStillASummaryWhenOpenedAgain(t *testing.T) {
	const written = "## Objective\n- Move the orchard's records to the new barn, one crate at a time, and never edit schema.sql."
	session := open(t, sharedtest.Case(t, "state/compacted-twice.jsonl"))
	for _, first := range []string{"claude-code", "codex", "opencode", "memory-transfer"} {
		result := compact(t, session, view.Cut{}, view.Choice{Strategy: first, Summary: written})
		forEachFormat(t, result, func(t *testing.T, again *core.Session) {
			checkHas(t, "after "+first+", the second state", markdownOf(t, compactWith(t, again, "opencode")), "one crate at a time")
		})
	}
}

func TestAFileIsListedOnceAfterAFormatWithNoWorkingFolder(t *testing.T) {
	first := compactWith(t, open(t, sharedtest.Case(t, "state/anthropic-round-trip.jsonl")), "carryover")
	forEachFormat(t, first, func(t *testing.T, reopened *core.Session) {
		checkHas(t, "the second state", markdownOf(t, compactWith(t, reopened, "carryover")), "## Files changed\n- inv.go\n\n")
	})
}

func TestAZipsSessionKeepsAnEncryptedSummaryAsOneExportedAloneDoes(t *testing.T) {
	const ciphertext = "bWFkZSB1cCBmb3IgYSB0ZXN0"
	repaired := compactWith(t, open(t, readFile(t, codexFixture)), "repair")
	for _, format := range []string{"codex", "zip"} {
		for _, masked := range []bool{false, true} { // nothing in it can be masked
			kept := false
			for name, content := range filesOf(t, export(t, repaired, view.Export{Format: format, MaskSecrets: masked})) {
				kept = kept || strings.Contains(name, "rollout-") && strings.Contains(content, ciphertext)
			}
			if kept == masked {
				t.Errorf("%s, masked %t: the rollout has the summary: %t", format, masked, kept)
			}
		}
	}
}

func TestAPromptThatOnlyStartsLikeASummaryStaysAPrompt(t *testing.T) {
	const rule = " Never edit prices.csv."
	pasted := coretest.Quote("This session is being continued from a previous conversation that ran out of context." + rule)
	for name, data := range map[string][]byte{
		"typed":                       chat{}.user("This session is being continued from yesterday." + rule).says("ok").data(),
		"pasted into an agent's file": []byte(`{"type":"user","uuid":"a","sessionId":"s","message":{"role":"user","content":` + pasted + `}}`),
	} {
		if prompts := open(t, data).Overview().Counts.Prompts; prompts != 1 {
			t.Errorf("%s: got %d prompts, want 1", name, prompts)
		}
	}
}
