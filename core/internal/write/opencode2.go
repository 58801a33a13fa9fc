package write

import (
	"cmp"
	"encoding/json"
	"strings"

	"carryover/core/transcript"
)

const opencode2Trigger = 170_000

type flatFile struct {
	Info     flatSession   `json:"info"`
	Messages []flatMessage `json:"messages"`
}

// flatSession has fields that an import requires and then replaces: the project, and the folder.
type flatSession struct {
	ID       string          `json:"id"`
	Project  string          `json:"projectID"`
	Title    string          `json:"title"`
	Model    *flatModel      `json:"model,omitempty"`
	Cost     int             `json:"cost"`
	Tokens   json.RawMessage `json:"tokens"`
	Time     importTime      `json:"time"`
	Location struct {
		Directory string `json:"directory"`
	} `json:"location"`
}

type flatModel struct {
	ID       string `json:"id"`
	Provider string `json:"providerID"`
}

type flatMessage struct {
	ID   string     `json:"id"`
	Type string     `json:"type"`
	Time importTime `json:"time"`

	Text  *string          `json:"text,omitempty"`
	Files []flatAttachment `json:"files,omitempty"`

	Agent   string      `json:"agent,omitempty"`
	Model   *flatModel  `json:"model,omitempty"`
	Content []flatBlock `json:"content,omitzero"`
	Finish  string      `json:"finish,omitempty"`

	Status  string `json:"status,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Summary string `json:"summary,omitempty"`
}

type flatAttachment struct {
	MIME   string          `json:"mime"`
	Name   string          `json:"name,omitempty"`
	Source json.RawMessage `json:"source"`
	Data   string          `json:"data"`
}

// flatBlock is a text, a tool or a file.
type flatBlock struct {
	Type  string     `json:"type"`
	Text  *string    `json:"text,omitempty"`
	ID    string     `json:"id,omitempty"`
	Name  string     `json:"name,omitempty"`
	State *flatState `json:"state,omitempty"`
	Time  importTime `json:"time,omitzero"`
	MIME  string     `json:"mime,omitempty"`
	URI   string     `json:"uri,omitempty"`
}

type flatState struct {
	Status   string          `json:"status"`
	Input    json.RawMessage `json:"input"`
	Content  []flatBlock     `json:"content,omitempty"`
	Error    *flatError      `json:"error,omitempty"`
	Metadata json.RawMessage `json:"metadata,omitempty"`
}

type flatError struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

// writeOpencode2 writes a session for `opencode session import`. It records no usage, by which opencode might compact at once.
func writeOpencode2(d *draft) ([]byte, error) {
	w := newOpencodeSession(d)
	file := flatFile{Info: flatSession{ID: w.mint("ses"), Project: "global", Title: d.title(), Tokens: json.RawMessage(noTokens)}}
	file.Info.Time.Created, file.Info.Location.Directory = w.now().UnixMilli(), cmp.Or(d.project(), ".")
	summary, turns := w.turns()
	if summary != "" {
		m := w.startFlat("compaction")
		m.Status, m.Reason, m.Summary = "completed", "manual", summary
		file.Messages = append(file.Messages, m)
	}
	for _, t := range turns {
		file.Messages = append(file.Messages, w.flatTurn(t))
	}
	file.Info.Time.Updated = w.now().UnixMilli()
	d.warnIfOver("opencode", opencode2Trigger)

	about := "It becomes a new session of opencode 2, on your default model."
	if d.Source.Agent == "opencode" && d.Source.Provider == w.model.Provider && d.Source.Model == w.model.Model {
		file.Info.Model = &flatModel{w.model.Model, w.model.Provider}
		about = "It becomes a new session of opencode 2. Choose another model there unless " + w.modelName() + " is set up."
	}
	d.File.Name = file.Info.ID + ".json"
	d.resumeWith(about, `opencode session import "$file"`, "opencode --session "+file.Info.ID)
	return encodeJSON(file, "  ")
}

func (w *opencodeSession) startFlat(kind string) flatMessage {
	return flatMessage{ID: w.mint("msg"), Type: kind, Time: importTime{Created: w.now().UnixMilli()}}
}

func (w *opencodeSession) flatTurn(t *turn) flatMessage {
	if t.role == "assistant" {
		return w.flatReply(t)
	}
	if !t.typed() { // such a message holds only text
		m := w.startFlat("synthetic")
		text, _ := w.carry(t.text, t.media, func(*transcript.Attachment) bool { return false })
		m.Text = &text
		return m
	}
	m := w.startFlat("user")
	text, media := w.carry(t.text, t.media, w.accepts)
	m.Text = &text
	for _, a := range media {
		_, data, _ := strings.Cut(a.URL, ",")
		m.Files = append(m.Files, flatAttachment{MIME: a.Type, Name: a.Name, Source: json.RawMessage(`{"type":"inline"}`), Data: data})
	}
	return m
}

func (w *opencodeSession) flatReply(t *turn) flatMessage {
	m := w.startFlat("assistant")
	m.Time.Completed = m.Time.Created // an import drops a reply without it
	m.Agent, m.Model, m.Finish, m.Content = "build", &flatModel{w.model.Model, w.model.Provider}, "stop", []flatBlock{}
	if t.text != "" {
		m.Content = append(m.Content, flatBlock{Type: "text", Text: &t.text})
	}
	for _, x := range t.exchanges {
		m.Finish = "tool-calls"
		m.Content = append(m.Content, flatBlock{Type: "tool", ID: x.id, Name: x.tool.Name, State: w.flatResult(x), Time: m.Time})
	}
	return m
}

// flatResult keeps what a failed tool printed as its output, since opencode sends an error's message as escaped JSON.
func (w *opencodeSession) flatResult(x *exchange) *flatState {
	state := &flatState{Status: "completed", Input: json.RawMessage(x.arguments())}
	result, media := w.carry(x.result, x.media, w.accepts)
	if x.failed && !x.ran && result != "" && len(media) == 0 {
		state.Status, state.Error = "error", &flatError{"tool.execution", result}
		return state
	}
	if result != "" || len(media) == 0 {
		state.Content = []flatBlock{{Type: "text", Text: &result}}
	}
	for _, a := range media {
		state.Content = append(state.Content, flatBlock{Type: "file", MIME: a.Type, URI: a.URL, Name: a.Name})
	}
	if x.failed {
		state.Metadata = json.RawMessage(`{"error":true}`)
	}
	return state
}
