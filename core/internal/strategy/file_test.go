package strategy_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy"
	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/transcript"
	"carryover/core/view"
)

func saved(t *testing.T, choice view.Choice) string {
	t.Helper()
	file, err := strategy.Save(choice)
	if err != nil {
		t.Fatal(err)
	}
	return string(file.Data)
}

func TestAVersion1FileKeepsItsMeaning(t *testing.T) {
	text, err := os.ReadFile("testdata/strategy-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	in := History(Sized(User("go"), 12_000), Round("grep a", 400), Round("read b", 400), Round("read c", 400), Round("read d", 8000))
	input := InputOf(t, in, view.Cut{Window: 6000})
	for _, file := range []string{string(text), saved(t, view.Choice{File: string(text)})} {
		result := MustRun(t, input, MustPlan(t, view.Choice{File: file}))
		context, fates, _ := Describe(LastStage(result))
		trace := result.Trace
		got := fmt.Sprint(trace.Strategy, " at ", trace.Trigger.Threshold, " to ", trace.Template, ": ", context, "; ", fates)
		if want := "cut-and-mask at 3000 to opencode: file reference, stand-in summary, read d; " +
			"go: summarised, grep a: summarised, read b: dropped, read c: summarised, read d: shortened"; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAFileIsWrittenAsVersion1(t *testing.T) {
	const want = `{
  "format": "carryover-strategy",
  "version": 1,
  "name": "my-masking",
  "trigger": "masking",
  "steps": [
    "inject-once",
    "masking/mask"
  ],
  "parameters": {
    "masking": {
      "trigger_percent": 80,
      "keep_results": 12000
    }
  },
  "template": "default"
}
`
	if got := saved(t, ChoiceOf("masking keep_results=12k inject_once=on")); got != want {
		t.Errorf("got %s", got)
	}
}

func TestASavedFileGivesExactlyItsColumnsResult(t *testing.T) {
	choices := []view.Choice{
		{
			Strategy: "codex", Set: map[string]string{"keep_user_tokens": "300", "inject_once": "on"},
			Template: "claude-code", TemplateText: "Write:\n## <Goal>\n## Next Move",
		},
		{Strategy: "oh-my-opencode", Set: map[string]string{"preemptive_compaction_threshold": "77.5%"}, Configs: []view.Config{
			{Text: `{"experimental": {"dcp_for_compaction": true, "dynamic_context_pruning": {"protected_tools": ["read"]}}}`},
		}},
	}
	for _, s := range strategy.All {
		for _, preset := range s.Presets {
			choices = append(choices, view.Choice{Strategy: s.ID, Preset: preset.ID})
		}
	}
	for _, path := range SamplePaths(t) {
		in := MustRead(t, path)
		input := InputOf(t, in, view.Cut{Window: 64_000})
		for _, choice := range choices {
			file := saved(t, choice)
			column, loaded := MustPlan(t, choice), MustPlan(t, view.Choice{File: file})
			loaded.Name = column.Name // it is in the Markdown, which a budget counts
			want, got := MustRun(t, input, column), MustRun(t, input, loaded)
			if !reflect.DeepEqual(got.Stages, want.Stages) || got.Trace.Trigger != want.Trace.Trigger ||
				!reflect.DeepEqual(got.Trace.Parameters, want.Trace.Parameters) {
				t.Errorf("%s: the file of %s %s gives another result", path, choice.Strategy, choice.Preset)
			}
			if again := saved(t, view.Choice{File: file}); again != file {
				t.Errorf("saved again, %s became %s", file, again)
			}
		}
	}
}

// stepNames is every step that a file can list.
func stepNames() []string {
	var names []string
	for _, s := range strategy.All {
		names = append(names, s.Describe().Steps...)
	}
	return names
}

func fileOf(fields string) string {
	return `{"format": "carryover-strategy", "version": 1,` + "\n" + fields + "}"
}

func TestAMistakeInAFileIsNamedWithTheValidChoices(t *testing.T) {
	steps := func(names ...string) string {
		return fileOf(`"trigger": "codex", "steps": [` + "\n\"" + strings.Join(names, "\",\n\"") + `"]`)
	}
	with := func(fields string) string {
		return fileOf(`"trigger": "codex", "steps": ["codex/cut"],` + "\n" + fields)
	}
	for file, want := range map[string]string{
		steps("codex/cut", "codex/chop"): `mine.json: line 4: unknown step "codex/chop": ` +
			`choose one of codex/cut, codex/request,`,
		steps("tail"):                   `unknown step "tail": choose one of claude-code/tail, opencode/tail,`,
		steps("shred"):                  strings.Join(stepNames(), ", "),
		steps("notice"):                 "comes with the trigger",
		steps("codex/cut", "codex/cut"): "line 4: codex/cut is listed twice",
		steps("codex/replace", "codex/keep"): "line 4: codex/keep prepares for the step that replaces the history, " +
			"so it must come before codex/replace",
		steps("opencode/tail"):                                     "add one, such as opencode/summarise",
		steps("opencode/continue", "codex/replace"):                "must come after codex/replace",
		steps("codex/cut", "inject-once"):                          "must be the first step",
		fileOf(`"trigger": "aider", "steps": []`):                  `line 2: unknown trigger "aider": choose one of claude-code, codex,`,
		fileOf(`"trigger": "codex", "steps": []`):                  "steps is empty",
		fileOf(`"trigger": "codex", "steps": [{"id": "cut"}]`):     "steps must hold names in quotes",
		fileOf(`"trigger": "codex"`):                               `lacks the field "steps"`,
		with(`"step": 1`):                                          `line 3: unknown field "step": choose one of format, version, name,`,
		with(`"Template": "codex"`):                                `write the field "Template" as "template"`,
		with(`"steps": []`):                                        `has "steps" twice`,
		with(`"template": "haiku"`):                                "choose one of default, claude-code,",
		with(`"name": "../x"`):                                     "name must be up to 40 letters",
		with(`"parameters": {"buffer": 1}`):                        `unknown group of parameters "buffer": choose one of claude-code,`,
		with(`"parameters": {"codex": {"buffer": 1}}`):             `unknown codex parameter "buffer": choose one of trigger_percent,`,
		with(`"parameters": {"codex": {"trigger_percent": 96}}`):   "line 3: trigger_percent must be a whole number from 1 to 95, not 96",
		with(`"parameters": {"codex": {"remote": "no"}}`):          "remote must be true or false, with no quotes",
		with(`"name" "x"`):                                         "line 3, column 8",
		`{"format": "carryover-strategy", "version": 2, "new": 1}`: "unknown version 2: this release reads version 1",
		`{"experimental": {}}`:                                     "it is no strategy file",
	} {
		if _, err := strategy.NewPlan(view.Choice{Strategy: "mine.json", File: file}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", file, err, want)
		}
	}
}

func randomFile(random *rand.Rand) string {
	all := stepNames()
	var names, groups []string
	for _, at := range random.Perm(len(all))[:1+random.IntN(7)] {
		names = append(names, all[at])
	}
	for _, s := range strategy.All {
		var values []string
		for _, p := range s.Parameters {
			if random.IntN(4) == 0 {
				values = append(values, fmt.Sprintf("%q: %s", p.Key, compact.WriteValue(p, []float64{p.Min, p.Max}[random.IntN(2)])))
			}
		}
		groups = append(groups, fmt.Sprintf("%q: {%s}", s.ID, strings.Join(values, ", ")))
	}
	return fileOf(fmt.Sprintf(`"trigger": %q, "steps": ["%s"], "parameters": {%s}`,
		strategy.All[random.IntN(len(strategy.All))].ID, strings.Join(names, `", "`), strings.Join(groups, ", ")))
}

func awkwardInputs(t *testing.T) []compact.Input {
	work := Together(Injected(transcript.Rules, "rules"), Injected(transcript.Skill, "skill"),
		OneMessage(Sized(User("one"), 900), Image("a.png")),
		Reply(Thinking("hm", 40), Use("bash a", 4000), Use("grep b", 900)),
		Failing(Round("bash a", 4000)), Round("edit c", 90), Answer("a"), Turn("two", 500))
	var inputs []compact.Input
	for _, in := range []*transcript.Transcript{
		History(User("alone")),
		History(work, User("three"), Round("read c", 4000), Usage(9000)),
		History(work, Compacted("two", Injected(transcript.Marker, "marker"), OldSummary("so far")), Round("read c", 900), User("waiting")),
		History(Compacted("", Ciphertext), work, Unanswered("bash z"), User("hello?"), Refused("Invalid `signature` in `thinking` block")),
	} {
		for _, window := range []int{1500, 10_000, 200_000} {
			inputs = append(inputs, InputOf(t, in, view.Cut{Window: window, MaxOutput: 500}))
		}
	}
	return inputs
}

// Whatever passes the checks must run, at one cut and in a replay, and account for every item.
func TestNoOrderOfStepsBreaksTheRunner(t *testing.T) {
	inputs, random := awkwardInputs(t), rand.New(rand.NewPCG(1, 2))
	for ran := 0; ran < 600; {
		file := randomFile(random)
		plan, err := strategy.NewPlan(view.Choice{File: file})
		if err != nil {
			continue
		}
		ran++
		input := inputs[random.IntN(len(inputs))]
		func() {
			defer func() {
				if cause := recover(); cause != nil || t.Failed() {
					t.Fatalf("%v, with %s", cause, file)
				}
			}()
			result, err := compact.Run(input, plan)
			if err == nil {
				CheckAccounts(t, input, result)
				err = replay(input, plan)
			}
			// Two agents' marks can part a call from its result, which only the run can tell.
			if err != nil && !strings.Contains(err.Error(), "without its") {
				t.Error(err)
			}
		}()
	}
}

// replay feeds an input's context to a plan, which compacts it after each result and answer.
func replay(input compact.Input, plan compact.Plan) error {
	live := compact.NewLive(input, plan)
	for i, e := range input.Start {
		live.Point.Items = e.Item.ID + 1
		live.Append(e)
		sameRequest := func(later transcript.Entry) bool { return later.Item.Request == e.Item.Request }
		if slices.ContainsFunc(input.Start[i+1:], sameRequest) && e.Item.Request >= 0 {
			continue
		}
		live.Fires()
		if _, err := live.Compact(); err != nil {
			return err
		}
	}
	return nil
}
