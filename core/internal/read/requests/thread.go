package requests

import (
	"cmp"
	"slices"
	"strings"

	"carryover/core/internal/read/parse"
)

// link is how a request follows from an earlier one.
type link struct {
	parent *request
	root   *request // the first of its conversation
	how    succession
	// old is the number of its messages that are not new. Where it extends its parent, these are the ones that the two share.
	old int
	// kept is the number of its messages that the conversation went on with.
	kept int
}

type succession int

const (
	extends  succession = iota // the two start alike: a next turn, a retry or a rewind
	rewrites                   // its history was changed or compacted
	refers                     // the provider holds its history, by previous_response_id
)

// step is an edge of the tree of all histories, whose nodes are numbered.
type step struct{ node, key int }

// threader finds each request's parent, in time that is linear in its messages.
type threader struct {
	tree       map[step]int
	passed     map[int]*request    // the latest request whose history goes through a node
	ended      map[[2]int]*request // the latest that ends on two messages
	replied    map[int]*request    // by the key of its reply, if that is long enough to tell it by
	bySetup    map[string]*request
	byResponse map[string]*request
	latest     *request
}

func thread(all []*request) {
	t := threader{
		tree: map[step]int{}, passed: map[int]*request{}, ended: map[[2]int]*request{},
		replied: map[int]*request{}, bySetup: map[string]*request{}, byResponse: map[string]*request{},
	}
	for _, r := range all {
		r.link, r.kept = t.findLink(r), len(r.messages)
		if r.root = r; r.parent != nil {
			r.root = r.parent.root
		}
		t.add(r)
	}
}

func (t *threader) findLink(r *request) link {
	if id := r.fields["previous_response_id"].Str; id != "" {
		if parent := t.byResponse[id]; parent != nil || t.latest == nil || t.latest.response.id != "" {
			return link{parent: parent, how: refers}
		}
		return link{parent: t.latest, how: refers}
	}
	node, shared := 0, 0
	for _, m := range r.messages {
		next, known := t.tree[step{node, m.key}]
		if !known {
			break
		}
		node, shared = next, shared+1
	}
	near := t.passed[node]
	if near != nil && len(near.messages) == shared {
		return link{parent: near, old: shared}
	}
	for end := len(r.messages); end > max(shared, 1); end-- {
		if parent := cmp.Or(t.replied[r.messages[end-1].key], t.ended[lastTwo(r.messages[:end])]); parent != nil {
			return r.rewriting(parent, end)
		}
	}
	// Unrelated conversations can open alike, but not as far as a reply. A summary too stands ahead of the first.
	answered := slices.ContainsFunc(r.messages[:shared], (*message).isReply)
	for at := shared; at < len(r.messages) && !answered; at++ {
		if r.messages[at].isSummary() {
			if parent := t.bySetup[r.setup()]; parent != nil && len(parent.messages) > at+1 {
				return r.rewriting(parent, at+1)
			}
		}
		if r.messages[at].isReply() {
			break
		}
	}
	if near != nil && (answered || shared == len(r.messages) || r.messages[shared].isReply() && near.setup() == r.setup()) {
		return link{parent: near, old: shared}
	}
	return link{}
}

// rewriting counts the parent's reply among the old messages, since it was given before the change.
func (r *request) rewriting(parent *request, old int) link {
	for _, m := range parent.response.reply {
		if old < len(r.messages) && r.messages[old].key == m.key {
			old++
		}
	}
	return link{parent: parent, how: rewrites, old: old}
}

func lastTwo(messages []*message) [2]int {
	return [2]int{messages[len(messages)-2].key, messages[len(messages)-1].key}
}

func (t *threader) add(r *request) {
	if r.isAside() {
		return
	}
	t.latest, t.bySetup[r.setup()], t.byResponse[r.response.id] = r, r, r
	const telling = 32
	if reply := r.response.reply; len(reply) > 0 && len(reply[len(reply)-1].words) > telling {
		t.replied[reply[len(reply)-1].key] = r
	}
	if r.how == refers {
		return
	}
	node := 0
	for _, m := range r.messages {
		edge := step{node, m.key}
		if t.tree[edge] == 0 {
			t.tree[edge] = len(t.tree) + 1
		}
		node = t.tree[edge]
		t.passed[node] = r
	}
	if len(r.messages) > 1 {
		t.ended[lastTwo(r.messages)] = r
	}
}

// instructions is the last part of the system prompt. Those before it can change with each request.
func (r *request) instructions() string {
	if len(r.system) > 0 {
		return r.system[0].words
	}
	if blocks := r.fields["system"].Array(); len(blocks) > 0 {
		return parse.BlockText(blocks[len(blocks)-1])
	}
	return r.fields["instructions"].Str
}

// setup tells one agent from another that shares its log.
func (r *request) setup() string {
	instructions := r.instructions()
	return instructions[:min(len(instructions), 200)]
}

// isAside reports a request that borrows a conversation for a title or a suggestion, and whose reply never joins it.
func (r *request) isAside() bool {
	if len(r.messages) == 0 {
		return true
	}
	last := r.messages[len(r.messages)-1].words
	if strings.Contains(last, "[SUGGESTION MODE:") {
		return true
	}
	if r.hasTools() {
		return false
	}
	parent, task := r.parent, r.setup()
	if parent == nil {
		return !slices.ContainsFunc(r.messages, (*message).isReply) && strings.Contains(task, " title")
	}
	differs := parent.hasTools() || parent.setup() != task || parent.fields["model"].Str != r.fields["model"].Str
	return differs && strings.Contains(task+last[:min(len(last), 200)], " title")
}

func (r *request) hasTools() bool { return r.fields["tools"].Get("0").Exists() }

// mainThread is the requests that lead to the last one of the longest conversation.
func mainThread(all []*request) (chain []*request) {
	type size struct{ messages, bytes int }
	sizes, lasts := map[*request]size{}, map[*request]*request{}
	for _, r := range all {
		// One that only repeats the start of its conversation is no rewind, which would go on with something new.
		if r.isAside() || r.how == extends && r.old == len(r.messages) && lasts[r.root] != nil && r.old < len(lasts[r.root].messages) {
			continue
		}
		s := sizes[r.root]
		s.messages, s.bytes = s.messages+len(r.messages)-r.old, max(s.bytes, len(r.body.Raw))
		sizes[r.root], lasts[r.root] = s, r
	}
	best := all[len(all)-1].root
	for _, r := range all {
		if s, most := sizes[r], sizes[best]; s.messages > most.messages || s.messages == most.messages && s.bytes > most.bytes {
			best = r
		}
	}
	last := lasts[best]
	if last == nil {
		last = all[len(all)-1]
	}
	for r := last; r != nil; r = r.parent {
		chain = append(chain, r)
		switch parent := r.parent; {
		case parent == nil:
		case r.how == extends:
			parent.kept = min(r.old, r.kept)
		case r.how == rewrites && parent.isSummariserFor(r):
			parent.kept--
		}
	}
	slices.Reverse(chain)
	return chain
}

// isSummariserFor reports whether its last message asked for the summary that stands in next in place of it.
func (r *request) isSummariserFor(next *request) bool {
	last := r.messages[len(r.messages)-1]
	return last.asksForSummary() && !slices.ContainsFunc(next.messages, func(m *message) bool { return m.key == last.key })
}
