package write

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"carryover/core/internal/notes"
	"carryover/core/internal/provider"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

const openingNote = "This session continues an earlier one, whose latest messages follow."

// sessionTurns is the state as the named agent should find it in a session of its own.
func (d *draft) sessionTurns(agent string, api provider.API, callPrefix string) []*turn {
	var setup int
	var entries []transcript.Entry
	origins := d.origins()
	for _, e := range d.sendable(api) {
		// The agent adds its own prompt and listings, and reads its own rules from disk.
		topic := e.Item.Topic
		if topic == transcript.Setup || topic == transcript.Toolset || topic == transcript.Rules && agent == d.Source.Agent {
			setup++
			continue
		}
		if notes.IsReminder(e.Item) { // it names the old session, and would stand beside the next one
			continue
		}
		if d.SourcePath != "" {
			e.Text = d.withAbsolutePaths(e, origins)
		}
		entries = append(entries, e)
	}
	turns := d.toTurns(entries)
	d.warnOf(setup, "block", "Leaves out %s of setup; "+agent+" adds its own.")
	for _, t := range turns {
		if t.role == "system" { // sessions have no place for one
			t.role = "user"
		}
		// An agent knows its own notices. Each writer flags or labels a summary.
		if own := agent == d.Source.Agent && t.item.Kind == transcript.Injected && t.item.ID >= 0; !own && t.item.Kind != transcript.Summary {
			t.label()
		}
	}
	d.rewriteCallIDs(turns, callPrefix)
	return openedByUser(turns)
}

func (d *draft) rewriteCallIDs(turns []*turn, prefix string) {
	for _, t := range turns {
		for _, x := range t.exchanges {
			x.id = prefix + d.randomWord(24)
		}
	}
}

func openedByUser(turns []*turn) []*turn {
	if len(turns) > 0 && turns[0].role == "user" {
		return turns
	}
	return slices.Insert(turns, 0, note("opening", openingNote))
}

// typed reports whether a turn holds the user's own words.
func (t *turn) typed() bool {
	return t.item.IsPrompt() || t.item.Kind == transcript.Media && len(t.media) > 0
}

// warnIfOver tells of a state that the agent would have to compact again at once.
func (d *draft) warnIfOver(agent string, trigger int) {
	if d.Trace.After >= trigger {
		d.warn(fmt.Sprintf("At about %s tokens it is over the %s at which %s usually compacts. "+
			"Use a model with a larger window, or compact it further.",
			view.Number(d.Trace.After), view.Number(trigger), agent))
	}
}

func (d *draft) title() string {
	const mark = " (carried over)"
	title := strings.TrimSuffix(d.Source.Title, mark)
	for i := 0; title == "" && i < len(d.Past); i++ {
		if item := d.Past[i]; item.Kind == transcript.User && !strings.HasPrefix(item.Text, "<") { // as a command does
			title = clip.Line(prose.Typed(item.Text), 80)
		}
	}
	return clip.Line(cmp.Or(title, d.Name), 200) + mark
}

// claudeModel is the source's model, if the Anthropic API would know it by that name.
func (d *draft) claudeModel() string {
	if model := d.Source.Model; strings.HasPrefix(model, "claude-") && !strings.ContainsAny(model, ".@:") {
		return model
	}
	return ""
}

// written is the time of a session's last line, by which a list takes it for the newest.
func (d *draft) written() string { return timestamp(cmp.Or(d.Now, undated)) }

// undated stands in for Export.Now.
var undated = time.Date(2026, time.January, 1, 12, 0, 0, 0, time.UTC)

// clock gives rising times that all lie in the past: opencode silently ignores a session from the future.
func (d *draft) clock() func() time.Time {
	ticks := 3 * max(len(d.Past)+100, len(d.Entries)) // the same for a preview and its masked export, whose entries differ
	next := cmp.Or(d.Now, undated).Add(-time.Second - time.Duration(ticks)*time.Millisecond)
	return func() time.Time {
		next = next.Add(time.Millisecond)
		return next
	}
}

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func (d *draft) randomWord(length int) string {
	const alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	word := make([]byte, length)
	for i := range word {
		word[i] = alphabet[d.random.IntN(len(alphabet))]
	}
	return string(word)
}

func (d *draft) uuid() string {
	r := d.random
	return fmt.Sprintf("%08x-%04x-4%03x-%04x-%012x", r.Uint32(), r.IntN(1<<16), r.IntN(1<<12), 0x8000|r.IntN(1<<14), r.Uint64N(1<<48))
}
