package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
)

// weights share out a summary's room when not everything fits.
var weights = [slots]float64{
	task: 12, directives: 12, prompts: 8, current: 6, next: 6, plan: 6, changed: 8,
	failures: 4, blocked: 4, decisions: 4, done: 6, read: 2, concepts: 1, background: 6,
	agreed: 6, code: 8, checks: 5, environment: 3, sources: 5, reports: 8, questions: 5,
}

const (
	leftToAModel = "(Only a model can fill this section.)"
	leftOut      = " more left out for room)"
)

// line is one candidate for the summary.
type line struct {
	slot    slot
	text    string
	marked  bool    // the text starts with its own list marker
	order   int     // where it goes in its slot
	urgency float64 // the lower, the sooner it gets room
}

const bytesPerToken = 3.5 // paths and names are denser than prose

// Extract fills a template from what the summariser is given, in about so many
// tokens. It only quotes and lists.
func Extract(template *Template, given Given, tokens int) string {
	return gather(template, given).write(int(float64(tokens) * bytesPerToken))
}

// ExtractWithin is Extract held to the number of tokens, as size counts them,
// unless the headings alone take more.
func ExtractWithin(template *Template, given Given, tokens int, size func(string) int) string {
	found, bytes := gather(template, given), int(float64(tokens)*bytesPerToken)
	for {
		text := found.write(bytes)
		got := size(text)
		if got <= tokens || bytes == 0 {
			return text
		}
		bytes = int(0.97 * float64(min(bytes, len(text))) * float64(tokens) / float64(got))
	}
}

// write lays out the gathered lines in about so many bytes.
func (d *draft) write(bytes int) string {
	var chosen [slots][]line
	var omitted [slots]int
	room := bytes - len(render(d.template, chosen, omitted))
	longest := max(80, room/8) // so that no line crowds out a whole section
	if d.template.Accumulates() {
		var used int
		chosen, omitted, used = d.accumulate(room)
		room -= used
		longest = max(80, room/8)
	}

	var lines []line
	for _, section := range d.template.sections {
		for _, s := range section.slots {
			if s != directives || !d.template.Accumulates() {
				lines = slices.Concat(lines, rank(s, d.fresh[s], longest, false), rank(s, d.earlier[s], longest, true))
			}
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(a.urgency, b.urgency) })

	said := map[string]bool{}
	for _, l := range lines {
		switch {
		case said[l.text]:
		case len(l.text) > room:
			said[l.text] = true
			omitted[l.slot]++
		default:
			said[l.text], room = true, room-len(l.text)-len("- \n")
			chosen[l.slot] = append(chosen[l.slot], l)
		}
	}
	quotes := slices.Concat(chosen[reports], chosen[done], chosen[failures], chosen[attempts], chosen[blocked], chosen[current])
	chosen[decisions] = slices.DeleteFunc(chosen[decisions], func(decision line) bool {
		return slices.ContainsFunc(quotes, func(quote line) bool { return strings.Contains(quote.text, decision.text) })
	})
	return render(d.template, chosen, omitted)
}

// rank gives the newest lines of a slot room first. An earlier summary is read
// from its top, and so are the task and the plan.
func rank(s slot, texts []string, longest int, earlier bool) []line {
	lines := make([]line, len(texts))
	spent := 0
	for n := range texts {
		i := len(texts) - 1 - n
		if earlier || s == task || s == plan {
			i = n
		}
		lines[n] = line{slot: s, text: texts[i], order: i, urgency: float64(spent) / weights[s]}
		if s != code { // which is shown whole, or not at all
			lines[n].text = clip.Line(texts[i], longest)
		}
		if spent += len(lines[n].text); earlier {
			lines[n].order -= len(texts)
		}
	}
	if s == task && !earlier && len(lines) > 0 {
		lines[len(lines)-1].urgency = 0 // the latest request matters as much as the first
	}
	return lines
}

func render(template *Template, chosen [slots][]line, omitted [slots]int) string {
	var out strings.Builder
	out.WriteString(StandInNotice + "\n")
	for _, section := range template.sections {
		out.WriteString("\n" + section.heading + "\n")
		start, left := out.Len(), 0
		for _, s := range slices.Sorted(slices.Values(section.slots)) {
			slices.SortFunc(chosen[s], func(a, b line) int { return a.order - b.order })
			for i, l := range chosen[s] {
				marker := "- "
				if l.marked {
					marker = ""
				} else if len(section.slots) == 1 && s == next {
					marker = fmt.Sprintf("%d. ", i+1)
				}
				out.WriteString(marker + l.text + "\n")
			}
			left += omitted[s]
		}
		switch {
		case left > 0:
			fmt.Fprintf(&out, "- (%d%s\n", left, leftOut)
		case slices.Contains(section.slots, unfilled):
			out.WriteString(leftToAModel + "\n")
		case out.Len() == start && len(section.slots) > 0:
			out.WriteString("(none)\n")
		}
	}
	return strings.TrimSpace(out.String())
}
