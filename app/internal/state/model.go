package state

import (
	"errors"
	"strings"
	"time"

	"carryover/app/internal/endpoint"
	"carryover/core/view"
)

// Model is a column's endpoint. Its key lives here and nowhere else: not even the worker has it.
type Model struct {
	endpoint.Endpoint
	// Form is what the form is drawn from. It trails the typing, which a drawing would otherwise overwrite.
	Form     endpoint.Endpoint
	Call     *ModelCall // nil unless a request is under way
	Failure  string
	Warnings map[string]string // by the id of the request that was answered

	column                   *Column
	wrongLimit, wrongTimeout bool
}

// ModelCall is a request under way.
type ModelCall struct {
	endpoint.Progress
	cancel func() // nil until the worker has given the prompt
}

const keepsResult = "The column keeps its last result."

// SetURL drops the key when the host changes, so that it never goes to a server that it was not typed for.
func (m *Model) SetURL(url string) (keyDropped bool) {
	before, err := m.Target()
	m.URL = url
	if after, _ := m.Target(); err == nil && after.Host != before.Host {
		m.Key, m.Form.Key, keyDropped = "", "", true
	}
	return keyDropped
}

// UseProvider fills in an address and its API, as SetURL does.
func (m *Model) UseProvider(url string, api endpoint.API) (keyDropped bool) {
	keyDropped = m.SetURL(url)
	m.API, m.Form.URL = api, url
	return keyDropped
}

// SetAPI says which API the address speaks.
func (m *Model) SetAPI(api endpoint.API) { m.API = api }

// SetName names the model.
func (m *Model) SetName(name string) { m.Model = name }

// SetKey takes the key.
func (m *Model) SetKey(key string) { m.Key = key }

// SetLimit takes the answer's limit as the user typed it.
func (m *Model) SetLimit(text string) { m.MaxTokens, m.wrongLimit = optionalNumber(text) }

// SetTimeout takes the seconds of silence after which to give up, likewise.
func (m *Model) SetTimeout(text string) {
	seconds, wrong := optionalNumber(text)
	m.Timeout, m.wrongTimeout = time.Duration(seconds)*time.Second, wrong
}

func optionalNumber(text string) (n int, wrong bool) {
	if n, ok := view.ParseNumber(text); ok && n > 0 && n <= view.MaxTokens {
		return n, false
	}
	return 0, strings.TrimSpace(text) != ""
}

// FinishTyping lets Form catch up.
func (m *Model) FinishTyping() { m.Form = m.Endpoint }

// Unready says why nothing can be sent yet, or is nil.
func (m *Model) Unready() error {
	if m.wrongLimit {
		return errors.New("the answer limit must be a whole number, such as 8000")
	}
	if m.wrongTimeout {
		return errors.New("the time-out must be a whole number of seconds, such as 1800")
	}
	return m.Check()
}

// Send sends the request that the column shows. The answer is filed under
// that request, wherever the cut has moved meanwhile.
func (m *Model) Send() {
	if m.Call != nil {
		return
	}
	call, to := &ModelCall{}, m.Endpoint
	m.Call, m.Failure = call, ""
	fail := func(cause string) {
		if m.Call == call { // or else it was cancelled
			m.stop()
			m.Failure = Sentence(cause) + " " + keepsResult
		}
	}
	m.column.withRequest(func(request view.SummaryRequest) {
		if m.Call != call {
			return
		}
		progress := func(progress endpoint.Progress) { call.Progress = progress }
		call.cancel = m.column.app.browser.AskModel(to, request, progress, func(answer endpoint.Answer, err error) {
			if err != nil {
				fail(err.Error())
			} else if m.Call == call {
				m.take(request.ID, answer)
			}
		})
	}, fail)
}

// Cancel is the user's.
func (m *Model) Cancel() {
	if m.Call != nil {
		m.stop()
		m.Failure = "Cancelled. " + keepsResult
	}
}

func (m *Model) take(request string, answer endpoint.Answer) {
	m.stop()
	if m.Warnings == nil {
		m.Warnings = map[string]string{}
	}
	m.Warnings[request] = answer.Warning
	m.column.setAnswer(view.Model, request, answer.Text)
}

func (m *Model) stop() {
	if m.Call != nil && m.Call.cancel != nil {
		m.Call.cancel()
	}
	m.Call = nil
}

// reset keeps only the endpoint.
func (m *Model) reset() {
	m.stop()
	*m = Model{Endpoint: m.Endpoint, Form: m.Endpoint, column: m.column}
}
