package ui

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// summariserState is a column's summariser settings, beyond its Choice.
type summariserState struct {
	answers map[view.Author]map[string]string // by request id
	copied  string                            // the id of the request that awaits a pasted answer
	strayed string                            // a pasted answer that was filed under another request than the one shown
	mistake string                            // in the edited template
	model   modelState
}

// setAnswer files an answer under its request, or removes it if it is empty.
func (c *columnState) setAnswer(by view.Author, request, text string) {
	s := &c.summariser
	if s.answers == nil {
		s.answers = map[view.Author]map[string]string{view.Supplied: {}, view.Model: {}}
	}
	if s.answers[by][request] = text; strings.TrimSpace(text) == "" {
		delete(s.answers[by], request)
	}
	c.Choice.Answers = s.answers[c.Choice.Summariser]
}

// forgetAnswers drops all that was written for the open transcript, and any request under way.
func (c *columnState) forgetAnswers() {
	c.summariser.model.cancel()
	c.summariser = summariserState{model: modelState{Endpoint: c.summariser.model.Endpoint, fields: c.summariser.model.Endpoint}}
	c.Choice.Summary, c.Choice.Answers = "", nil
}

func (p part) showSummariser(shown bool) {
	p.c.editing, p.c.Summariser = true, shown
	p.d.refresh()
}

// toggleSettings leaves the summariser's pane, so that the worker stops sizing its request.
func (p part) toggleSettings() {
	p.c.editing, p.c.Summariser = !p.c.editing, false
}

// settingsTabs switches a column's settings between its parameters and its summariser.
func (p part) settingsTabs() app.UI {
	tab := func(name string, summariser bool) app.UI {
		return button("settings-tab", p.scope(name), func() { p.showSummariser(summariser) }).Aria("pressed", p.c.Summariser == summariser).Text(name)
	}
	return app.Div().Class("settings-tabs").Body(tab("Parameters", false), tab("Summariser", true), button("button done", p.scope("done"), p.toggleSettings).Text("Done"))
}

// summaryLink names the column's summary and counts its problems. It opens the summariser settings.
func (p part) summaryLink() app.UI {
	author, problems := p.shown.Trace.Summary, 0
	if p.shown.Summary != nil {
		problems = len(p.shown.Summary.Problems())
	}
	return button("author "+when(problems > 0, "flawed"), p.scope("author"), func() { p.showSummariser(true) }).
		Title(authorNotes[author]).Body(app.Text(cmp.Or(string(author), "no")), span(when(author != "", "long"), " summary"), app.Text(when(problems > 0, ", "+view.Plural(problems, "problem"))))
}

var summarisers = []struct {
	author      view.Author
	name, about string
}{
	{view.StandIn, "Built-in", "Quotes and lists from the transcript, with no model. Nothing leaves your browser."},
	{view.Recorded, "Recorded", "The summary that the agent really wrote at this cut."},
	{view.Supplied, "Paste", "Give the request to any model, and paste its answer. Or write the summary yourself."},
	{view.Model, "Endpoint", "Your own model, which need not be the session’s. Nothing is sent until you press Send."},
}

func (p part) summariserSettings() app.UI {
	d, c, pane := p.d, p.c, p.shown.Summariser
	if pane == nil {
		return app.Div().Hidden(true)
	}
	by, about, made := cmp.Or(c.Choice.Summariser, view.StandIn), "", p.shown.Summary != nil
	hasRecorded := made && p.shown.Summary.HasRecorded
	var choices []app.UI
	for _, option := range summarisers {
		if option.author == by {
			about = option.about
		}
		choices = append(choices, button("button", p.scope("by "+option.name), func() {
			c.Choice.Summariser, c.Choice.Answers = option.author, c.summariser.answers[option.author]
			d.shareEndpoint(c)
			d.refresh()
		}).Aria("pressed", option.author == by).Disabled(option.author == view.Recorded && !hasRecorded && by != view.Recorded).Text(option.name))
	}
	return app.Div().Class("summariser").Body(
		app.Div().Class("joined").Role("group").Aria("label", "Who writes the summary").Body(choices...),
		app.P().Class("about").Text(about+when(!made, " This run makes no summary, so there is nothing to ask for.")),
		p.recordedCuts().Hidden(hasRecorded || by != view.StandIn && by != view.Recorded),
		p.pastedAnswer().Hidden(by != view.Supplied || pane.Request.ID == ""),
		p.modelForm().Hidden(by != view.Model || pane.Request.ID == ""),
		p.summaryCheck(),
		p.templateForm(pane.Templates),
	)
}

// recordedCuts leads to the places where the transcript may have a summary of its own.
func (p part) recordedCuts() app.HTMLP {
	d, overview := p.d, p.d.opened.Overview
	var links []app.UI
	for _, c := range overview.Compactions {
		if !c.Partial && c.Request <= overview.Counts.Requests && c.Request != d.cut.At {
			links = append(links, button("link", p.scope(fmt.Sprint("cut ", c.Request)), func() {
				d.setCut(view.Cut{At: c.Request, Window: d.cut.Window, MaxOutput: d.cut.MaxOutput})
			}).Text("request "+view.Number(c.Request)))
		}
	}
	opening := span("about", "No readable summary is recorded at this cut."+when(len(links) > 0, " The agent compacted before"))
	return app.P().Class("cuts").Body(append([]app.UI{opening}, links...)...)
}

// withRequest fetches the prompt whose size the column shows.
func (d *desk) withRequest(c *columnState, use func(view.SummaryRequest), failed func(cause string)) {
	seen := d.shown(c).Summariser.Request.ID
	d.ask(coreWorker, protocol.Request{SummaryRequest: &protocol.SummaryRequest{Cut: d.cut, Column: c.ColumnQuery}}, app.Null(), func(a answer) {
		switch {
		case a.Error != "":
			failed(a.Error)
		case a.SummaryRequest.ID != seen:
			failed("the request has just changed. Check its size, and try again")
		default:
			use(*a.SummaryRequest)
		}
	})
}

// requestButtons copy or save the exact request.
func (p part) requestButtons() []app.UI {
	d, c := p.d, p.c
	fetch := func(deliver func(app.Value)) {
		d.withRequest(c, func(request view.SummaryRequest) {
			c.summariser.copied = request.ID
			deliver(app.ValueOf(request.Prompt.Text()))
		}, func(cause string) { d.problem = sentence(cause) })
	}
	return []app.UI{
		p.copyButton("button", "Copy the request", "", fetch),
		button("button", p.scope("save request"), func() {
			fetch(func(text app.Value) { bridge().Call("save", text, "summary-request.txt", "text/plain") })
		}).Text("Save it"),
	}
}

func (p part) pastedAnswer() app.HTMLDiv {
	d, c, s, request := p.d, p.c, &p.c.summariser, p.shown.Summariser.Request
	return app.Div().Class("group").Body(
		app.Div().Class("actions").Body(p.requestButtons()...),
		app.P().Class("about").Text("The request is "+request.Size()+". "+request.Masking()),
		app.Label().For(p.scope("answer")).Text("The answer, or your own summary"),
		app.Textarea().ID(p.scope("answer")).Rows(5).Attr("spellcheck", "false").Attr("value", s.answers[view.Supplied][request.ID]).OnChange(func(ctx app.Context, _ app.Event) {
			// A new answer belongs to the request that was copied, wherever the cut has moved since.
			text, answers := valueOf(ctx), request.ID
			if s.strayed = ""; s.copied != "" && s.copied != answers && s.answers[view.Supplied][answers] == "" {
				answers, s.strayed = s.copied, text
				ctx.JSSrc().Set("value", "")
			}
			s.copied = ""
			c.setAnswer(view.Supplied, answers, text)
			d.refresh()
		}, app.EventScope(p.scope(request.ID))),
		// Pressing it takes the focus from the box, which is what files the answer.
		app.Div().Class("actions").Body(button("button primary", p.scope("use"), d.refresh).Text("Use it")),
		app.P().Class("caution").Role("alert").Hidden(s.strayed == "" || s.answers[view.Supplied][request.ID] != "").Body(
			app.Text("The request that you copied was for another cut or setting. Its answer is kept for that one. "),
			button("link", p.scope("anyway "+request.ID), func() {
				c.setAnswer(view.Supplied, request.ID, s.strayed)
				s.strayed = ""
				d.refresh()
			}).Text("Use it here anyway"),
		),
	)
}

func (p part) summaryCheck() app.UI {
	s := p.shown.Summary
	if s == nil || s.Author == view.Encrypted || s.Author == view.Computed {
		return app.Div().Hidden(true)
	}
	problems := s.Problems()
	return app.Div().Class("group check", when(len(problems) > 0, "flawed")).Body(
		app.H3().Text("Check of the "+string(s.Author)+" summary"),
		app.P().Text(when(len(s.Missing) == 0, "No section is missing. ")+cmp.Or(s.Verdict(), "There are no earlier directives or numbered failures to hold it to.")),
		list(problems),
	)
}

func (p part) templateForm(templates []view.Template) app.UI {
	d, c := p.d, p.c
	about := "The strategy’s own."
	options := []app.UI{app.Option().Attr("value", "own").Selected(c.Choice.Template == "").Text("The strategy’s own")}
	for _, template := range templates {
		if template.ID == c.Choice.Template || c.Choice.Template == "" && template.ID == p.shown.Trace.Template {
			about = template.About
		}
		options = append(options, app.Option().Selected(template.ID == c.Choice.Template).Text(template.ID))
	}
	choose := func(id string) {
		c.Choice.Template, c.Choice.TemplateText, c.summariser.mistake = when(id != "own", id), "", ""
		d.refresh()
	}
	var prompt view.Prompt
	if p.shown.Summary != nil {
		prompt = p.shown.Summary.Prompt
	}
	field := func(label, text string) app.UI {
		return app.Label().Body(app.Text(label), app.Textarea().ID(p.scope(label)).Rows(9).Attr("spellcheck", "false").Attr("value", text).OnChange(func(app.Context, app.Event) {
			p.editTemplate()
		}, app.EventScope(p.scope(label))))
	}
	edited := c.Choice.TemplateText != ""
	return app.Div().Class("group").Body(
		app.Div().Class("actions").Body(
			app.H3().Body(app.Label().For(p.scope("template")).Text("Template")),
			app.Select().ID(p.scope("template")).OnChange(func(ctx app.Context, _ app.Event) { choose(valueOf(ctx)) }, app.EventScope(c.Key)).Body(options...),
			button("link", p.scope("undo edits"), func() { choose(c.Choice.Template) }).Hidden(!edited).Text("Undo your edits"),
		),
		app.P().Class("about").Text(about),
		app.Details().Hidden(p.shown.Summary == nil).Body(
			app.Summary().Text("Edit its text"+when(edited, " (edited)")),
			field(systemPart, prompt.System), field(userPart, prompt.User),
			app.P().Class("mistake").Role("alert").Hidden(c.summariser.mistake == "").Text(c.summariser.mistake),
			app.P().Class("about").Text("The message follows the conversation. Its Markdown headings are the sections that the check looks for."),
		),
	)
}

const systemPart, userPart = "System prompt", "User message"

func (p part) editTemplate() {
	read := func(label string) string {
		return strings.TrimSpace(app.Window().GetElementByID(p.scope(label)).Get("value").String())
	}
	prompt := view.Prompt{System: read(systemPart), User: read(userPart)}
	switch s := &p.c.summariser; {
	case prompt.User == "":
		s.mistake = "The user message cannot be empty, so this edit is not used."
	case strings.Contains(strings.ToLower(prompt.System+prompt.User), "system>"):
		s.mistake = "Each part has its own box: take out the <system> tags. This edit is not used."
	default:
		s.mistake, p.c.Choice.TemplateText = "", prompt.Text()
		p.d.refresh()
	}
}
