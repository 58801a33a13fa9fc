package worker

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/core"
	"carryover/core/transcript"
	"carryover/core/view"
)

func init() { answer(protocol.AskRestore, (*Worker).restore) }

func (w *Worker) restore(asked protocol.Restore) (restored protocol.Restored, _ error) {
	for _, cut := range []view.Cut{asked.Cut, {Window: asked.Cut.Window, MaxOutput: asked.Cut.MaxOutput}, {Window: asked.Cut.Window}} {
		if _, err := w.session.Budget(cut); err == nil {
			restored.Cut = cut
			break
		}
	}
	restored.Strategies = make([]*view.Strategy, len(asked.Choices))
	for i, choice := range asked.Choices {
		if strategy, err := core.Describe(choice); err == nil {
			restored.Strategies[i] = &strategy
		}
	}
	for _, anchor := range asked.Anchors {
		restored.Items = append(restored.Items, w.itemAt(anchor))
	}
	return restored, nil
}

// fingerprint reads only the ends, as hashing 50 MB would hold up every open.
func fingerprint(name string, data []byte) protocol.Fingerprint {
	end := min(len(data), 4096)
	sum := sha256.Sum256(slices.Concat([]byte(name+"\n"), data[:end], data[len(data)-end:]))
	return protocol.Fingerprint{Size: len(data), Hash: hex.EncodeToString(sum[:12])}
}

func longestKnown(input view.Input, known []protocol.Fingerprint) (longest protocol.Fingerprint) {
	for _, k := range known {
		if k.Size > longest.Size && k.Size <= len(input.Data) && fingerprint(input.Name, input.Data[:k.Size]) == k {
			longest = k
		}
	}
	return longest
}

// anchors names each item by a hash of its text, its line, and how many like it that line has before it.
type anchors struct {
	salt []byte   // from the file, so that a stored anchor cannot be checked against a guess
	all  []string // by item, once one is asked for
}

func newAnchors(input view.Input) anchors {
	const start = 256 // bytes that stay as an agent appends, even to its first request
	sum := sha256.Sum256(append([]byte(input.Name+"\n"), input.Data[:min(len(input.Data), start)]...))
	return anchors{salt: sum[:]}
}

func (w *Worker) allAnchors() []string {
	const hashed = 256 // bytes of each text
	a, items := &w.anchors, w.session.Transcript().Items
	if a.all != nil {
		return a.all
	}
	a.all = make([]string, len(items))
	before := map[string]int{}
	for i, item := range items {
		hash := fnv.New32a()
		_, _ = fmt.Fprint(hash, string(a.salt), item.Kind, len(item.Text), item.Text[:min(len(item.Text), hashed)]) // a hash takes all
		place := fmt.Sprintf("%08x %d", hash.Sum32(), item.Line)
		a.all[i] = fmt.Sprint(place, " ", before[place])
		before[place]++
	}
	return a.all
}

// itemAt finds an anchor's item or, where its line has moved, the only one with its text.
func (w *Worker) itemAt(anchor string) int {
	all := w.allAnchors()
	if at := slices.Index(all, anchor); at >= 0 {
		return at
	}
	hash, _, _ := strings.Cut(anchor, " ")
	isLike := func(other string) bool { return strings.HasPrefix(other, hash+" ") }
	if at := slices.IndexFunc(all, isLike); at >= 0 && !slices.ContainsFunc(all[at+1:], isLike) {
		return at
	}
	return protocol.NoItem
}

// pinnable is nil for an item that a strategy made.
func (w *Worker) pinnable(id int) *protocol.Pinnable {
	if id < 0 {
		return nil
	}
	items := w.session.Transcript().Items
	item, byFile := items[id], items[id].Pinned
	for at := id; item.Tool != nil && at >= 0; at-- {
		if call := items[at]; call.Tool == item.Tool && call.Kind == transcript.Call {
			item, byFile = call, byFile || call.Pinned
			break
		}
	}
	return &protocol.Pinnable{Item: item.ID, Anchor: w.allAnchors()[item.ID], ByFile: byFile}
}
