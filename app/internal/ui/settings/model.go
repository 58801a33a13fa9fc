package settings

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/endpoint"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

type provider struct {
	name, url string
	api       endpoint.API
}

var providers = []provider{
	{"Ollama", "http://localhost:11434/v1", endpoint.OpenAI},
	{"llama.cpp", "http://localhost:8080/v1", endpoint.OpenAI},
	{"OpenRouter", "https://openrouter.ai/api/v1", endpoint.OpenAI},
	{"OpenAI", "https://api.openai.com/v1", endpoint.OpenAI},
	{"Anthropic", "https://api.anthropic.com", endpoint.Anthropic},
}

// model is the form for the user's own endpoint.
func (f form) model() app.HTMLDiv {
	m, request := &f.c.Model, f.shown.Summariser.Request
	to, _ := m.Target() // Unready says what is wrong
	api := func(api endpoint.API, name string) app.UI {
		return el.Button("button", f.scope("api "+name), func() { m.SetAPI(api) }).Aria("pressed", api == cmp.Or(m.API, to.API)).Text(name)
	}
	unready, warning := m.Unready(), m.Warnings[request.ID]
	plan := cmp.Or(unready, "Sends "+request.Size()+" to "+to.Address+". "+request.Masking())
	answered := f.c.Summary.Answers[view.Model][request.ID] != ""
	return app.Div().Class("group").Body(
		app.P().Class("actions").Role("group").Aria("label", "Fill in a provider").Body(el.Each(providers, f.providerButton)...),
		f.field(state.AddressField, "", m.URL, "http://localhost:11434/v1", func(url string) { f.clearKey(m.SetURL(url)) }),
		app.Div().Class("field").Body(
			app.Text("API"), el.Group("joined", "API").Body(api(endpoint.OpenAI, "OpenAI-compatible"), api(endpoint.Anthropic, "Anthropic")),
		),
		f.field(state.ModelField, "", m.Model, "", m.SetName),
		f.field(state.KeyField, "key", m.Key, "Kept only in this tab’s memory", m.SetKey),
		f.field(state.LimitField, "", m.LimitText, "In tokens; optional", m.SetLimit),
		f.field(state.TimeoutField, "", m.TimeoutText, "Seconds of silence; "+seconds(endpoint.DefaultTimeout)+" by default", m.SetTimeout),
		app.P().Class("plan", el.When(unready != "", "about")).Text(plan),
		app.P().Class("caution").Hidden(!to.Exposed).Text("This is plain HTTP: the transcript and the key would cross the network unencrypted."),
		app.Div().Class("actions").Body(append([]app.UI{f.sendButton(unready == "")}, f.requestButtons()...)...),
		callStatus(m.Call),
		el.Mistake(m.Failure),
		app.P().Class("caution").Role("alert").Hidden(warning == "").Text(warning),
		el.About("Until a model has answered, the column shows the built-in result.").Hidden(answered || m.Call != nil),
	)
}

func seconds(d time.Duration) string { return strconv.Itoa(int(d.Seconds())) }

func (f form) field(label, class, value, hint string, set func(string)) app.UI {
	id, mistake := f.scope(label), f.c.Model.Mistake(label)
	return app.Div().Class("field").Body(
		app.Label().For(id).Text(label),
		&el.Field{Text: value, OnType: set, Input: func() app.HTMLInput {
			return app.Input().ID(id).Type("text").Class(class).Placeholder(hint).Attr("spellcheck", "false").Aria("invalid", mistake != "").
				OnChange(func(app.Context, app.Event) { f.c.Model.FinishTyping() }, app.EventScope(id))
		}},
		el.Mistake(mistake),
	)
}

// fill overwrites what was typed into a field, which no drawing does.
func (f form) fill(label, text string) {
	app.Window().GetElementByID(f.scope(label)).Set("value", text)
}

func (f form) clearKey(dropped bool) {
	if dropped {
		f.fill(state.KeyField, "")
	}
}

func (f form) providerButton(_ int, p provider) app.UI {
	return el.Button("link", f.scope(p.name), func() {
		f.clearKey(f.c.Model.UseProvider(p.url, p.api))
		f.fill(state.AddressField, p.url)
	}).Text(p.name)
}

// sendButton becomes Cancel during a request, and so keeps the focus.
func (f form) sendButton(ready bool) app.UI {
	m := &f.c.Model
	if m.Call != nil {
		return el.Button("button ", f.scope("cancel"), m.Cancel).Disabled(false).Text("Cancel")
	}
	return el.Button("button primary", f.scope("send"), m.Send).Disabled(!ready).Text("Send")
}

func callStatus(call *state.ModelCall) app.UI {
	if call == nil {
		return app.Div().Hidden(true)
	}
	status := "Waiting for the model…"
	switch {
	case call.Wait > 0:
		status = "The server is busy. Trying again in " + call.Wait.String() + "…"
	case call.Thinking:
		status = "The model is thinking…"
	case call.Text != "":
		status = "The model is writing…"
	}
	const shown = 4000
	latest := strings.ToValidUTF8(call.Text[max(0, len(call.Text)-shown):], "")
	return app.Div().Body(
		app.P().Role("status").Text(status),
		app.Div().Class("stream").Hidden(call.Text == "").Body(app.Pre().Text(latest)),
	)
}
