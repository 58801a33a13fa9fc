package compact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/tokens"
	"carryover/core/internal/tokens/bpe"
	"carryover/core/internal/tokens/bpe/bpetest"
	"carryover/core/internal/write"
	"carryover/core/transcript"
	"carryover/core/view"
)

// A part adds to a scripted transcript. Each item's Label names it in expectations.
type part func(*transcript.Transcript)

func history(parts ...part) *transcript.Transcript {
	t := &transcript.Transcript{Format: "opencode"}
	together(parts...)(t)
	return t
}

func together(parts ...part) part {
	return func(t *transcript.Transcript) {
		for _, p := range parts {
			p(t)
		}
	}
}

// filler is so many characters long, and a quarter as many tokens by any count.
func filler(characters int) string { return strings.Repeat(" the", characters/4+1)[:characters] }

func add(item transcript.Item) part {
	return func(t *transcript.Transcript) {
		added := item
		added.ID, added.Line, added.Message, added.Request = len(t.Items), len(t.Items)+1, len(t.Items), transcript.NoRequest
		if item.FromModel() || item.Tool != nil {
			added.Request = len(t.Requests) - 1
		}
		t.Items = append(t.Items, &added)
	}
}

// edited changes the last item of a part.
func edited(p part, change func(*transcript.Item)) part {
	return together(p, func(t *transcript.Transcript) { change(t.Items[len(t.Items)-1]) })
}

func sized(p part, characters int) part {
	return edited(p, func(item *transcript.Item) { item.Text += filler(characters - len(item.Text)) })
}

func failing(p part) part { return edited(p, func(item *transcript.Item) { item.Failed = true }) }

// oneMessage stores its parts' items together.
func oneMessage(parts ...part) part {
	return func(t *transcript.Transcript) {
		from := len(t.Items)
		together(parts...)(t)
		for _, item := range t.Items[from:] {
			item.Message = from
		}
	}
}

func user(text string) part {
	return add(transcript.Item{Kind: transcript.User, Label: text, Text: text})
}

func injected(topic transcript.Topic, label string) part {
	return add(transcript.Item{Kind: transcript.Injected, Topic: topic, Label: label, Text: label})
}

func image(name string) part {
	attachment := &transcript.Attachment{Type: "image/png", Name: name, URL: "data:image/png;base64,AAAA", Width: 100, Height: 100}
	return add(transcript.Item{Kind: transcript.Media, Label: name, Attachment: attachment})
}

func thinking(text string, sealed int) part {
	return add(transcript.Item{Kind: transcript.Thinking, Label: "thinking", Text: text, Sealed: sealed})
}

func say(text string) part {
	return add(transcript.Item{Kind: transcript.Assistant, Label: text, Text: text})
}

// reply is one model call.
func reply(parts ...part) part {
	return func(t *transcript.Transcript) {
		t.Requests = append(t.Requests, transcript.Request{Sent: t.End()})
		together(parts...)(t)
	}
}

func answer(text string) part { return reply(say(text)) }

// usage gives the last reply its recorded total.
func usage(total int) part {
	return func(t *transcript.Transcript) {
		t.Requests[len(t.Requests)-1].Usage = transcript.Usage{Prompt: total - 10, Output: 10, OmitsOldReasoning: true}
	}
}

var toolClasses = map[string]transcript.ToolClass{
	"read": transcript.ReadTool, "edit": transcript.EditTool, "grep": transcript.SearchTool, "bash": transcript.ShellTool,
	"todo": transcript.PlanTool, "ExitPlanMode": transcript.PlanTool,
}

// use is a call such as "read a.go", and a result of so many characters.
func use(call string, characters int) part {
	name, target, _ := strings.Cut(call, " ")
	return func(t *transcript.Transcript) {
		tool := &transcript.Tool{CallID: "c1", Name: name, Class: cmp.Or(toolClasses[name], transcript.OtherTool), Target: target}
		if name == "read" || name == "edit" {
			tool.Paths = []string{target}
		}
		input := `{"filePath":"` + target + `"}`
		if name == "ExitPlanMode" {
			input = `{"plan":"` + target + `"}`
		}
		add(transcript.Item{Kind: transcript.Call, Label: "call " + call, Text: input, Tool: tool})(t)
		add(transcript.Item{Kind: transcript.Result, Label: call, Text: filler(characters), Tool: tool})(t)
	}
}

// round is a reply that uses one tool.
func round(call string, characters int) part { return reply(use(call, characters)) }

// compacted records a compaction that added the parts, and kept the items from the one named tail.
func compacted(tail string, parts ...part) part {
	return func(t *transcript.Transcript) {
		from := len(t.Items)
		together(parts...)(t)
		kept := t.Items[from:]
		if start := slices.IndexFunc(t.Items, func(item *transcript.Item) bool { return item.Label == tail }); start >= 0 {
			kept = slices.Concat(kept, t.Items[start:from])
		}
		c := transcript.Compaction{Line: from + 1, From: from, To: len(t.Items)}
		for _, item := range kept {
			c.Entries = append(c.Entries, transcript.Entry{Item: item, Text: item.Text})
		}
		t.Compactions = append(t.Compactions, c)
	}
}

func oldSummary(text string) part {
	return add(transcript.Item{Kind: transcript.Summary, Label: text, Text: text})
}

var ciphertext = add(transcript.Item{Kind: transcript.Opaque, Label: "ciphertext", Sealed: 12_000})

var sharedCounter *bpe.Counter

func counter(tb testing.TB) *bpe.Counter {
	if sharedCounter == nil {
		sharedCounter = bpetest.Counter(tb, bpe.O200kBase)
	}
	return sharedCounter
}

func scaleOf(tb testing.TB, t *transcript.Transcript) *tokens.Scale {
	return tokens.NewScale(t, counter(tb), func(float64) {})
}

func inputAt(t *transcript.Transcript, scale *tokens.Scale, point transcript.Point, cut view.Cut) Input {
	cut.Window, cut.MaxOutput = cmp.Or(cut.Window, 200_000), cmp.Or(cut.MaxOutput, 32_000)
	context := t.Context(point)
	return Input{Name: "session.jsonl", Transcript: t, Point: point, Start: context, Estimator: scale.At(point, context), Cut: cut, Markdown: write.Handover("session.jsonl", t)}
}

// planOf reads settings such as "preset=remote keep_user_tokens=10".
func planOf(tb testing.TB, strategy, settings string) Plan {
	tb.Helper()
	choice := view.Choice{Strategy: strategy, Set: map[string]string{}}
	for _, setting := range strings.Fields(settings) {
		if key, value, _ := strings.Cut(setting, "="); key == "preset" {
			choice.Preset = value
		} else {
			choice.Set[key] = value
		}
	}
	plan, err := NewPlan(choice)
	if err != nil {
		tb.Fatal(err)
	}
	return plan
}

func mustRun(tb testing.TB, input Input, plan Plan) *Result {
	tb.Helper()
	result, err := Run(input, plan)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func (r *Result) last() Stage { return r.Stages[len(r.Stages)-1] }

// after is the stage that the step with the given id left.
func (r *Result) after(id string) Stage {
	return r.Stages[1+slices.IndexFunc(r.Trace.Steps, func(step view.Step) bool { return step.ID == id })]
}

func (r *Result) fact(name string) string {
	for _, step := range r.Trace.Steps {
		for _, fact := range step.Facts {
			if fact.Name == name {
				return fact.Value
			}
		}
	}
	return ""
}

// words is everything that the trace says.
func (r *Result) words() string {
	said := slices.Clone(r.Trace.Warnings)
	for _, step := range r.Trace.Steps {
		said = append(said, step.Note)
		for _, fact := range step.Facts {
			said = append(said, fact.Name+": "+fact.Value)
		}
	}
	return strings.Join(said, "\n")
}

// rule is a run, and what must hold of it. An empty expectation is not checked.
type rule struct {
	name           string
	in             *transcript.Transcript
	set            string
	window, output int

	trigger *view.Trigger
	step    string // after which the next four are checked, if not the last
	context string // its labels, in order and without calls
	fates   string // "label: fate" for each item, calls apart, that is not simply kept
	sends   string // text in the context, or in what the summariser is shown of it
	omits   string
	says    string // text in the trace
}

func fires(count, threshold int) *view.Trigger {
	return &view.Trigger{Count: count, Threshold: threshold, Fires: true}
}

func waits(count, threshold int) *view.Trigger {
	return &view.Trigger{Count: count, Threshold: threshold}
}

func check(t *testing.T, strategy string, rules []rule) {
	for _, r := range rules {
		t.Run(r.name, func(t *testing.T) {
			input := inputAt(r.in, scaleOf(t, r.in), r.in.End(), view.Cut{Window: r.window, MaxOutput: r.output})
			result := mustRun(t, input, planOf(t, strategy, r.set))
			checkAccounts(t, input, result)
			stage := result.last()
			if r.step != "" {
				stage = result.after(r.step)
			}
			context, fates, text := describe(stage)
			if r.trigger != nil && result.Trace.Trigger != *r.trigger {
				t.Errorf("trigger: got %+v, want %+v", result.Trace.Trigger, *r.trigger)
			}
			if r.context != "" && context != r.context {
				t.Errorf("context:\n got %s\nwant %s", context, r.context)
			}
			if r.fates != "" && fates != r.fates {
				t.Errorf("fates:\n got %s\nwant %s", fates, r.fates)
			}
			if !strings.Contains(text, r.sends) || r.omits != "" && strings.Contains(text, r.omits) {
				t.Errorf("want %.200q and not %q in:\n%.3000s", r.sends, r.omits, text)
			}
			if !strings.Contains(result.words(), r.says) {
				t.Errorf("the trace does not say %q:\n%s", r.says, result.words())
			}
		})
	}
}

const allKept = "all kept"

func describe(stage Stage) (context, fates, text string) {
	var labels, changed, texts []string
	for _, e := range stage.Entries {
		if texts = append(texts, e.Seen()); e.Item.Kind != transcript.Call {
			labels = append(labels, e.Item.Label)
		}
	}
	all := slices.Concat(stage.Entries, stage.Gone)
	slices.SortFunc(all, func(a, b Entry) int { return a.Item.ID - b.Item.ID })
	for _, e := range all {
		if e.Item.Kind != transcript.Call && e.Fate != view.Kept && e.Fate != view.Added {
			changed = append(changed, fmt.Sprintf("%s: %s", e.Item.Label, e.Fate))
		}
	}
	return strings.Join(labels, ", "), cmp.Or(strings.Join(changed, ", "), allKept), strings.Join(texts, "\n")
}
