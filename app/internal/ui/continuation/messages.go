package continuation

import (
	"fmt"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/detail"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// messages is the state in its order, a page at a time, as plain text: that is how the agent gets it.
func messages(s *state.App, shown *protocol.Continued) app.UI {
	c, end := &s.Continue, shown.From+len(shown.Messages)
	turn := func(label string, from int) app.HTMLButton {
		return el.Button("link", label+strconv.Itoa(from), func() {
			c.ShowFrom(from)
			app.Window().GetElementByID("messages").Set("scrollTop", 0)
		}).Text(label)
	}
	count := view.Plural(shown.Total, "item")
	if len(shown.Messages) < shown.Total {
		count = fmt.Sprintf("%s to %s of %s", view.Number(shown.From+1), view.Number(end), count)
	}
	return app.Div().Class("state").Body(
		app.Header().DataSet("repeats", "true").Body(
			app.H3().Text("What the agent will read"), el.Span("about", count),
			turn("Previous", max(0, shown.From-protocol.MessagesPerPage)).Hidden(shown.From == 0),
			turn("Next", end).Hidden(end == shown.Total),
		),
		el.Group("messages", "The state").ID("messages").TabIndex(0).Body(el.Each(shown.Messages, func(_ int, m protocol.Message) app.UI {
			return message(s, m, shown.Trace.Handover != nil)
		})...),
	)
}

func message(s *state.App, m protocol.Message, takesPins bool) app.UI {
	pinnable, text := m.Pinnable, m.Text
	if !takesPins {
		pinnable = nil
	}
	if text == "" {
		text = m.Preview
	}
	more := "… and " + view.Plural(m.More, "byte") + " more"
	return app.Article().Body(
		app.Header().Body(
			el.RowLabel(m.Row).UI(),
			el.Button("link source", strconv.Itoa(m.Item), func() { s.Selection.SelectSource(m.Item, "") }).
				Hidden(m.Pinnable == nil).Title("Read it as it arrived").Text(m.Place()),
			detail.Pins(&s.Pins, pinnable),
		),
		app.Pre().Attr("dir", "auto").Text(text),
		el.About(more).Hidden(m.More == 0),
	)
}
