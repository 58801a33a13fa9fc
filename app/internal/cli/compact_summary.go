//go:build !js

package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"carryover/app/internal/endpoint"
	"carryover/core"
	"carryover/core/view"
)

// summaryFlags choose who writes the summary, and to which template.
type summaryFlags struct {
	Template string `placeholder:"ID|FILE" help:"${template}"`
	Recorded bool   `xor:"summariser" help:"Use the summary that the transcript records at --at."`
	Request  bool   `xor:"summariser" help:"Print the summary request, with credentials masked, in place of the state."`
	Summary  string `xor:"summariser" placeholder:"FILE" help:"Use this text, such as a model's answer to --request, as the summary."`
	For      string `placeholder:"ID" help:"With --summary: fail unless the summary request has this id, which --request printed."`

	Endpoint  string   `xor:"summariser" placeholder:"URL" help:"${endpoint}"`
	Model     string   `placeholder:"NAME" help:"The endpoint's model."`
	API       string   `name:"api" placeholder:"API" help:"openai or anthropic. Default: told from the URL."`
	KeyEnv    string   `default:"CARRYOVER_API_KEY" placeholder:"NAME" help:"${key_env} Default: ${default}."`
	MaxAnswer positive `placeholder:"N" help:"${max_answer}"`
	Timeout   positive `placeholder:"SECONDS" help:"Give up on an endpoint that sends nothing for so long. Default: 600."`
	Send      bool     `help:"Send the request to --endpoint."`
}

var summaryHelp = kong.Vars{
	"template":   `The summary's template: a built-in one, or your own file. "carryover templates" lists and prints them.`,
	"endpoint":   "Ask the model at this OpenAI-compatible or Anthropic endpoint. Shows the address and the size, and sends only with --send.",
	"max_answer": "Most tokens for the endpoint's answer and its thinking. Default: the server's own; for Anthropic the model's, or 32000.",
	"key_env":    "The environment variable that holds the endpoint's key.",
}

// choose adds the flags to a choice.
func (f summaryFlags) choose(term *terminal, choice *view.Choice) (err error) {
	switch {
	case f.Endpoint == "" && (f.Send || f.Model != "" || f.API != "" || f.MaxAnswer > 0 || f.Timeout > 0):
		return errors.New("--model, --api, --max-answer, --timeout and --send need --endpoint")
	case f.For != "" && f.Summary == "":
		return errors.New("--for needs --summary")
	case f.Recorded:
		choice.Summariser = view.Recorded
	case f.Summary != "":
		choice.Summariser = view.Supplied
		if choice.Summary, err = readNonEmpty(term, "summary", f.Summary); err != nil {
			return err
		}
	}
	if _, err := findTemplate(f.Template); err == nil {
		choice.Template, choice.TemplateText = f.Template, ""
	} else if f.Template != "" {
		var unread error
		if choice.TemplateText, unread = readNonEmpty(term, "template", f.Template); errors.Is(unread, fs.ErrNotExist) {
			return fmt.Errorf("%w, or a file", err)
		}
		return unread
	}
	return nil
}

func readNonEmpty(term *terminal, what, path string) (string, error) {
	text, err := term.files.Text(path)
	if err == nil && strings.TrimSpace(text) == "" {
		err = fmt.Errorf("the %s file %s is empty", what, path)
	}
	return text, err
}

// summarised runs a choice with the summariser of the flags. Its result is nil once it has printed the request.
func (c *compactCommand) summarised(term *terminal, session *core.Session, cut view.Cut, choice view.Choice) (*core.Result, error) {
	if c.Request || c.Endpoint != "" || c.For != "" {
		request, err := c.request(session, cut, choice)
		switch {
		case err != nil:
			return nil, err
		case c.Request:
			term.note(fmt.Sprintf("%s Pass its answer to the same command with --summary FILE --for %s.", describeRequest(request), request.ID))
			return nil, term.printFile([]byte(request.Prompt.Text()))
		case c.For != "" && c.For != request.ID:
			return nil, errors.New("the summary answers another request: the transcript, the cut, the template or a setting differs")
		case c.Endpoint != "":
			if choice.Summary, err = c.ask(term, request); err != nil {
				return nil, err
			}
			choice.Summariser = view.Model
		}
	}
	result, err := c.compact(session, cut, choice)
	if err != nil {
		return nil, err
	}
	shown, err := term.files.shown(result)
	if err != nil {
		return nil, err
	}
	warnOfLeftOut(term, shown, c.Trace)
	warnOfWindow(term, session, cut)
	summary, made := shown.Summary()
	switch {
	case !made && (c.Recorded || c.Summary != ""):
		term.warn("This run makes no summary, so the one that you chose is not used.")
	case c.Recorded && !summary.HasRecorded:
		return nil, fmt.Errorf("the transcript records no readable summary at this cut%s", recordedCuts(session.Overview()))
	}
	term.warn(summary.Problems()...)
	if verdict := summary.Verdict(); c.Trace && verdict != "" {
		term.note(verdict)
	}
	if c.Trace {
		explain(term, shown.Trace())
	}
	return result, nil
}

// warnOfWindow says so if the run took the window of a model that is not known.
func warnOfWindow(term *terminal, session *core.Session, cut view.Cut) {
	if cut.Window > 0 || session.Transcript().Model == "" {
		return
	}
	if b, err := session.Budget(cut); err == nil && b.WindowAssumed() {
		term.warn("The window of " + view.Number(b.Window) + " is " + b.WindowSource + ". Set it with --window.")
	}
}

// request makes a first run. It tries the export too, so that a mistake in its flags costs no answer.
func (c *compactCommand) request(session *core.Session, cut view.Cut, choice view.Choice) (view.SummaryRequest, error) {
	result, err := c.compact(session, cut, choice)
	if err == nil {
		_, err = result.Export(view.Export{Format: c.To, Provider: c.Provider, Preview: true})
	}
	if err != nil {
		return view.SummaryRequest{}, err
	}
	return result.SummaryRequest()
}

func recordedCuts(overview view.Overview) string {
	var flags []string
	for _, c := range overview.Compactions {
		if !c.Partial && c.Request <= overview.Counts.Requests {
			flags = append(flags, fmt.Sprint("--at ", c.Request))
		}
	}
	if len(flags) == 0 {
		return ""
	}
	return ". Its compactions are at " + strings.Join(flags, ", ")
}

func describeRequest(request view.SummaryRequest) string {
	about := fmt.Sprintf("The summary request is %s. %s", request.Size(), request.Masking())
	if len(request.Masked) > 0 {
		about += " --keep-secrets keeps them."
	}
	return about
}

func (f summaryFlags) ask(term *terminal, request view.SummaryRequest) (string, error) {
	model := endpoint.Endpoint{
		API:       endpoint.API(f.API),
		URL:       f.Endpoint,
		Model:     f.Model,
		Key:       os.Getenv(f.KeyEnv),
		MaxTokens: int(f.MaxAnswer),
		Timeout:   time.Duration(min(f.Timeout, math.MaxInt32)) * time.Second,
	}
	to, err := model.Target()
	if err = cmp.Or(err, model.Check()); err != nil {
		return "", err
	}
	if model.Key == "" && f.KeyEnv != "CARRYOVER_API_KEY" {
		// The flag may hold the key itself, so the message does not repeat it.
		return "", errors.New("the variable that --key-env names is not set. Give its name, not the key")
	}
	term.note(fmt.Sprintf("%s It is for %s at %s.", describeRequest(request), f.Model, to.Address))
	if to.Exposed {
		term.warn("That address is plain HTTP: the transcript and the key would cross the network unencrypted.")
	}
	if !f.Send {
		return "", errors.New("nothing was sent. Add --send to send it")
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	shown, waiting := 0, view.Progress{Stage: "Waiting for the model"}
	term.progress.report(waiting)
	answer, err := model.Ask(ctx, request, func(p endpoint.Progress) {
		if p.Wait > 0 {
			term.note(fmt.Sprintf("The server is busy. Trying again in %s.", p.Wait))
			term.progress.report(waiting)
		}
		if len(p.Text) > shown {
			_, _ = io.WriteString(term.log, view.Printable(p.Text[shown:])) // as in note
			shown = len(p.Text)
		}
	})
	if shown > 0 {
		term.note(answer.Text[min(shown, len(answer.Text)):])
	}
	if answer.Warning != "" {
		term.warn(answer.Warning)
	}
	return answer.Text, err
}
