package el

import (
	"html"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

// Markup is HTML in which all text is escaped. go-app pays several calls into
// JavaScript for each element, so long lists reach it as one piece of markup.
type Markup string

// Escaped is text as markup.
func Escaped(text string) Markup { return Markup(html.EscapeString(text)) }

// Attrs is attribute names and their values, in turn. An empty value leaves its name out.
type Attrs []string

// Tag is one element.
func Tag(name string, attributes Attrs, children ...Markup) Markup {
	var b strings.Builder
	b.WriteString("<" + name)
	for i := 0; i < len(attributes); i += 2 {
		if value := attributes[i+1]; value != "" {
			b.WriteString(" " + attributes[i] + `="` + html.EscapeString(value) + `"`)
		}
	}
	b.WriteString(">")
	for _, child := range children {
		b.WriteString(string(child))
	}
	b.WriteString("</" + name + ">")
	return Markup(b.String())
}

// Cell is text with a class.
func Cell(class, text string) Markup { return Tag("span", Attrs{"class", class}, Escaped(text)) }

// Div makes one element of several.
func Div(children []Markup) Markup { return Tag("div", nil, children...) }

// UI shows markup that is one element.
func (m Markup) UI() app.UI { return app.Raw(string(m)) }

// Pick is a button among Picks.
func Pick(value int, attributes Attrs, children ...Markup) Markup {
	return Tag("button", append(attributes, "type", "button", "value", strconv.Itoa(value)), children...)
}

// Picks shows one element of markup, and gives action the value of the Pick in it that
// was clicked. Scope is as for Button. web/controls.js keeps the focus when the markup changes.
func Picks(scope string, content Markup, action func(value int)) app.HTMLDiv {
	return app.Div().DataSet("picks", "true").Body(content.UI()).OnClick(func(_ app.Context, event app.Event) {
		if clicked := event.Get("target").Call("closest", "button"); clicked.Truthy() {
			value, _ := strconv.Atoi(clicked.Get("value").String())
			action(value)
		}
	}, app.EventScope(scope))
}

// Option is a Pick in a Menu, which closes it.
func Option(value int, chosen bool, children ...Markup) Markup {
	return Pick(value, Attrs{"class", "option", "data-closes", "true", "aria-pressed", strconv.FormatBool(chosen)}, children...)
}
