package requests

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/anthropic"
	"carryover/core/internal/read/cline"
	"carryover/core/internal/read/codex"
	"carryover/core/internal/read/openai"
	"carryover/core/internal/read/parse"
	"carryover/core/internal/summary"
	"carryover/core/transcript"
	"carryover/core/view"
)

// slot is a message of the present history, and the items that it gave.
type slot struct {
	*message
	items []*transcript.Item
}

type reader struct {
	*parse.Builder
	readMessage func(parse.Record)
	system      []*transcript.Item
	history     []slot
	asked       *request // the next reply answers it
}

// Read reads the log's longest conversation, and warns of all that is not part of it.
func Read(b *parse.Builder, records []parse.Record) error {
	all := readRows(b, records)
	if len(all) == 0 {
		return errors.New("none of its records is a request to a model")
	}
	if last := all[len(all)-1].time; !last.IsZero() && last.Before(all[0].time) { // a dashboard lists the newest first
		slices.SortStableFunc(all, func(x, y *request) int { return x.time.Compare(y.time) })
	}
	thread(all)
	chain := mainThread(all)
	warnOfTheRest(b, all, chain)
	last := chain[len(chain)-1]
	r := reader{Builder: b, readMessage: messageReader(b, chain)}
	r.readSetup(last, chain[0].row.Line)
	for i, request := range chain {
		r.readRequest(request, chain[min(i+1, len(chain)-1)])
	}
	r.addReply(last)
	if chain[0].how == refers {
		b.Lacks = "This log holds only part of its conversation; OpenAI keeps the rest. The real context is larger than these figures."
	}
	return nil
}

func warnOfTheRest(b *parse.Builder, all, chain []*request) {
	first, last := chain[0], chain[len(chain)-1]
	var others []*request
	for _, r := range all {
		if len(chain) > 0 && r == chain[0] {
			chain = chain[1:]
		} else {
			others = append(others, r)
		}
	}
	if len(others) > 0 {
		b.Warn(others[0].row.Line, "left out %s of other conversations, side tasks or repeats, of which this is the first. "+
			"Shown is the longest conversation, from line %d to line %d", view.Plural(len(others), "request"), first.row.Line, last.row.Line)
	}
}

// messageReader picks the API by the conversation's largest request, which has the most to tell it by.
func messageReader(b *parse.Builder, chain []*request) func(parse.Record) {
	largest := slices.MaxFunc(chain, func(x, y *request) int { return len(x.body.Raw) - len(y.body.Raw) })
	hasBlocks := func(reply *message) bool { return anthropic.Detect(gjson.Parse("[" + reply.Raw + "]")) }
	switch {
	case !largest.fields["messages"].Exists():
		return codex.NewResponsesReader(b).ReadResponseItem
	case cline.Detect(largest.body):
		return (&cline.Reader{Builder: b}).ReadMessage
	case anthropic.Detect(largest.body) || slices.ContainsFunc(chain[len(chain)-1].response.reply, hasBlocks):
		return func(m parse.Record) {
			_ = anthropic.Read(b, []parse.Record{{Line: m.Line, Result: gjson.Parse("[" + m.Raw + "]")}}) // it refuses no list
		}
	}
	return func(m parse.Record) {
		b.StartMessage(m, time.Time{})
		openai.AddMessage(b, m.Map())
	}
}

// readSetup takes the tools and the system prompt from the last request, as that is what a next one would send.
func (r *reader) readSetup(last *request, line int) {
	body := last.fields
	r.Model = body["model"].Str
	for _, key := range []string{"max_tokens", "max_completion_tokens", "max_output_tokens"} {
		r.MaxOutput = cmp.Or(parse.TokenCount(body[key]), r.MaxOutput)
	}
	record := parse.Record{Line: line, Result: last.body}
	r.StartMessage(record, time.Time{})
	r.AddToolDefinitions(body["tools"])
	r.AddSystemPrompt(record, body["system"])
	r.AddSystemPrompt(record, body["instructions"])
	for _, m := range last.system {
		r.readMessage(parse.Record{Line: line, Result: m.Result})
	}
	for _, item := range r.Items {
		item.Line = last.row.Line
	}
	r.system = slices.Clone(r.Items)
}

func (r *reader) readRequest(request, next *request) {
	old := min(request.old, request.kept, len(r.history))
	r.At, r.Time = request.row, request.time
	switch {
	case request.how == refers:
		r.addReply(request.parent)
	case request.how == rewrites || request.old < len(r.history):
		old = request.old
		r.rewrite(request)
	default:
		r.noteCleared(request.messages[:old])
	}
	for _, m := range request.messages[min(old, request.kept):request.kept] {
		r.history = append(r.history, slot{m, r.add(request, m.Result)})
	}
	r.At, r.Time = request.row, request.time

	n := len(request.messages)
	reworded := request.kept == n-1 && next.how == extends && len(next.messages) >= n && next.messages[n-1].rewords(request.messages[n-1])
	switch {
	case request.kept == n || reworded:
		if r.asked = request; request.response.failure != "" {
			r.Refuse(request.response.failure)
		}
	case next.how == rewrites: // it asked for the summary
	case next.old < n:
		r.WarnOnce(request.row.Line, "left out the end of this request, which the conversation did not go on from: a rewind or a side task")
	}
}

// add reads a message as part of a request, and gives a reply the usage of the request that it answers.
func (r *reader) add(request *request, message gjson.Result) []*transcript.Item {
	items, replies := len(r.Items), len(r.Requests)
	r.readMessage(parse.Record{Line: request.row.Line, Result: message})
	when := request.time
	if asked := r.asked; asked != nil && len(r.Requests) > replies {
		reply := &r.Requests[replies]
		reply.Usage, reply.Time, reply.Model = asked.response.usage, asked.time, cmp.Or(asked.fields["model"].Str, reply.Model)
		when, r.asked = asked.time, nil
	}
	for _, item := range r.Items[items:] {
		item.Time = when
	}
	return r.Items[items:len(r.Items):len(r.Items)]
}

// addReply adds a recorded response that no later request repeats.
func (r *reader) addReply(request *request) {
	if request != nil && request == r.asked {
		for _, m := range request.response.reply {
			r.history = append(r.history, slot{m, r.add(request, m.Result)})
		}
	}
}

// noteCleared records the results that a request sends shorter than they were.
func (r *reader) noteCleared(messages []*message) {
	c := transcript.Compaction{Line: r.At.Line, Time: r.Time, Partial: true, From: len(r.Items), To: len(r.Items)}
	for i, m := range messages {
		if r.history[i].message == m {
			continue
		}
		before, texts := r.history[i].results(), m.results()
		r.history[i].message = m
		for _, item := range r.history[i].items {
			if id := callID(item); len(texts[id]) < len(before[id])/2 {
				c.Entries = append(c.Entries, transcript.Entry{Item: item, Text: texts[id]})
			}
		}
	}
	if len(c.Entries) > 0 {
		r.Compactions = append(r.Compactions, c)
	}
}

func callID(item *transcript.Item) string {
	if item.Kind != transcript.Result {
		return ""
	}
	return item.Tool.CallID
}

// rewrite takes on the history of a request that does not start as the last did. If that has shrunk, it was compacted.
func (r *reader) rewrite(request *request) {
	messages := request.messages[:request.old]
	endsOnSummary := len(messages) > 0 && messages[len(messages)-1].isSummary()
	if endsOnSummary || len(messages) > 0 && messages[len(messages)-1].isReply() {
		r.addReply(request.parent)
		r.At, r.Time, r.asked = request.row, request.time, nil
	}
	shrunk := endsOnSummary || len(messages) < len(r.history)
	earlier := map[int][]slot{}
	for _, s := range r.history {
		earlier[s.key] = append(earlier[s.key], s)
	}
	history := make([]slot, len(messages))
	for i, m := range slices.Backward(messages) {
		if same := earlier[m.key]; len(same) > 0 {
			history[i], earlier[m.key] = same[len(same)-1], same[:len(same)-1]
		}
	}
	c := transcript.Compaction{Line: request.row.Line, Time: request.time, From: len(r.Items), Entries: parse.Entries(r.system)}
	for i, m := range messages {
		switch {
		case history[i].message != nil:
		case shrunk:
			history[i] = slot{m, r.addCarried(request, m)}
		default:
			history[i].message = m
			r.WarnOnce(request.row.Line, "this request changes earlier messages, which are shown as they were first sent")
		}
		c.Entries = append(c.Entries, parse.Entries(history[i].items)...)
	}
	if r.history = history; shrunk {
		r.Compact(c)
	}
	r.noteCleared(messages)
}

// addCarried adds a message that a compaction wrote. Nobody typed it, and it answers no request.
func (r *reader) addCarried(request *request, m *message) []*transcript.Item {
	if m.role == "user" || m.role == "tool" {
		items := r.add(request, m.Result)
		summarised := slices.ContainsFunc(items, func(item *transcript.Item) bool {
			was, _ := summary.Recognise(item.Text)
			return item.Kind == transcript.Summary || was.Kind == transcript.Summary
		})
		for _, item := range items {
			if item.Kind == transcript.User && !summarised {
				if item.Carried = true; m.isSummary() || m == request.messages[0] {
					item.Kind = transcript.Summary
				}
			}
		}
		return items
	}
	r.StartMessage(parse.Record{Line: request.row.Line, Result: m.Result}, request.time)
	if m.isSummary() {
		return []*transcript.Item{r.Add(transcript.Item{Kind: transcript.Summary, Text: m.words})}
	}
	return []*transcript.Item{r.Inject("", "carried context", m.words)}
}
