//go:build conformance && linux

package conformance_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"math/rand/v2"
	"strings"
	"unicode/utf16"
)

// writer makes up a session's texts. Each starts with [[its name]] and ends with [[/its name]], so that an outline can find its ends.
type writer struct {
	*rand.Rand
	texts   map[string]string     // by name
	measure func(text string) int // in the unit of the agent's limits
}

var languages = [][]string{
	strings.Fields(`tide table harbour 12 7.5 height() station north "quay" a\b <low> & mean spring neap 0x1f`),
	strings.Fields(`tide ledger crate pear dock the of and with weigh count`),
	strings.Fields("прилив таблица гавань высота север café naïve größe 12 tide"),
	strings.Fields("潮汐 港口 高度 満潮 조수 🌊 🚢⚓ 𠮷 tide 7"),
}

func pickOne[T any](w *writer, options ...T) T { return options[w.IntN(len(options))] }

func (w *writer) chance(p float64) bool     { return w.Float64() < p }
func (w *writer) between(low, high int) int { return low + w.IntN(high-low+1) }

// jitter is as likely to be within 2 of zero as within 20 or 200.
func (w *writer) jitter() int {
	most := pickOne(w, 2, 20, 200)
	return w.between(-most, most)
}

// size is usually small, and otherwise at a limit or anywhere up to twice that.
func (w *writer) size(limits []int) int {
	if len(limits) == 0 || w.chance(0.55) {
		return w.between(80, pickOne(w, 300, 3000))
	}
	limit := pickOne(w, limits...)
	return pickOne(w, limit+w.jitter(), w.between(limit/4, 2*limit))
}

// text has the very size, unless that is too small for its name.
func (w *writer) text(name string, size int) string {
	words, perLine := pickOne(w, languages...), pickOne(w, 2, 12, 12, 600)
	end := " [[/" + name + "]]" + pickOne(w, "", "\n")
	var text strings.Builder
	text.WriteString("[[" + name + "]]")
	for left := size - w.measure(text.String()+end); left > 0; {
		word := " " + pickOne(w, words...)
		if w.IntN(perLine) == 0 {
			word = "\n" + word[1:]
		}
		if w.measure(word) > left {
			word = "."
		}
		text.WriteString(word)
		left -= w.measure(word)
	}
	w.texts[name] = text.String() + end
	return w.texts[name]
}

// wrap breaks a text's long lines at spaces, and gives it no last line end.
func (w *writer) wrap(name string) string {
	text, start := []byte(strings.TrimSpace(w.texts[name])), 0
	for i, b := range text {
		if b == '\n' || b == ' ' && i-start > 200 {
			text[i], start = '\n', i
		}
	}
	w.texts[name] = string(text)
	return w.texts[name]
}

func (w *writer) ciphertext(number int) string {
	return mark(number) + "AAA" + base64.StdEncoding.EncodeToString(bytes.Repeat([]byte("secret"), w.between(20, 900)))
}

func (w *writer) image() []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, w.between(16, 900), w.between(16, 900)))) // a buffer takes all
	return file.Bytes()
}

func utf16Length(text string) int { return len(utf16.Encode([]rune(text))) }
func byteLength(text string) int  { return len(text) }
