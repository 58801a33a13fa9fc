//go:build conformance && linux

package conformance_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

func init() {
	subjects["opencode-2"] = subject{configureOpencode2, []string{
		"buffer_percent=14", "buffer_min=15900", "keep_tokens=13000", "max_lines=1999", "max_bytes=51199", "result_cap=1998",
	}}
}

func configureOpencode2(s *script, url string) settings {
	window := pickOne(s.writer, s.between(24_000, 32_000), s.between(40_000, 110_000), s.between(110_000, 250_000))
	o := newOpencodeSetup(s, "2.2.5", window)
	useOpencode2With(s.machine, url, o.client)
	if o.input > 0 {
		window = o.input
	}
	buffer, keep := window*15/100, 15_000
	if s.chance(0.25) {
		buffer = o.option("buffer_tokens", `"buffer":%d`, s.between(5000, window/3))
	} else if window >= 32_000 {
		buffer = max(buffer, 16_000)
	}
	if s.chance(0.4) {
		keep = o.option("keep_tokens", `"keep":{"tokens":%d}`, s.between(0, pickOne(s.writer, 3000, 20_000)))
	}
	o.addTools("shell", "path", 1250, 2000)
	o.writeConfig(url)

	var session opencode2Session
	all := o.settings
	all.threshold, all.promptLimits = window-buffer, []int{2000, min(max(keep, 2000), window/2), min(max(2*keep, 2000), window/2)}
	all.isSummary, all.unpack, all.comparable = opencode2AsksForSummary, unpackCheckpoint, withoutSystemPrompt
	if window < 80_000 && s.chance(0.5) {
		// Its own estimate of the history then exceeds the room for a summary request, which it cuts down in stages.
		all.discount, all.refusals = s.between(50, 98), 0.04
	}
	if window > 100_000 || all.discount > 0 {
		all.firstAim = 15 // so that there are more turns than the tail or that request can hold
	}
	all.pending = func(next step) (tokens int) {
		for _, o := range next.outputs {
			tokens += (utf16Length(o.text) + 2) / 4
		}
		if p := next.prompt; p != nil {
			tokens += (utf16Length(p.text)+2)/4 + 1500*len(p.images)
		}
		return tokens
	}
	all.talk = func(m *machine) conversation {
		session = m.startOpencode2()
		session.awaitStore()
		c := session.conversation()
		c.restart = func() { session.restart(); session.awaitStore() }
		return c
	}
	all.file = func() string {
		o.setOverhead(s.exchanges[len(s.exchanges)-1].request)
		return session.export()
	}
	all.before = func(file string, e exchange) string {
		// A refused request leaves no message.
		earlier := slices.DeleteFunc(slices.Clone(s.exchanges[:e.number-1]), func(e exchange) bool { return e.refused })
		messages, left := gjson.Get(file, "messages").Array(), len(earlier)
		end := slices.IndexFunc(messages, func(m gjson.Result) bool {
			if m.Get("type").Str == "assistant" || m.Get("status").Str == "completed" {
				left--
			}
			return left < 0
		})
		return exportOf(file, messages[:end])
	}
	return all
}

// awaitStore waits for it to connect to the MCP server, which it does not do ahead of its first requests.
func (s opencode2Session) awaitStore() {
	for start := time.Now(); s.send(http.MethodGet, "/api/mcp", "").Get("data.0.status.status").Str != "connected"; {
		if time.Sleep(100 * time.Millisecond); time.Since(start) > 20*time.Second {
			s.Fatal("it did not connect to the MCP server")
		}
	}
	time.Sleep(time.Second / 2) // and lists its tools a moment later
}

// setOverhead tells the strategy the sizes of the system prompt and the tools, which no file holds.
func (o *opencodeSetup) setOverhead(request string) {
	system, tools := 0, 0
	for _, text := range gjson.Get(request, `[system.#.text,messages.#(role=="system").content].@flatten`).Array() {
		system += (utf16Length(text.Str) + 2) / 4
	}
	for _, t := range gjson.Get(request, "tools").Array() {
		t = t.Get("[function,@this].0")
		tools += (utf16Length(t.Get("name").Str+t.Get("description").Str+t.Get("[parameters,input_schema].0").Raw) + 2) / 4
	}
	o.set("system_tokens", system)
	o.set("tools_tokens", tools)
}

var (
	checkpointLine = regexp.MustCompile(`(?m)^\[(User|Assistant|Assistant tool call|Tool result|Tool error|Attached image)[\]/]`)
	callInPath     = regexp.MustCompile(`toolu_reply\d+_\d+`)
)

// unpackCheckpoint gives the messages of a checkpoint's tail, with the results of a reply after all its calls, as they are sent otherwise.
func unpackCheckpoint(parts []part) []part {
	at := slices.IndexFunc(parts, func(p part) bool { return strings.HasPrefix(p.text, "<conversation-checkpoint>") })
	if at < 0 {
		return parts
	}
	summary, recent, _ := strings.Cut(parts[at].text, "<recent-context>")
	unpacked, id := []part{{text: summary}}, ""
	var results []part
	lines := append(checkpointLine.FindAllStringSubmatchIndex(recent, -1), []int{len(recent)})
	for i, line := range lines[:len(lines)-1] {
		text := recent[line[0]:lines[i+1][0]]
		switch kind := recent[line[2]:line[3]]; {
		case kind == "Assistant tool call":
			if id = callInPath.FindString(text); strings.HasSuffix(id, "_0") {
				unpacked, results = append(unpacked, results...), nil
			}
			unpacked = append(unpacked, part{name: "call " + id})
		case strings.HasPrefix(kind, "Tool"):
			results = append(results, part{name: "result " + id, text: text})
		case kind == "Attached image":
			results = append(results, part{name: "name of an image"})
		default:
			unpacked, results = slices.Concat(unpacked, results, []part{{text: text}}), nil
		}
	}
	return slices.Replace(parts, at, at+1, append(unpacked, results...)...)
}
