package tokens

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"carryover/core/internal/provider"
	"carryover/core/transcript"
)

// model is what a model's name tells about how its provider counts.
type model struct {
	window         int // 0 if unknown
	ratio, framing float64
	keepsReasoning bool // across user turns
	image          func(*transcript.Attachment) int
}

var (
	claudeName = regexp.MustCompile(`(opus|sonnet|haiku|fable)(?:-(\d)(?:[-.](\d)\b)?)?`)
	// versionFirst is the order of claude-3-5-sonnet, and of some gateways' names for later models.
	versionFirst = regexp.MustCompile(`claude-(\d(?:[-.]\d)?)-(opus|sonnet|haiku|fable)`)
	gptName      = regexp.MustCompile(`gpt-(\d)(?:\.(\d))?`)
)

// otherWindows are tried in order, against the start of each word of a name.
var otherWindows = []struct {
	name   string
	window int
}{
	{"gpt-6.2-sol", 500_000}, {"gpt-6.1-", 500_000}, {"gpt-daybreak-red", 372_000}, {"gpt-oss", 128_000},
	{"gpt-5", 272_000}, {"gpt-6", 272_000}, {"gpt-daybreak", 272_000}, {"gpt-4.1", 1_047_576}, {"gpt-4o", 128_000}, {"chatgpt-4o", 128_000},
	{"gpt-4-turbo", 128_000}, {"o3", 200_000}, {"o4-mini", 200_000}, {"gemini", 1_048_576},
}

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
		m := model{window: 200_000, ratio: 1.18, framing: 20, image: claudeImage(1568, 1568)}
		m.keepsReasoning = v >= 46 || family == "opus" && v == 45
		if v >= 47 {
			m.ratio, m.image = 1.53, claudeImage(2576, 4784)
		}
		// Claude Code gives the 4.6 models their full window only on request.
		if v >= 47 || strings.Contains(name, "[1m]") {
			m.window = 1_000_000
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
	for _, known := range otherWindows {
		if before, _, found := strings.Cut(name, known.name); found && strings.TrimRightFunc(before, unicode.IsLetter) == before {
			m.window = known.window
			break
		}
	}
	return m
}

// Window is the context window of a transcript, and how it is known.
func Window(t *transcript.Transcript) (int, string) {
	const assumed, large = 200_000, 1_000_000
	if t.Window > 0 {
		return t.Window, "stated in the file"
	}
	window, source := describeModel(t.Model).window, "usual for "+t.Model
	if window == 0 {
		window, source = assumed, "assumed: the file names no known model"
	}
	if stuck := provider.StuckAt(t, t.End()); stuck.Cause == provider.TooLong {
		if _, limit := stuck.Sizes(); limit > 0 {
			return limit, "stated in the provider's last error"
		}
	}
	for _, request := range t.Requests {
		if request.Model == t.Model && request.Usage.Prompt > window && window < large {
			return large, "inferred: recorded prompts exceed the model's usual window"
		}
	}
	return window, source
}
