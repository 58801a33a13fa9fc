package core_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/coretest"
	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
	"carryover/core/view"
	"carryover/core/wiretest"
)

// A damage spoils a round: a prompt, the reply to it, and the first of that reply's calls.
type damage struct {
	name  string
	spoil func(prompt, reply *coretest.Turn, call *coretest.Call)
}

// These stand for what coretest.Quote would not write.
var unwritable = strings.NewReplacer("HALF", `\ud83d`, "BYTE", "\xf0\x9f")

// onBoth attaches copies of a file to the prompt and to the result.
func onBoth(name, mediaType, data string, copies int) damage {
	return damage{name, func(prompt, _ *coretest.Turn, call *coretest.Call) {
		prompt.Attached = slices.Repeat([]coretest.Attachment{{Type: mediaType, Data: data}}, copies)
		call.Attached = prompt.Attached
	}}
}

func ofCall(name string, spoil func(*coretest.Call)) damage {
	return damage{name, func(_, _ *coretest.Turn, call *coretest.Call) { spoil(call) }}
}

var (
	smallPNG = wiretest.Image("png", 8)
	damages  = []damage{
		ofCall("a result for another call", func(c *coretest.Call) { c.AnswerTo = "stray" }),
		ofCall("a repeated id", func(c *coretest.Call) { c.ID = "again" }),
		ofCall("an id with a pipe", func(c *coretest.Call) { c.ID += "|fc.1" }),
		ofCall("a long id", func(c *coretest.Call) { c.ID += strings.Repeat("0", 70) }),
		ofCall("no id", func(c *coretest.Call) { c.ID = "" }),
		ofCall("a name with a dot", func(c *coretest.Call) { c.Name = "web.run" }),
		ofCall("a long name", func(c *coretest.Call) { c.Name = strings.Repeat("mcp__", 30) }),
		ofCall("no name", func(c *coretest.Call) { c.Name = "" }),
		ofCall("input that is no object", func(c *coretest.Call) { c.Input = `["\ud83d"]` }),
		ofCall("a long key", func(c *coretest.Call) { c.Input = `{"in":[{"` + strings.Repeat("潮", 257) + `":1}]}` }),
		ofCall("half a pair in the input", func(c *coretest.Call) { c.Input = `{"\uDC00":"\\ud800 \ud83d\ud83d\ude00"}` }),
		ofCall("an empty error", func(c *coretest.Call) { c.Output, c.Failed = "", true }),
		ofCall("an error with an image", func(c *coretest.Call) {
			c.Failed, c.Attached = true, []coretest.Attachment{{Type: "image/png", Data: smallPNG}}
		}),
		{"half a pair", func(p, r *coretest.Turn, c *coretest.Call) { p.Text, r.Text, c.Output = "a HALF", "b HALF", "c HALF" }},
		{"half a character", func(p, r *coretest.Turn, c *coretest.Call) {
			p.Text, r.Text, c.Input = "a BYTE", "b BYTE", `{"c":"BYTE"}`
		}},
		{"blank texts", func(p, r *coretest.Turn, c *coretest.Call) { p.Text, r.Text, c.Output = " \n", "\t", " " }},
		{"an image with no text", func(p, _ *coretest.Turn, _ *coretest.Call) {
			p.Text, p.Attached = "", []coretest.Attachment{{Type: "image/png", Data: smallPNG}}
		}},
		{"thinking", func(_, r *coretest.Turn, _ *coretest.Call) { r.Thinking = "Perhaps." }},
		onBoth("a wide image", "image/png", wiretest.Image("png", 8001), 1),
		onBoth("many large images", "image/png", wiretest.Image("png", 2001), 11),
		onBoth("too many images", "image/png", smallPNG, 51),
		onBoth("a JPEG called a PNG", "image/png", wiretest.Image("jpeg", 8), 1),
		onBoth("a PDF called a PNG", "image/png", wiretest.PDF(""), 1),
		onBoth("a PNG called a PDF", "application/pdf", smallPNG, 1),
		onBoth("an SVG", "image/svg+xml", "PHN2Zy8+", 1),
		onBoth("an animated GIF", "image/gif", wiretest.Image("animated gif", 8), 1),
		onBoth("a PNG with a hole", "image/png", smallPNG[:88]+smallPNG[96:], 1),
		onBoth("a cut PNG", "image/png", wiretest.CutShort(smallPNG), 1),
		onBoth("a cut JPEG", "image/jpeg", wiretest.CutShort(wiretest.Image("jpeg", 8)), 1),
		onBoth("an image without data", "image/png", "", 1),
		onBoth("a locked PDF", "application/pdf", wiretest.PDF("/Encrypt 4 0 R"), 1),
		onBoth("a cut PDF", "application/pdf", wiretest.CutShort(wiretest.PDF("")), 1),
	}
)

const (
	recordedError = "API Error: 400 the quince is unripe"
	toolOutput    = "Printed by a tool. "
)

// rounds is a short session, of which the first round and the last, which most strategies keep, are spoiled.
func (r random) rounds(spoilers ...damage) []coretest.Turn {
	var turns []coretest.Turn
	for i, last := 0, 1+r.IntN(2); i <= last; i++ {
		prompt := coretest.Turn{Kind: transcript.User, Text: "Fix the tides. " + r.text(5)}
		reply := coretest.Turn{Kind: transcript.Assistant, Text: "Looking. " + r.text(5)}
		for j := range 1 + r.IntN(2) {
			call := coretest.Call{ID: fmt.Sprint("c", i, "-", j), Name: "Bash", Input: `{"command":"ls"}`, Output: toolOutput + r.text(9)}
			reply.Calls = append(reply.Calls, call)
		}
		for _, d := range spoilers {
			if i == 0 || i == last {
				d.spoil(&prompt, &reply, &reply.Calls[0])
			}
		}
		turns = append(turns, prompt, reply)
	}
	return turns
}

func TestNoExportOfADamagedTranscriptIsRefused(t *testing.T) {
	counter := newCounter(t)
	for i, d := range damages {
		t.Run(d.name, func(t *testing.T) {
			r, refused := random{rand.New(rand.NewPCG(*firstSeed, uint64(i)))}, false
			for _, source := range coretest.Writers {
				if refusal := refusals[source.Format]; refusal != nil {
					if err := refusal(source.Write(r.rounds())); err != nil {
						t.Fatalf("%s is refused without the damage: %v", source.Format, err)
					}
					text := unwritable.Replace(source.Write(r.rounds(d)))
					refused = refused || refusal(text) != nil
					checkEveryExportIsAccepted(t, counter, source.Format, text)
				}
			}
			if !refused {
				t.Error("no provider refuses this damage, so it proves nothing")
			}

			// Then with another damage, a recorded error, and lines that are lost, repeated, swapped or torn.
			turns, source := r.rounds(d, oneOf(r, damages...)), oneOf(r, coretest.Writers[:3]...)
			turns[len(turns)-1].Error = recordedError
			checkEveryExportIsAccepted(t, counter, "mixed "+source.Format, r.damage(unwritable.Replace(source.Write(turns))))
		})
	}
}

func checkEveryExportIsAccepted(t *testing.T, counter *core.Counter, source, text string) {
	t.Helper()
	session, err := core.Open(view.Input{Name: "damaged.jsonl", Data: []byte(text)}, counter, nil)
	mixed := strings.HasPrefix(source, "mixed")
	if err != nil && mixed {
		return // a torn file may be refused
	} else if err != nil {
		t.Fatal(err)
	}
	for _, strategy := range core.Catalog().Strategies {
		result := compactWith(t, session, strategy.ID)
		for format, refusal := range refusals {
			file := string(export(t, result, view.Export{Format: format, MaskSecrets: mixed}).Data)
			if err := refusal(file); err != nil {
				t.Fatalf("from %s, by %s, to %s:\n%v", source, strategy.ID, format, err)
			}
			if session.Transcript().Format != "text" && strings.Contains(file, recordedError) {
				t.Fatalf("from %s, by %s, to %s: the recorded error is exported", source, strategy.ID, format)
			}
		}
	}
	checkEachKeepsItsWords(t, counter, source, compactWith(t, session, view.RepairStrategy))
}

// checkEachKeepsItsWords opens every export again. It wants the prompts as prompts, and the tools' output too, but in no prompt.
func checkEachKeepsItsWords(t *testing.T, counter *core.Counter, source string, result *core.Result) {
	t.Helper()
	tally := func(entries []core.Entry) (counts struct{ prompts, outputs, outputsInPrompts int }) {
		for _, e := range entries {
			if e.Item.IsPrompt() {
				counts.prompts += strings.Count(e.Text, "Fix the tides.")
				counts.outputsInPrompts += strings.Count(e.Text, strings.TrimSpace(toolOutput))
			} else {
				counts.outputs += strings.Count(e.Text, strings.TrimSpace(toolOutput))
			}
		}
		return counts
	}
	want := tally(coretest.State(result))
	for _, format := range core.Catalog().Formats {
		reopened, err := core.Open(view.Input{Data: exportAs(t, result, format.ID).Data}, counter, nil)
		if err != nil && want.prompts > 0 {
			t.Fatalf("from %s, %s does not open: %v", source, format.ID, err)
		} else if err != nil {
			continue
		}
		if got := tally(compactWith(t, reopened, view.RepairStrategy).Context(0).Entries); got != want {
			t.Errorf("from %s, %s opens with %+v, want %+v", source, format.ID, got, want)
		}
	}
}

func TestTheExportOfAStuckSessionLacksItsCause(t *testing.T) {
	for name, c := range map[string]struct{ has, lacks, warning string }{
		"locked-pdf":        {"[Attached application/pdf", "JVBER", "a password-protected PDF (line 6)"},
		"lone-surrogate":    {"crate \uFFFD list", `\ud99c`, "half a surrogate pair (line 4"},
		"many-large-images": {`"type":"image"`, "API Error", "images too large for a request with many (line 3, and 6 more)"},
		"wrong-media-type":  {`"media_type":"image/jpeg"`, "image/png", "(line 5): corrects the type"},
	} {
		session := open(t, sharedtest.Case(t, "stuck/"+name+".jsonl"))
		forEachStrategy(t, session, func(t *testing.T, result *core.Result) {
			for format := range refusals {
				file := exportAs(t, result, format)
				checkAccepted(t, format, file.Data)
				checkLacks(t, name+" as "+format, string(file.Data), c.lacks)
			}
		})
		file := exportAs(t, compactWith(t, session, "carryover"), "claude-code")
		checkHas(t, name, string(file.Data), c.has)
		checkHas(t, name+"'s warnings", strings.Join(file.Warnings, "\n"), c.warning)
	}
}

func TestARepairAfterAChangeOfProviderNamesNotTheOldOne(t *testing.T) {
	result := compactWith(t, open(t, sharedtest.Case(t, "stuck/reasoning-with-content.jsonl")), view.RepairStrategy)
	for chosen, want := range map[string]string{"": "openai", "azure": "azure"} {
		file := export(t, result, view.Export{Format: "codex", Provider: chosen})
		checkHas(t, "the rollout", string(file.Data), `"model_provider":"`+want+`"`)
	}
}
