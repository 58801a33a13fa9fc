// Package el has the elements that all views share.
package el

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
)

// When is text if the condition holds, and otherwise empty.
func When(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// Each draws a list.
func Each[T, Element any](list []T, draw func(i int, item T) Element) []Element {
	elements := make([]Element, len(list))
	for i, item := range list {
		elements[i] = draw(i, item)
	}
	return elements
}

// Span is text with a class.
func Span(class, text string) app.HTMLSpan { return app.Span().Class(class).Text(text) }

// About is a paragraph of small print.
func About(text string) app.HTMLP { return app.P().Class("about").Text(text) }

// Mistake says why something that was typed is refused. It is hidden while problem is empty.
func Mistake(problem string) app.UI {
	return app.P().Class("mistake").Role("alert").Hidden(problem == "").Text(problem)
}

// Group is a box that a screen reader names.
func Group(class, label string) app.HTMLDiv {
	return app.Div().Class(class).Role("group").Aria("label", label)
}

// List is a bulleted list.
func List(lines []string) app.UI {
	return Tag("ul", nil, Each(lines, func(_ int, line string) Markup { return Tag("li", nil, Escaped(line)) })...).UI()
}

// Button runs action on a click. go-app keeps the first closure that it was given
// until scope changes, so scope must name whatever action captures.
func Button(class, scope string, action func()) app.HTMLButton {
	return app.Button().Type("button").Class(class).OnClick(func(app.Context, app.Event) { action() }, app.EventScope(scope))
}

// Link leads to a view. The page keeps the history itself, so the address is only for a new tab.
func Link(class, name string, show func()) app.HTMLA {
	return app.A().Class(class).Href(Address(name)).OnClick(func(app.Context, app.Event) { show() }, app.EventScope(name))
}

// Address is the page's own, at a view. The document's base is elsewhere.
func Address(name string) string {
	page := app.Window().Get("location")
	if !page.Truthy() { // the build draws the first screen
		return "#"
	}
	return page.Get("pathname").String() + When(name != "" && name != state.CompareView, "#"+strings.ToLower(name))
}

// Pointer tells one thing from another in a scope.
func Pointer[T any](thing *T) string { return fmt.Sprintf("%p", thing) }

// ScrollIntoView scrolls as little as it takes to show the first element that a selector matches.
func ScrollIntoView(selector string) {
	if found := app.Window().Get("document").Call("querySelector", selector); found.Truthy() {
		found.Call("scrollIntoView", map[string]any{"block": "nearest", "inline": "nearest"})
	}
}

// CloseButton is a cross.
func CloseButton(scope, label string, action func()) app.HTMLButton {
	return Button("plain", scope, action).Aria("label", label).Body(Icon(closeIcon))
}

// CopyLabel is the text of a button that copies.
func CopyLabel(label string, copied bool) string { return cmp.Or(When(copied, "Copied"), label) }

// Scope names a column's control, for its handler or its id.
func Scope(c *state.Column, name string) string { return strconv.Itoa(c.Key) + "/" + name }

// ValueOf is the value of the field that an event came from.
func ValueOf(ctx app.Context) string { return ctx.JSSrc().Get("value").String() }

// Icon draws a path on a 16 by 16 grid.
func Icon(path string) app.UI {
	return app.Raw(`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d="` + path + `"/></svg>`)
}

// The paths for Icon.
const (
	FirstIcon    = "M4 3v10M12 3 7 8l5 5"
	PreviousIcon = "M10.5 3l-5 5 5 5"
	NextIcon     = "M5.5 3l5 5-5 5"
	LastIcon     = "M12 3v10M4 3l5 5-5 5"
	DownIcon     = "M4 6l4 4 4-4"
	closeIcon    = "M4 4l8 8M12 4l-8 8"
	GearIcon     = "M8 3.5a4.5 4.5 0 1 0 .01 0zM8 6.5a1.5 1.5 0 1 0 .01 0zM8 1.5v2M8 12.5v2M1.5 8h2M12.5 8h2" +
		"M3.4 3.4l1.4 1.4M11.2 11.2l1.4 1.4M3.4 12.6l1.4-1.4M11.2 4.8l1.4-1.4"
)

// Menu is a button that opens a panel.
func Menu(class, label string, face app.UI, panel ...app.UI) app.HTMLDetails {
	return app.Details().Class("menu", class).Body(
		app.Summary().Class("button").Aria("label", label).Title(label).Body(face),
		app.Div().Class("panel").Body(panel...),
	)
}

// Face is a Menu's face that names what is chosen in it.
func Face(text string) app.UI { return app.Span().Class("face").Body(app.Text(text), Icon(DownIcon)) }

// Brand is the product's mark and name.
func Brand() app.UI {
	return app.Span().Class("brand").Body(app.Img().Src("icon.svg").Alt(""), app.Text("Carryover"))
}

// Dotted joins the parts that are not empty.
func Dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}
