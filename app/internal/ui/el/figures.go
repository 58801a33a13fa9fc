package el

import (
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/core/view"
)

// Percent is a share, for a style.
func Percent(part, whole int) string {
	return strconv.FormatFloat(100*float64(part)/float64(max(1, whole)), 'f', 3, 64) + "%"
}

// Short writes a number of tokens in three digits or so: 850, 12.4k, 167k, 1M.
func Short(tokens int) string {
	scaled := func(unit float64, digits int, suffix string) string {
		text := strconv.FormatFloat(float64(tokens)/unit, 'f', digits, 64)
		if digits > 0 {
			text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
		return text + suffix
	}
	switch {
	case tokens >= 999_500:
		return scaled(1e6, 2, "M")
	case tokens >= 99_950:
		return scaled(1e3, 0, "k")
	case tokens >= 1000:
		return scaled(1e3, 1, "k")
	}
	return strconv.Itoa(tokens)
}

// Sign is that of a change.
func Sign(n int) string {
	if n < 0 {
		return "−"
	}
	return "+"
}

// FileSize writes a number of bytes.
func FileSize(bytes int) string {
	if bytes >= 999_500 {
		return strconv.FormatFloat(float64(bytes)/1e6, 'f', 1, 64) + " MB"
	}
	return strconv.Itoa((bytes+999)/1000) + " kB"
}

// Rounded writes an estimate of tokens to the hundred, or a small one to the ten: it supports no more digits.
func Rounded(tokens int) string {
	unit := 1
	for _, from := range []int{1000, 10_000} {
		if tokens >= from {
			unit *= 10
		}
	}
	return view.Number((tokens + unit/2) / unit * unit)
}

// Stack draws a split as one bar, in which whole tokens are the full width.
func Stack(split view.Split, whole int) app.UI {
	var bands []Markup
	for i, tokens := range split {
		if kind := view.Bands[i]; tokens > 0 {
			title := KindName(kind) + " ≈ " + view.Number(tokens)
			bands = append(bands, Tag("i", Attrs{"class", kind, "style", "width:" + Percent(tokens, whole), "title", title}))
		}
	}
	return Tag("div", Attrs{"class", "stack"}, bands...).UI()
}
