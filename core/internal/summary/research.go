package summary

import (
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// gatherResearch takes the sources that were opened or cited, what the agent
// said it had found, and what it said was unknown or asked without an answer.
func (g *gatherer) gatherResearch(seen []transcript.Entry) {
	var asked []string // since the last prompt
	inputs := map[*transcript.Tool]string{}
	for _, e := range seen {
		switch tool := e.Item.Tool; {
		case e.Item.Kind == transcript.Call && tool.Class != transcript.EditTool:
			if inputs[tool] = e.Text; tool.Hosted {
				g.addSources(tool, e.Text)
			}
		case facts.HasOutcome(e) && !e.Item.Failed:
			g.addSources(tool, inputs[tool])
		case e.Item.IsPrompt():
			asked = nil
			g.addCited(e.Text)
		case e.Item.Kind == transcript.Assistant:
			g.addCited(e.Text)
			for _, sentence := range prose.Sentences(clip.Head(e.Text, 8000)) {
				switch words, line := prose.Spaced(sentence), g.relative(clip.Line(sentence, 320)); {
				case len(sentence) < 25 || strings.HasSuffix(sentence, ":") || prose.ContainsAny(words, narrationCues...):
				case strings.HasSuffix(sentence, "?"):
					asked = append(asked, line)
				case prose.ContainsAny(words, doubtCues...):
					g.add(questions, line)
				case prose.ContainsAny(words, findingCues...) && !facts.IsDecision(sentence):
					g.add(learned, line)
				}
			}
		}
	}
	g.fresh[questions] = append(g.fresh[questions], asked...)
}

var (
	narrationCues = []string{" let me ", " i'll ", " i'm checking", " i'm going"}
	doubtCues     = []string{
		" unclear", " not sure", " open question", " still unknown", " don't know", " do not know", " not yet known",
		" unverified", " could not verify", " couldn't verify", " could not confirm", " couldn't confirm",
		" to be decided", " undecided",
	}
	findingCues = []string{
		" found that", " i found", " shows ", " showed ", " confirms ", " confirmed ", " suggests ", " measured ", " means ", "% ",
		" according to", " says ", " states ", " reports ",
	}
)

func (g *gatherer) addSources(tool *transcript.Tool, input string) {
	if tool.Class == transcript.ShellTool && !prose.ContainsAny(tool.Target, "curl ", "wget ") {
		return
	}
	for _, address := range addressesIn(clip.Head(input, 2000)) {
		g.add(sources, "Opened "+address)
	}
	if query := gjson.Get(input, "query").Str; query != "" && strings.Contains(strings.ToLower(tool.Name), "web") {
		g.add(sources, "Searched the web for “"+clip.Line(query, 160)+"”")
	}
}

func (g *gatherer) addCited(text string) {
	for _, address := range addressesIn(clip.Head(text, 8000)) {
		if !hasPort(address) {
			g.add(sources, "Cited "+address)
		}
	}
}
