//go:build conformance && linux

package conformance_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"carryover/core"
	"carryover/core/transcript"
	"carryover/core/view"
)

// comparison holds each request of a finished session against what a strategy predicts from the file before it.
type comparison struct {
	*script
	outliner outliner
	whole    string
	earlier  []*core.Session // for each exchange, the file before its reply
	sent     [][]string
}

func newComparison(s *script) *comparison {
	c := &comparison{script: s, whole: s.file()}
	c.outliner = newOutliner(s.texts, c.open(c.whole).Transcript())
	for _, e := range s.exchanges {
		parts := partsOf(e.request)
		if s.unpack != nil {
			parts = s.unpack(parts)
		}
		c.earlier, c.sent = append(c.earlier, c.open(s.before(c.whole, e))), append(c.sent, c.outliner.outline(parts))
	}
	return c
}

func (c *comparison) open(file string) *core.Session {
	session, err := core.Open(view.Input{Name: "session", Data: []byte(file), NoCopy: true}, c.counter, nil)
	if err != nil {
		c.Fatalf("%v. The session is in %s", err, c.save())
	}
	return session
}

// run gives the first mismatch, and tells what it has compared.
func (c *comparison) run(choice view.Choice, note func(what string)) string {
	compactions := 0
	for i, e := range c.exchanges {
		mismatch := ""
		if e.summary == "" {
			mismatch = c.compareRequest(i, choice, note)
		} else {
			mismatch, compactions = c.compareCompaction(i, choice, note), compactions+1
		}
		if mismatch != "" {
			return fmt.Sprintf("request %d: %s", e.number, mismatch)
		}
	}
	if compactions == 0 {
		return "it never compacted"
	}
	return c.compareArrivals(choice, note)
}

func (c *comparison) predict(session *core.Session, choice view.Choice) *core.Result {
	result, err := session.Compact(c.cut, choice)
	c.must(err)
	return result
}

// compareRequest is for a request that the agent sent without compacting first.
func (c *comparison) compareRequest(i int, choice view.Choice, note func(string)) string {
	result := c.predict(c.earlier[i], choice)
	if afterSummary := i > 0 && c.exchanges[i-1].summary != "" && !c.exchanges[i-1].manual; !afterSummary {
		if trigger := result.Trace().Trigger; trigger.Fires {
			return fmt.Sprintf("the agent did not compact, but we count %d against %d", trigger.Count, trigger.Threshold)
		}
		noteMargin(result, note)
	}
	note("requests")
	return describe("the context", c.compareOutlines(contextAfter(result, c.routine), c.sent[i]))
}

// contextAfter is the context after a step, or at the start if there is no such step.
func contextAfter(result *core.Result, step string) core.Context {
	return result.Context(slices.IndexFunc(result.Trace().Steps, func(s view.Step) bool { return s.ID == step }) + 1)
}

func noteMargin(result *core.Result, note func(string)) {
	if t := result.Trace().Trigger; t.Count-t.Threshold <= 10 && t.Threshold-t.Count <= 10 {
		note("counts within 10 tokens of the trigger")
	}
}

func (c *comparison) compareOutlines(context core.Context, sent []string) string {
	return difference(c.comparable(c.outliner.outline(predictedParts(context.Entries))), c.comparable(slices.Clone(sent)))
}

func describe(what, difference string) string {
	if difference == "" {
		return ""
	}
	return what + " differs " + difference
}

func (c *comparison) compareCompaction(i int, choice view.Choice, note func(string)) string {
	e, session := c.exchanges[i], c.earlier[i]
	if !strings.Contains(e.request, "compaction_trigger") {
		choice.Summary = e.summary
	}
	if i > 0 && c.exchanges[i-1].refused {
		choice.Set = maps.Clone(choice.Set)
		choice.Set["overflow"] = "on"
		note("refusals")
	}
	result := c.predict(session, choice)
	trigger := result.Trace().Trigger
	if trigger.Fires == e.manual {
		return fmt.Sprintf("the agent compacted (asked to: %t), but we count %d against %d", e.manual, trigger.Count, trigger.Threshold)
	}
	noteMargin(result, note)
	note("compactions, " + occasion(e, result))

	request, err := result.SummaryRequest()
	if err != nil {
		return err.Error()
	}
	var given []found
	for _, p := range partsOf(e.request) {
		given = append(given, c.outliner.ends(p.text)...)
	}
	if !strings.Contains(request.Prompt.User, "[[rules]]") && i > 0 && c.exchanges[i-1].summary != "" { // read from disk, and not yet stored
		given = slices.DeleteFunc(given, func(f found) bool { return f.line == "rules" })
	}
	if d := difference(c.comparable(linesOf(c.outliner.ends(request.Prompt.User))), c.comparable(linesOf(given))); d != "" {
		return describe("what the summariser is given", d)
	}
	if i+1 == len(c.exchanges) || c.exchanges[i+1].summary != "" {
		note("compactions that another follows at once")
		return ""
	}
	return describe("the next request", c.compareOutlines(result.Context(len(result.Trace().Steps)), c.withoutNewPrompt(i)))
}

func occasion(e exchange, result *core.Result) string {
	if e.manual {
		return "manual"
	}
	for _, item := range slices.Backward(result.Past()) {
		if item.Kind == transcript.Result {
			return "automatic within a turn"
		} else if item.Kind == transcript.Assistant {
			break
		}
	}
	return "automatic between turns"
}

// withoutNewPrompt is the request after a compaction, less a prompt that the file did not yet hold, and its images.
func (c *comparison) withoutNewPrompt(i int) []string {
	before, sent := c.before(c.whole, c.exchanges[i]), slices.Clone(c.sent[i+1])
	at := slices.IndexFunc(sent, func(line string) bool {
		return strings.HasPrefix(line, "prompt ") && !strings.Contains(line, ",") && !strings.Contains(before, "[["+line+"]]")
	})
	if at < 0 {
		return sent
	}
	end := at + 1
	for end < len(sent) && sent[end] == "image" {
		end++
	}
	return slices.Delete(sent, at, end)
}

// compareArrivals gives the strategy each result uncut, as another agent's transcript would hold it.
func (c *comparison) compareArrivals(choice view.Choice, note func(string)) string {
	texts := map[string]string{}
	for _, e := range c.exchanges {
		for _, p := range partsOf(e.request) {
			if id, is := strings.CutPrefix(p.name, "result "); is && texts[id] == "" && e.summary == "" {
				texts[id] = p.text
			}
		}
	}
	for _, o := range c.outputs {
		text, arrived := texts[o.id]
		if o.as == "" || !arrived {
			continue
		}
		if o.bare != nil {
			text = o.bare(text)
		}
		sent := slices.DeleteFunc(linesOf(c.outliner.ends(text)), func(line string) bool { return !strings.HasPrefix(line, o.id) })
		result := c.predict(c.open(fmt.Sprintf(`[{"role":"user","content":"Go."},
			{"role":"assistant","content":[{"type":"tool_use","id":%q,"name":%q,"input":{}}]},
			{"role":"user","content":[{"type":"tool_result","tool_use_id":%[1]q,"is_error":%[3]t,"content":%s}]}]`,
			o.id, o.as, o.failed, asJSON(o.text))), choice)
		if d := difference(linesOf(c.outliner.ends(contextAfter(result, c.arrival).Entries[2].Text)), sent); d != "" {
			return describe(fmt.Sprintf("a result of %s, of size %d (failed: %t),", o.as, c.measure(o.text), o.failed), d)
		}
		if note("results"); !slices.Equal(sent, []string{o.id}) {
			note("results that the agent cut")
		}
	}
	return ""
}
