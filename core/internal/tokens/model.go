package tokens

import (
	"regexp"
	"strconv"
	"strings"

	"carryover/core/transcript"
)

// model is what a model's name tells about how its provider counts.
type model struct {
	ratio, framing float64
	keepsReasoning bool // across user turns
	olderClaude    bool
	image          func(*transcript.Attachment) int
}

var (
	claudeName = regexp.MustCompile(`(opus|sonnet|haiku|fable|mythos)(?:-(\d)(?:[-.](\d)\b)?)?`)
	// versionFirst is the order of claude-3-5-sonnet, and of some gateways' names for later models.
	versionFirst = regexp.MustCompile(`claude-(\d(?:[-.]\d)?)-(opus|sonnet|haiku|fable|mythos)`)
	gptName      = regexp.MustCompile(`gpt-(\d)(?:\.(\d))?`)
)

// version reads a match's last two groups as tenths: 46 for 4.6.
func version(match []string) int {
	major, _ := strconv.Atoi(match[len(match)-2])
	minor, _ := strconv.Atoi(match[len(match)-1])
	return major*10 + minor
}

func describeModel(name string) model {
	name = versionFirst.ReplaceAllString(strings.ToLower(name), "claude-$2-$1")
	if match := claudeName.FindStringSubmatch(name); match != nil {
		family, v := match[1], version(match)
		m := model{ratio: 1.18, framing: 20, image: claudeImage(1568, 1568)}
		m.keepsReasoning = v >= 46 || family == "opus" && v == 45
		if m.olderClaude = v < 47; !m.olderClaude {
			m.ratio, m.image = 1.53, claudeImage(2576, 4784)
		}
		return m
	}

	m := model{ratio: 1, framing: 8, image: tiledImage(85, 170)}
	if match := gptName.FindStringSubmatch(name); match != nil {
		switch v := version(match); {
		case v >= 52:
			m.image, m.keepsReasoning = patchedImage, v >= 56
		case v >= 50:
			m.image = tiledImage(70, 140)
		}
	}
	return m
}

// HasOlderClaudeTokenizer reports whether the transcript's model is a Claude from before 4.7.
func (est *Estimator) HasOlderClaudeTokenizer() bool { return est.scale.model.olderClaude }

// tokenWorths gives, for each request, how many tokens its model counts for one of the last model's.
func tokenWorths(t *transcript.Transcript) []float64 {
	worths, last := make([]float64, len(t.Requests)), describeModel(t.Model).ratio
	byName := map[string]float64{"": 1}
	for i, request := range t.Requests {
		if byName[request.Model] == 0 {
			byName[request.Model] = describeModel(request.Model).ratio / last
		}
		worths[i] = byName[request.Model]
	}
	return worths
}
