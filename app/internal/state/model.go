package state

import (
	"strings"
	"time"

	"carryover/app/internal/endpoint"
	"carryover/core/view"
)

// Model is a column's endpoint. Its key lives here and nowhere else: not even the worker has it.
type Model struct {
	ModelForm
	Call     *ModelCall // nil unless a request is under way
	Failure  string
	Warnings map[string]string // by the id of the request that was answered

	column   *Column
	typedURL string // the address when the typing last ended
}

// ModelForm is an endpoint, with its numbers as they were typed.
type ModelForm struct {
	endpoint.Endpoint
	LimitText, TimeoutText string
}

// The fields of the form, by their labels.
const (
	AddressField = "Address"
	ModelField   = "Model"
	KeyField     = "Key"
	LimitField   = "Answer limit"
	TimeoutField = "Time-out"
)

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
		m.Key, keyDropped = "", true
	}
	return keyDropped
}

// UseProvider fills in an address and its API, as SetURL does.
func (m *Model) UseProvider(url string, api endpoint.API) (keyDropped bool) {
	keyDropped = m.SetURL(url)
	m.API, m.typedURL = api, url
	return keyDropped
}

// SetAPI says which API the address speaks.
func (m *Model) SetAPI(api endpoint.API) { m.API = api }

// SetName names the model.
func (m *Model) SetName(name string) { m.Model = name }

// SetKey takes the key.
func (m *Model) SetKey(key string) { m.Key = key }

// SetLimit takes the answer's limit as the user typed it.
func (m *Model) SetLimit(text string) { m.LimitText, m.MaxTokens = text, positive(text) }

// SetTimeout takes the seconds of silence after which to give up, likewise.
func (m *Model) SetTimeout(text string) {
	m.TimeoutText, m.Timeout = text, time.Duration(positive(text))*time.Second
}

// positive is 0 for a text that is empty or wrong.
func positive(text string) int {
	if n, ok := view.ParseNumber(text); ok && n > 0 && n <= view.MaxTokens {
		return n
	}
	return 0
}

// FinishTyping lets the address be judged.
func (m *Model) FinishTyping() { m.typedURL = m.URL }

// Mistake says what is wrong with the text in a field, if anything. An address is not judged while it is being typed.
func (m *Model) Mistake(field string) string {
	_, wrongAddress := m.Target()
	switch wrong := m.Check(); {
	case field == AddressField && wrongAddress != nil && !isBlank(m.URL) && m.URL == m.typedURL:
		return Sentence(wrongAddress.Error())
	case field == KeyField && wrong != nil && wrongAddress == nil && !isBlank(m.Model):
		return Sentence(wrong.Error())
	case field == LimitField && m.MaxTokens == 0 && !isBlank(m.LimitText):
		return "Give a whole number of tokens from 1 to " + view.Number(view.MaxTokens) + ", or leave it empty."
	case field == TimeoutField && m.Timeout == 0 && !isBlank(m.TimeoutText):
		return "Give a whole number of seconds from 1 to " + view.Number(view.MaxTokens) + ", or leave it empty."
	}
	return ""
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// Unready says what Send is waiting for, if anything.
func (m *Model) Unready() string {
	for _, field := range []string{AddressField, KeyField, LimitField, TimeoutField} {
		if m.Mistake(field) != "" {
			return "To send, correct the " + strings.ToLower(field) + "."
		}
	}
	if _, err := m.Target(); err != nil {
		return "To send, fill in the address."
	} else if isBlank(m.Model) {
		return "To send, fill in the name of a model."
	}
	return ""
}

// Send sends the request that the column shows. The answer is filed under
// that request, wherever the cut has moved meanwhile.
func (m *Model) Send() {
	if m.Call != nil || m.Unready() != "" {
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
	*m = Model{ModelForm: m.ModelForm, typedURL: m.URL, column: m.column}
}
