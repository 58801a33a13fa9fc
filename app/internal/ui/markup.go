package ui

import (
	"html"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

// markup is HTML in which all text is escaped. go-app pays several calls into
// JavaScript for each element, so long lists reach it as one piece of markup.
type markup string

func escaped(text string) markup { return markup(html.EscapeString(text)) }

// attrs is attribute names and their values, in turn. An empty value leaves its name out.
type attrs []string

func tag(name string, attributes attrs, children ...markup) markup {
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
	return markup(b.String())
}

func cell(class, text string) markup { return tag("span", attrs{"class", class}, escaped(text)) }

// ui shows markup that is one element.
func (m markup) ui() app.UI { return app.Raw(string(m)) }

// pick is a button among picks.
func pick(value int, attributes attrs, children ...markup) markup {
	return tag("button", append(attributes, "type", "button", "value", strconv.Itoa(value)), children...)
}

// picks shows one element of markup, and gives action the value of the pick in it that
// was clicked. Scope is as for button. web/bridge.js keeps the focus when the markup changes.
func picks(scope string, content markup, action func(value int)) app.HTMLDiv {
	return app.Div().DataSet("picks", "true").Body(content.ui()).OnClick(func(_ app.Context, event app.Event) {
		if clicked := event.Get("target").Call("closest", "button"); clicked.Truthy() {
			value, _ := strconv.Atoi(clicked.Get("value").String())
			action(value)
		}
	}, app.EventScope(scope))
}

func group(children []markup) markup { return tag("div", nil, children...) }

// option is a pick in a menu, which closes it.
func option(value int, chosen bool, children ...markup) markup {
	return pick(value, attrs{"class", "option", "data-closes", "true", "aria-pressed", strconv.FormatBool(chosen)}, children...)
}
