package pi

import (
	"slices"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/view"
)

// piEntry is a line of a session. Version 1 has no ids, and is one straight branch.
type piEntry struct {
	parse.Record
	fields map[string]gjson.Result
	kind   string
	parent *piEntry
	target *piEntry // the first that a compaction keeps, or the one that an edit changes
	edit   *piEntry // the last edit to it, if that holds from the start
	live   bool
	from   int // its first item
}

// piTree links entries. Each can only name an earlier one, so there is no cycle.
type piTree struct {
	b       *parse.Builder
	entries []*piEntry
	byID    map[string]*piEntry
	header  int      // of the latest session, in entries
	before  *piEntry // the leaf of the session before that
	leaf    *piEntry
}

func isHeader(r parse.Record) bool { return parse.Keyword(r.Get("type")) == "session" }

// liveBranch is the path to the last entry.
func liveBranch(b *parse.Builder, records []parse.Record) (branch []*piEntry) {
	t := piTree{b: b, byID: map[string]*piEntry{}}
	for i, line := range b.WithoutCopies(records, isHeader, func(rows []parse.Record) bool { return rows[0].Get("id").Exists() }) {
		if i == 0 && !isHeader(line) {
			b.WarnOfMissingStart(line.Line)
		}
		t.add(line)
	}
	for entry := t.leaf; entry != nil; entry = entry.parent {
		entry.live, branch = true, append(branch, entry)
	}
	slices.Reverse(branch)
	markEdits(branch)
	left := slices.DeleteFunc(t.entries, func(e *piEntry) bool { return e.live || slices.Contains(piBookkeeping, e.kind) })
	if len(left) > 0 {
		b.Warn(left[0].Line, "left out %s that the live branch does not include", view.Plural(len(left), "message"))
	}
	return branch
}

func (t *piTree) add(line parse.Record) {
	entry := &piEntry{Record: line, fields: line.Map(), parent: t.leaf}
	fields := entry.fields
	entry.kind = parse.Keyword(fields["type"])
	switch entry.kind {
	case "session":
		t.start(entry)
		return
	case "session_info":
		t.b.Title = fields["name"].Str
	case "context_edit":
		entry.target = t.byID[fields["targetId"].Str]
	case "compaction":
		entry.target = t.byID[fields["firstKeptEntryId"].Str]
		if index := fields["firstKeptEntryIndex"]; index.Exists() && t.header+parse.TokenCount(index) < len(t.entries) {
			entry.target = t.entries[t.header+parse.TokenCount(index)]
		}
	}
	switch id := fields["parentId"]; {
	case !id.Exists():
	case id.Type == gjson.Null:
		entry.parent = t.before
	case t.byID[id.Str] != nil:
		entry.parent = t.byID[id.Str]
	case t.leaf != nil || len(t.entries) > 0: // or else the missing header has said so
		t.b.Warn(entry.Line, "this entry's parent is not in the file; file order was followed instead")
	}
	if id := fields["id"].Str; id != "" {
		t.byID[id] = entry
	}
	t.entries, t.leaf = append(t.entries, entry), entry
}

func (t *piTree) start(header *piEntry) {
	if t.leaf != nil {
		t.b.WarnOfAnotherSession(header.Line)
	} else {
		t.b.Directory, t.b.Provider, t.b.Model = header.fields["cwd"].Str, header.fields["provider"].Str, header.fields["modelId"].Str
	}
	t.header, t.before, t.entries = len(t.entries), t.leaf, append(t.entries, header)
}
