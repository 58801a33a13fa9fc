package handover

import (
	"iter"
	"path"
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// currentDeclarations yields, from the newest, the functions that were seen lately and that no later edit removed or changed.
func (p *past) currentDeclarations(yield func(*transcript.Item, declaration) bool) {
	const oldest = 100 // calls
	type function struct{ file, name string }
	settled, replaced, gone := map[function]bool{}, map[string][]string{}, map[string]bool{}
	failed := map[*transcript.Tool]bool{}
	for _, e := range slices.Backward(p.entries) {
		item, tool := e.Item, e.Item.Tool
		if p.age[item.ID] > oldest {
			return
		}
		if item.Failed {
			failed[tool] = true
		}
		if tool == nil || len(tool.Paths) == 0 || failed[tool] {
			continue
		}
		if isEdit := tool.Class == transcript.EditTool; (item.Kind == transcript.Call) != isEdit || !isEdit && len(tool.Paths) > 1 {
			continue
		}
		for _, d := range slices.Backward(p.Cache.declarationsOf(item)) {
			d.file = p.fileKey(d.file)
			f := function{d.file, functionName(d.text)}
			switch {
			case d.event == rewritten:
				gone[d.file] = true
			case d.event == reworded:
				replaced[d.file] = append(replaced[d.file], d.text)
			case settled[f] || gone[d.file]:
			default:
				settled[f] = true
				if d.event == declared && !prose.ContainsAny(d.text, replaced[d.file]...) && !yield(item, d) {
					return
				}
			}
		}
	}
}

// functionName is a declaration up to its parameters.
func functionName(line string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(line, "func ("), "(")
	return name
}

// showsHowToCall is false of a test, which nobody calls, and of a signature that goes on in the next line.
func showsHowToCall(line string) bool {
	const longest = 170
	return len(line) <= longest && strings.Contains(line, ")") && !strings.HasSuffix(line, "(") && !strings.HasSuffix(line, ",") &&
		!prose.StartsWithAny(line, "func Test", "func Benchmark", "def test_", "async def test_", "fn test_")
}

// signatures show how to call the functions that the agent is likeliest to need.
func (s *selection) signatures() iter.Seq[piece] {
	const mostNames = 400 // of the best ranked
	score := make(map[string]float64, mostNames)
	for _, n := range s.names[:min(len(s.names), mostNames)] {
		score[s.Cache.names[n.number].text] = n.score
	}
	type signature struct {
		piece
		score float64
	}
	var all []*signature
	listed := map[string]bool{}
	for item, d := range s.currentDeclarations {
		if listed[functionName(d.text)] || !showsHowToCall(d.text) {
			continue
		}
		listed[functionName(d.text)] = true
		x := &signature{piece: piece{section: signaturesSection, line: "- " + path.Base(d.file) + ": " + d.text, source: item, quote: d.text}}
		for name := range facts.Names(d.text) {
			x.score += score[name] / float64(len(x.line))
		}
		if x.score > 0 {
			all = append(all, x)
		}
	}
	slices.SortStableFunc(all, func(a, b *signature) int { return descending(a.score, b.score) })
	return func(yield func(piece) bool) {
		for i, x := range all {
			if x.order = i; !yield(x.piece) {
				return
			}
		}
	}
}
