package write

import (
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/provider"
	"carryover/core/internal/summary"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/jsonscan"
	"carryover/core/transcript"
	"carryover/core/view"
)

const (
	hostedResult      = "[The provider ran this call, and the transcript does not hold its result.]"
	unreadableSummary = "[Earlier work was summarised here in an encrypted form that only the provider can read.]"
)

// turn is a message that any provider would accept.
type turn struct {
	role      string           // system, user or assistant
	item      *transcript.Item // the first that it holds
	text      string
	media     []*transcript.Attachment
	exchanges []*exchange
}

// exchange is a call with its result.
type exchange struct {
	id     string
	tool   *transcript.Tool
	input  string
	result string
	failed bool
	ran    bool
	media  []*transcript.Attachment
}

// toTurns arranges a context as messages, pairs every call, and says what that cost.
func (d *draft) toTurns(entries []transcript.Entry) []*turn {
	var turns []*turn
	var thinking, opaque int
	unpaired := provider.Pairing(entries)
	entries = provider.Mend(entries, unpaired)
	d.warnOfMends(unpaired)
	exchanges := map[*transcript.Tool]*exchange{}
	// join returns the last turn if item belongs to it, and otherwise starts one.
	join := func(role string, item *transcript.Item) *turn {
		if n := len(turns); n > 0 && turns[n-1].role == role {
			last := turns[n-1]
			// What a model says after a hosted call, it says knowing the result.
			informed := item.Kind == transcript.Assistant && len(last.exchanges) > 0 && last.exchanges[len(last.exchanges)-1].tool.Hosted
			sameReply := item.Request != transcript.NoRequest && item.Request == last.item.Request && !informed
			if sameReply || item.Kind == transcript.Media && item.Message == last.item.Message {
				return last
			}
		}
		turns = append(turns, &turn{role: role, item: item})
		return turns[len(turns)-1]
	}
	say := func(role string, item *transcript.Item, text string) {
		if strings.TrimSpace(text) == "" {
			return
		}
		t := join(role, item)
		if t.text != "" {
			t.text += "\n\n"
		}
		t.text += text
	}

	for i, e := range entries {
		item, asked := e.Item, exchanges[e.Item.Tool]
		switch item.Kind {
		case transcript.Thinking:
			thinking++
		case transcript.Opaque:
			if d.encryptedSummary(item) == "" {
				opaque++
			}
			say("user", item, strings.TrimSpace(unreadableSummary+"\n"+e.Text))
		case transcript.System:
			if item.Topic != transcript.Toolset {
				say("system", item, e.Text)
			}
		case transcript.Assistant:
			say("assistant", item, e.Text)
		case transcript.Summary:
			if i > 0 && entries[i-1].Item.Topic == transcript.Marker {
				say("assistant", item, e.Text)
			} else {
				say("user", item, e.Text)
			}
		case transcript.Call:
			x := &exchange{id: item.Tool.CallID, tool: item.Tool, input: e.Text, result: hostedResult}
			exchanges[item.Tool] = x
			t := join("assistant", item)
			t.exchanges = append(t.exchanges, x)
		case transcript.Result:
			asked.result, asked.failed, asked.ran = e.Text, item.Failed, item.Ran
		case transcript.Media:
			switch {
			case e.Text == clip.Cleared: // with its result
			case e.Text != "" && asked != nil: // a marker stands for it
				asked.result = withLine(asked.result, e.Text)
			case e.Text != "":
				say("user", item, e.Text)
			case asked != nil:
				asked.media = append(asked.media, item.Attachment)
			default:
				t := join("user", item)
				t.media = append(t.media, item.Attachment)
			}
		default:
			say("user", item, e.Text)
		}
	}

	d.warnOf(thinking, "thinking block", "Leaves out %s, which only the original session can use.")
	d.warnOf(opaque, "encrypted summary block", "Cannot carry %s; a note stands in for it.")
	return turns
}

// label says in the text what a turn is, where its role would pass it off as a prompt or a reply.
func (t *turn) label() {
	if t.text != "" && (t.role == "user" || t.item.Kind == transcript.Summary) {
		t.text = summary.Labelled(t.item, t.text)
	}
}

// note is a message that the export itself adds.
func note(label, text string) *turn {
	t := &turn{role: "user", text: text, item: &transcript.Item{Kind: transcript.Injected, Label: label}}
	t.label()
	return t
}

// arguments is the input as a JSON object, which free text is wrapped to become.
func (x *exchange) arguments() string {
	if validInput(x.input) && gjson.Parse(x.input).IsObject() {
		return x.input
	}
	return `{"input":` + string(gjson.AppendJSONString(nil, x.input)) + `}`
}

// validInput is for a call's input, and leaves room for the record that an export puts around it.
func validInput(text string) bool {
	const envelope = 10
	return jsonscan.Valid(text, view.MaxDepth-envelope)
}
