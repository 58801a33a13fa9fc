package summary

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// gatherFailures lists failed calls with their error and the agent's response.
// A failure that nothing has followed up is still in the way.
func (g *gatherer) gatherFailures(seen []transcript.Entry) {
	found := facts.Failures(seen)
	if slices.ContainsFunc(seen, facts.HasOutcome) { // work has moved on from what was in its way
		for _, line := range g.earlier[blocked] {
			if call, own := strings.CutPrefix(line, lastFailure); own && len(g.attempts) == 0 { // or it has its number
				g.earlier[failures] = append(g.earlier[failures], failedCall+call)
			}
		}
		g.earlier[blocked] = slices.DeleteFunc(g.earlier[blocked], func(line string) bool { return strings.HasPrefix(line, lastFailure) })
	}
	const explained = 40 // no summary has room for more
	for _, each := range found[max(0, len(found)-explained):] {
		switch text := g.describe(each); {
		case each.Blocking:
			g.add(blocked, lastFailure+text)
		case each.Fixed:
			g.add(failures, failedCall+text+laterSucceeded)
		default:
			g.add(failures, failedCall+text)
		}
	}
}

func (g *gatherer) callOf(tool *transcript.Tool) string {
	return tool.Name + " `" + clip.Line(g.relative(clip.Head(tool.Target, 1000)), 140) + "`"
}

func (g *gatherer) describe(failure *facts.Failure) string {
	text := errorOf(failure.Result.Text)
	if isRejection(failure.Result.Text) {
		text = ", which the user refused."
	}
	if failure.Remark != "" {
		text += " The agent then said: " + failure.Remark
	}
	return g.callOf(failure.Result.Item.Tool) + g.relative(text)
}

// errorOf ends the sentence on a failed call with what went wrong.
func errorOf(result string) string {
	switch line, cutOff := facts.ErrorOf(result); {
	case cutOff:
		return " (its error was cut off)."
	case line == "":
		return "."
	default:
		return ", with “" + line + "”."
	}
}
