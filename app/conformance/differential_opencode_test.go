//go:build conformance && linux

package conformance_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/view"
)

func init() {
	subjects["opencode"] = subject{configureOpencode1, []string{
		"output_cap=31900", "reserved_cap=19900", "max_lines=1999", "max_bytes=51100", "result_cap=1999",
		"tail_percent=23", "tail_max=14000", "prune_protect=36000",
	}}
}

// opencodeSetup is what a session of either version draws: its config, and the same in the strategy's terms.
type opencodeSetup struct {
	*script
	settings   settings
	client     string
	input      int
	compaction []string
	output     string
}

func newOpencodeSetup(s *script, preset string, window int) *opencodeSetup {
	o := &opencodeSetup{script: s, client: pickOne(s.writer, "@ai-sdk/openai-compatible", "@ai-sdk/anthropic"), settings: settings{
		choice: view.Choice{Strategy: "opencode", Preset: preset, Set: map[string]string{}},
		cut:    view.Cut{Window: window, MaxOutput: pickOne(s.writer, s.between(8000, min(32_000, window/3)), min(64_000, window/3))},
		// The step prune comes after limit, which must leave a result that opencode has cut as it is.
		arrival: "limit", routine: "prune", refusals: pickOne(s.writer, 0, 0, 0.06, 0.25),
	}}
	s.measure = byteLength
	if s.chance(0.35) {
		o.input = o.set("input_limit", s.between(window*7/10, window))
	}
	return o
}

func (o *opencodeSetup) set(key string, value int) int {
	o.settings.choice.Set[key] = strconv.Itoa(value)
	return value
}

// option sets a parameter, and a member of the config's compaction.
func (o *opencodeSetup) option(key, format string, value int) int {
	o.compaction = append(o.compaction, fmt.Sprintf(format, value))
	return o.set(key, value)
}

var lineNumbers = regexp.MustCompile(`(?m)^\d+: `)

// addTools takes the names that differ between the versions, and the sizes at which this one cuts a result for a summary.
func (o *opencodeSetup) addTools(shell, pathKey string, small ...int) {
	limits := []int{22_000, 51_200, 51_200} // the first is about 2,000 short lines
	if len(small) > 0 && o.chance(0.25) {
		lines, bytes := o.set("max_lines", o.between(5, 200)), o.set("max_bytes", o.between(1500, 30_000))
		o.output, limits = fmt.Sprintf(`"max_lines":%d,"max_bytes":%d`, lines, bytes), []int{11 * lines, bytes, bytes}
	}
	limits = append(limits, small...)
	run := func(command string) call { return call{name: shell, input: `{"command":` + asJSON(command) + `}`} }
	read := pathInput("", "read", pathKey)
	o.settings.tools = append(shellTools(run, limits, limits),
		tool{use: read, limits: append(small, 22_000, 51_200), as: "Read", bare: func(text string) string {
			return lineNumbers.ReplaceAllString(text, "")
		}},
		tool{use: pathInput("", "store_fetch", "path"), limits: limits, as: "mcp__store__fetch"},
		tool{use: func(path string) call { return read(strings.Replace(path, "outputs", "missing", 1)) }},
	)
	// The other client moves a tool's image to a message of its own, and no file says which was used.
	if o.client == "@ai-sdk/anthropic" {
		o.settings.tools = append(o.settings.tools, tool{use: read, image: true})
	}
}

// writeConfig amends the config that configureOpencode wrote.
func (o *opencodeSetup) writeConfig(url string) {
	path, limit := filepath.Join(o.home, ".config/opencode/opencode.json"), ""
	if o.input > 0 {
		limit = fmt.Sprintf(`"input":%d,`, o.input)
	}
	limit += fmt.Sprintf(`"context":%d,"output":%d`, o.settings.cut.Window, o.settings.cut.MaxOutput)
	o.write(path, fmt.Sprintf(`{"compaction":{%s},"tool_output":{%s},"mcp":{"store":{"type":"remote","url":"%s/mcp","codemode":false}},`,
		strings.Join(o.compaction, ","), o.output, url)+strings.Replace(o.read(path)[1:], `"context": 200000, "output": 32000`, limit, 1))
}

func configureOpencode1(s *script, url string) settings {
	prunes, window := s.chance(0.2), pickOne(s.writer, s.between(30_000, 80_000), s.between(80_000, 200_000))
	if prunes {
		window = s.between(300_000, 500_000)
	}
	o := newOpencodeSetup(s, "1.19.5", window)
	useOpencodeWith(s.machine, url, o.client)
	reply := min(o.settings.cut.MaxOutput, 32_000)
	reserved, threshold := min(reply, 20_000), window-reply
	if s.chance(0.3) {
		reserved = o.option("reserved", `"reserved":%d`, s.between(6000, window/4))
	}
	if o.input > 0 {
		threshold = o.input - reserved
	}
	budget := min(max(threshold/4, 2000), 15_000)
	if s.chance(0.3) {
		budget = o.option("preserve_recent_tokens", `"preserve_recent_tokens":%d`, s.between(200, min(threshold/2, 40_000)))
	}
	if s.chance(0.25) {
		o.option("tail_turns", `"tail_turns":%d`, s.IntN(4))
	}
	if prunes {
		o.compaction, o.settings.choice.Set["prune"] = append(o.compaction, `"prune":true`), "on"
		o.settings.refusals = 0
		o.addTools("bash", "filePath")
	} else {
		o.addTools("bash", "filePath", 2000, 2000)
	}
	o.writeConfig(url)

	all := o.settings
	all.threshold, all.promptLimits = threshold, []int{budget, 4 * budget}
	all.before, all.comparable = beforeInOpencode1, comparableOfOpencode1
	all.isSummary = func(request string) bool { return !gjson.Get(request, "tools").Exists() }
	// It sends the summary and a tail that starts with a reply as one message, which the Messages API refuses if that has thinking.
	all.unthinking = o.client == "@ai-sdk/anthropic"
	// A session that prunes does not compact until it has had enough results for that.
	isEarly := func() bool {
		characters := 0
		for _, o := range s.outputs {
			characters += min(utf16Length(o.text), 51_200)
		}
		return prunes && characters/4 < 130_000
	}
	all.pending = func(step) int {
		if isEarly() {
			return threshold
		}
		return 0
	}
	all.talk = func(m *machine) conversation {
		c := talkToOpencode(m)
		if say, compact := c.say, c.compact; prunes {
			// It prunes in the background once it has answered, and gives no sign of having done so.
			c.say = func(prompt string, images ...string) { say(prompt, images...); time.Sleep(time.Second) }
			c.compact = func() {
				if !isEarly() {
					compact()
				}
			}
		}
		return c
	}
	all.file = func() string {
		// It cuts short what it writes to a pipe.
		s.runIn(s.project, "/bin/sh", "-c", `"$AGENT" export "$("$AGENT" session list --format json | grep -o 'ses_[[:alnum:]]*')" >export.json`)
		return s.read(filepath.Join(s.project, "export.json"))
	}
	return all
}

var prunedAt = regexp.MustCompile(`"compacted": \d+`)

// beforeInOpencode1 lacks what was pruned since the request before, which is for the strategy to predict.
// Each request has an assistant message, even if it was refused, and that of a summary follows a marker.
func beforeInOpencode1(file string, e exchange) string {
	messages, end, last := gjson.Get(file, "messages").Array(), 0, int64(0)
	for replies := 0; ; end++ {
		if info := messages[end].Get("info"); info.Get("role").Str == "assistant" {
			if replies++; replies == e.number {
				break
			}
			last = info.Get("time.created").Int()
		}
	}
	if e.summary != "" {
		end--
	}
	return prunedAt.ReplaceAllStringFunc(exportOf(file, messages[:end]), func(member string) string {
		if at, _ := strconv.ParseInt(strings.Fields(member)[1], 10, 64); at > last {
			return `"compacted": 0`
		}
		return member
	})
}

func exportOf(file string, messages []gjson.Result) string {
	var raw []string
	for _, m := range messages {
		raw = append(raw, m.Raw)
	}
	return `{"info":` + gjson.Get(file, "info").Raw + `,"messages":[` + strings.Join(raw, ",") + `]}`
}

// comparableOfOpencode1 leaves out the system prompt, and gives opencode's two messages the names that they have in a prediction.
func comparableOfOpencode1(outline []string) []string {
	for i, line := range outline {
		if strings.HasPrefix(line, `"What did`) {
			outline[i] = "compaction marker"
		} else if line == "added by the agent" {
			outline[i] = "continue"
		}
	}
	return withoutSystemPrompt(outline)
}

func withoutSystemPrompt(outline []string) []string {
	return slices.DeleteFunc(outline, func(line string) bool { return strings.HasPrefix(line, `"You are `) })
}
