package state

import (
	"strings"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// Summary is a column's summariser settings, beyond its Choice. It is dropped with the transcript.
type Summary struct {
	Answers map[view.Author]map[string]string // by request id
	Strayed string                            // a pasted answer that was filed under another request than the one shown
	Mistake string                            // in the edited template
	awaited string                            // the id of the request that was last copied or saved
}

// SetSummariser chooses who writes the summary. An empty endpoint starts from another column's.
func (c *Column) SetSummariser(by view.Author) {
	c.Choice.Summariser, c.Choice.Answers = by, c.Summary.Answers[by]
	for _, other := range c.app.Columns.All {
		if c.Model.URL == "" && other.Model.URL != "" {
			c.Model.ModelForm, c.Model.typedURL = other.Model.ModelForm, other.Model.URL
		}
	}
	c.app.Screen.Refresh()
}

// CopyRequest copies the exact request that the column would send.
func (c *Column) CopyRequest() {
	c.handOut(func(prompt Text) { c.app.Copy(prompt, &c.Copied, CopyRequest) })
}

// SaveRequest downloads it.
func (c *Column) SaveRequest() {
	c.handOut(func(prompt Text) { c.app.browser.Save(prompt, "summary-request.txt", "text/plain") })
}

func (c *Column) handOut(deliver func(Text)) {
	c.withRequest(func(request view.SummaryRequest) {
		c.Summary.awaited = request.ID
		deliver(Text(request.Prompt.Text()))
	}, c.app.Alert.Fail)
}

// PasteAnswer takes the answer to the request that is shown. A new answer belongs to the
// request that was copied, wherever the cut has moved since; strayed is true if that is another.
func (c *Column) PasteAnswer(request, text string) (strayed bool) {
	s := &c.Summary
	strayed = s.awaited != "" && s.awaited != request && s.Answers[view.Supplied][request] == ""
	if s.Strayed = ""; strayed {
		request, s.Strayed = s.awaited, text
	}
	s.awaited = ""
	c.setAnswer(view.Supplied, request, text)
	return strayed
}

// UseStrayed takes the strayed answer for the request that is shown too.
func (c *Column) UseStrayed(request string) {
	c.setAnswer(view.Supplied, request, c.Summary.Strayed)
	c.Summary.Strayed = ""
}

// SetTemplate chooses a template, or the strategy's own if id is empty, and drops the user's edits.
func (c *Column) SetTemplate(id string) {
	c.Choice.Template, c.Choice.TemplateText, c.Summary.Mistake = id, "", ""
	c.app.Screen.Refresh()
}

// EditTemplate takes the template's two parts as the user typed them.
func (c *Column) EditTemplate(system, user string) {
	prompt := view.Prompt{System: strings.TrimSpace(system), User: strings.TrimSpace(user)}
	switch s := &c.Summary; {
	case prompt.User == "":
		s.Mistake = "The user message cannot be empty, so this edit is not used."
	case strings.Contains(strings.ToLower(prompt.System+prompt.User), "system>"):
		s.Mistake = "Each part has its own box: take out the <system> tags. This edit is not used."
	default:
		s.Mistake, c.Choice.TemplateText = "", prompt.Text()
		c.app.Screen.Refresh()
	}
}

// setAnswer files an answer under its request, or removes it if it is empty.
func (c *Column) setAnswer(by view.Author, request, text string) {
	s := &c.Summary
	if s.Answers == nil {
		s.Answers = map[view.Author]map[string]string{view.Supplied: {}, view.Model: {}}
	}
	if s.Answers[by][request] = text; strings.TrimSpace(text) == "" {
		delete(s.Answers[by], request)
	}
	c.Choice.Answers = s.Answers[c.Choice.Summariser]
	c.app.Screen.Refresh()
}

// withRequest fetches the prompt whose size the column shows.
func (c *Column) withRequest(use func(view.SummaryRequest), failed func(cause string)) {
	seen := c.Shown().Summariser.Request.ID
	Ask(c.app, protocol.AskSummaryRequest, c.atCut(), func(reply Reply[*view.SummaryRequest]) {
		switch {
		case reply.Error != "":
			failed(reply.Error)
		case reply.Answer.ID != seen:
			failed("the request has just changed. Check its size, and try again")
		default:
			use(*reply.Answer)
		}
	})
}
