// Package landing is the first screen. The build draws it into the page, and
// web/intake.js works its controls, so it serves before the WebAssembly starts.
package landing

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/app/internal/ui/inputs"
	"carryover/app/internal/ui/sessions"
	"carryover/samples"
)

type place struct{ agent, where, command string }

var places = []place{
	{"Claude Code", "Your newest sessions", `ls -t "${CLAUDE_CONFIG_DIR:-$HOME/.claude}"/projects/*/*.jsonl | head`},
	{"Codex", "Your newest rollouts", `ls -t "${CODEX_HOME:-$HOME/.codex}"/sessions/*/*/*/*.jsonl* | head`},
	{"opencode 1", "Pick a session to export", "opencode export > session.json"},
	{"opencode 2", "Pick a session to export", "opencode session export > session.json"},
}

const (
	lead = "Carryover shows where your agent session’s tokens went and what Claude Code, Codex and opencode " +
		"would each keep of it, then gives you a state to resume from."
	otherFormats = "A chat copied from any site works too. So do pi, Gemini CLI, Cursor, Cline and aider sessions, SWE-agent trajectories, " +
		"Anthropic and OpenAI requests, Claude Code’s stream-json and /export, opencode’s Markdown, and whatever you downloaded here."
)

// Draw draws the first screen. While hidden it stays mounted, so that its box keeps its text.
func Draw(s *state.App) app.UI {
	if s.Nav.OnFirstScreen() {
		return &screen{state: s, Live: func() {}}
	}
	return &screen{state: s}
}

type screen struct {
	app.Compo
	Live  func() // go-app finds two functions equal only if both are nil, and only then skips the drawing
	state *state.App
}

func (l *screen) Render() app.UI {
	s, shown := l.state, l.state.Nav.OnFirstScreen()
	section := app.Section().Class("landing")
	if !shown { // go-app would prerender Hidden(false) as hidden="false", which hides
		section = section.Hidden(true)
	}
	alert := el.When(shown, s.Alert.Text)
	return section.Body(
		app.Header().Body(el.Brand(), sessions.Link(s), sessions.BackButton(s)),
		app.H1().Text("See what compaction would forget."),
		app.P().Class("lead").Text(lead),
		intake(),
		app.Div().Class("alert").Role("alert").Hidden(alert == "").Body(app.Span().Text(alert), inputs.RetryMenu(s)),
		app.H2().Text("Or try a sample"),
		app.Div().Class("cards").Body(el.Each(samples.All, func(_ int, sample samples.Sample) app.UI {
			return app.Button().Class("card").DataSet("sample", sample.File).
				Body(el.Span("agent", sample.Agent), app.Strong().Text(sample.Title), el.Span("about", sample.About))
		})...),
		app.H2().Text("Where your transcripts are"),
		app.Div().Class("places").Body(el.Each(places, func(_ int, p place) app.UI {
			return app.Div().Body(
				app.Strong().Text(p.agent), el.Span("about", p.where), app.Code().Text(p.command),
				app.Button().Class("button").DataSet("command", p.command).Aria("label", "Copy the command for "+p.agent).Text("Copy"),
			)
		})...),
		hiddenFolders(),
		el.About(otherFormats),
		app.P().Class("about").Body(app.Button().DataSet("keys", "true").Text("Press ? for the keys")),
	)
}

func intake() app.UI {
	return app.Div().Class("intake").Body(
		app.Label().For("transcript").Class("offscreen").Text("Transcript"),
		app.Textarea().ID("transcript").Attr("spellcheck", "false").Attr("wrap", "off").
			Placeholder("Paste a transcript or a chat here, or drop a file or a folder anywhere on the page"),
		app.Div().Class("actions").Body(
			app.Button().Class("button primary").DataSet("pick", "true").Text("Choose a file…"),
			app.Button().Class("button").DataSet("files", "folder").Text("Choose a folder…"),
			app.Button().Class("button").DataSet("files", "several").Text("Several files…"),
			app.Button().Class("button").DataSet("inspect", "true").Text("Inspect the text"),
			el.Span("private", "Nothing leaves your browser."),
		),
	)
}

// hiddenFolders tells how to pick a folder that pickers do not show.
func hiddenFolders() app.UI {
	return app.P().Class("about hidden-folders").Body(
		app.Text("Choose all of "), app.Code().Text("~/.claude/projects"), app.Text(" or "), app.Code().Text("~/.codex/sessions"),
		app.Text(" (under CLAUDE_CONFIG_DIR or CODEX_HOME, if you set one) to search your sessions. "),
		app.Text("Pickers hide these folders, so type the path: after "),
		app.Kbd().Text("⌘ Shift G"), app.Text(" on macOS, after "), app.Kbd().Text("Ctrl L"),
		app.Text(" on Linux, or in the address bar on Windows, with %USERPROFILE% for ~. "+
			"Your browser may call it an upload, but nothing is sent."),
	)
}
