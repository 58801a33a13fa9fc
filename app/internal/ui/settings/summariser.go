package settings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

var summarisers = []struct {
	author      view.Author
	name, about string
}{
	{view.StandIn, "Built-in", "Quotes and lists from the transcript, with no model. Nothing leaves your browser."},
	{view.Recorded, "Recorded", "The summary that the agent really wrote at this cut."},
	{view.Supplied, "Paste", "Give the request to any model, and paste its answer. Or write the summary yourself."},
	{view.Model, "Endpoint", "Your own model, which need not be the session’s. Nothing is sent until you press Send."},
}

func (f form) summariser() app.UI {
	c, pane := f.c, f.shown.Summariser
	if pane == nil {
		return app.Div().Hidden(true)
	}
	by, about, made := cmp.Or(c.Choice.Summariser, view.StandIn), "", f.shown.Summary != nil
	hasRecorded := slices.Contains(pane.RecordedCuts, f.s.Cut.At) && !f.s.Cut.Replayed
	var choices []app.UI
	for _, option := range summarisers {
		if option.author == by {
			about = option.about
		}
		choices = append(choices, el.Button("button", f.scope("by "+option.name), func() { c.SetSummariser(option.author) }).
			Aria("pressed", option.author == by).Disabled(option.author == view.Recorded && !hasRecorded && by != view.Recorded).Text(option.name))
	}
	return app.Div().Class("summariser").Body(
		el.Group("joined", "Who writes the summary").Body(choices...),
		el.About(about+el.When(!made, " This run makes no summary, so the choice changes nothing.")),
		f.recordedCuts(pane.RecordedCuts).Hidden(hasRecorded || by != view.StandIn && by != view.Recorded),
		f.pastedAnswer().Hidden(by != view.Supplied || pane.Request.ID == ""),
		// Choosing a summariser may copy another column's endpoint, which the fields show when they are mounted.
		el.Part(el.Pointer(c)+string(by), func() app.UI { return f.model().Hidden(by != view.Model || pane.Request.ID == "") }),
		check(f.shown.Summary),
		f.template(pane.Templates),
	)
}

// recordedCuts leads to the places where the agent's own summary can be used.
func (f form) recordedCuts(requests []int) app.HTMLP {
	opening := "The agent’s own summary fits only the point at which it compacted:"
	switch {
	case f.s.Transcript.Overview.Counts.Compactions == 0:
		opening = "The agent wrote no summary in this session."
	case len(requests) == 0:
		opening = "The agent’s own summary cannot be used: it is encrypted or empty, or the file lacks what it summarised."
	}
	links := el.Each(requests, func(_ int, request int) app.UI {
		return el.Button("link", f.scope(fmt.Sprint("cut ", request)), func() { f.s.Cut.MoveTo(request) }).Text("request " + view.Number(request))
	})
	return app.P().Class("cuts").Body(append([]app.UI{el.Span("about", opening)}, links...)...)
}

// requestButtons copy or save the exact request.
func (f form) requestButtons() []app.UI {
	label := el.CopyLabel("Copy the request", f.c.Copied == state.CopyRequest)
	return []app.UI{
		el.Button("button", f.scope("copy request"), f.c.CopyRequest).Text(label),
		el.Button("button", f.scope("save request"), f.c.SaveRequest).Text("Save it"),
	}
}

func (f form) pastedAnswer() app.HTMLDiv {
	c, request := f.c, f.shown.Summariser.Request
	answer := c.Summary.Answers[view.Supplied][request.ID]
	paste := func(ctx app.Context, _ app.Event) {
		if strayed := c.PasteAnswer(request.ID, el.ValueOf(ctx)); strayed {
			ctx.JSSrc().Set("value", "")
		}
	}
	return app.Div().Class("group").Body(
		app.Div().Class("actions").Body(f.requestButtons()...),
		el.About("The request is "+request.Size()+". "+request.Masking()),
		app.Label().For(f.scope("answer")).Text("The answer, or your own summary"),
		textBox(f.scope("answer"), 5, answer).OnChange(paste, app.EventScope(f.scope(request.ID))),
		// Pressing it takes the focus from the box, which is what files the answer.
		app.Div().Class("actions").Body(el.Button("button primary", f.scope("use"), f.s.Screen.Refresh).Text("Use it")),
		app.P().Class("caution").Role("alert").Hidden(c.Summary.Strayed == "" || answer != "").Body(
			app.Text("The request that you copied was for another cut or setting. Its answer is kept for that one. "),
			el.Button("link", f.scope("anyway "+request.ID), func() { c.UseStrayed(request.ID) }).Text("Use it here anyway"),
		),
	)
}

func textBox(id string, rows int, text string) app.HTMLTextarea {
	return app.Textarea().ID(id).Rows(rows).Attr("spellcheck", "false").Attr("value", text)
}

func check(s *view.Summary) app.UI {
	if s == nil || s.Author == view.Encrypted || s.Author == view.Computed {
		return app.Div().Hidden(true)
	}
	problems, verdict := s.Problems(), cmp.Or(s.Verdict(), "There are no earlier directives or numbered failures to hold it to.")
	return app.Div().Class("group check", el.When(len(problems) > 0, "flawed")).Body(
		app.H3().Text("Check of the "+string(s.Author)+" summary"),
		app.P().Text(el.When(len(s.Missing) == 0, "No section is missing. ")+verdict),
		el.List(problems),
	)
}

func (f form) template(templates []view.Template) app.UI {
	const own = "own"
	c, about := f.c, "The strategy’s own."
	options := []app.UI{app.Option().Attr("value", own).Selected(c.Choice.Template == "").Text("The strategy’s own")}
	for _, template := range templates {
		if template.ID == c.Choice.Template || c.Choice.Template == "" && template.ID == f.shown.Trace.Template {
			about = template.About
		}
		options = append(options, app.Option().Selected(template.ID == c.Choice.Template).Text(template.ID))
	}
	choose := func(ctx app.Context, _ app.Event) {
		id := el.ValueOf(ctx)
		c.SetTemplate(el.When(id != own, id))
	}
	return app.Div().Class("group").Body(
		app.Div().Class("actions").Body(
			app.H3().Body(app.Label().For(f.scope("template")).Text("Template")),
			app.Select().ID(f.scope("template")).OnChange(choose, app.EventScope(c.Key)).Body(options...),
			el.Button("link", f.scope("undo edits"), func() { c.SetTemplate(c.Choice.Template) }).
				Hidden(c.Choice.TemplateText == "").Text("Undo your edits"),
		),
		el.About(about),
		f.templateText(),
	)
}

func (f form) templateText() app.UI {
	const system, user = "System prompt", "User message"
	var prompt view.Prompt
	if f.shown.Summary != nil {
		prompt = f.shown.Summary.Prompt
	}
	typed := func(label string) string { return app.Window().GetElementByID(f.scope(label)).Get("value").String() }
	edit := func(app.Context, app.Event) { f.c.EditTemplate(typed(system), typed(user)) }
	field := func(label, text string) app.UI {
		return app.Label().Body(app.Text(label), textBox(f.scope(label), 9, text).OnChange(edit, app.EventScope(f.scope(label))))
	}
	return app.Details().Hidden(f.shown.Summary == nil).Body(
		app.Summary().Text("Edit its text"+el.When(f.c.Choice.TemplateText != "", " (edited)")),
		field(system, prompt.System), field(user, prompt.User),
		el.Mistake(f.c.Summary.Mistake),
		el.About("The message follows the conversation. Its Markdown headings are the sections that the check looks for."),
	)
}
