package summary

import (
	"regexp"
	"strconv"
	"strings"

	"carryover/core/internal/reference"
	"carryover/core/internal/text/prose"
)

// ownLines sorts the lines of an earlier stand-in back into their slots, as one
// heading can cover several.
var ownLines = map[string]slot{
	firstRequest: task, userMessage: prompts, userDirective: directives, reported: done,
	planDone: done, planStarted: plan, planOpen: plan, agreedPlan: agreed, planSteps: planCounts,
	failedCall: failures, lastFailure: blocked, lastSaid: current, lastCalls: current, nextStep: next,
	namesInUse: concepts, readFile: read, addressUsed: environment, credentialKept: environment,
}

// fallbacks say where an earlier summary's lines go if the template has no place for their slot.
var fallbacks = map[slot]slot{
	attempts: failures, settled: decisions, learned: decisions, agreed: plan,
	environment: background, sources: background, questions: background,
}

var ownChange = regexp.MustCompile("^" + changedFile + "(.+)` \\((\\d+) edits?\\)$")

// readEarlier splits an earlier summary by its headings.
func (g *gatherer) readEarlier(text string) {
	caption := ""
	for _, b := range outlineOf(text, g.template).blocks {
		switch {
		case b.code != nil:
			b.code.caption = caption
			g.snippets = append(g.snippets, *b.code)
			if lines := g.earlier[b.slot]; len(lines) > 0 && lines[len(lines)-1] == caption && b.slot != changed && g.template.has(code) {
				g.earlier[b.slot] = lines[:len(lines)-1]
			}
		case b.slot == attempts && g.template.has(attempts):
			g.attempts = append(g.attempts, attempt{b.number, b.text})
		default:
			caption = prose.Unmarked(b.text)
			g.readEarlierLine(b.slot, caption)
		}
	}
	g.earlier[next] = nil // it is worked out afresh
}

// readEarlierLine files one line of an earlier summary, found under the heading of s.
func (g *gatherer) readEarlierLine(s slot, line string) {
	if request, found := strings.CutPrefix(line, latestRequest); found {
		g.latest = request
		return
	}
	if change := ownChange.FindStringSubmatch(line); change != nil {
		edits, _ := strconv.Atoi(change[2])
		g.touch(change[1], edits)
		return
	}
	own := false
	for opening, into := range ownLines {
		if strings.HasPrefix(line, opening) {
			s, own = into, true
		}
	}
	if s == task && !own && prose.StartsWithAny(normal(line), "next:", "next action", "next step", "the next ", "blocke") {
		s = next // work has moved on since
	}
	if into, found := fallbacks[s]; found && !g.template.has(s) {
		s = into
	}
	switch {
	case s == read && strings.Count(line, "`") == 2 && strings.HasSuffix(line, "`"):
		g.touch(line[len(readFile):len(line)-1], 0)
	case s == directives && strings.HasPrefix(line, "“"):
		g.earlier[s] = append(g.earlier[s], userDirective+line)
	case (s == plan || s == blocked) && !own && !strings.HasPrefix(line, stillOpen):
		g.earlier[s] = append(g.earlier[s], stillOpen+line)
	case line != "":
		g.earlier[s] = append(g.earlier[s], line)
	}
}

func isFraming(line string) bool {
	switch line {
	case "", "---", "(none)", "None", "None.", "Summary:", leftToAModel, StandInNotice, claudeOpening, CodexPrefix:
		return true
	}
	return prose.StartsWithAny(line, reference.TranscriptOpening, "Computed from the whole session.") || strings.HasSuffix(line, leftOut)
}
