//go:build conformance && linux

package conformance_test

import (
	"encoding/base64"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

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

// forOpencode2 calls our MCP tool from a script, as only a script can. It also keeps a prompt within the window:
// over that, the summary's request loses its end, and our steering with it.
func forOpencode2(r reply) reply {
	if r.recall != "" {
		return reply{calls: []call{{name: "execute", input: `{"code":` + asJSON("return tools.carryover.recall("+r.recall+")") + `}`}}}
	}
	r.tokens = min(r.tokens, 175_000)
	return r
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

func TestOpencode2ResumesWhatCompactWritesForOpencode(t *testing.T) {
	for name, c := range map[string]struct {
		own, onPath bool
		to          string
	}{
		"its own export":                       {own: true, to: "opencode"},
		"a zip of its own export":              {own: true, to: "zip"},
		"version 1's, once it is upgraded":     {onPath: true, to: "opencode"},
		"a zip of version 1's, after the same": {onPath: true, to: "zip"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m, model := newMachine(t), new(model).start(t)
			useOpencode2(m, model.URL)
			source, requests := m.save("../../samples/opencode.json"), 1
			if c.own {
				s := m.startOpencode2()
				s.conversation().say(task)
				m.write(source, s.export())
				requests++
			}
			if c.onPath {
				m.putOnPath()
			}
			m.resume("--strategy", "codex", "--to", c.to, source)
			checkSent(t, model.accepted(t, requests)[requests-1], "Stand-in summary")
		})
	}
}

func TestNeitherVersionOfOpencodeImportsTheOthersFile(t *testing.T) {
	for agent, c := range map[string]struct{ format, command string }{
		"opencode": {"opencode-2", "import"}, "opencode-2": {"opencode-1", "session import --standalone"},
	} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			agents[agent](m, new(model).start(t).URL)
			m.putOnPath()
			m.carryover("compact", "--to", c.format, "--output", "other.json", m.save("../../samples/opencode.json"))
			if out, _ := m.run("/bin/sh", "-c", "opencode "+c.command+" other.json >&2 || echo refused"); out != "refused\n" {
				t.Error("it was imported")
			}
		})
	}
}

func TestASessionOfOpencode1GoesOnAfterAnUpgradeWithTheSameSetup(t *testing.T) {
	s := newSession(t, "opencode", true)
	s.begin()
	s.compact()
	useOpencode2(s.machine, s.model.URL)
	s.putOnPath()
	server := s.serveOpencode() // which converts the old sessions
	for start := time.Now(); len(s.sessions()) == 0; {
		if time.Since(start) > time.Minute {
			t.Fatal("the session is not listed")
		}
	}
	opencode2Session{server, s.sessions()[0].Get("id").Str}.conversation().say(nextPrompt)
	s.checkReminded(1)
}

// TestOpencode2sBackgroundServiceTakesANewSession runs it as a user does, and names no model.
func TestOpencode2sBackgroundServiceTakesANewSession(t *testing.T) {
	s := newSession(t, "opencode-2", true)
	s.shell = `opencode() { "$AGENT" run "$@" '` + nextPrompt + `' </dev/null; }`
	t.Cleanup(func() {
		stop := exec.Command(s.machine.agent(), "service", "stop")
		stop.Env = s.environment
		s.must(stop.Run())
	})
	s.runIn(s.project, s.machine.agent(), "service", "start")
	s.goOn("--to", "opencode", s.save("../../samples/claude-code.jsonl"))
	checkSent(t, s.model.accepted(t, 1)[0], "This session continues")
}

func TestALongOutputThatOpencode2SavedIsFoundWithItsSession(t *testing.T) {
	s := newSession(t, "opencode-2", false)
	s.conversation = talkToOpencode2(s.machine)
	s.then(reply{command: "seq 5000"})
	s.say("Count.")
	out, _ := s.runIn(s.project, s.carryoverPath(), "inspect", "--json")
	if links := gjson.Get(out, "links.#.[kind,attached]|@ugly").Raw; links != `[["saved result",true]]` {
		t.Errorf("the links are %s", links)
	}
}

func TestAProvidersOwnCompactionInOpencode2IsReadAndFollowedByAReminder(t *testing.T) {
	s := newSession(t, "opencode-2", false)
	useOpencode2With(s.machine, s.model.URL, "@ai-sdk/openai")
	config := filepath.Join(s.home, ".config/opencode/opencode.json")
	s.write(config, strings.Replace(s.read(config), `"apiKey"`, `"compaction": {"type": "native"}, "apiKey"`, 1))
	s.carryover("setup", "--yes", "opencode")
	s.model.script = func(request string, _ int) reply {
		if strings.Contains(request, "compaction_trigger") {
			return reply{encrypted: sealed}
		}
		return reply{}
	}
	live := s.startOpencode2()
	s.conversation = live.conversation()
	s.say(task)
	compactions["manual"](s)
	checkSent(t, s.model.accepted(t, 3)[2], task, sealed, reminderTag, rule)

	got := s.open(live.export())
	var kinds []transcript.Kind
	for _, e := range got.Context(got.Requests[1].Sent) {
		if e.Item.Label != "system update" { // on our MCP server, which starts in its own time
			kinds = append(kinds, e.Item.Kind)
		}
	}
	if !slices.Equal(kinds, []transcript.Kind{transcript.User, transcript.Opaque, transcript.User}) {
		t.Errorf("the context is %v", kinds)
	}
}
