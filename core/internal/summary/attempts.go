package summary

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// attempt is a failed approach. Its number never changes.
type attempt struct {
	number int
	text   string
}

const laterSucceeded = " (The same call later succeeded.)"

// gatherAttempts numbers what the agent called a dead end, and the calls that
// failed for good. A call that was fixed, such as a test that went green, is only debugging.
func (g *gatherer) gatherAttempts(seen []transcript.Entry) {
	last, known := 0, map[string]int{} // places in f.attempts, counted from 1
	for i, a := range g.attempts {
		last, known[subjectOf(a.text)] = max(last, a.number), i+1
	}
	for i, a := range g.attempts {
		if a.number == 0 {
			last++
			g.attempts[i].number = last
		}
	}
	add := func(text string) {
		if subject := subjectOf(text); known[subject] == 0 {
			last++
			g.attempts = append(g.attempts, attempt{last, text})
			known[subject] = len(g.attempts)
		}
	}
	for _, line := range g.earlier[failures] {
		if call, own := strings.CutPrefix(line, failedCall); !own || !strings.HasSuffix(line, laterSucceeded) {
			add(call)
		}
	}

	failed, lastSuccess := map[*transcript.Item]*facts.Failure{}, map[string]int{}
	for _, failure := range facts.Failures(seen) {
		failed[failure.Result.Item] = failure
	}
	for i, e := range seen {
		if facts.HasOutcome(e) && failed[e.Item] == nil {
			for _, part := range partsOf(e.Item.Tool) {
				lastSuccess[part] = i
			}
		}
	}
	workedAfter := func(tool *transcript.Tool, at int) bool {
		return !slices.ContainsFunc(partsOf(tool), func(part string) bool { return lastSuccess[part] < at })
	}
	remark := "" // that the last failed call already quotes
	for i, e := range seen {
		switch failure := failed[e.Item]; {
		case g.rejected[e.Item] != "":
			reply := wholeSentences(prose.Plain(clip.Head(e.Text, 2000)), 260)
			add(g.relative("Rejected by the user: " + reply + " They said: “" + g.rejected[e.Item] + "”"))
		case e.Item.Kind == transcript.Assistant:
			for _, deadEnd := range deadEnds(e.Text) {
				if !strings.Contains(remark, deadEnd) {
					add(g.relative(deadEnd))
				}
			}
		case failure != nil && !failure.Fixed && !isToolMisuse(e) && !workedAfter(e.Item.Tool, i):
			add(g.describe(failure))
			remark = failure.Remark
		case failure == nil && facts.HasOutcome(e):
			if at := known[g.callOf(e.Item.Tool)]; at > 0 && !strings.HasSuffix(g.attempts[at-1].text, laterSucceeded) {
				g.attempts[at-1].text += laterSucceeded
			}
		}
	}
}

// subjectOf tells one attempt from another: by its call, or else by its words.
func subjectOf(text string) string {
	if name, rest, found := strings.Cut(text, " `"); found && !strings.Contains(name, " ") {
		if end := strings.Index(rest, "`, with “"); end >= 0 {
			return text[:len(name)+end+len(" ``")]
		}
	}
	return strings.TrimSuffix(text, ".")
}

// partsOf splits a command at &&, without what only redirects its output, so that two runs of one check are the same.
func partsOf(tool *transcript.Tool) []string {
	if tool.Class != transcript.ShellTool {
		return []string{tool.Name + " " + tool.Target}
	}
	parts := strings.Split(clip.Head(tool.Target, 600), " && ")
	for i := range parts {
		for _, redirection := range []string{" 2>", " | ", " > "} {
			parts[i], _, _ = strings.Cut(parts[i], redirection)
		}
	}
	return parts
}

// findRejections notes each reply that reported edits, and that the user answered with a plain no.
func (g *gatherer) findRejections(seen []transcript.Entry) {
	const terse = 25 // "No, not yet" answers a question
	g.rejected = map[*transcript.Item]string{}
	var reply *transcript.Item
	edited := false
	for _, e := range seen {
		switch {
		case e.Item.Kind == transcript.Assistant:
			reply = e.Item
		case e.Item.Kind == transcript.Call:
			reply, edited = nil, edited || e.Item.Tool.Class == transcript.EditTool
		case e.Item.IsPrompt():
			refuses := prose.StartsWithAny(prose.Spaced(clip.Head(e.Text, 40)),
				" no, ", " no. ", " nope", " wrong", " revert", " undo ", " that's wrong", " that's not ", " that is not ")
			if refuses && edited && reply != nil && len(e.Text) > terse {
				g.rejected[reply] = wholeSentences(e.Text, 200)
			}
			reply, edited = nil, false
		}
	}
}

// isToolMisuse reports whether a call only misused a tool or looked in the wrong place: it is no approach to the task.
func isToolMisuse(result transcript.Entry) bool {
	switch result.Item.Tool.Class {
	case transcript.ReadTool, transcript.EditTool, transcript.SearchTool, transcript.PlanTool:
		return !isRejection(result.Text)
	default:
		command := result.Item.Tool.Target
		looks := prose.StartsWithAny(command, "sed -n ", "cat ", "ls ", "head ", "tail ", "find ", "nl ", "wc ") &&
			!strings.Contains(command, "<<")
		return looks || strings.Contains(clip.Head(result.Text, 200), "Sibling tool call errored")
	}
}

func isRejection(result string) bool {
	return prose.ContainsAny(clip.Head(result, 300), "user doesn't want", "user rejected", "rejected by user", "was rejected")
}

var deadEndCues = []string{
	" didn't work", " did not work", " doesn't work", " does not work", " won't work", " will not work",
	" didn't help", " did not help", " doesn't help", " didn't fix", " did not fix", " made no difference", " made it worse",
	" reverting ", " reverted ", " backing out", " backed out", " giving up on", " abandoning ",
	" dead end", " ruled out", " rules out", " was wrong", " wrong approach", " not viable", " no luck",
}

// deadEnds are the sentences in which the agent gives something up. One that
// only points back, or is brief, comes with its neighbour.
func deadEnds(reply string) []string {
	const brief = 60
	var found []string
	said := prose.Sentences(clip.Head(reply, 6000))
	for i := 0; i < len(said); i++ {
		words := prose.Spaced(said[i])
		if !prose.ContainsAny(words, deadEndCues...) {
			continue
		}
		if prose.StartsWithAny(words, " if ", " when ", " let me ") || strings.HasSuffix(said[i], "?") {
			continue
		}
		from, to := i, i+1
		if i > 0 && prose.StartsWithAny(words, " that ", " this ", " it ", " so ", " reverting ", " i reverted it") {
			from--
		}
		if to < len(said) && (len(said[i]) < brief || from == i && prose.StartsWithAny(prose.Spaced(said[to]), " it ", " reverting ")) {
			to++
		}
		quoted := slices.ContainsFunc(found, func(earlier string) bool { return strings.Contains(earlier, said[i]) })
		if text := strings.Join(said[from:to], " "); len(text) > brief/2 && !quoted {
			found = append(found, clip.Line(text, 500))
		}
		i = to - 1
	}
	return found
}
