//go:build !js

package e2e_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"carryover/app/internal/protocol"
	"carryover/app/internal/worker"
	"carryover/core"
	"carryover/core/view"
	"carryover/core/vocabulary"
)

// inWorker puts a request to the page's own worker.
func (p *page) inWorker(request protocol.Request, input []byte) (reply string, output []byte) {
	p.Helper()
	encoded, err := json.Marshal(request)
	p.must(err)
	arguments, err := json.Marshal([]string{string(encoded), string(input)})
	p.must(err)
	got := evaluate[struct {
		Reply string
		Bytes []byte
	}](p, fmt.Sprintf(`new Promise(done => {
		const [request, input] = %s;
		carryover.call("worker", request, new Blob([input]), () => {}, (reply, bytes) => done({Reply: reply, Bytes: bytes.toBase64()}));
	})`, arguments))
	return got.Reply, got.Bytes
}

func TestNativeAndWebAssemblyGiveTheSameBytes(t *testing.T) {
	counter, err := vocabulary.Counter(core.O200kBase)
	if err != nil {
		t.Fatal(err)
	}
	p, native, catalog := visit(t), worker.New(counter), core.Catalog()
	same := func(what string, request protocol.Request, input []byte) {
		reply, output, err := native.Handle(request, input, func(view.Progress) {})
		p.must(err)
		encoded, err := json.Marshal(reply)
		p.must(err)
		if gotReply, got := p.inWorker(request, input); gotReply != string(encoded) || !bytes.Equal(got, output) {
			t.Errorf("%s: the worker gives %d bytes and\n%.500s\nwant %d and\n%.500s", what, len(got), gotReply, len(output), encoded)
		}
	}
	for _, name := range []string{"claude-code.jsonl", "codex.jsonl", "opencode.json"} {
		same(name, protocol.Request{Open: &protocol.Open{Name: name}}, []byte(contentOf(t, sample(name))))
		for _, strategy := range catalog.Strategies {
			choice := view.Choice{Strategy: strategy.ID}
			same(name+" replayed by "+strategy.ID, protocol.Request{Replay: &protocol.Replay{Run: &view.ReplayQuery{Cut: view.Cut{Window: 100_000}, Choice: choice}}}, nil)
			for _, format := range catalog.Formats {
				export := view.Export{Format: format.ID, Seed: "seed", Now: time.Date(2026, time.March, 4, 5, 6, 7, 0, time.UTC)}
				same(name+" by "+strategy.ID+" as "+format.ID, protocol.Request{Export: &protocol.Export{Column: protocol.ColumnQuery{Choice: choice, Export: export}}}, nil)
			}
		}
	}
}
