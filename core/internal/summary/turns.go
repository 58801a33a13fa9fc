package summary

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/facts/directive"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// promptLength is how many characters of a message of the user's are listed.
const promptLength = 400

// addTurns lists the user's requests and the agent's closing reports, and says where the latest request stood.
func (d *draft) addTurns(hasGoal bool) {
	turns := d.Facts.Turns(d.Items)
	var said transcript.Entry    // last, since the latest request
	var requests, calls []string // calls since then
	previous, fromStart := d.latest, true
	for _, e := range d.Seen {
		switch tool := e.Item.Tool; {
		case e.Item.Kind == transcript.Summary || e.Item.Kind == transcript.Opaque:
			fromStart = len(requests) > 0 // Codex keeps the old prompts ahead of it
		case strings.TrimSpace(e.Text) == "" && tool == nil:
		case e.Item.Kind == transcript.Assistant:
			said, calls = e, nil
		case e.Item.Kind == transcript.Call && tool.Class != transcript.PlanTool:
			calls = append(calls, fmt.Sprintf("%s `%s`", tool.Name, d.relative(clip.Line(tool.Target, 160))))
		case e.Item.IsPrompt() && turnOf(turns, e.Item).IsRequest():
			text := withoutPastes(prose.Typed(e.Text))
			if said.Item != nil && len(calls) == 0 {
				d.addReport(said, turnOf(turns, said.Item), e.Item, text)
			}
			requests = append(requests, inContext(e, text, said.Item, previous))
			if slices.ContainsFunc(d.Facts.StatedBy(e.Item), d.isCalledOff) {
				requests[len(requests)-1] = calledOff + requests[len(requests)-1]
			}
			said, calls, previous = transcript.Entry{}, nil, text
		}
	}
	if len(requests)+len(calls) > 0 || said.Item != nil {
		d.earlier[current] = nil
	}
	if text := d.quote(said, 1300); text != "" {
		d.add(current, lastSaid+text)
	}
	if len(calls) > 0 {
		d.add(current, lastCalls+strings.Join(calls[max(0, len(calls)-4):], "; "))
	}
	d.add(next, nextStep+d.nextMove(d.addRequests(requests, fromStart), said.Item, turns, hasGoal))
}

// addRequests picks out the first and the latest, which it returns. A heading that has those lists only the others.
func (d *draft) addRequests(requests []string, fromStart bool) string {
	latest, others := d.latest, requests
	if len(requests) > 0 {
		if latest != "" {
			d.earlier[prompts] = append(d.earlier[prompts], userMessage+bothEnds(latest, promptLength))
		}
		latest = requests[len(requests)-1]
		if fromStart && len(d.earlier[task]) == 0 {
			d.add(task, firstRequest+bothEnds(requests[0], 1200))
			others = others[1:]
		}
	}
	if len(others) > 0 || d.latest != "" {
		d.add(task, latestRequest+bothEnds(latest, 1200))
	}
	if d.template.pairs(task, prompts) {
		requests = others[:max(0, len(others)-1)]
	}
	for _, request := range requests {
		d.add(prompts, userMessage+bothEnds(request, promptLength))
	}
	return latest
}

// isCalledOff reports whether a fact is a goal that ended with none to take its place.
func (d *draft) isCalledOff(f *facts.Fact) bool {
	return f.Kind == view.GoalFact && f.Weight < facts.StatedGoal && f.Until < d.Items && len(d.Facts.Held(f.Until+1, view.GoalFact)) == 0
}

// turnOf finds the turn that an item belongs to. A prompt that starts none, such as a compaction's copy, has one to itself.
func turnOf(turns []*facts.Turn, item *transcript.Item) *facts.Turn {
	n := sort.Search(len(turns), func(i int) bool { return turns[i].Prompt != nil && turns[i].Prompt.ID > item.ID })
	if n == 0 || item.IsPrompt() && turns[n-1].Prompt != item {
		return &facts.Turn{Prompt: item}
	}
	return turns[n-1]
}

// inContext gives a terse prompt the question that it answers, or else the request before it.
func inContext(prompt transcript.Entry, text string, said *transcript.Item, previous string) string {
	const terse = 20
	if len(text) >= terse || strings.HasPrefix(text, "/") || prompt.Text != prompt.Item.Text {
		return text
	}
	if answer := facts.InContext(prompt.Item, said); answer != text || previous == "" {
		return answer
	}
	return text + " (after: " + clip.Line(previous, 200) + ")"
}

func (d *draft) nextMove(request string, said *transcript.Item, turns []*facts.Turn, hasGoal bool) string {
	answered := said != nil && said == turnOf(turns, said).Report()
	asks := func(f *facts.Fact) bool {
		return f.Kind == view.QuestionFact && f.Holds(d.Items) && prose.HasQuestion(f.Quote)
	}
	if answered && slices.ContainsFunc(d.Facts.StatedBy(said), asks) {
		return "wait for the user's answer to the agent's question."
	}
	for _, opening := range []string{planStarted, planOpen} {
		for _, line := range slices.Concat(d.earlier[plan], d.fresh[plan]) {
			if step, found := strings.CutPrefix(line, opening); found {
				return "go on with the plan: " + clip.Line(step, 240)
			}
		}
	}
	switch {
	case answered && hasGoal:
		return "go on towards the goal."
	case answered:
		return "ask what comes next: the latest request was answered."
	case request != "":
		return "finish the latest request: " + bothEnds(request, 200)
	}
	return "go on from where the work stood."
}

// addReport quotes how the agent closed a turn. If it told of edits, and the user's answer opens with a correction, it has failed.
func (d *draft) addReport(report transcript.Entry, turn *facts.Turn, answer *transcript.Item, typed string) {
	const bare = 20 // "Understood." reports nothing
	objects := func(f *facts.Fact) bool { return f.Kind == view.CorrectionFact && strings.HasPrefix(typed, f.Quote) }
	switch text := d.quote(report, 450); {
	case len(text) <= bare, slices.ContainsFunc(d.Facts.StatedBy(answer), func(f *facts.Fact) bool { return f.Kind == view.DeadEndFact }):
	case slices.ContainsFunc(d.Facts.StatedBy(answer), objects) && turn.Edits():
		d.add(failures, corrected+d.quote(report, 260)+" They said: “"+clip.Line(typed, 200)+"”")
	default:
		d.add(reports, reported+text)
	}
}

// quote gives the opening sentences of a message of the agent's, without those that have stopped being true.
func (d *draft) quote(said transcript.Entry, length int) string {
	var ended []ending
	for _, f := range d.Facts.StatedBy(said.Item) {
		if !f.Holds(d.Items) {
			ended = append(ended, d.endingOf(f))
		}
	}
	line := clip.Line(without(d.relative(clip.Head(said.Text, 4*length)), ended), length)
	if end := strings.LastIndex(line, ". "); strings.HasSuffix(line, "…") && end > len(line)/2 {
		return line[:end+1] + " …"
	}
	return line
}

// addNames lists what the agent most often wrote as code.
func (d *draft) addNames() {
	const most = 20
	mentions := map[string]int{}
	for _, e := range d.Seen {
		if e.Item.Kind != transcript.Assistant {
			continue
		}
		for line := range strings.Lines(clip.Head(e.Text, 6000)) {
			for _, name := range prose.CodeSpans(line) {
				mentions[d.relative(name)]++
			}
		}
	}
	names := slices.SortedFunc(maps.Keys(mentions), func(a, b string) int { return cmp.Or(mentions[b]-mentions[a], cmp.Compare(a, b)) })
	if len(names) > 0 {
		d.add(concepts, namesInUse+"`"+strings.Join(names[:min(len(names), most)], "`, `")+"`")
	}
}

// withoutPastes puts a note in place of each long stretch that the user did not type, such as a log.
func withoutPastes(prompt string) string {
	const longest = 300
	var out strings.Builder
	at := 0
	for _, paste := range directive.Pasted(prompt) {
		if body := strings.Trim(paste.In(prompt), "` \t\r\n"); len(body) > longest {
			first, _, _ := strings.Cut(body, "\n")
			fmt.Fprintf(&out, "%s[pasted, %s: %s]", prompt[at:paste.Start], view.Plural(1+strings.Count(body, "\n"), "line"), clip.Line(first, 120))
			at = paste.End
		}
	}
	return out.String() + prompt[at:]
}

// bothEnds shortens a prompt to one line of about so many characters. The
// question often comes last, after whatever was pasted.
func bothEnds(prompt string, length int) string {
	if len(prompt) > 8*length {
		prompt = clip.Head(prompt, 2*length) + " " + clip.Tail(prompt, 2*length)
	}
	line := strings.Join(strings.Fields(prompt), " ")
	if clip.Units(line) <= length {
		return line
	}
	return clip.Head(line, length*2/3) + " […] " + clip.Tail(line, length/3)
}
