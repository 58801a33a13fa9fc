package write

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"carryover/core/internal/provider"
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

// opencodeImport gathers a session for `opencode import`.
type opencodeImport struct {
	*draft
	file   importFile
	model  importModel
	now    func() time.Time
	minted int
	asked  string // the id of the latest user message
}

// mint makes ids that sort in order and below any that opencode will make, as 1.17 needs.
func (w *opencodeImport) mint(prefix string) string {
	w.minted++
	return fmt.Sprintf("%s_%012x%s", prefix, w.minted, w.randomWord(14))
}

func writeOpencode(d *draft) ([]byte, error) {
	w := opencodeImport{draft: d, now: d.clock(), model: d.opencodeModel()}
	id, start := w.mint("ses"), w.now().UnixMilli()
	w.file.Info = importSession{ID: id, Slug: "carried-over", Title: d.title(), Version: opencodeVersion, Directory: d.project()}
	turns := d.sessionTurns("opencode", provider.Any, "call_") // its user may go on with any model
	// A compaction hides all before it, so only one that opens the state is written as one.
	switch first := turns[0]; {
	case first.item.Topic == transcript.Marker && len(turns) > 1 && turns[1].item.Kind == transcript.Summary:
		w.addCompaction(turns[1].text)
		turns = turns[2:]
	case first.item.Kind == transcript.Summary:
		w.addCompaction(first.text)
		turns = turns[1:]
	}
	for _, t := range turns {
		w.addTurn(t)
	}
	w.file.Info.Time = importTime{Created: start, Updated: w.now().UnixMilli()}
	d.warnIfOver("opencode", opencodeTrigger)

	d.File.Name = id + ".json"
	d.resumeWith("It becomes a new opencode session. Add --model unless "+clip.Line(w.model.Provider+"/"+w.model.Model, 100)+" is set up.",
		`opencode import "$file"`, "opencode --session "+id)
	return encodeJSON(w.file, "  ")
}

func (d *draft) opencodeModel() importModel {
	switch t := d.Source; {
	case t.Agent == "opencode" && t.Provider != "" && t.Model != "":
		return importModel{t.Provider, t.Model}
	case strings.HasPrefix(t.Model, "gpt-"):
		return importModel{"openai", t.Model}
	case strings.HasPrefix(t.Model, "gemini-"):
		return importModel{"google", t.Model}
	}
	return importModel{"anthropic", cmp.Or(d.claudeModel(), anthropicModel)}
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

// accepts takes a PDF only from opencode's own sessions, whose model could read it.
func (w *opencodeImport) accepts(a *transcript.Attachment) bool {
	return isEmbedded(a) && (isImage(a) || w.Source.Agent == "opencode")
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
	if t.item.Kind == transcript.Summary {
		t.label()
	}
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
