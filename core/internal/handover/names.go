package handover

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// name is a file name or an identifier, with how likely it is to be needed next.
type name struct {
	number    int32 // among the known names
	score     float64
	file      string  // that it belongs to, if one is known
	fileScore float64 // how strongly it belongs there
	activity  float64 // of the most active file that has it
}

// knownName is what holds of a name at every cut.
type knownName struct {
	text   string
	prior  float64 // see priorOf
	tokens int32   // in the index: 0 until it is counted, and -1 if it must not be there
	place  int32   // scratch: where it is among the mentions being collected
}

type mention struct{ name, count int32 }

// The ranking's weights were tuned on the half of the corpus that `make eval` names.
const (
	shortHalfLife, longHalfLife = 6, 60 // calls
	oldestName                  = 400   // calls
	mostScanned                 = 3 << 20
	mostOfAnItem                = 100_000
	longestName                 = 64
	largestIndex                = 3000 // tokens
)

// decay is what is left of a weight of 1 at an age.
func decay(age int, halfLife float64) float64 { return math.Exp2(-float64(age) / halfLife) }

func descending(a, b float64) int { return cmp.Compare(b, a) }

func weightOf(item *transcript.Item) float64 {
	switch {
	case item.Topic == transcript.Setup || item.Topic == transcript.Toolset:
		return 0
	case item.Kind == transcript.Call && item.Tool.Class != transcript.EditTool:
		return 2
	case item.Kind == transcript.Result && len(item.Tool.Paths) > 0, item.Kind == transcript.Injected:
		return 0.5
	}
	return 1
}

func (m *Cache) numberOf(name string) int32 {
	return m.numbers.of(name, func() int32 {
		m.names = append(m.names, knownName{text: name, prior: priorOf(name)})
		return int32(len(m.names) - 1)
	})
}

func (m *Cache) mentionsOf(item *transcript.Item) []mention {
	return m.mentions.of(item, func() []mention { return m.findMentions(item) })
}

func (m *Cache) findMentions(item *transcript.Item) (mentions []mention) {
	text := item.Text
	if len(text) > mostOfAnItem {
		text = clip.Head(text, mostOfAnItem/2) + "\n" + clip.Tail(text, mostOfAnItem/2)
	}
	if item.Kind == transcript.Call {
		text = facts.InputText(text)
	} else if isScriptOutput(text) {
		text = facts.Unescaped(text)
	}
	for found := range facts.Names(text) {
		if len(found) > longestName || isRecordField(found) {
			continue
		}
		number := m.numberOf(found)
		if at := &m.names[number].place; int(*at) < len(mentions) && mentions[*at].name == number {
			mentions[*at].count++
		} else {
			*at, mentions = int32(len(mentions)), append(mentions, mention{number, 1})
		}
	}
	return mentions
}

// isRecordField is true of what Codex prints around every command's output.
func isRecordField(name string) bool {
	return name == "chunk_id" || name == "wall_time_seconds" || name == "original_token_count"
}

// rankNames scores each name by its mentions, which fade with age, and by the work on its file.
func (p *past) rankNames() []name {
	names := make([]name, 0, min(len(p.Cache.names), 2*largestIndex))
	var places []int32 // in names, plus one, by a name's number
	scanned := 0
	for _, e := range slices.Backward(p.entries) {
		item, age := e.Item, p.age[e.Item.ID]
		if scanned += min(len(e.Text), mostOfAnItem); age > oldestName || scanned > mostScanned {
			break
		}
		weight := weightOf(item)
		if weight == 0 {
			continue
		}
		longTerm := decay(age, longHalfLife)
		file, activity := "", 0.0
		if item.Tool != nil && len(item.Tool.Paths) == 1 {
			if file = p.fileKey(item.Tool.Paths[0]); p.files[file] != nil {
				activity = p.files[file].activity
			}
		}
		weight *= decay(age, shortHalfLife) + longTerm
		mentions := p.Cache.mentionsOf(item)
		places = append(places, make([]int32, len(p.Cache.names)-len(places))...)
		for _, m := range mentions {
			if places[m.name] == 0 {
				names = append(names, name{number: m.name})
				places[m.name] = int32(len(names))
			}
			n := &names[places[m.name]-1]
			if n.score, n.activity = n.score+weight, max(n.activity, activity); m.count > 1 {
				n.score += 0.1 * longTerm * math.Log(float64(m.count))
			}
			if fileScore := longTerm * float64(m.count); file != "" && fileScore > n.fileScore {
				n.file, n.fileScore = file, fileScore
			}
		}
	}
	type rank struct {
		score float64
		at    int
	}
	order := make([]rank, len(names))
	for i := range names {
		names[i].score *= (1 + 0.8*math.Log1p(names[i].activity)) * p.Cache.names[names[i].number].prior
		order[i] = rank{names[i].score, i}
	}
	slices.SortFunc(order, func(a, b rank) int {
		if a.score == b.score {
			return a.at - b.at
		}
		return descending(a.score, b.score)
	})
	best := make([]name, min(len(names), largestIndex))
	for i := range best {
		best[i] = names[order[i].at]
	}
	return best
}

var sourceExtensions = []string{
	".go", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".py", ".rs", ".rb", ".java", ".kt", ".c", ".h", ".cc", ".cpp", ".cs", ".php", ".vue", ".ex",
	".sql", ".css", ".html", ".md", ".json", ".yml", ".yaml", ".toml", ".sh",
}

func isFileName(text string) bool { return slices.Contains(sourceExtensions, path.Ext(text)) }

// priorOf weighs a name by its text alone. It favours files and short names, and marks down tests, which are seldom named twice.
func priorOf(text string) float64 {
	factor := math.Pow(1+float64(len(text))/5.5, -0.3)
	switch {
	case isFileName(text):
		factor *= 1.2
	case strings.HasPrefix(text, "Test") || strings.HasPrefix(text, "test_"):
		factor /= 2
	}
	return factor
}
