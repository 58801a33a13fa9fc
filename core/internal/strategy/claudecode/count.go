package claudecode

import (
	"math"

	"github.com/tidwall/gjson"

	"carryover/core/internal/compact"
	"carryover/core/internal/tokens"
	"carryover/core/transcript"
)

// count is what Claude Code holds against its trigger: the last usage, and a guess at what came since.
func count(c *compact.Context, request int, usage transcript.Usage) int {
	guess, weighs, reply, since := estimate, c.On("weigh_characters"), 0, 0
	if weighs {
		guess = weightsFor(c.Estimator).estimate
	}
	// 2.1.358 also guesses at the last reply but for its first row, in case that is more than the usage says.
	for _, e := range compact.EntriesFrom(c.Entries, c.Transcript.Requests[request].Sent.Items+1) {
		if !e.Item.FromModel() {
			since += guess(e)
		} else if weighs {
			reply += guess(e)
		}
	}
	return usage.Prompt + max(usage.Output, reply) + since
}

const mediaTokens = 2000

// estimate is characters ÷ 4, by which older releases count.
func estimate(e compact.Entry) int {
	if e.Item.Kind == transcript.Media {
		return mediaTokens
	}
	return compact.Quarter(e.Length())
}

// weight is the cost of a run of one class of characters, in hundredths of a token.
type weight struct{ start, each, beyond16 int }

// weights are by class. They were measured in 2.1.358, by finding the usage at which each of some 150 texts sets it off.
type weights [classes]weight

const (
	lower = iota
	upper
	digit
	punctuation
	space
	newline
	symbol
	latin
	greek
	cyrillic
	semitic
	indic
	kana
	han
	hangul
	astral
	classes
)

var (
	newerWeights = weights{
		lower: {46, 20, 71}, upper: {64, 74, 92}, digit: {147, 15, 33}, punctuation: {88, 40, 10}, space: {0, 5, 5}, newline: {125, 0, 0},
		symbol: {0, 92, 60}, latin: {0, 160, 160}, greek: {0, 74, 74}, cyrillic: {0, 42, 42}, semitic: {0, 72, 72}, indic: {0, 90, 90},
		kana: {0, 77, 77}, han: {0, 107, 107}, hangul: {0, 131, 131}, astral: {0, 184, 184},
	}
	olderWeights = func() weights {
		w := newerWeights
		w[lower], w[upper], w[punctuation] = weight{68, 6, 60}, weight{28, 35, 65}, weight{74, 36, 10}
		return w
	}()
)

func weightsFor(est *tokens.Estimator) *weights {
	if est.HasOlderClaudeTokenizer() {
		return &olderWeights
	}
	return &newerWeights
}

// classRanges are the first and last characters of each class but symbol, which is all the rest.
var classRanges = []struct {
	first, last rune
	class       int
}{
	{'a', 'z', lower}, {' ', ' ', space}, {'A', 'Z', upper}, {'0', '9', digit}, {'\n', '\n', newline}, {'\r', '\r', newline},
	{'\t', '\t', space}, {0, 0x7F, punctuation}, {0xC0, 0x36F, latin}, {0x370, 0x3FF, greek}, {0x400, 0x52F, cyrillic},
	{0x530, 0x8FF, semitic}, {0x900, 0x1DFF, indic}, {0x1E00, 0x1EFF, latin}, {0x3040, 0x30FF, kana}, {0x3400, 0x9FFF, han},
	{0xAC00, 0xD7AF, hangul}, {0x10000, math.MaxInt32, astral},
}

func classOf(r rune) int {
	for i := range classRanges {
		if in := &classRanges[i]; in.first <= r && r <= in.last {
			return in.class
		}
	}
	return symbol
}

func (w *weights) hundredths(text string) int {
	total, class, run := 0, classes, 0
	for _, r := range text {
		if next := classOf(r); next != class {
			total, class, run = total+w[next].start, next, 0
		}
		if run++; run <= 16 {
			total += w[class].each
		} else {
			total += w[class].beyond16
		}
	}
	return total
}

func (w *weights) estimate(e compact.Entry) int {
	const call, argument = 4000, 1700 // roughly; a reply's own usage nearly always counts instead
	total := 0
	switch e.Item.Kind {
	case transcript.Media:
		return mediaTokens
	case transcript.Call:
		total = call
		gjson.Parse(e.Text).ForEach(func(key, value gjson.Result) bool {
			total += argument + w.hundredths(key.Str) + w.hundredths(value.String())
			return true
		})
	default:
		total = w.hundredths(e.Text)
	}
	return (total + 50) / 100
}
