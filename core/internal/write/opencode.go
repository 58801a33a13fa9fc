package write

import (
	"cmp"
	"encoding/json"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

const (
	opencodeVersion = "1.19.5"
	opencodeTrigger = 168_000
)

type importFile struct {
	Info     importSession   `json:"info"`
	Messages []importMessage `json:"messages"`
}

type importSession struct {
	ID        string     `json:"id"`
	Slug      string     `json:"slug"`
	Title     string     `json:"title"`
	Version   string     `json:"version"`
	Directory string     `json:"directory,omitempty"`
	Time      importTime `json:"time"`
}

type importTime struct {
	Created   int64 `json:"created,omitempty"`
	Updated   int64 `json:"updated,omitempty"`
	Completed int64 `json:"completed,omitempty"`
	Start     int64 `json:"start,omitempty"`
	End       int64 `json:"end,omitempty"`
}

type importMessage struct {
	Info  importInfo   `json:"info"`
	Parts []importPart `json:"parts"`
}

type importInfo struct {
	ID      string       `json:"id"`
	Session string       `json:"sessionID"`
	Role    string       `json:"role"`
	Time    importTime   `json:"time"`
	Agent   string       `json:"agent"`
	Model   *importModel `json:"model,omitempty"`
	*importReply
}

type importModel struct {
	Provider string `json:"providerID"`
	Model    string `json:"modelID"`
}

type importReply struct {
	importModel
	Parent  string          `json:"parentID"`
	Mode    string          `json:"mode"`
	Summary bool            `json:"summary,omitempty"`
	Finish  string          `json:"finish"`
	Path    importPath      `json:"path"`
	Cost    int             `json:"cost"`
	Tokens  json.RawMessage `json:"tokens"`
}

// noTokens keeps opencode from compacting at once, by old usage.
const noTokens = `{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}}`

type importPath struct {
	Directory string `json:"cwd"`
	Root      string `json:"root"`
}

type importPart struct {
	ID        string       `json:"id"`
	Session   string       `json:"sessionID"`
	Message   string       `json:"messageID"`
	Type      string       `json:"type"`
	Text      string       `json:"text,omitempty"`
	Synthetic bool         `json:"synthetic,omitempty"`
	Auto      *bool        `json:"auto,omitempty"`
	MIME      string       `json:"mime,omitempty"`
	URL       string       `json:"url,omitempty"`
	Name      string       `json:"filename,omitempty"`
	CallID    string       `json:"callID,omitempty"`
	Tool      string       `json:"tool,omitempty"`
	State     *importState `json:"state,omitempty"`
}

type importState struct {
	Status      string          `json:"status"`
	Input       json.RawMessage `json:"input"`
	Output      *string         `json:"output,omitempty"`
	Error       *string         `json:"error,omitempty"`
	Title       *string         `json:"title,omitempty"`
	Metadata    struct{}        `json:"metadata"`
	Time        importTime      `json:"time"`
	Attachments []importPart    `json:"attachments,omitempty"`
}

// opencodeImport gathers a session for version 1's `opencode import`.
type opencodeImport struct {
	*opencodeSession
	file  importFile
	asked string // the id of the latest user message
}

func writeOpencode(d *draft) ([]byte, error) {
	w := opencodeImport{opencodeSession: newOpencodeSession(d)}
	id, start := w.mint("ses"), w.now().UnixMilli()
	w.file.Info = importSession{ID: id, Slug: "carried-over", Title: d.title(), Version: opencodeVersion, Directory: d.project()}
	summary, turns := w.turns()
	if summary != "" {
		w.addCompaction(summary)
	}
	for _, t := range turns {
		w.addTurn(t)
	}
	w.file.Info.Time = importTime{Created: start, Updated: w.now().UnixMilli()}
	d.warnIfOver("opencode", opencodeTrigger)

	d.File.Name = id + ".json"
	d.resumeWith("It becomes a new session of opencode 1. Add --model unless "+w.modelName()+" is set up.",
		`opencode import "$file"`, "opencode --session "+id)
	return encodeJSON(w.file, "  ")
}

func (w *opencodeImport) start(role string) *importMessage {
	at := w.now().UnixMilli()
	info := importInfo{ID: w.mint("msg"), Session: w.file.Info.ID, Role: role, Time: importTime{Created: at}, Agent: "build"}
	if role == "user" {
		info.Model, w.asked = &w.model, info.ID
	} else {
		folder := cmp.Or(w.project(), ".")
		info.Time.Completed = at
		info.importReply = &importReply{
			importModel: w.model, Parent: w.asked, Mode: "build", Finish: "stop",
			Path: importPath{folder, folder}, Tokens: json.RawMessage(noTokens),
		}
	}
	w.file.Messages = append(w.file.Messages, importMessage{Info: info})
	return &w.file.Messages[len(w.file.Messages)-1]
}

func (w *opencodeImport) partOf(m *importMessage, part importPart) importPart {
	part.ID, part.Session, part.Message = w.mint("prt"), m.Info.Session, m.Info.ID
	return part
}

func (w *opencodeImport) files(m *importMessage, media []*transcript.Attachment) []importPart {
	var parts []importPart
	for _, a := range media {
		parts = append(parts, w.partOf(m, importPart{Type: "file", MIME: a.Type, URL: a.URL, Name: a.Name}))
	}
	return parts
}

func (w *opencodeImport) addCompaction(summary string) {
	m := w.start("user")
	m.Parts = []importPart{w.partOf(m, importPart{Type: "compaction", Auto: new(false)})}
	m = w.start("assistant")
	m.Info.Agent, m.Info.Mode, m.Info.Summary = "compaction", "compaction", true
	m.Parts = []importPart{w.partOf(m, importPart{Type: "text", Text: summary})}
}

func (w *opencodeImport) addTurn(t *turn) {
	m := w.start(t.role)
	text, media := w.carry(t.text, t.media, w.accepts)
	if text != "" {
		m.Parts = append(m.Parts, w.partOf(m, importPart{Type: "text", Text: text, Synthetic: t.role == "user" && !t.typed()}))
	}
	m.Parts = append(m.Parts, w.files(m, media)...)
	for _, x := range t.exchanges {
		m.Info.Finish = "tool-calls"
		at := m.Info.Time.Created
		state := &importState{Input: json.RawMessage(x.arguments()), Time: importTime{Start: at, End: at}}
		m.Parts = append(m.Parts, w.partOf(m, importPart{Type: "tool", CallID: x.id, Tool: x.tool.Name, State: state}))
		if result, media := w.carry(x.result, x.media, w.accepts); x.failed && result != "" && len(media) == 0 {
			state.Status, state.Error = "error", &result
		} else {
			state.Status, state.Output, state.Title, state.Attachments = "completed", &result, new(clip.Line(x.tool.Target, 100)), w.files(m, media)
		}
	}
}
