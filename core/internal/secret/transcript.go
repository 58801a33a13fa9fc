package secret

import (
	"encoding/base64"
	"runtime"
	"slices"
	"strings"
	"sync"

	"carryover/core/transcript"
)

// Search finds the credentials of a transcript, and of its file's name.
func Search(name string, t *transcript.Transcript) *Masker {
	from := source{folder: t.Directory, taken: map[string]bool{}}
	var texts []searched
	list := func(text string, cut bool) string {
		texts = append(texts, searched{text: text, cut: cut})
		return text
	}
	(&rewriter{text: list}).transcript(t)
	list(name, false)
	searchAll(texts)
	var inCuts []Secret
	for _, s := range texts {
		if s.cut {
			inCuts = append(inCuts, s.found...)
		} else {
			from.found = append(from.found, s.found...)
		}
		for _, name := range s.taken {
			from.taken[name] = true
		}
	}
	m := newMasker(from)
	if more := m.unknown(inCuts, ellipsis); len(more) > 0 {
		from.found = slices.Concat(m.source.found, more)
		return newMasker(from)
	}
	return m
}

// searched is a text, with its credentials and the labels and placeholders that it has already.
type searched struct {
	text  string
	cut   bool
	found []Secret
	taken []string
}

// searchAll uses every core, since an agent waits for its hook.
func searchAll(texts []searched) {
	var group sync.WaitGroup
	cores := runtime.GOMAXPROCS(0)
	for first := range cores {
		group.Go(func() {
			const run = 64
			for from := first * run; from < len(texts); from += cores * run {
				for i := from; i < min(from+run, len(texts)); i++ {
					s := &texts[i]
					s.found, s.taken = findUnmasked(s.text), placeholdersIn(s.text)
					for _, label := range Labels(s.text) {
						s.taken = append(s.taken, strings.Clone(label.Value))
					}
				}
			}
		})
	}
	group.Wait()
}

// Transcript returns a copy of t with every text masked, or t itself if it holds no credential. Items keep their ids.
// Whatever is then made from the copy, however it cuts or escapes its text, holds no part of one.
func (m *Masker) Transcript(t *transcript.Transcript) *transcript.Transcript {
	if m.matcher == nil {
		return t
	}
	return (&rewriter{text: m.mask}).transcript(t)
}

// rewriter visits every text of a transcript, but for its ids and its binary data.
type rewriter struct {
	text  func(text string, cut bool) string // cut is set for one that may have been shortened
	tools map[*transcript.Tool]*transcript.Tool

	source, newSource string // the last record, which several items share
}

func (r *rewriter) fields(cut bool, fields ...*string) {
	for _, field := range fields {
		if *field != "" {
			*field = r.text(*field, cut)
		}
	}
}

func (r *rewriter) transcript(old *transcript.Transcript) *transcript.Transcript {
	t := *old
	r.tools = map[*transcript.Tool]*transcript.Tool{}
	t.Items = rewritten(t.Items, func(item **transcript.Item) { *item = r.item(*item) })
	t.Compactions = rewritten(t.Compactions, func(c *transcript.Compaction) {
		r.fields(false, &c.Trigger)
		c.Origin, c.Unstored = r.origin(c.Origin), nil // only the scale reads those texts, and it has the original
		c.Entries = rewritten(c.Entries, func(e *transcript.Entry) {
			whole := e.Text == e.Item.Text
			if e.Item = t.Items[e.Item.ID]; whole {
				e.Text = e.Item.Text
			} else {
				r.fields(true, &e.Text)
			}
		})
	})
	t.Refusals = rewritten(t.Refusals, func(refusal *transcript.Refusal) {
		r.fields(false, &refusal.Text, &refusal.Source)
		refusal.Origin = r.origin(refusal.Origin)
	})
	t.Requests = rewritten(t.Requests, func(request *transcript.Request) { r.fields(false, &request.Model) })
	t.Warnings = rewritten(t.Warnings, func(warning *transcript.Warning) { r.fields(true, &warning.Text) })
	t.Links = rewritten(t.Links, func(link *transcript.Link) { r.fields(false, &link.ID, &link.Name) })
	r.fields(true, &t.Title)
	r.fields(false, &t.Agent, &t.Version, &t.Directory, &t.Provider, &t.Model, &t.Lacks)
	if t.Saved != nil {
		t.Saved = new(*t.Saved)
		r.fields(false, &t.Saved.Source, &t.Saved.Strategy)
		t.Saved.Parameters, t.Saved.Steps = r.list(t.Saved.Parameters), r.list(t.Saved.Steps)
	}
	return &t
}

func rewritten[T any](list []T, rewrite func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		rewrite(&list[i])
	}
	return list
}

func (r *rewriter) list(texts []string) []string {
	return rewritten(texts, func(text *string) { r.fields(false, text) })
}

// item, like each of its parts, is copied only if it changes.
func (r *rewriter) item(old *transcript.Item) *transcript.Item {
	item := *old
	r.fields(false, &item.Full, &item.Unattached, &item.Branch)
	r.fields(item.Full != "", &item.Text)
	r.fields(true, &item.Label)
	if item.Goal != nil {
		if goal := r.text(*item.Goal, false); goal != *item.Goal {
			item.Goal = &goal
		}
	}
	item.Tool, item.Origin, item.Attachment = r.tool(item.Tool), r.origin(item.Origin), r.attachment(item.Attachment)
	if item == *old {
		return old
	}
	if item.Source != r.source {
		r.source, r.newSource = item.Source, r.text(item.Source, false)
	}
	item.Source = r.newSource
	return new(item)
}

func (r *rewriter) tool(old *transcript.Tool) *transcript.Tool {
	if old == nil || r.tools[old] != nil {
		return r.tools[old]
	}
	tool := *old
	r.fields(false, &tool.Name, &tool.Namespace)
	r.fields(true, &tool.Target)
	tool.Paths, r.tools[old] = r.list(tool.Paths), old
	if tool.Name != old.Name || tool.Namespace != old.Namespace || tool.Target != old.Target || !slices.Equal(tool.Paths, old.Paths) {
		r.tools[old] = new(tool)
	}
	return r.tools[old]
}

func (r *rewriter) origin(old *transcript.Origin) *transcript.Origin {
	if old == nil {
		return nil
	}
	origin := *old
	if r.fields(false, &origin.File, &origin.Path); origin == *old {
		return old
	}
	return new(origin)
}

func (r *rewriter) attachment(old *transcript.Attachment) *transcript.Attachment {
	if old == nil {
		return nil
	}
	a := *old
	r.fields(false, &a.Type, &a.Name, &a.Detail)
	switch header, encoded, _ := strings.Cut(a.URL, ";base64,"); {
	case !strings.HasPrefix(a.URL, "data:") || encoded == "":
		r.fields(false, &a.URL)
	case strings.HasPrefix(header, "data:text/") || strings.HasSuffix(header, "json"): // an attached .env, say
		if data, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			if text := r.text(string(data), false); text != string(data) {
				a.URL = header + ";base64," + base64.StdEncoding.EncodeToString([]byte(text))
			}
		}
	}
	if a == *old {
		return old
	}
	return new(a)
}
