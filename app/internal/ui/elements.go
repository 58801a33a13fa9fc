package ui

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/core/view"
)

// when is text if the condition holds, and otherwise empty.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func span(class, text string) app.HTMLSpan { return app.Span().Class(class).Text(text) }

// each renders a list.
func each[T, Element any](list []T, render func(i int, item T) Element) []Element {
	elements := make([]Element, len(list))
	for i, item := range list {
		elements[i] = render(i, item)
	}
	return elements
}

func list(lines []string) app.UI {
	return tag("ul", nil, each(lines, func(_ int, line string) markup { return tag("li", nil, escaped(line)) })...).ui()
}

// button runs action on a click. go-app keeps the first closure that it was given
// until scope changes, so scope must name whatever action captures.
func button(class, scope string, action func()) app.HTMLButton {
	return app.Button().Type("button").Class(class).OnClick(func(app.Context, app.Event) { action() }, app.EventScope(scope))
}

func valueOf(ctx app.Context) string { return ctx.JSSrc().Get("value").String() }

func percent(part, whole int) string {
	return strconv.FormatFloat(100*float64(part)/float64(max(1, whole)), 'f', 3, 64) + "%"
}

// short writes a number of tokens in three digits or so: 850, 12.4k, 167k, 1M.
func short(tokens int) string {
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

// sentence makes an error's text stand alone.
func sentence(text string) string {
	if text == "" {
		return ""
	}
	return strings.ToUpper(text[:1]) + strings.TrimSuffix(text[1:], ".") + when(!strings.HasSuffix(text, "?"), ".")
}

var kindNames = map[string]string{"call": "tool calls", "result": "tool results", "opaque": "encrypted"}

func kindName(kind string) string {
	if name, differs := kindNames[kind]; differs {
		return name
	}
	return kind
}

func swatch(kind string) markup { return tag("i", attrs{"class", "swatch " + kind}) }

// rowLabel names a row's kind in words, so that colour is never the only signal.
func rowLabel(row view.Row) markup {
	return tag("span", attrs{"class", "label"}, swatch(row.Kind), escaped(when(row.Kind == "result", "↳ ")+when(row.Failed, "✗ ")+row.Label))
}

func rowCells(row view.Row) markup {
	return rowLabel(row) + cell("preview", row.Preview) + cell("figure", view.Number(row.Tokens))
}

// stack draws a split as one bar, in which whole tokens are the full width.
func stack(split view.Split, whole int) app.HTMLDiv {
	var bands []app.UI
	for i, tokens := range split {
		if tokens > 0 {
			bands = append(bands, app.I().Class(view.Bands[i]).Style("width", percent(tokens, whole)).Title(fmt.Sprintf("%s ≈ %s", kindName(view.Bands[i]), view.Number(tokens))))
		}
	}
	return app.Div().Class("stack").Body(bands...)
}

// icon draws a path on a 16 by 16 grid.
func icon(path string) app.UI {
	return app.Raw(`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d="` + path + `"/></svg>`)
}

const (
	firstIcon    = "M4 3v10M12 3 7 8l5 5"
	previousIcon = "M10.5 3l-5 5 5 5"
	nextIcon     = "M5.5 3l5 5-5 5"
	lastIcon     = "M12 3v10M4 3l5 5-5 5"
	downIcon     = "M4 6l4 4 4-4"
	closeIcon    = "M4 4l8 8M12 4l-8 8"
	gearIcon     = "M8 3.5a4.5 4.5 0 1 0 .01 0zM8 6.5a1.5 1.5 0 1 0 .01 0zM8 1.5v2M8 12.5v2M1.5 8h2M12.5 8h2M3.4 3.4l1.4 1.4M11.2 11.2l1.4 1.4M3.4 12.6l1.4-1.4M11.2 4.8l1.4-1.4"
)

// menu is a button that opens a panel.
func menu(class, label string, face app.UI, panel ...app.UI) app.HTMLDetails {
	return app.Details().Class("menu", class).Body(
		app.Summary().Class("button").Aria("label", label).Title(label).Body(face),
		app.Div().Class("panel").Body(panel...),
	)
}

func brand() app.UI {
	return app.Span().Class("brand").Body(app.Img().Src("icon.svg").Alt(""), app.Text("Carryover"))
}
