// Package stored defines the files that Carryover writes and opens again: the JSON state, the zip and the Markdown state.
//
// Users keep these files. So the types here are made of plain values alone, and no change to a view or to the
// transcript model can change a file. A change to what a file means needs a new Version, and a migration from this one.
package stored

import "time"

// The marks of a JSON state. The zip and the Markdown state share its version.
const (
	Format  = "carryover-state"
	Version = 1
)

// State is the JSON state.
type State struct {
	Format      string             `json:"format"`
	Version     int                `json:"version"`
	Source      Source             `json:"source"`
	Strategy    string             `json:"strategy"`
	Preset      string             `json:"preset"`
	Parameters  map[string]float64 `json:"parameters"`
	Calibration Calibration        `json:"calibration"`
	Items       []Item             `json:"state"`
	Offloaded   []Original         `json:"offloaded"`
	Trace       Trace              `json:"trace"`
}

// Source is the transcript that a state was made from.
type Source struct {
	Name      string `json:"name"`
	Format    string `json:"format"`
	Agent     string `json:"agent,omitempty"`
	Version   string `json:"version,omitempty"`
	Title     string `json:"title,omitempty"`
	Directory string `json:"directory,omitempty"`
	Provider  string `json:"provider,omitempty"`
	Model     string `json:"model,omitempty"`
}

// Calibration is the scale of the source's token counts.
type Calibration struct {
	Calibrated bool     `json:"calibrated"`
	Encoding   string   `json:"encoding"`
	Overhead   int      `json:"overhead"`
	Ratio      float64  `json:"ratio"`
	Framing    float64  `json:"framing"`
	Error      *float64 `json:"error"`
	About      string   `json:"about"`
}

// Item is one item of the compacted context.
type Item struct {
	ID         int         `json:"id"`
	Line       int         `json:"line,omitempty"`
	File       string      `json:"file,omitempty"` // the origin that Line is in, for an inherited item
	Kind       string      `json:"kind"`
	Topic      string      `json:"topic,omitempty"`
	Label      string      `json:"label,omitempty"`
	Time       time.Time   `json:"time,omitzero"`
	Message    int         `json:"message"`
	Request    int         `json:"request,omitempty"` // counted from 1
	Tool       *Tool       `json:"tool,omitempty"`
	Failed     bool        `json:"failed,omitempty"`
	Ran        bool        `json:"ran,omitempty"`
	Pinned     bool        `json:"pinned,omitempty"`
	Sealed     int         `json:"sealed_bytes,omitempty"`
	Metadata   int         `json:"metadata_chars,omitempty"`
	Attachment *Attachment `json:"attachment,omitempty"`
	Text       string      `json:"text"`
}

// Tool pairs a call with its result.
type Tool struct {
	CallID string `json:"call_id"`
	Name   string `json:"name"`
	Hosted bool   `json:"hosted,omitempty"`

	Namespace string `json:"namespace,omitempty"`
}

// Attachment is an image or a document.
type Attachment struct {
	Type   string `json:"type"`
	Name   string `json:"name,omitempty"`
	Detail string `json:"detail,omitempty"`
	URL    string `json:"url,omitempty"`
}

// Original is the whole text of an item that the state holds only in part.
type Original struct {
	Item int    `json:"item"`
	Line int    `json:"line"`
	File string `json:"file,omitempty"`
	Text string `json:"text"`
}
