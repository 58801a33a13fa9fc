package summary

import (
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/facts/directive"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/markdown"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// isRequest reports whether an entry is something that the user asked of the
// model, and not a command that the harness ran itself, such as /model.
func isRequest(seen []transcript.Entry, i int) bool {
	if !seen[i].Item.IsPrompt() {
		return false
	}
	text := prose.Typed(seen[i].Text)
	if !strings.HasPrefix(text, "/") {
		return text != ""
	}
	return strings.ContainsAny(text, " \n") && (i+1 == len(seen) || !strings.HasPrefix(seen[i+1].Text, "<local-command-"))
}

// gatherPrompts lists the user's messages, and picks out the task and the standing instructions.
func (g *gatherer) gatherPrompts(seen []transcript.Entry) {
	const terse = 20
	g.recoverDirectives()
	hasTask, carried := len(g.earlier[task]) > 0, g.latest
	question, previous := "", g.latest // what a terse prompt may refer to
	for i, e := range seen {
		if e.Item.Kind == transcript.Assistant {
			question = e.Text
		}
		if !e.Item.IsPrompt() || strings.TrimSpace(e.Text) == "" {
			continue
		}
		text := withoutPastes(prose.Typed(e.Text))
		g.addDirectives(e.Text, question)
		request := text
		switch closing := prose.Sentences(clip.Tail(question, 400)); {
		case len(text) >= terse || strings.HasPrefix(text, "/"):
		case len(closing) > 0:
			request += " (answering: " + clip.Line(closing[len(closing)-1], 200) + ")"
			text = request
		case previous != "":
			request += " (after: " + clip.Line(previous, 200) + ")"
		}
		g.add(prompts, userMessage+bothEnds(text, 400))
		question, previous = "", text
		switch {
		case !isRequest(seen, i):
		case hasTask:
			g.latest, g.latestPrompt = request, len(g.fresh[prompts])
		default:
			g.add(task, firstRequest+bothEnds(request, 1200))
			hasTask, g.first, g.firstPrompt = true, request, len(g.fresh[prompts])
		}
	}
	if carried != "" && g.latestPrompt > 0 {
		g.earlier[prompts] = append(g.earlier[prompts], userMessage+bothEnds(carried, 400))
	}
	if g.latest != "" {
		g.add(task, latestRequest+bothEnds(g.latest, 1200))
	}
}

// omitRequestsFromPrompts is for a heading that covers both, where they would read twice.
func (g *gatherer) omitRequestsFromPrompts() {
	for _, place := range []int{g.latestPrompt, g.firstPrompt} {
		if place > 0 {
			g.fresh[prompts] = slices.Delete(g.fresh[prompts], place-1, place)
		}
	}
}

// withoutPastes puts a note in place of each long fenced block, such as a log.
func withoutPastes(prompt string) string {
	const longest = 300
	parts := strings.Split(prompt, markdown.Backticks)
	for i := 1; i < len(parts); i += 2 {
		_, body, _ := strings.Cut(parts[i], "\n")
		if body = strings.TrimSpace(body); len(body) > longest {
			first, _, _ := strings.Cut(body, "\n")
			parts[i] = fmt.Sprintf("\n%s [pasted: %d lines]\n", clip.Line(first, 120), 1+strings.Count(body, "\n"))
		}
	}
	return strings.Join(parts, markdown.Backticks)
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

// What may follow a directive's own words.
const afterReply, fromSummary = " (after the agent said: ", " (as an earlier summary gave it)"

var directiveNotes = []string{afterReply, fromSummary}

// addDirectives quotes a prompt's standing instructions and corrections. In a
// handover, a correction comes with the start of the reply that it corrects.
func (g *gatherer) addDirectives(prompt, reply string) {
	const scanned = 20_000 // characters from each end: the middle of a longer prompt is pasted
	if len(prompt) > 6*scanned {
		prompt = clip.Head(prompt, scanned) + "\n\n" + clip.Tail(prompt, scanned)
	}
	for _, span := range directive.Find(prompt) {
		words := clip.Line(span.In(prompt), 1000)
		if strings.HasSuffix(words, ":**") || strings.HasPrefix(words, "Focus on") {
			continue // a pasted heading, or the brief of one task
		}
		line := userDirective + "“" + words + "”"
		if span.Correction && reply != "" && g.template.Accumulates() {
			line += afterReply + g.relative(wholeSentences(prose.Plain(clip.Head(reply, 600)), 140)) + ")"
		}
		g.add(directives, line)
	}
}

// recoverDirectives looks for directives among the user's messages, where an earlier summary kept no list of them.
func (g *gatherer) recoverDirectives() {
	if len(g.earlier[directives]) > 0 || !g.template.Accumulates() {
		return
	}
	for _, line := range g.earlier[prompts] {
		message := wordingOf(line)
		for _, span := range directive.Find(message) {
			if !strings.HasPrefix(line, userMessage) {
				g.earlier[directives] = append(g.earlier[directives], "“"+span.In(message)+"”"+fromSummary)
			}
		}
	}
}
