package ui

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/samples"
)

// landing is the first screen. The build renders it into the page, and
// web/intake.js works its controls, so it serves before the WebAssembly starts.
type landing struct {
	app.Compo
	Shared
}

type place struct{ agent, where, command string }

var places = []place{
	{"Claude Code", "Your newest sessions", "ls -t ~/.claude/projects/*/*.jsonl | head"},
	{"Codex", "Your newest rollouts", "ls -t ~/.codex/sessions/*/*/*/*.jsonl | head"},
	{"opencode", "Pick a session to export", "opencode export > session.json"},
}

func (l *landing) Render() app.UI {
	d := l.Desk
	section := app.Section().Class("landing")
	if !d.onFirstScreen() { // go-app would prerender Hidden(false) as hidden="false", which hides
		section = section.Hidden(true)
	}
	return section.Body(
		app.Header().Body(
			brand(),
			d.listButton("Back to the sessions"),
			button("button", "back", func() { d.choosing, d.problem = false, "" }).Hidden(d.screen == nil).Text("Back to the open transcript"),
		),
		app.H1().Text("See what compaction would forget."),
		app.P().Class("lead").Text("Carryover shows where your agent session’s tokens went and what Claude Code, Codex and opencode would each keep of it, then gives you a state to resume from."),
		app.Div().Class("intake").Body(
			app.Label().For("transcript").Class("offscreen").Text("Transcript"),
			app.Textarea().ID("transcript").Attr("spellcheck", "false").Attr("wrap", "off").Placeholder("Paste a transcript or a chat here, or drop a file or a folder anywhere on the page"),
			app.Div().Class("actions").Body(
				app.Button().Class("button primary").DataSet("pick", "true").Text("Choose a file…"),
				app.Button().Class("button").DataSet("files", "folder").Text("Choose a folder…"),
				app.Button().Class("button").DataSet("files", "several").Text("Several files…"),
				app.Button().Class("button").DataSet("inspect", "true").Text("Inspect the text"),
				span("private", "Nothing leaves your browser."),
			),
		),
		app.Div().Class("alert").Role("alert").Hidden(d.problem == "" || !d.onFirstScreen()).Body(app.Span().Text(when(d.onFirstScreen(), d.problem)), d.retryMenu()),
		app.H2().Text("Or try a sample"),
		app.Div().Class("cards").Body(each(samples.All, func(_ int, s samples.Sample) app.UI {
			return app.Button().Class("card").DataSet("sample", s.File).Body(span("agent", s.Agent), app.Strong().Text(s.Title), span("about", s.About))
		})...),
		app.H2().Text("Where your transcripts are"),
		app.Div().Class("places").Body(each(places, func(_ int, p place) app.UI {
			return app.Div().Body(
				app.Strong().Text(p.agent), span("about", p.where), app.Code().Text(p.command),
				app.Button().Class("button").DataSet("command", p.command).Aria("label", "Copy the command for "+p.agent).Text("Copy"),
			)
		})...),
		hiddenFolders(),
		app.P().Class("about").Text("A chat copied from any site works too. So do pi and Gemini CLI sessions, SWE-agent trajectories, Anthropic and OpenAI requests, "+
			"Claude Code’s stream-json and /export, opencode’s Markdown, and whatever you downloaded here."),
		app.P().Class("about").Body(app.Button().DataSet("keys", "true").Text("Press ? for the keys")),
	)
}

func (d *desk) onFirstScreen() bool { return (d.screen == nil || d.choosing) && !d.onList() }
