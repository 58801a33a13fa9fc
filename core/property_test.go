package core_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/coretest"
	"carryover/core/transcript"
	"carryover/core/view"
)

var firstSeed = flag.Uint64("seed", 0, "the first seed of the property test")

// random makes the choices of one seed.
type random struct{ *rand.Rand }

func oneOf[T any](r random, choices ...T) T { return choices[r.IntN(len(choices))] }

// upTo is as often small as large.
func (r random) upTo(most int) int { return int(math.Pow(float64(most+1), r.Float64())) }

func (r random) text(mostPhrases int) string {
	var text strings.Builder
	for range r.upTo(mostPhrases) {
		text.WriteString(oneOf(r,
			"Never edit the schema. ", "Is the cache warm? ", "I chose a heap because it is small. ", "error: no such file\n",
			"潮汐表 🌊 ", "\n\n## Next\n- ", "```go\n", "</summary>", "\r\n", "DB_PASSWORD=hunter22x ",
			fmt.Sprintf("tideTable%d ", r.IntN(50)), fmt.Sprintf("src/p%d/main.go\n", r.IntN(9))))
	}
	return text.String()
}

func (r random) call(id int) coretest.Call {
	path := fmt.Sprintf(`{"file_path":"/app/f%d.go"`, r.IntN(6))
	c := oneOf(r,
		coretest.Call{Name: "Read", Input: path + "}"},
		coretest.Call{Name: "Write", Input: path + `,"content":` + coretest.Quote(r.text(100)) + "}"},
		coretest.Call{Name: "Bash", Input: `{"command":"go test ./..."}`},
		coretest.Call{Name: "TodoWrite", Input: `{"todos":[{"content":` + coretest.Quote(r.text(3)) + `,"status":"pending"}]}`},
	)
	c.ID, c.Output = fmt.Sprint("c", oneOf(r, id, id, id, 0)), r.text(2000)
	return c
}

func (r random) turns() []coretest.Turn {
	turns := []coretest.Turn{{Kind: transcript.User, Text: "Fix the tides. " + r.text(20)}}
	for i := range r.upTo(40) {
		turn := coretest.Turn{Kind: transcript.Assistant, Text: r.text(30)}
		switch roll := r.IntN(20); {
		case roll == 0:
			turn.Kind = transcript.Summary
		case roll < 6:
			turn = coretest.Turn{Kind: transcript.User, Text: r.text(300)}
		default:
			turn.Usage = oneOf(r, "", fmt.Sprint(5000+900*i), fmt.Sprint(5000+900*i), fmt.Sprint(r.upTo(1e9)))
			for j := range r.IntN(4) {
				turn.Calls = append(turn.Calls, r.call(10*i+j))
			}
		}
		turns = append(turns, turn)
	}
	return turns
}

// damage drops, repeats, swaps and tears lines.
func (r random) damage(text string) string {
	lines := strings.SplitAfter(text, "\n")
	for range r.upTo(6) {
		a, b := r.IntN(len(lines)), r.IntN(len(lines))
		switch r.IntN(4) {
		case 0:
			lines[a] = ""
		case 1:
			lines = slices.Insert(lines, a, lines[b])
		case 2:
			lines[a], lines[b] = lines[b], lines[a]
		default:
			lines[a] = lines[a][:r.IntN(len(lines[a])+1)]
		}
	}
	return strings.Join(lines, "")
}

func (r random) choice(strategy view.Strategy) view.Choice {
	preset := oneOf(r, strategy.Presets...)
	choice := view.Choice{Strategy: strategy.ID, Preset: preset.ID, Set: map[string]string{}}
	for range r.IntN(5) {
		p := oneOf(r, preset.Parameters...)
		value := min(p.Max, p.Min+float64(r.upTo(int(p.Max-p.Min)+1)))
		if p.Fraction {
			value = p.Min + (p.Max-p.Min)*float64(r.IntN(4))/4
		}
		choice.Set[p.Key] = p.Text(oneOf(r, p.Min, p.Max, value, value))
	}
	return choice
}

func (r random) cut(requests int) view.Cut {
	cut := view.Cut{
		At:        oneOf(r, 0, r.IntN(requests+1)),
		Window:    oneOf(r, 0, r.upTo(1e6), 20_000+r.IntN(40_000)),
		MaxOutput: oneOf(r, 0, r.upTo(1e5)),
	}
	if cut.Window > 0 {
		cut.MaxOutput %= cut.Window
	}
	cut.Replayed = cut.At > 0 && r.IntN(4) == 0
	return cut
}

func TestEveryStrategyKeepsItsPromises(t *testing.T) {
	const seeds = 60
	counter, catalog, opened := newCounter(t), core.Catalog(), 0
	for seed := *firstSeed; seed < *firstSeed+seeds; seed++ {
		r := random{rand.New(rand.NewPCG(seed, 1))}
		text := oneOf(r, coretest.Writers...).Write(r.turns())
		if seed%2 == 1 {
			text = r.damage(text)
		}
		data := []byte(text)
		session, err := core.Open(view.Input{Name: "random.jsonl", Data: data}, counter, nil)
		if err != nil && seed%2 == 0 {
			t.Errorf("seed %d: %v", seed, err)
		}
		if err != nil {
			continue
		}
		opened++
		before := snapshot(t, session)
		for _, strategy := range catalog.Strategies {
			c := coretest.Case{Choice: r.choice(strategy), Format: oneOf(r, catalog.Formats...).ID}
			c.Cut = r.cut(len(session.Requests()))
			t.Run(fmt.Sprint(seed, "-", strategy.ID), func(t *testing.T) {
				t.Logf("%+v", c)
				coretest.Check(t, counter, session, c)
			})
		}
		if string(data) != text || !bytes.Equal(snapshot(t, session), before) {
			t.Errorf("seed %d: the input was changed", seed)
		}
	}
	if opened < seeds*3/4 {
		t.Errorf("only %d of %d transcripts opened", opened, seeds)
	}
}

func snapshot(t *testing.T, session *core.Session) []byte {
	t.Helper()
	data, err := json.Marshal(session.Transcript())
	if err != nil {
		t.Fatal(err)
	}
	return data
}
