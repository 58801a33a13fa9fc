//go:build conformance && linux

package conformance_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"carryover/core"
)

var projectField = regexp.MustCompile(`("(cwd|directory)": ?)"(?:[^"\\]|\\.)*"`)

// save puts a transcript on the machine, as a session of its project.
func (m *machine) save(path string) string {
	m.Helper()
	data, err := os.ReadFile(path)
	m.must(err)
	saved := filepath.Join(m.home, "old sessions", filepath.Base(path))
	m.write(saved, projectField.ReplaceAllString(string(data), "${1}"+strings.ReplaceAll(asJSON(m.project), "$", "$$")))
	return saved
}

// textOf joins the strings of a JSON value in order. Agents differ in whether a
// call's arguments are an object or a string, so JSON in a string is opened too.
func textOf(value gjson.Result) string {
	if inner := value.Str; strings.HasPrefix(inner, "{") && gjson.Valid(inner) {
		value = gjson.Parse(inner)
	}
	if value.Type != gjson.JSON {
		return value.Str + "\n"
	}
	var text strings.Builder
	value.ForEach(func(_, child gjson.Result) bool {
		text.WriteString(textOf(child))
		return true
	})
	return text.String()
}

func conversationOf(request string) string {
	return textOf(gjson.Get(request, "messages")) + textOf(gjson.Get(request, "input"))
}

// checkResume compares what the agent sends with the JSON state, which no agent's writer has touched.
func checkResume(t *testing.T, source, target string, flags ...string) {
	t.Parallel()
	m, model := newMachine(t), startModel(t, nil)
	agents[target](m, model.URL)
	flags = append(flags, m.save(source))
	state, _ := m.carryover(append([]string{"compact", "--to", "json"}, flags...)...)
	m.resume(append([]string{"--to", target}, flags...)...)
	requests := model.received()
	if len(requests) != 1 {
		t.Fatalf("the agent sent %d requests, want one", len(requests))
	}

	// A session names its source by its whole path.
	rest, seen := strings.ReplaceAll(conversationOf(requests[0]), filepath.Join(m.home, "old sessions")+"/", ""), map[string]int{}
	for _, item := range gjson.Get(state, "state").Array() {
		kind, text := item.Get("kind").Str, item.Get("text")
		if !slices.Contains([]string{"summary", "user", "assistant", "call", "result"}, kind) {
			continue
		}
		for _, want := range parts(kind, text) {
			_, after, found := strings.Cut(rest, want)
			if !found {
				t.Fatalf("the %s from line %d is missing, changed or out of order: %.300q", kind, item.Get("line").Int(), want)
			}
			rest = after
		}
		seen[kind]++
	}
	if !strings.Contains(rest, nextPrompt) || len(seen) == 0 {
		t.Errorf("the next prompt does not follow the state, or the state is empty: %v", seen)
	}
	t.Logf("sent in order: %v", seen)
}

// parts is a text whole or, for a call, the strings of its arguments.
func parts(kind string, text gjson.Result) []string {
	if kind == "call" {
		return strings.Split(textOf(text), "\n")
	}
	return []string{strings.TrimSpace(textOf(text))}
}

func targets() []string { return slices.Sorted(maps.Keys(agents)) }

func TestEverySourceResumesInEveryAgent(t *testing.T) {
	for _, sample := range []string{"claude-code.jsonl", "codex.jsonl", "opencode.json"} {
		for _, target := range targets() {
			for _, strategy := range core.Catalog().Strategies {
				t.Run(sample+" to "+target+" by "+strategy.ID, func(t *testing.T) {
					checkResume(t, "../../samples/"+sample, target, "--strategy", strategy.ID)
				})
			}
		}
	}
}

func TestCodexResumesWithTheUsersOwnProvider(t *testing.T) {
	m, model := newMachine(t), startModel(t, nil)
	useCodex(m, model.URL)
	m.shell = strings.Replace(m.shell, "exec", "-c model_provider=own exec", 1)
	m.resume("--to", "codex", "--provider", "own", "--strategy", "codex", m.save("../../samples/opencode.json"))
	if requests := model.received(); len(requests) != 1 || !strings.Contains(requests[0], "Stand-in summary") {
		t.Errorf("the agent sent %d requests, or none with the summary", len(requests))
	}
}

var pointer = regexp.MustCompile(`All of it is (?:in (\S+)|at line (\d+) of (.+))\.\n`)

// TestAnAgentFollowsAReference has the model ask for the end of an offloaded
// result, knowing only what the request tells it.
func TestAnAgentFollowsAReference(t *testing.T) {
	for _, c := range []struct{ source, agent, format string }{
		{"claude-code.jsonl", "claude-code", "zip"}, {"codex.jsonl", "codex", "zip"}, {"opencode.json", "opencode", "zip"},
		{"claude-code.jsonl", "codex", "codex"},
	} {
		t.Run(c.source+" in "+c.agent+" by "+c.format, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			source := m.save("../../samples/" + c.source)
			state, _ := m.carryover("compact", "--to", "json", source)
			offloaded := gjson.Get(state, `state.#(text%"<persisted-output>*").id`).Raw
			original := strings.TrimSpace(gjson.Get(state, "offloaded.#(item=="+offloaded+").text").Str)
			end := original[strings.LastIndexAny(original[:len(original)-30], "\n\"")+1:]
			end, _, _ = strings.Cut(end, `"`)

			model := startModel(t, func(request string) string {
				_, notice, _ := strings.Cut(conversationOf(request), "<persisted-output>")
				found := pointer.FindStringSubmatch(notice)
				if found[1] != "" {
					return "tail -c 2000 " + found[1]
				}
				return "sed -n " + found[2] + "p '" + found[3] + "' | tail -c 2000"
			})
			agents[c.agent](m, model.URL)
			m.resume("--to", c.format, source)
			requests := model.received()
			if len(requests) != 2 {
				t.Fatalf("the agent sent %d requests, want two", len(requests))
			}
			before, after := strings.Count(conversationOf(requests[0]), end), strings.Count(conversationOf(requests[1]), end)
			if len(end) < 15 || after <= before {
				t.Errorf("the original's end, %q, was sent %d times before the look-up and %d after", end, before, after)
			}
		})
	}
}
