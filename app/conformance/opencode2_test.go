//go:build conformance && linux

package conformance_test

import (
	"encoding/base64"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"carryover/core"
	"carryover/core/transcript"
	"carryover/core/view"
	"carryover/core/vocabulary"
)

const onePixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

func opencode2AsksForSummary(request string) bool {
	return strings.Contains(gjson.Get(request, "messages.@reverse.0").Raw, "<template>")
}

func (m *machine) open(data string) *transcript.Transcript {
	m.Helper()
	counter, err := vocabulary.Counter(core.O200kBase)
	m.must(err)
	session, err := core.Open(view.Input{Name: "session.json", Data: []byte(data)}, counter, nil)
	m.must(err)
	return session.Transcript()
}

// checkpointFrame is what stands between the texts of a checkpoint.
var checkpointFrame = regexp.MustCompile(`<conversation-checkpoint>\n.*|</?[a-z-]+>|\[[A-Z][a-z ]+\]:|\w+\(|\)|\s`)

func TestAfterACheckpointOfOpencode2TheContextIsWhatItSends(t *testing.T) {
	m := newMachine(t)
	var next []reply
	model := (&model{script: func(request string, _ int) (r reply) {
		if opencode2AsksForSummary(request) {
			return reply{text: "## Objective\n" + summaryText}
		} else if len(next) > 0 {
			r, next = next[0], next[1:]
		}
		return r
	}}).start(t)
	next = []reply{{}, {command: "seq 1000"}, {}, {command: "echo sorted; exit 3", tokens: overTheTop}}
	useOpencode2(m, model.URL)
	m.write(filepath.Join(m.project, "AGENTS.md"), "Be brief.")
	s := m.startOpencode2()
	talk := s.conversation()
	talk.say(rule)
	s.do("prompt", `{"text":"Count the pears.","files":[{"name":"pear.png","uri":"data:image/png;base64,`+onePixel+`"},`+
		`{"name":"pears.txt","uri":"data:text/plain;base64,`+base64.StdEncoding.EncodeToString([]byte(detail))+`"}]}`)
	talk.compact()
	talk.say("Sort them.")

	got, requests := m.open(s.export()), model.accepted(t, 7)
	if len(got.Warnings) > 0 || len(got.Compactions) != 2 || got.Compactions[0].Trigger != "manual" || got.Compactions[1].Trigger != "auto" {
		t.Fatalf("the warnings are %v, and the compactions %+v", got.Warnings, got.Compactions)
	}
	for reply, request := range map[int]string{3: requests[4], 4: requests[6]} {
		rest := textOf(gjson.Get(request, `messages.#(role!="system")#.content`))
		for _, e := range got.Context(got.Requests[reply].Sent) {
			before, after, found := strings.Cut(rest, e.Text)
			if !found || checkpointFrame.ReplaceAllString(before, "") != "" {
				t.Fatalf("the next %s is %.200q, but opencode sent %.2000q", e.Item.Kind, e.Text, rest)
			}
			rest = after
		}
		if checkpointFrame.ReplaceAllString(rest, "") != "" {
			t.Errorf("opencode also sent %q", rest)
		}
	}
	if !strings.Contains(requests[4], `\n[truncated]`) {
		t.Error("the tail has no result that was cut, so that rule went untried")
	}
}
