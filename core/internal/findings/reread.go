package findings

import (
	"fmt"
	"strings"

	"carryover/core/transcript"
	"carryover/core/view"
)

// readings is what the context holds of one file, and the reads that added nothing to that.
type readings struct {
	path     string
	lines    map[string]*transcript.Item // by text, the latest result to hold each
	needless []*transcript.Item
	edited   bool // since it was last read
}

// Two needless reads are worth a finding if they cost many tokens, and three if they cost some.
const someTokens, manyTokens = 300, 2000

var reread = Check{
	Name: "repeated-read",
	Doc:  "A file read again and again while the context holds four fifths of what comes back. A short look after an edit does not count.",
	Harm: view.Waste,
	Run: func(p *Pass) {
		const fix = "Tell the agent to read only the lines that it changed, or have the harness answer “unchanged since the last read”."
		var all []view.Finding
		for _, file := range p.readings() {
			f := view.Finding{Title: "The same file, read over and over", Fix: fix}
			for _, result := range file.needless {
				p.addItem(&f, result)
			}
			if reads := len(f.Positions); (reads < 2 || f.Tokens < manyTokens) && (reads < 3 || f.Tokens < someTokens) {
				continue
			}
			f.Explanation = fmt.Sprintf("%s was read %s while the context still held nearly all that came back.",
				p.shorten(file.path), view.Plural(len(f.Positions), "more time"))
			all = append(all, f)
		}
		p.reportLargest(all, func(n int) view.Finding {
			return view.Finding{
				Title: "More files, read over and over", Fix: fix,
				Explanation: view.Number(n) + " more files were read again while the context still held them.",
			}
		})
	},
}

// readings follows each file through the transcript. A read is needed again
// once a compaction has taken the last one away.
func (p *Pass) readings() []*readings {
	var files []*readings
	byPath, held := map[string]*readings{}, map[*transcript.Item]bool{}
	compactions := p.Compactions
	for _, item := range p.Items {
		for ; len(compactions) > 0 && compactions[0].From <= item.ID; compactions = compactions[1:] {
			c := compactions[0]
			if !c.Partial {
				held = map[*transcript.Item]bool{}
			}
			for _, e := range c.Entries {
				held[e.Item] = e.Text == e.Item.Text
			}
		}
		if item.Kind != transcript.Result || item.Failed || item.Carried {
			continue
		}
		for _, path := range item.Tool.Paths {
			if file := byPath[path]; file != nil && item.Tool.Class == transcript.EditTool {
				file.edited = true
			}
		}
		if item.Tool.Class == transcript.EditTool || len(item.Tool.Paths) != 1 {
			continue
		}
		file := byPath[item.Tool.Paths[0]]
		if file == nil {
			file = &readings{path: item.Tool.Paths[0], lines: map[string]*transcript.Item{}}
			byPath[file.path], files = file, append(files, file)
		}
		// A reminder is the harness's, and the duplication review's business.
		text, _, _ := strings.Cut(item.Text, "\n<system-reminder>")
		known, all := 0, 0
		for line := range strings.Lines(text) {
			line = withoutNumber(line)
			if all += len(line); held[file.lines[line]] {
				known += len(line)
			}
		}
		for line := range strings.Lines(text) {
			file.lines[withoutNumber(line)] = item
		}
		if all > 0 && 5*known >= 4*all && (!file.edited || p.Tokens(item) >= manyTokens) {
			file.needless = append(file.needless, item)
		}
		held[item], file.edited = true, false
	}
	return files
}

// withoutNumber takes off the line number that a read tool adds, which every edit above it shifts.
func withoutNumber(line string) string {
	line = strings.TrimSpace(line)
	rest := strings.TrimLeft(line, "0123456789")
	for _, separator := range []string{"\t", "→", ": ", "| "} {
		if text, found := strings.CutPrefix(rest, separator); found {
			return text
		}
	}
	return line
}
