package summary

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pathname"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// gatherer collects the lines that each slot could hold, oldest first.
type gatherer struct {
	fresh, earlier [slots][]string
	template       *Template
	directory      string
	attempts       []attempt
	rejected       map[*transcript.Item]string // replies, with the user's words
	snippets       []snippet

	first, latest             string // the user's requests; latest is empty if it is the first
	firstPrompt, latestPrompt int    // their places among the fresh prompts, counted from 1

	files   map[string]fileUse
	touches int
}

type fileUse struct{ edits, last int }

func (g *gatherer) add(s slot, line string) { g.fresh[s] = append(g.fresh[s], line) }

func (g *gatherer) touch(path string, edits int) {
	g.touches++
	g.files[path] = fileUse{edits: g.files[path].edits + edits, last: g.touches}
}

func (g *gatherer) relative(text string) string { return pathname.Relative(text, g.directory) }

func gather(template *Template, seen []transcript.Entry, directory string) *gatherer {
	g := &gatherer{template: template, directory: directory, files: map[string]fileUse{}}
	g.readEarlier(Previous(seen))
	if slices.ContainsFunc(seen, func(e transcript.Entry) bool { return e.Item.Kind == transcript.Opaque }) {
		g.add(background, "Work before this was in an encrypted summary, which could not be read.")
	}
	if template.Accumulates() {
		g.findRejections(seen)
	}
	g.gatherPrompts(seen)
	g.gatherReplies(seen)
	g.gatherFiles(seen)
	g.gatherFailures(seen)
	g.gatherState(seen, g.gatherPlan(seen))
	for _, extra := range []struct {
		wanted bool
		gather func([]transcript.Entry)
	}{
		{template.has(attempts), g.gatherAttempts},
		{template.has(agreed), g.gatherAgreedPlan},
		{template.has(code), g.gatherCode},
		{template.has(settled), g.gatherSettled},
		{template.has(environment), g.gatherEnvironment},
		{template.has(sources) || template.has(learned) || template.has(questions), g.gatherResearch},
	} {
		if extra.wanted {
			extra.gather(seen)
		}
	}
	if template.pairs(task, prompts) {
		g.omitRequestsFromPrompts()
	}
	return g
}

// gatherReplies takes decisions from the agent's commentary, and what was done
// from the answers that ended its turns.
func (g *gatherer) gatherReplies(seen []transcript.Entry) {
	mentions := map[string]int{}
	answer, turnStart := "", 0 // the number of decisions before this turn
	for i, e := range seen {
		if e.Item.IsPrompt() {
			turnStart = len(g.fresh[decisions])
		}
		switch {
		case g.rejected[e.Item] != "": // it is a failed approach now, and so is what the turn chose
			isChoice := func(decision string) bool { return strings.Contains(decision, " instead") }
			kept := slices.DeleteFunc(g.fresh[decisions][turnStart:], isChoice)
			answer, g.fresh[decisions] = "", g.fresh[decisions][:turnStart+len(kept)]
		case e.Item.Kind == transcript.Assistant:
			answer = e.Text
			for _, sentence := range prose.Sentences(clip.Head(e.Text, 6000)) {
				if facts.IsDecision(sentence) && (!g.template.Accumulates() || !announcesWork(sentence)) {
					g.add(decisions, g.relative(clip.Line(sentence, 320)))
				}
				for _, name := range prose.CodeSpans(sentence) {
					mentions[g.relative(name)]++
				}
			}
		case e.Item.Kind == transcript.Call:
			answer = ""
		case answer != "" && isRequest(seen, i):
			const bare = 50 // a handover has no room for "Understood."
			if said := prose.Sentences(clip.Head(answer, 2000)); len(said) > 0 && (len(answer) > bare || !g.template.Accumulates()) {
				g.add(done, reported+wholeSentences(g.relative(strings.Join(said, " ")), 450))
			}
			answer = ""
		}
	}
	names := slices.SortedFunc(maps.Keys(mentions), func(a, b string) int { return cmp.Or(mentions[b]-mentions[a], cmp.Compare(a, b)) })
	if len(names) > 0 {
		g.add(concepts, namesInUse+"`"+strings.Join(names[:min(len(names), 20)], "`, `")+"`")
	}
}

// announcesWork reports whether a sentence is narration, which a handover leaves out even if it names a choice.
func announcesWork(sentence string) bool {
	words := prose.Spaced(sentence)
	return prose.ContainsAny(words, " i'm ", " i'll ") && !prose.ContainsAny(words, " because ", " going with ")
}

// wholeSentences shortens text, at the end of a sentence where one is near.
func wholeSentences(text string, length int) string {
	line := clip.Line(text, length)
	if end := strings.LastIndex(line, ". "); strings.HasSuffix(line, "…") && end > len(line)/2 {
		return line[:end+1] + " …"
	}
	return line
}

func (g *gatherer) gatherFiles(seen []transcript.Entry) {
	for _, touch := range facts.Touches(seen) {
		edits := 0
		if touch.Changed {
			edits = 1
		}
		g.touch(clip.Line(g.relative(touch.Path), 300), edits)
	}
	for _, path := range slices.SortedFunc(maps.Keys(g.files), func(a, b string) int { return g.files[a].last - g.files[b].last }) {
		switch edits := g.files[path].edits; edits {
		case 0:
			g.add(read, readFile+path+"`")
		case 1:
			g.add(changed, changedFile+path+"` (1 edit)")
		default:
			g.add(changed, fmt.Sprintf("%s%s` (%d edits)", changedFile, path, edits))
		}
	}
}

// gatherState says where the latest request stood, and what would come next.
func (g *gatherer) gatherState(seen []transcript.Entry, open []string) {
	said, answered, movedOn := "", false, false
	var calls []string // since then
	for i, e := range seen {
		switch tool := e.Item.Tool; {
		case isRequest(seen, i):
			said, calls, answered, movedOn = "", nil, false, true
		case e.Item.Kind == transcript.Assistant:
			said, calls, answered, movedOn = e.Text, nil, true, true
		case e.Item.Kind == transcript.Call:
			if answered = false; tool.Class != transcript.PlanTool {
				calls, movedOn = append(calls, fmt.Sprintf("%s `%s`", tool.Name, g.relative(clip.Line(tool.Target, 160)))), true
			}
		}
	}
	if movedOn {
		g.earlier[current] = nil
	}
	if said != "" {
		g.add(current, lastSaid+wholeSentences(g.relative(prose.Plain(clip.Head(said, 6000))), 1300))
	}
	if len(calls) > 0 {
		g.add(current, lastCalls+strings.Join(calls[max(0, len(calls)-4):], "; "))
	}

	switch request := cmp.Or(g.latest, g.first); {
	case len(open) > 0:
		g.add(next, nextStep+"go on with the plan: "+open[0])
	case answered:
		g.add(next, nextStep+"ask what comes next: the latest request was answered.")
	case request != "":
		g.add(next, nextStep+"finish the latest request: "+bothEnds(request, 200))
	default:
		g.add(next, nextStep+"go on from where the work stood.")
	}
}
