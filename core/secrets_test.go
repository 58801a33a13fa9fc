package core_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/coretest"
	"carryover/core/view"
)

func TestNoCutLeavesAPartOfAKey(t *testing.T) {
	catalog := core.Catalog()
	for shift := range coretest.KeyPeriod {
		t.Run(fmt.Sprint("shifted by ", shift), func(t *testing.T) {
			t.Parallel()
			leaky := coretest.NewLeaky(shift)
			check := func(what string, outputs ...any) {
				t.Helper()
				if leak := leaky.Leak(fmt.Sprintf("%+v", outputs)); leak != "" {
					t.Errorf("%s holds %q", what, leak)
				}
			}
			session := openInput(t, view.Input{Name: leaky.Keys[0] + ".jsonl", Data: []byte(leaky.Data)})
			masked, cut := session.Masked(), view.Cut{Window: 20_000}
			check("a report", must(session.Findings(0)), must(session.Repeats(0)), must(session.Forgotten(0)).Reminder,
				must(session.ReplayBasis(cut, nil)))
			check("the masked session", masked.Overview(), must(masked.Budget(cut)), must(masked.Forgotten(0)), must(masked.Facts(cut)))
			for i, strategy := range catalog.Strategies {
				choice := view.Choice{Strategy: strategy.ID}
				result := compact(t, session, cut, choice)
				run := must(result.Masked())
				request, _ := result.SummaryRequest() // not every strategy makes one
				check(strategy.ID, run.Trace(), run.LeftOut(20), request)
				// The zip holds the Markdown, the JSON state and the session for its own agent.
				for _, format := range []string{"zip", catalog.Formats[(shift+i)%len(catalog.Formats)].ID} {
					file := export(t, result, view.Export{Format: format, MaskSecrets: true, SourcePath: "/tmp/" + leaky.Keys[0]})
					check(strategy.ID+" as "+format, filesOf(t, file), file.Name, file.Warnings, file.Resume)
				}
			}
		})
	}
}

func TestUnmaskedTheSameOutputsHoldKeysCutShort(t *testing.T) {
	leaky := coretest.NewLeaky(0)
	session := open(t, []byte(leaky.Data)).KeepingSecrets()
	result := compact(t, session, view.Cut{Window: 20_000}, view.Choice{Strategy: "carryover"})
	for what, text := range map[string]string{
		"zip":      fmt.Sprint(filesOf(t, exportAs(t, result, "zip"))),
		"reminder": must(session.Forgotten(0)).Reminder, "budget": fmt.Sprint(must(session.Budget(view.Cut{}))),
	} {
		for _, key := range leaky.Keys {
			text = strings.ReplaceAll(text, key, "")
		}
		if leaky.Leak(text) == "" {
			t.Errorf("the %s cuts no key short, so its masking is not put to the test", what)
		}
	}
}

func TestMaskingChangesNoSizeOfTheTranscript(t *testing.T) {
	session := open(t, []byte(coretest.NewLeaky(0).Data))
	original, masked := must(session.Budget(view.Cut{})), must(session.Masked().Budget(view.Cut{}))
	if fmt.Sprint(original.Used, original.Bands) != fmt.Sprint(masked.Used, masked.Bands) {
		t.Errorf("masked, %+v became %+v", original.Bands, masked.Bands)
	}
}

func TestAMaskedExportExplainsItsLabelsAndOpensAgain(t *testing.T) {
	leaky := coretest.NewLeaky(0)
	result := compactWith(t, open(t, []byte(leaky.Data)), "carryover")
	for _, format := range core.Catalog().Formats {
		options := view.Export{Format: format.ID, MaskSecrets: true, Seed: "seed"}
		file := export(t, result, options)
		var texts []string
		for _, item := range open(t, file.Data).Transcript().Items {
			texts = append(texts, item.Text)
		}
		checkHas(t, format.ID, strings.Join(texts, "\n"), "[masked GitHub token", "square brackets: GitHub token ×", "--keep-secrets")
		options.Preview = true
		if preview := export(t, result, options); preview.Name != file.Name || preview.Resume != file.Resume || len(preview.Secrets) != 1 {
			t.Errorf("the preview of %s is %+v, and the file is %s", format.ID, preview, file.Name)
		}
	}
}

func TestAnExportWithNoCredentialIsTheSameMaskedOrNot(t *testing.T) {
	result := compactWith(t, open(t, readFile(t, claudeFixture)), "carryover")
	if masked := export(t, result, view.Export{Format: "markdown", MaskSecrets: true}); string(masked.Data) != markdownOf(t, result) {
		t.Errorf("got\n%s", masked.Data)
	}
}

func TestACredentialThatOnlyTheSummaryHoldsIsMasked(t *testing.T) {
	key := coretest.NewLeaky(0).Keys[0]
	choice := view.Choice{Strategy: "codex", Summariser: view.Supplied, Summary: "Push with " + key}
	result := compact(t, chat{}.user("Push.").says("Done.").open(t), view.Cut{}, choice)
	for mask, want := range map[bool]string{false: key, true: "[masked GitHub token]"} {
		file := export(t, result, view.Export{Format: "markdown", MaskSecrets: mask})
		checkHas(t, "the export", string(file.Data)+fmt.Sprint(file.Secrets), "Push with "+want, "[GitHub token]")
	}
}

func TestOnlyASessionForTheSameAgentKeepsItsCredentialsByDefault(t *testing.T) {
	for file, own := range map[string]string{"claude-code.jsonl": "claude-code", "codex.jsonl": "codex", "opencode.json": "opencode"} {
		agent := open(t, readSample(t, file)).Overview().Agent
		for _, format := range core.Catalog().Formats {
			if masks := view.MasksByDefault(format.ID, agent); masks == (strings.TrimSuffix(format.ID, "-2") == own) ||
				!view.MasksByDefault(format.ID, "") {
				t.Errorf("from %s to %s, masking is %t", agent, format.ID, masks)
			}
		}
	}
}
