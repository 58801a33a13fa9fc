//go:build eval

package eval_test

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

const (
	callsAhead = 30
	evenCuts   = 8
)

var budgets = []int{2000, 8000, 32_000}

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
	for name := range facts.Names(text) {
		names[name] = true
	}
	return names
}

func (ev evaluator) trials(file string) []trial {
	session := ev.openFile(file)
	t := session.Transcript()
	firstSeen := map[string]int{}
	for _, item := range slices.Backward(t.Items) {
		for name := range facts.Names(textOf(item)) {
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
			x.past = t.Items[:recorded.From]
			for _, item := range t.Items[recorded.From:recorded.To] {
				if item.Kind == transcript.Summary {
					x.summary = item.Text
				}
			}
		}
		isNoCall := func(item *transcript.Item) bool { return item.Kind != transcript.Call }
		calls := slices.DeleteFunc(slices.Clone(t.Items[request.Sent.Items:]), isNoCall)
		for _, call := range calls[:min(len(calls), callsAhead)] {
			for name := range facts.Names(textOf(call)) {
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

// table adds up, for each row, the needed names that its states held.
type table struct {
	evaluator
	order []string
	rows  map[string]*row
}

type row struct{ held, needed, cuts, tokens int }

func (r *row) share() float64 { return 100 * float64(r.held) / float64(r.needed) }

func (t *table) add(label string, x trial, state string) {
	if t.rows[label] == nil {
		t.order, t.rows[label] = append(t.order, label), &row{}
	}
	r, names := t.rows[label], namesIn(facts.Unescaped(state))
	r.needed, r.cuts, r.tokens = r.needed+len(x.needed), r.cuts+1, r.tokens+t.counter.Count(state)
	for name := range x.needed {
		if names[name] {
			r.held++
		}
	}
}

func (t *table) print(title string) {
	fmt.Printf("\n%s\n\n| State | Cuts | Mean tokens | Names needed | Held |\n|---|--:|--:|--:|--:|\n", title)
	for _, label := range t.order {
		r := t.rows[label]
		fmt.Printf("| %s | %d | %s | %s | %.0f%% |\n", label, r.cuts, view.Number(r.tokens/r.cuts), view.Number(r.needed), r.share())
	}
}

// handover makes the state, and holds it to what it promises besides names.
func (ev evaluator) handover(x trial, budget int) string {
	state := ev.export(x.session, x.cut, within(budget), "markdown")
	where := fmt.Sprintf("%s at request %d in %d tokens", x.session.Overview().Name, x.cut.At, budget)
	_, index, _ := strings.Cut(state, "\n## Index\n")
	index, _, _ = strings.Cut(index, "\n## ")
	if size := ev.counter.Count(state); size > budget || 4*ev.counter.Count(index) > size {
		ev.Errorf("%s: the state takes %d tokens, and its index %d", where, size, ev.counter.Count(index))
	}
	latest := ""
	for _, item := range x.past {
		if item.Kind == transcript.User {
			latest = strings.TrimSpace(clip.Head(prose.Typed(item.Text), 80))
		}
		if item.Kind == transcript.Result && item.Tool.Class == transcript.EditTool && !item.Failed {
			if at := slices.IndexFunc(item.Tool.Paths, func(name string) bool { return !strings.Contains(state, path.Base(name)) }); at >= 0 {
				ev.Errorf("%s: the edited %s is not named", where, item.Tool.Paths[at])
			}
		}
	}
	if word, _, _ := strings.Cut(latest, " "); strings.HasPrefix(latest, "/") {
		latest = word // its arguments are in a tag of their own
	}
	if !strings.Contains(state, latest) {
		ev.Errorf("%s: the latest prompt is missing", where)
	}
	return state
}

func (ev evaluator) measure(files []string) (all, recorded *table) {
	all, recorded = &table{evaluator: ev, rows: map[string]*row{}}, &table{evaluator: ev, rows: map[string]*row{}}
	for _, file := range files {
		for _, x := range ev.trials(file) {
			for _, budget := range budgets {
				state := ev.handover(x, budget)
				all.add("`carryover` within "+view.Number(budget), x, state)
				all.add("a plain tail of "+view.Number(budget), x, ev.plainTail(x, budget))
			}
			for _, strategy := range core.Catalog().Strategies {
				all.add("`"+strategy.ID+"`, by its defaults", x, ev.export(x.session, x.cut, view.Choice{Strategy: strategy.ID}, "markdown"))
			}
			if size := ev.counter.Count(x.summary); size > 0 {
				recorded.add("the recorded summary", x, x.summary)
				recorded.add("a plain tail", x, ev.plainTail(x, size))
				recorded.add("`carryover`", x, ev.handover(x, size))
			}
		}
	}
	return all, recorded
}

func TestNamesNeededNext(t *testing.T) {
	ev := newEvaluator(t)
	tuning, heldOut := ev.halves()
	for i, files := range [][]string{tuning, heldOut} {
		t.Run([]string{"tuning", "held-out"}[i], func(t *testing.T) {
			var names []string
			for _, file := range files {
				names = append(names, filepath.Base(file))
			}
			all, recorded := evaluator{t, ev.counter}.measure(files)
			all.print("At every cut of " + strings.Join(names, ", "))
			recorded.print("At the recorded compactions with a readable summary, in that summary's size")
			if share := recorded.rows["`carryover`"].share(); i == 1 && share < 70 {
				t.Errorf("at the recorded summaries' size it holds %.0f%%, under the target of 70%%", share)
			}
		})
	}
}
