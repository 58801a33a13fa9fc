package write

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/jsonscan"
	"carryover/core/transcript"
	"carryover/core/view"
)

const (
	missingResult     = "[No result was recorded for this call.]"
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
	id, name string // valid for every provider; the id is unique
	tool     *transcript.Tool
	input    string
	result   string
	failed   bool
	answered bool
	media    []*transcript.Attachment
}

// toTurns arranges a context as messages, pairs every call, and says what that cost.
func (d *draft) toTurns(entries []transcript.Entry) []*turn {
	var turns []*turn
	var thinking, opaque, orphans int
	ids := newCallIDs(entries)
	exchanges := map[*transcript.Tool]*exchange{}
	// join returns the last turn if item belongs to it, and otherwise starts one.
	join := func(role string, item *transcript.Item) *turn {
		if n := len(turns); n > 0 && turns[n-1].role == role {
			last := turns[n-1]
			sameReply := item.Request != transcript.NoRequest && item.Request == last.item.Request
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
			opaque++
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
			x := &exchange{
				id: ids.claim(item.Tool.CallID), name: validToolName(item.Tool.Name),
				tool: item.Tool, input: e.Text, result: missingResult,
			}
			exchanges[item.Tool] = x
			t := join("assistant", item)
			t.exchanges = append(t.exchanges, x)
		case transcript.Result:
			if asked == nil || asked.answered {
				orphans++
				say("user", item, "[A tool's result, whose call is not in the transcript]\n"+e.Text)
			} else {
				asked.result, asked.failed, asked.answered = e.Text, item.Failed, true
			}
		case transcript.Media:
			switch {
			case e.Text != "": // cleared with its result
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

	unanswered := 0
	for _, x := range exchanges {
		if !x.answered {
			unanswered++
		}
	}
	d.warnOf(thinking, "thinking block", "Leaves out %s, which only the original session can use.")
	d.warnOf(opaque, "encrypted summary block", "Cannot carry %s; a note stands in for it.")
	d.warnOf(unanswered, "call", "Adds a placeholder result for %s with none on record.")
	d.warnOf(orphans, "result", "Turns %s without a call into user text.")
	return turns
}

var (
	validCallID     = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,40}$`)
	invalidNameRune = regexp.MustCompile(`[^a-zA-Z0-9_-]`)
)

// callIDs keeps the source's ids where they are valid and unique, and mints the rest.
type callIDs struct {
	source, used map[string]bool
	minted       int
}

func newCallIDs(entries []transcript.Entry) *callIDs {
	ids := &callIDs{source: map[string]bool{}, used: map[string]bool{}}
	for _, e := range entries {
		if e.Item.Kind == transcript.Call {
			ids.source[e.Item.Tool.CallID] = true
		}
	}
	return ids
}

func (ids *callIDs) claim(id string) string {
	for usable := validCallID.MatchString(id) && !ids.used[id]; !usable; usable = !ids.source[id] {
		ids.minted++
		id = fmt.Sprintf("call_carried_%d", ids.minted)
	}
	ids.used[id] = true
	return id
}

func validToolName(name string) string {
	return cmp.Or(clip.Head(invalidNameRune.ReplaceAllString(name, "_"), 64), "tool")
}

// arguments is the input as a JSON object, which free text is wrapped to become.
func (x *exchange) arguments() string {
	if validInput(x.input) && gjson.Parse(x.input).IsObject() {
		return x.input
	}
	return `{"input":` + string(gjson.AppendJSONString(nil, x.input)) + `}`
}

// isSendableImage reports whether a provider could decode the attachment.
func isSendableImage(a *transcript.Attachment) bool {
	_, data, embedded := strings.Cut(a.URL, ";base64,")
	if !embedded {
		return strings.HasPrefix(a.Type, "image/") && strings.HasPrefix(a.URL, "https://")
	}
	_, err := base64.StdEncoding.DecodeString(data)
	return err == nil && a.Width > 0 && !strings.Contains(data, "REDACTED")
}

// carry splits attachments into those that a format accepts, and text that
// names the rest.
func (d *draft) carry(
	text string, media []*transcript.Attachment, accepts func(*transcript.Attachment) bool,
) (string, []*transcript.Attachment) {
	var carried []*transcript.Attachment
	for _, attachment := range media {
		if accepts(attachment) {
			carried = append(carried, attachment)
		} else {
			d.uncarried++
			text = strings.TrimPrefix(text+"\n"+attachment.Label(), "\n")
		}
	}
	return text, carried
}

// isEmbeddedImage leaves out links, which an agent would fetch or choke on.
func isEmbeddedImage(a *transcript.Attachment) bool {
	return strings.HasPrefix(a.URL, "data:") && isSendableImage(a)
}

// validInput is for a call's input, and leaves room for the record that an export puts around it.
func validInput(text string) bool {
	const envelope = 10
	return !jsonscan.DeeperThan(text, view.MaxDepth-envelope) && gjson.Valid(text)
}
