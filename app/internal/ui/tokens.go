package ui

import (
	"cmp"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

var encodings = []string{"o200k_base", "cl100k_base"}

// tokenState is the token-by-token view of the selected item.
type tokenState struct {
	asked   protocol.Split
	answer  *protocol.Tokens // nil while the worker is at it
	problem string
}

// splitSelected fetches the token view if it is open, and out of date.
func (d *desk) splitSelected() {
	if s := d.screen.Selected; s != nil && s.Tab == protocol.TokensTab {
		d.split(protocol.Split{Encoding: cmp.Or(d.tokens.asked.Encoding, encodings[0]), Text: s.Text})
	}
}

func (d *desk) split(request protocol.Split) {
	if request == d.tokens.asked && d.tokens.problem == "" {
		return
	}
	d.tokens = tokenState{asked: request}
	d.ask(tokenWorker, protocol.Request{Split: &request}, app.Null(), func(a answer) {
		if request == d.tokens.asked {
			d.tokens.answer, d.tokens.problem = a.Split, sentence(a.Error)
		}
	})
}

func (d *desk) tokenView() app.UI {
	t := d.tokens
	remark, html := cmp.Or(t.problem, "Loading the tokenizer…"), "<pre></pre>"
	if t.answer != nil {
		remark = view.Plural(t.answer.Count, "token") + when(d.screen.Selected.Partial, " in the start that is shown") + ", as a plain count; its row adds framing and is calibrated. Point at one for its id."
		html = t.answer.HTML
	}
	return app.Div().Body(
		app.Div().Class("encodings").Body(
			app.Div().Class("joined").Body(each(encodings, func(_ int, encoding string) app.UI {
				return button("button", encoding, func() { d.split(protocol.Split{Encoding: encoding, Text: d.tokens.asked.Text}) }).Aria("pressed", encoding == t.asked.Encoding).Text(encoding)
			})...),
			span("about", remark),
		),
		app.Raw(html),
	)
}
