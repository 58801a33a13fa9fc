package write

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/provider"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

const (
	codexVersion       = "0.177.3"
	codexTrigger       = 244_800
	codexStockProvider = "openai"
	// codexShortestCut is the size, in bytes, from which Codex may cut an output as it resumes.
	codexShortestCut = 12_000
)

type rolloutLine struct {
	Time     string           `json:"timestamp"`
	Type     string           `json:"type"`
	Payload  rolloutPayload   `json:"payload"`
	Metadata *rolloutMetadata `json:"metadata,omitempty"`
}

// rolloutPayload has the fields of the header, of an item and of an event.
// Codex silently skips a line whose fields have any other shape.
type rolloutPayload struct {
	Type string `json:"type,omitempty"`

	ID         string `json:"id,omitempty"`
	Time       string `json:"timestamp,omitempty"`
	Directory  string `json:"cwd,omitempty"`
	Originator string `json:"originator,omitempty"`
	Version    string `json:"cli_version,omitempty"`
	Source     string `json:"source,omitempty"`
	Provider   string `json:"model_provider,omitempty"`

	Role      string         `json:"role,omitempty"`
	Phase     string         `json:"phase,omitempty"`
	Content   []rolloutPart  `json:"content,omitempty"`
	Kinds     *rolloutKinds  `json:"internal_chat_message_metadata_passthrough,omitempty"`
	Name      string         `json:"name,omitempty"`
	Namespace string         `json:"namespace,omitempty"`
	Arguments string         `json:"arguments,omitempty"`
	Input     *string        `json:"input,omitempty"`
	CallID    string         `json:"call_id,omitempty"`
	Output    *rolloutOutput `json:"output,omitempty"`
	Encrypted string         `json:"encrypted_content,omitempty"`

	Message string `json:"message,omitempty"`
}

type rolloutPart struct {
	Type  string `json:"type"`
	Text  string `json:"text,omitempty"`
	Image string `json:"image_url,omitempty"`
}

type rolloutKinds struct {
	Kinds []string `json:"content_item_kinds"`
}

type rolloutMetadata struct {
	TokenLimit int `json:"fallback_token_limit_override"`
}

// rolloutOutput is a string, or parts where there are images.
type rolloutOutput struct {
	text   string
	images []*transcript.Attachment
}

func (o rolloutOutput) MarshalJSON() ([]byte, error) {
	if len(o.images) == 0 {
		return encodeJSON(o.text, "")
	}
	return encodeJSON(rolloutParts("input_text", o.text, o.images), "")
}

func rolloutParts(textType, text string, images []*transcript.Attachment) []rolloutPart {
	var parts []rolloutPart
	if text != "" {
		parts = append(parts, rolloutPart{Type: textType, Text: text})
	}
	for _, image := range images {
		parts = append(parts, rolloutPart{Type: "input_image", Image: image.URL})
	}
	return parts
}

// rollout gathers the lines of a rollout in the legacy mode, which every version resumes.
type rollout struct {
	*draft
	lines []rolloutLine
	now   func() time.Time
}

func (r *rollout) add(kind string, payload rolloutPayload) {
	r.lines = append(r.lines, rolloutLine{Time: timestamp(r.now()), Type: kind, Payload: payload})
}

func writeCodex(d *draft) ([]byte, error) {
	r := rollout{draft: d, now: d.clock()}
	session, start, modelProvider := d.uuid(), r.now(), d.codexProvider()
	r.add("session_meta", rolloutPayload{
		ID: session, Time: timestamp(start), Directory: cmp.Or(d.project(), "."),
		Originator: "carryover", Version: codexVersion, Source: "cli", Provider: modelProvider,
	})
	turns := d.sessionTurns("Codex", provider.Responses, "call_")
	if !turns[0].typed() || turns[0].text == "" { // the picker lists a session by its first user event
		r.add("event_msg", rolloutPayload{Type: "user_message", Message: d.title()})
	}
	for _, t := range turns {
		r.addMessage(t)
		r.addExchanges(t.exchanges)
	}
	r.lines[len(r.lines)-1].Time = d.written()
	d.warnIfOver("Codex", codexTrigger)

	d.File.Name = "rollout-" + start.Format("2006-01-02T15-04-05") + "-" + session + ".jsonl"
	d.resumeWith("It becomes a new Codex session, for the model_provider “"+clip.Line(modelProvider, 60)+"”.",
		d.install("${CODEX_HOME:-$HOME/.codex}", "sessions/"+start.Format("2006/01/02")), "codex resume "+session)
	return encodeLines(r.lines)
}

// codexProvider is the model_provider in use, as far as it is known. Codex resumes no session that names another.
func (d *draft) codexProvider() string {
	// An older rollout does not record a change of provider, but its first one would not refuse its own reasoning.
	if d.Source.Agent != "Codex" || provider.StuckAt(d.Source, d.cut()).Cause == provider.ForeignReasoning {
		return cmp.Or(d.Provider, codexStockProvider)
	}
	return cmp.Or(d.Provider, d.Source.Provider, codexStockProvider)
}

var codexWord = regexp.MustCompile(`^[\w.+/=-]+$`)

// codexField is a name or a ciphertext in a Codex source's own record of an item, which the transcript has no place for.
func (d *draft) codexField(item *transcript.Item, name string) string {
	if d.Source.Agent != "Codex" {
		return ""
	}
	return codexWord.FindString(cmp.Or(gjson.Get(item.Source, "payload."+name).Str, gjson.Get(item.Source, name).Str))
}

// encryptedSummary is the ciphertext of a summary, if this export carries it. It is all of the earlier history, so a
// repair must keep it. But only the account that it was made for can read it, and nothing in it can be masked.
func (d *draft) encryptedSummary(item *transcript.Item) string {
	repairs := strings.EqualFold(d.Format, "codex") && d.Trace.Strategy == view.RepairStrategy
	if item.Kind != transcript.Opaque || !repairs || d.MaskSecrets || d.codexProvider() != cmp.Or(d.Source.Provider, codexStockProvider) {
		return ""
	}
	return d.codexField(item, "encrypted_content")
}

func (r *rollout) addMessage(t *turn) {
	if summary := r.encryptedSummary(t.item); summary != "" {
		r.add("response_item", rolloutPayload{Type: "compaction", Encrypted: summary})
		return
	}
	if t.item.Kind == transcript.Summary && t.role == "assistant" {
		t.label()
	}
	text, images := r.carry(t.text, t.media, isEmbeddedImage)
	message := rolloutPayload{Type: "message", Role: t.role, Content: rolloutParts("input_text", text, images)}
	event := rolloutPayload{Type: "user_message", Message: text}
	switch {
	case len(message.Content) == 0:
		return
	case t.role == "assistant":
		message.Content[0].Type, event.Type = "output_text", "agent_message"
		message.Phase = r.codexField(t.item, "phase")
	case t.item.Kind == transcript.Summary:
		message.Kinds = &rolloutKinds{[]string{"compaction.summary"}}
	}
	r.add("response_item", message)
	if text != "" && (t.role == "assistant" || t.typed()) { // events are only for the screen
		r.add("event_msg", event)
	}
}

func (r *rollout) addExchanges(exchanges []*exchange) {
	var outputs []rolloutLine
	for _, x := range exchanges {
		call := rolloutPayload{Type: "function_call", Name: x.tool.Name, CallID: x.id, Arguments: x.arguments()}
		if r.Source.Agent == "Codex" && !validInput(x.input) { // a patch, or a script
			call = rolloutPayload{Type: "custom_tool_call", Name: x.tool.Name, CallID: x.id, Input: &x.input}
		}
		call.Namespace = codexWord.FindString(x.tool.Namespace)
		r.add("response_item", call)
		text, images := r.carry(x.result, x.media, isEmbeddedImage)
		output := rolloutLine{Payload: rolloutPayload{Type: call.Type + "_output", CallID: x.id, Output: &rolloutOutput{text, images}}}
		if len(text) > codexShortestCut {
			output.Metadata = &rolloutMetadata{TokenLimit: len(text)/4 + 1}
		}
		outputs = append(outputs, output)
	}
	for _, output := range outputs {
		r.add("response_item", output.Payload)
		r.lines[len(r.lines)-1].Metadata = output.Metadata
	}
}
