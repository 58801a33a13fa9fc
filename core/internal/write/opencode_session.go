package write

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"carryover/core/internal/provider"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// opencodeSession is what the writers of both versions share.
type opencodeSession struct {
	*draft
	model  importModel
	now    func() time.Time
	minted int
}

func newOpencodeSession(d *draft) *opencodeSession {
	return &opencodeSession{draft: d, now: d.clock(), model: d.opencodeModel()}
}

// mint makes ids that sort in order and below any that opencode will make, as 1.17 needs.
func (w *opencodeSession) mint(prefix string) string {
	w.minted++
	return fmt.Sprintf("%s_%012x%s", prefix, w.minted, w.randomWord(14))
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

func (w *opencodeSession) modelName() string {
	return clip.Line(w.model.Provider+"/"+w.model.Model, 100)
}

// accepts takes a PDF only from opencode's own sessions, whose model could read it.
func (w *opencodeSession) accepts(a *transcript.Attachment) bool {
	return isEmbedded(a) && (isImage(a) || w.Source.Agent == "opencode")
}

// turns sets apart a summary that opens the state. A compaction hides all before it, so no other can be written as one.
func (w *opencodeSession) turns() (summary string, turns []*turn) {
	turns = w.sessionTurns("opencode", provider.Any, "call_") // its user may go on with any model
	switch first := turns[0]; {
	case first.item.Topic == transcript.Marker && len(turns) > 1 && turns[1].item.Kind == transcript.Summary:
		summary, turns = turns[1].text, turns[2:]
	case first.item.Kind == transcript.Summary:
		summary, turns = first.text, turns[1:]
	}
	for _, t := range turns {
		if t.item.Kind == transcript.Summary {
			t.label()
		}
	}
	return summary, turns
}
