package view

import (
	"strings"
	"time"
)

// Format is a form in which a state can be exported.
type Format struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	About string `json:"about"`
	// NeedsProvider is set where Export.Provider must be the one that the user's agent uses.
	NeedsProvider bool `json:"needs_provider,omitempty"`
}

// Export says how to write a state. The same options give the same bytes.
type Export struct {
	Format      string `json:"format"`
	MaskSecrets bool   `json:"mask_secrets"` // see MasksByDefault
	// Provider is Codex's model_provider. Empty means a Codex source's own, or "openai".
	Provider string `json:"provider"`
	// AgentVersion is that of the agent that will resume a zip's session. Empty means the transcript's own.
	AgentVersion string `json:"agent_version,omitempty"`

	// Seed makes an agent session's ids, so it must be new for each: agents
	// refuse, or silently skip, an id that they already have. Now dates the session.
	Seed string    `json:"seed"`
	Now  time.Time `json:"now"`

	// The absolute paths of the transcript and of the export, where they are known.
	SourcePath string `json:"source_path"`
	Path       string `json:"path"`
	// Unsaved is set where the transcript was pasted or piped, so that no file holds what a reference names.
	Unsaved bool `json:"unsaved"`

	// Preview asks for all of the File but its Data.
	Preview bool `json:"preview"`
}

// sessionAgents names the agent of each format that is an agent's own session.
var sessionAgents = map[string]string{"claude-code": "Claude Code", "codex": "Codex", "opencode": "opencode", "opencode-2": "opencode"}

// SessionFormat is the format that a version of an agent resumes from, given as in Overview. It is empty if there is none.
func SessionFormat(agent, version string) string {
	format := strings.ToLower(strings.ReplaceAll(agent, " ", "-"))
	switch {
	case sessionAgents[format] != agent || agent == "":
		return ""
	case agent == "opencode" && strings.HasPrefix(version, "2."):
		return "opencode-2"
	}
	return format
}

// MasksByDefault is how the command line and the page set MaskSecrets, given Overview.Agent. Only a session for
// the agent that the transcript came from keeps its credentials: that agent has seen them, and may need them.
func MasksByDefault(format, agent string) bool {
	return agent == "" || sessionAgents[strings.ToLower(format)] != agent
}

// File is an exported state.
type File struct {
	Name     string   `json:"name"`
	Type     string   `json:"type"` // the MIME type
	Data     []byte   `json:"-"`
	Warnings []string `json:"warnings"` // what the format could not carry
	// Secrets names the kinds of credential that the file holds, or would hold unmasked.
	Secrets []string `json:"secrets"`
	Resume  Resume   `json:"resume"`
	// Place is the path at which Claude Code or Codex looks for its session, from its home folder.
	Place string `json:"-"`
}

// Resume is how to continue from a File.
type Resume struct {
	About string `json:"about"`
	// Commands are lines for a POSIX shell, to be run in the folder that holds the file.
	Commands string `json:"commands"`
	// Command is the last of them, which resumes an agent's session once that is in its place.
	Command string `json:"-"`
}
