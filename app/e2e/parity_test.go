//go:build !js

package e2e_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"carryover/app/internal/protocol"
	"carryover/app/internal/worker"
	"carryover/core"
	"carryover/core/view"
	"carryover/core/vocabulary"
)

// inWorker puts a request to the page's own worker.
func (p *page) inWorker(request string, input []byte) (reply string, output []byte) {
	p.Helper()
	arguments, err := json.Marshal([]string{request, string(input)})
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
	encoded := func(request string, err error) string {
		p.must(err)
		return request
	}
	same := func(what, request string, input []byte) {
		reply, output := native.Handle(request, input, func(view.Progress) {})
		if strings.HasPrefix(reply, `{"Error"`) {
			t.Fatalf("%s: %.500s", what, reply)
		}
		if gotReply, got := p.inWorker(request, input); gotReply != reply || !bytes.Equal(got, output) {
			t.Errorf("%s: the worker gives %d bytes and\n%.500s\nwant %d and\n%.500s", what, len(got), gotReply, len(output), reply)
		}
	}
	for _, name := range []string{"claude-code.jsonl", "codex.jsonl", "opencode.json"} {
		same(name, encoded(protocol.AskOpen.Encode(protocol.Open{Name: name})), []byte(contentOf(t, sample(name))))
		for _, strategy := range catalog.Strategies {
			choice := view.Choice{Strategy: strategy.ID}
			run := view.ReplayQuery{Cut: view.Cut{Window: 100_000}, Choice: choice}
			same(name+" replayed by "+strategy.ID, encoded(protocol.AskReplay.Encode(protocol.Replay{Run: &run})), nil)
			for _, format := range catalog.Formats {
				export := view.Export{Format: format.ID, Seed: "seed", Now: time.Date(2026, time.March, 4, 5, 6, 7, 0, time.UTC)}
				query := protocol.Export{ColumnAt: protocol.ColumnAt{Column: protocol.ColumnQuery{Choice: choice}}, Options: export}
				same(name+" by "+strategy.ID+" as "+format.ID, encoded(protocol.AskExport.Encode(query)), nil)
			}
		}
	}
}
