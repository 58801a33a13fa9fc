package handover

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// failure is a call that failed at least once. It keeps its number from one state to the next.
type failure struct {
	number int
	call   string
	latest *facts.Failure // nil if only earlier notes know of it
	line   string
}

func (p *past) targetOf(tool *transcript.Tool) string {
	return clip.Line(p.relative(strings.TrimPrefix(tool.Target, "cd "+p.Directory+" && ")), 140)
}

func (p *past) callOf(tool *transcript.Tool) string {
	call := "`" + p.targetOf(tool) + "`"
	if tool.Class != transcript.ShellTool {
		call = tool.Name + " " + call
	}
	return call
}

// readFailures leaves out slips, such as an edit whose text did not match. The newest come first, and the mended last.
func (p *past) readFailures() []*failure {
	var all []*failure
	byCall, number := map[string]*failure{}, 0
	for _, line := range p.earlier[failuresSection] {
		digits, rest, _ := strings.Cut(line, ". ")
		call, _, _ := strings.Cut(rest, " → ")
		if n, err := strconv.Atoi(digits); err == nil {
			byCall[call], number = &failure{number: n, call: call, line: line}, max(number, n)
			all = append(all, byCall[call])
		}
	}
	for _, f := range facts.Failures(p.entries) {
		tool := f.Result.Item.Tool
		if tool.Class != transcript.ShellTool && tool.Class != transcript.OtherTool && !isRefusal(f.Result.Text) || tool.Target == "" {
			continue
		}
		call := p.callOf(tool)
		if byCall[call] == nil {
			number++
			byCall[call] = &failure{number: number, call: call}
			all = append(all, byCall[call])
		}
		byCall[call].latest, byCall[call].line = f, ""
	}
	rank := func(f *failure) int {
		switch {
		case f.latest == nil:
			return f.number - number - 1
		case f.latest.Mended:
			return f.latest.Result.Item.ID - 2*len(p.Past) - number
		}
		return f.latest.Result.Item.ID
	}
	slices.SortStableFunc(all, func(a, b *failure) int { return rank(b) - rank(a) })
	return all
}

func (s *selection) failureLines() iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for _, f := range s.failures {
			p := piece{section: failuresSection, order: f.number}
			if f.latest != nil {
				if p.source = f.latest.Result.Item; f.line == "" {
					f.line = fmt.Sprintf("%d. %s → %s", f.number, f.call, s.aftermath(f.latest))
				}
			}
			if p.line = f.line; !yield(p) {
				return
			}
		}
	}
}

func isRefusal(result string) bool {
	head := clip.Head(result, 200)
	return strings.Contains(head, "user") && strings.Contains(head, "rejected")
}

// refusalWords are what the user typed on refusing a call, which the agent files in its result.
func refusalWords(result *transcript.Item) string {
	if result.Kind != transcript.Result || !result.Failed || !isRefusal(result.Text) {
		return ""
	}
	for _, lead := range []string{"user said:", "following feedback:"} {
		if _, words, found := strings.Cut(result.Text, lead); found {
			return strings.TrimSpace(words)
		}
	}
	return ""
}

func (p *past) aftermath(f *facts.Failure) string {
	if isRefusal(f.Result.Text) {
		return "the user refused it."
	}
	text := p.errorOf(f.Result.Item)
	switch {
	case f.Mended:
		text += " (It worked later.)"
	case f.Remark != "":
		text += " Then: " + clip.Line(p.relative(f.Remark), 200)
	}
	return text
}

// isScriptOutput is true of the result of one of Codex's scripts, which prints what its commands gave, often as JSON.
func isScriptOutput(result string) bool { return strings.HasPrefix(result, "Script completed\n") }

// outputOf is what a command printed, without the header or the JSON record that Codex puts around it.
func outputOf(result string) string {
	if at := strings.Index(clip.Head(result, 400), "Output:\n"); at >= 0 {
		result = strings.TrimSpace(result[at+len("Output:\n"):])
	}
	if strings.HasPrefix(result, "{") {
		if output := gjson.Get(result, "output"); output.Type == gjson.String {
			return output.Str
		}
	}
	return result
}

func (p *past) errorOf(result *transcript.Item) string {
	return p.Memory.errors.of(result, func() string {
		if line, _ := facts.ErrorOf(outputOf(result.Text)); line != "" {
			return "“" + clip.Line(p.relative(line), 180) + "”"
		}
		return "no error text."
	})
}

var commitLine = regexp.MustCompile(`(?m)^\[([^\]\n]+ [0-9a-f]{7,})\] (.+)$`)

func mayCommit(result *transcript.Item) bool {
	ranGit := result.Tool.Class == transcript.ShellTool && strings.Contains(result.Tool.Target, "git ")
	return ranGit && strings.Contains(clip.Tail(result.Text, 3000), " changed, ")
}

// commitOf is the line for the commit that a result reports, if it does.
func (m *Memory) commitOf(result *transcript.Item) string {
	return m.commits.of(result, func() string {
		if mayCommit(result) {
			if found := commitLine.FindStringSubmatch(clip.Tail(outputOf(result.Text), 3000)); found != nil {
				return "- " + clip.Line(found[1]+": "+found[2], 160)
			}
		}
		return ""
	})
}

func (s *selection) commits() iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for i, e := range slices.Backward(s.entries) {
			if e.Item.Kind != transcript.Result || e.Item.Tool.Class != transcript.ShellTool {
				continue
			}
			if line := s.Memory.commitOf(e.Item); line != "" && !slices.Contains(s.earlier[commitsSection], line) &&
				!yield(piece{section: commitsSection, order: i, line: line, source: e.Item}) {
				return
			}
		}
		s.carried(commitsSection)(yield)
	}
}
