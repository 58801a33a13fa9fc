//go:build eval

package eval_test

import (
	"path"
	"slices"
	"sort"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/facts"
	"carryover/core/internal/sharedtest"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

const (
	callsAhead = 30
	evenCuts   = 8
)

// trial is a transcript cut at one place.
type trial struct {
	session *core.Session
	cut     view.Cut
	past    []*transcript.Item
	needed  map[string]bool
	summary string // the readable one that was recorded there
}

func textOf(item *transcript.Item) string {
	if item.Kind == transcript.Call {
		return facts.InputText(item.Text)
	}
	return item.Text
}

func namesIn(text string) map[string]bool {
	names := map[string]bool{}
	for name := range prose.Names(text) {
		names[name] = true
	}
	return names
}

func (ev evaluator) trials(file string) []trial {
	session := ev.open(file, ev.read(file))
	t := session.Transcript()
	firstSeen := map[string]int{}
	for _, item := range slices.Backward(t.Items) {
		for name := range prose.Names(textOf(item)) {
			if item.Topic != transcript.Setup && item.Topic != transcript.Toolset {
				firstSeen[name] = item.ID
			}
		}
	}
	cuts := map[int]*transcript.Compaction{}
	for i := 1; i <= evenCuts && len(t.Requests) > 0; i++ {
		cuts[1+i*len(t.Requests)/(evenCuts+1)] = nil
	}
	for i, c := range session.Overview().Compactions {
		if !c.Partial && t.Compactions[i].From > 0 {
			cuts[c.Request] = &t.Compactions[i]
		}
	}

	var trials []trial
	for at, request := range t.Requests {
		recorded, wanted := cuts[at+1]
		if !wanted {
			continue
		}
		x := trial{session: session, cut: view.Cut{At: at + 1}, past: t.Items[:request.Sent.Items], needed: map[string]bool{}}
		if recorded != nil {
			x.past, x.summary = t.Items[:recorded.From], summaryIn(t.Items[recorded.From:recorded.To])
		}
		isNoCall := func(item *transcript.Item) bool { return item.Kind != transcript.Call }
		calls := slices.DeleteFunc(slices.Clone(t.Items[request.Sent.Items:]), isNoCall)
		for _, call := range calls[:min(len(calls), callsAhead)] {
			for name := range prose.Names(textOf(call)) {
				if firstSeen[name] < len(x.past) {
					x.needed[name] = true
				}
			}
		}
		if len(x.needed) > 0 {
			trials = append(trials, x)
		}
	}
	return trials
}

// plainTail is the end of the past's text, in so many tokens.
func (ev evaluator) plainTail(x trial, tokens int) string {
	var all strings.Builder
	for _, item := range x.past {
		all.WriteString(textOf(item) + "\n")
	}
	text := clip.Tail(all.String(), 8*tokens)
	return text[sort.Search(len(text), func(from int) bool { return ev.counter.Count(text[from:]) <= tokens }):]
}

// checkPromises counts what every state promises besides names.
func (ev evaluator) checkPromises(promises *table, x trial, budget int, state string) {
	check := func(promise string, kept bool) {
		if promises.row(promise).count(kept); !kept {
			ev.miss("%s --at %d --budget %d: broken: %s", x.session.Overview().Name, x.cut.At, budget, promise)
		}
	}
	latest, namesEdited := "", true
	for _, item := range x.past {
		if item.Kind == transcript.User {
			latest, _, _ = strings.Cut(clip.Head(prose.Typed(item.Text), 80), "\n")
		}
		if item.Kind == transcript.Result && item.Tool.Class == transcript.EditTool && !item.Failed {
			namesEdited = namesEdited && !slices.ContainsFunc(item.Tool.Paths, func(p string) bool { return !strings.Contains(state, path.Base(p)) })
		}
	}
	if word, _, _ := strings.Cut(latest, " "); strings.HasPrefix(latest, "/") {
		latest = word // its arguments are in a tag of their own
	}
	check("Keeps to its budget", ev.counter.Count(state) <= budget)
	check("Names each edited file", namesEdited)
	check("Has the latest prompt's opening", strings.Contains(oneLine(state), oneLine(latest)))
	check("Is at most a quarter index", 4*ev.counter.Count(sections(ev.notes(state), "index")) <= ev.counter.Count(state))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// files lists the half's transcripts. Those with held-out labels are held out, and all others were open to tuning.
func (ev evaluator) files() []string {
	held := ev.labels(heldOut)
	all := slices.Concat(sharedtest.Glob(ev, "corpus/*/*"), sharedtest.Glob(ev, "compacted/*.jsonl"))
	return slices.DeleteFunc(all, func(file string) bool {
		return slices.ContainsFunc(held, func(c *labelled) bool { return c.path == file }) != (ev.half == heldOut)
	})
}

func TestNamesNeededNext(t *testing.T) {
	eachHalf(t, func(ev evaluator) {
		var everywhere, recorded, promises table
		for _, file := range ev.files() {
			for _, x := range ev.trials(file) {
				add := func(t *table, row, text string) {
					s, names := t.sized(row, ev.counter.Count(text)), namesIn(facts.Unescaped(text))
					for name := range x.needed {
						s.count(names[name])
					}
				}
				compare := func(t *table, size string, budget int) {
					state := ev.state(x.session, x.cut, budget)
					ev.checkPromises(&promises, x, budget, state)
					add(t, "`carryover` "+size, state)
					add(t, "A plain tail "+size, ev.plainTail(x, budget))
				}
				compare(&everywhere, "within 2,000", 2000)
				compare(&everywhere, "within 8,000", fullBudget)
				for _, strategy := range core.Catalog().Strategies {
					add(&everywhere, "`"+strategy.ID+"` by its defaults", ev.export(x.session, x.cut, view.Choice{Strategy: strategy.ID}, "markdown"))
				}
				if x.summary != "" {
					add(&recorded, "The real summary", x.summary)
					compare(&recorded, "at its size", ev.counter.Count(x.summary))
				}
			}
		}
		ev.print(&everywhere, "Names at every cut", "Held")
		ev.print(&recorded, "Names at real compactions", "Held")
		ev.target(recorded.row("`carryover` at its size").atLeast(70, 100), "the state holds 70% of the names at the real summaries' size")
		ev.print(&promises, "At those cuts and sizes", "States")
		if slices.ContainsFunc(promises.scores, func(s *score) bool { return s.held < s.of }) {
			ev.Error("some states break a promise")
		}
	})
}
