package detail

import (
	"cmp"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// tokens shows the item token by token or, if partial, its start.
func tokens(t *state.Tokens, partial bool) app.UI {
	remark, split := cmp.Or(t.Problem, "Loading the tokenizer…"), "<pre></pre>"
	if t.Answer != nil {
		split = t.Answer.HTML
		remark = view.Plural(t.Answer.Count, "token") + el.When(partial, " in the start that is shown") +
			", as a plain count; its row adds framing and is calibrated. Point at one for its id."
	}
	return app.Div().Body(
		app.Div().Class("encodings").Body(
			app.Div().Class("joined").Body(el.Each(state.Encodings, func(_ int, encoding string) app.UI {
				return el.Button("button", encoding, func() { t.SetEncoding(encoding) }).Aria("pressed", encoding == t.Encoding).Text(encoding)
			})...),
			el.Span("about", remark),
		),
		app.Raw(split),
	)
}
