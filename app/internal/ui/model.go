package ui

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/endpoint"
	"carryover/core/view"
)

// modelState is a column's endpoint. Its key lives here and nowhere else: not even the worker has it.
type modelState struct {
	endpoint.Endpoint
	// fields is what the form is rendered from. It trails the typing, which a render would otherwise overwrite.
	fields     endpoint.Endpoint
	wrongLimit bool

	call     *modelCall
	failure  string
	warnings map[string]string // by the id of the request that was answered
}

// modelCall is a request under way.
type modelCall struct {
	stop     context.CancelFunc
	progress endpoint.Progress
}

func (m *modelState) cancel() {
	if m.call != nil {
		m.call.stop()
		m.call = nil
	}
}

// shareEndpoint starts a column's empty form from another column's.
func (d *desk) shareEndpoint(c *columnState) {
	for _, other := range d.columns {
		if m := &c.summariser.model; m.URL == "" {
			m.Endpoint, m.fields = other.summariser.model.Endpoint, other.summariser.model.Endpoint
		}
	}
}

var providers = []struct {
	name, url string
	api       endpoint.API
}{
	{"Ollama", "http://localhost:11434/v1", endpoint.OpenAI},
	{"llama.cpp", "http://localhost:8080/v1", endpoint.OpenAI},
	{"OpenRouter", "https://openrouter.ai/api/v1", endpoint.OpenAI},
	{"OpenAI", "https://api.openai.com/v1", endpoint.OpenAI},
	{"Anthropic", "https://api.anthropic.com", endpoint.Anthropic},
}

// setURL drops the key when the host changes, so that it never goes to a server that it was not typed for.
func (p part) setURL(url string) {
	m := &p.c.summariser.model
	before, err := m.Target()
	m.URL = url
	if after, _ := m.Target(); err == nil && after.Host != before.Host {
		m.Key, m.fields.Key = "", ""
		app.Window().GetElementByID(p.scope("Key")).Set("value", "")
	}
}

func (p part) modelForm() app.HTMLDiv {
	c, m, request := p.c, &p.c.summariser.model, p.shown.Summariser.Request
	field := func(label, class, value, hint string, set func(string)) app.UI {
		return app.Label().Class("field").Body(app.Text(label), app.Input().ID(p.scope(label)).Type("text").Class(class).Value(value).Placeholder(hint).
			Attr("autocomplete", "off").Attr("spellcheck", "false").
			OnInput(func(ctx app.Context, _ app.Event) { set(valueOf(ctx)) }, app.EventScope(p.scope(label))).
			OnChange(func(app.Context, app.Event) { m.fields = m.Endpoint }, app.EventScope(p.scope(label))))
	}
	var presets []app.UI
	for _, provider := range providers {
		presets = append(presets, button("link", p.scope(provider.name), func() {
			p.setURL(provider.url)
			m.API, m.fields.URL = provider.api, provider.url
			app.Window().GetElementByID(p.scope("Address")).Set("value", provider.url)
		}).Text(provider.name))
	}
	to, _ := m.Target() // Check says what is wrong
	api := func(api endpoint.API, name string) app.UI {
		return button("button", p.scope("api "+name), func() { m.API = api }).Aria("pressed", api == m.API || m.API == "" && api == to.API).Text(name)
	}
	unready := m.Check()
	if m.wrongLimit {
		unready = errors.New("the answer limit must be a whole number, such as 8000")
	}
	plan := "Sends " + request.Size() + " to " + to.Address + ". " + request.Masking()
	if unready != nil {
		plan = sentence(unready.Error())
	}
	return app.Div().Class("group").Body(
		app.P().Class("actions").Role("group").Aria("label", "Fill in a provider").Body(presets...),
		field("Address", "", m.fields.URL, "http://localhost:11434/v1", p.setURL),
		app.Div().Class("field").Body(app.Text("API"), app.Div().Class("joined").Role("group").Aria("label", "API").Body(api(endpoint.OpenAI, "OpenAI-compatible"), api(endpoint.Anthropic, "Anthropic"))),
		field("Model", "", m.fields.Model, "", func(text string) { m.Model = text }),
		field("Key", "key", m.fields.Key, "Kept only in this tab’s memory", func(text string) { m.Key = text }),
		field("Answer limit", "", when(m.fields.MaxTokens > 0, strconv.Itoa(m.fields.MaxTokens)), "In tokens; optional", func(text string) {
			limit, ok := view.ParseNumber(text)
			if m.MaxTokens, m.wrongLimit = 0, strings.TrimSpace(text) != "" && (!ok || limit < 1); !m.wrongLimit {
				m.MaxTokens = limit
			}
		}),
		app.P().Class("plan", when(unready != nil, "about")).Text(plan),
		app.P().Class("caution").Hidden(!to.Exposed).Text("This is plain HTTP: the transcript and the key would cross the network unencrypted."),
		app.Div().Class("actions").Body(append([]app.UI{p.sendButton(unready == nil)}, p.requestButtons()...)...),
		m.status(),
		app.P().Class("mistake").Role("alert").Hidden(m.failure == "").Text(m.failure),
		app.P().Class("caution").Role("alert").Hidden(m.warnings[request.ID] == "").Text(m.warnings[request.ID]),
		app.P().Class("about").Hidden(c.summariser.answers[view.Model][request.ID] != "" || m.call != nil).Text("Until a model has answered, the column shows the built-in result."),
	)
}

// sendButton becomes Cancel during a request, and so keeps the focus.
func (p part) sendButton(ready bool) app.UI {
	m, label := &p.c.summariser.model, "Send"
	if m.call != nil {
		label = "Cancel"
	}
	return button("button "+when(m.call == nil, "primary"), p.scope(label), func() {
		if label == "Send" && m.call == nil {
			p.d.askModel(p.c)
		} else if label == "Cancel" && m.call != nil {
			m.cancel()
			m.failure = "Cancelled. " + keepsResult
		}
	}).Disabled(!ready && m.call == nil).Text(label)
}

const keepsResult = "The column keeps its last result."

func (m *modelState) status() app.UI {
	if m.call == nil {
		return app.Div().Hidden(true)
	}
	progress, state := m.call.progress, "Waiting for the model…"
	switch {
	case progress.Wait > 0:
		state = "The server is busy, and asks for " + progress.Wait.String() + ". Waiting…"
	case progress.Thinking:
		state = "The model is thinking…"
	case progress.Text != "":
		state = "The model is writing…"
	}
	const shown = 4000
	return app.Div().Body(
		app.P().Role("status").Text(state),
		app.Div().Class("stream").Hidden(progress.Text == "").Body(app.Pre().Text(strings.ToValidUTF8(progress.Text[max(0, len(progress.Text)-shown):], ""))),
	)
}

// askModel sends the request that the column shows. The answer is filed under
// that request, wherever the cut has moved meanwhile.
func (d *desk) askModel(c *columnState) {
	m := &c.summariser.model
	ctx, stop := context.WithCancel(context.Background())
	call, model := &modelCall{stop: stop}, m.Endpoint
	m.call, m.failure = call, ""
	finish := func(failure string) bool {
		if m.call != call { // it was cancelled
			return false
		}
		m.cancel()
		m.failure = when(failure != "", sentence(failure)+" "+keepsResult)
		return failure == ""
	}
	d.withRequest(c, func(request view.SummaryRequest) {
		go func() {
			answer, err := model.Ask(ctx, request, func(progress endpoint.Progress) { d.later(func() { call.progress = progress }) })
			d.later(func() {
				if err != nil {
					finish(err.Error())
				} else if finish("") {
					m.noteWarning(request.ID, answer.Warning)
					c.setAnswer(view.Model, request.ID, answer.Text)
					d.refresh()
				}
			})
		}()
	}, func(cause string) { finish(cause) })
}

func (m *modelState) noteWarning(request, warning string) {
	if m.warnings == nil {
		m.warnings = map[string]string{}
	}
	m.warnings[request] = warning
}
