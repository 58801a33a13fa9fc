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
	saved := filepath.Join(m.home, "old sessions", filepath.Base(path))
	m.write(saved, projectField.ReplaceAllString(m.read(path), "${1}"+strings.ReplaceAll(asJSON(m.project), "$", "$$")))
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
	m := newMachine(t)
	model := (&model{issued: m.read(source)}).start(t)
	agents[target](m, model.URL)
	flags = append(flags, "--keep-secrets", m.save(source))
	state, _ := m.carryover(append([]string{"compact", "--to", "json"}, flags...)...)
	m.resume(append([]string{"--to", target}, flags...)...)
	requests := model.accepted(t, 1)

	// A session names its source by its whole path.
	rest, seen := strings.ReplaceAll(conversationOf(requests[0]), filepath.Join(m.home, "old sessions")+"/", ""), map[string]int{}
	afterCalls := rest // opencode stores each result with its call, and so in the order of the calls
	for _, item := range gjson.Get(state, "state").Array() {
		kind, text := item.Get("kind").Str, item.Get("text")
		if !slices.Contains([]string{"summary", "user", "assistant", "call", "result"}, kind) {
			continue
		}
		for _, want := range parts(kind, text) {
			_, after, found := strings.Cut(rest, want)
			if !found && kind == "result" && nameOf(target) == "opencode" && strings.Contains(afterCalls, want) {
				continue
			} else if !found {
				t.Fatalf("the %s from line %d is missing, changed or out of order: %.300q", kind, item.Get("line").Int(), want)
			}
			rest = after
		}
		if seen[kind]++; kind != "result" {
			afterCalls = rest
		}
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
	m, model := newMachine(t), new(model).start(t)
	useCodex(m, model.URL)
	m.shell = strings.Replace(m.shell, "exec", "-c model_provider=own exec", 1)
	m.resume("--to", "codex", "--provider", "own", "--strategy", "codex", m.save("../../samples/opencode.json"))
	if !strings.Contains(model.accepted(t, 1)[0], "Stand-in summary") {
		t.Error("the request lacks the summary")
	}
}

func TestAnAgentResumesFromTheFolderThatItsVariableNames(t *testing.T) {
	for agent, variable := range map[string]string{"claude-code": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME"} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			m, model := newMachine(t), new(model).start(t)
			agents[agent](m, model.URL)
			moved := filepath.Join(m.home, "my agent")
			if agent == "codex" {
				m.must(os.Rename(filepath.Join(m.home, ".codex"), moved))
			}
			m.environment = append(m.environment, variable+"="+moved)
			m.resume("--to", agent, "--strategy", "codex", m.save("../../samples/opencode.json"))
			if !strings.Contains(model.accepted(t, 1)[0], "Stand-in summary") {
				t.Error("the request lacks the summary")
			}
		})
	}
}

func TestOpencodeDoesNotStartIfItsImportFails(t *testing.T) {
	m := newMachine(t)
	useOpencode(m, new(model).start(t).URL)
	_, log := m.carryover("compact", "--to", "opencode", m.save("../../samples/opencode.json")) // printed, and so in no file
	_, commands, _ := strings.Cut(log, "\n\n")
	const agent = `opencode() { echo "ran $1"; if [ "$1" = import ]; then "$AGENT" "$@" >&2; fi; }`
	if out, _ := m.run("/bin/sh", "-c", agent+"\n"+commands+"true"); out != "ran import\n" {
		t.Errorf("the commands print %q", out)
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

			model := (&model{script: func(request string, number int) reply {
				if number > 1 {
					return reply{}
				}
				_, notice, _ := strings.Cut(conversationOf(request), "<persisted-output>")
				found := pointer.FindStringSubmatch(notice)
				if found[1] != "" {
					return reply{command: "tail -c 2000 " + found[1]}
				}
				return reply{command: "sed -n " + found[2] + "p '" + found[3] + "' | tail -c 2000"}
			}}).start(t)
			agents[c.agent](m, model.URL)
			m.resume("--to", c.format, source)
			requests := model.accepted(t, 2)
			before, after := strings.Count(conversationOf(requests[0]), end), strings.Count(conversationOf(requests[1]), end)
			if len(end) < 15 || after <= before {
				t.Errorf("the original's end, %q, was sent %d times before the look-up and %d after", end, before, after)
			}
		})
	}
}
