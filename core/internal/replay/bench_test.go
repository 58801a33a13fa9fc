package replay

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy"
	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/transcript"
)

// tiled repeats the Codex sample until it has so many requests. Each copy has names of its own, and so its own facts.
func tiled(tb testing.TB, requests int) *transcript.Transcript {
	sample := MustRead(tb, filepath.Join(SampleFolder(), "codex.jsonl"))
	t := &transcript.Transcript{Model: sample.Model}
	for round := 0; len(t.Requests) < requests; round++ {
		rename := strings.NewReplacer("tillroll", fmt.Sprint("tillroll", round), "load", fmt.Sprint("load", round))
		tools, request := map[*transcript.Tool]*transcript.Tool{}, transcript.NoRequest
		for _, original := range sample.Items {
			item := *original
			if item.Carried || item.Kind == transcript.Summary || item.Kind == transcript.Opaque || round > 0 && item.Kind == transcript.System {
				continue
			}
			if item.FromModel() && item.Request != request {
				if len(t.Requests) == requests {
					break
				}
				request = item.Request
				After(0, Reply())(t)
			}
			if item.Tool != nil && tools[item.Tool] == nil {
				tool := *item.Tool
				tool.Target, tool.Paths = rename.Replace(tool.Target), strings.Fields(rename.Replace(strings.Join(tool.Paths, " ")))
				tools[item.Tool] = &tool
			}
			item.Tool, item.Text = tools[item.Tool], rename.Replace(item.Text)
			After(0, Add(item))(t)
		}
	}
	return t
}

// BenchmarkReplay runs every preset in a window of 200,000, with cost and loss. The facts are found
// beforehand, and reported as facts-ms. docs/accuracy.md says how to run it in WebAssembly.
func BenchmarkReplay(b *testing.B) {
	for _, requests := range []int{1000, 10_000} {
		in := tiled(b, requests)
		source := sourceOf(b, in, 200_000)
		started := time.Now()
		source.Audit.Facts(len(in.Items))
		source.Audit.Meter().Measure(len(in.Items), []compact.Entry{{Entry: transcript.Entry{Item: in.Items[len(in.Items)-1]}}}, nil, "")
		source.Audit.NameMeter()
		facts := time.Since(started)
		run := func(name string, plans ...string) {
			b.Run(fmt.Sprintf("%d/%s", requests, name), func(b *testing.B) {
				compactions := 0
				for b.Loop() {
					compactions = 0
					for _, plan := range plans {
						compactions += len(figuresOf(b, source, plan).Compactions)
					}
				}
				b.ReportMetric(float64(compactions), "compactions")
				b.ReportMetric(float64(facts.Milliseconds()), "facts-ms")
			})
		}
		run("six", "claude-code", "codex", "opencode", "oh-my-opencode", "masking", "sliding-window")
		for _, s := range strategy.All {
			for _, preset := range s.Presets {
				run(s.ID+":"+preset.ID, s.ID+" preset="+preset.ID)
			}
		}
	}
}
