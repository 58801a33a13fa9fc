//go:build conformance && linux

package conformance_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"
)

// conversation drives a session of a real agent, as its user would.
type conversation struct {
	say     func(prompt string, images ...string) // each a PNG file in base64
	compact func()
	restart func() // the agent, on the same session
}

var conversations = map[string]func(m *machine) conversation{
	"claude-code": talkToClaudeCode, "codex": talkToCodex, "opencode": talkToOpencode, "opencode-2": talkToOpencode2,
}

// agent is the program of the one that was set up last.
func (m *machine) agent() string {
	for _, variable := range slices.Backward(m.environment) {
		if path, is := strings.CutPrefix(variable, "AGENT="); is {
			return path
		}
	}
	return ""
}

// talkToClaudeCode allows more tools than the hooks' tests call, for the differential test.
func talkToClaudeCode(m *machine) conversation {
	args := []string{"-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose",
		"--allowedTools", "Bash,Read,Write,Grep,Skill,mcp__carryover__recall,mcp__store__fetch"}
	s, session := m.serve(args...), ""
	say := func(prompt string, images ...string) {
		m.Helper()
		content := asJSON(prompt)
		if len(images) > 0 {
			content = `[{"type":"text","text":` + content + `}` +
				each(`,{"type":"image","source":{"type":"base64","media_type":"image/png","data":"%s"}}`, images) + `]`
		}
		fmt.Fprintf(s.in, `{"type":"user","message":{"role":"user","content":%s}}`+"\n", content)
		session = gjson.Get(s.until(func(line string) bool { return gjson.Get(line, "type").Str == "result" }), "session_id").Str
	}
	return conversation{say, func() { say("/compact") }, func() { s.end(); s = m.serve(append(args, "--resume", session)...) }}
}

// each formats every value, and joins them.
func each(format string, values []string) (joined string) {
	for _, value := range values {
		joined += fmt.Sprintf(format, value)
	}
	return joined
}

// server is an agent that keeps running.
type server struct {
	*machine
	command *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

func (m *machine) serve(args ...string) *server {
	m.Helper()
	s := &server{machine: m, command: exec.Command(m.agent(), args...)}
	s.command.Dir, s.command.Env, s.command.SysProcAttr = m.project, m.environment, &syscall.SysProcAttr{Setpgid: true}
	out, err := s.command.StdoutPipe()
	m.must(err)
	s.in, err = s.command.StdinPipe()
	m.must(err)
	m.must(s.command.Start())
	s.out = bufio.NewReader(out)
	timer := time.AfterFunc(3*time.Minute, s.kill)
	m.Cleanup(func() { timer.Stop(); s.stop() })
	return s
}

func (s *server) kill() { _ = syscall.Kill(-s.command.Process.Pid, syscall.SIGKILL) } // it may have ended

func (s *server) stop() {
	if s.command.ProcessState == nil {
		s.kill()
		_ = s.command.Wait() // it was killed
	}
}

// end lets it finish its files.
func (s *server) end() {
	s.must(s.in.Close())
	_, err := io.Copy(io.Discard, s.out)
	s.must(err)
	_ = s.command.Wait() // its status is that of the last turn
}

// until reads lines up to one that matches.
func (s *server) until(matches func(line string) bool) string {
	s.Helper()
	for {
		line, err := s.out.ReadString('\n')
		if s.must(err); matches(line) {
			return line
		}
	}
}

// call makes a request of Codex's app server.
func (s *server) call(method, parameters string) gjson.Result {
	s.Helper()
	fmt.Fprintf(s.in, `{"id":%q,"method":%[1]q,"params":%s}`+"\n", method, parameters)
	answer := gjson.Parse(s.until(func(line string) bool { return gjson.Get(line, "id").Str == method }))
	if answer.Get("error").Exists() {
		s.Fatal(answer.Raw)
	}
	return answer.Get("result")
}

func (m *machine) serveCodex() *server {
	s := m.serve("app-server")
	s.call("initialize", `{"clientInfo":{"name":"conformance","version":"1"}}`)
	fmt.Fprintln(s.in, `{"method":"initialized"}`)
	return s
}

// trustHooks does what /hooks does.
func (m *machine) trustHooks() {
	s := m.serveCodex()
	defer s.stop()
	config := filepath.Join(m.home, ".codex/config.toml")
	for _, hook := range s.call("hooks/list", `{"cwds":[`+asJSON(m.project)+`]}`).Get("data.0.hooks").Array() {
		m.write(config, m.read(config)+fmt.Sprintf("\n[hooks.state.%s]\ntrusted_hash = %s\n", hook.Get("key").Raw, hook.Get("currentHash").Raw))
	}
}

func talkToCodex(m *machine) conversation {
	s := m.serveCodex()
	thread := s.call("thread/start", `{"cwd":`+asJSON(m.project)+`}`).Get("thread.id").Raw
	turn := func(method, more string) {
		m.Helper()
		s.call(method, `{"threadId":`+thread+more+`}`)
		s.until(func(line string) bool { return gjson.Get(line, "method").Str == "turn/completed" })
	}
	return conversation{
		say: func(prompt string, images ...string) {
			turn("turn/start", `,"input":[{"type":"text","text":`+asJSON(prompt)+`}`+
				each(`,{"type":"image","url":"data:image/png;base64,%s"}`, images)+`]`)
		},
		compact: func() { turn("thread/compact/start", "") },
		restart: func() {
			s.end()
			s = m.serveCodex()
			s.call("thread/resume", `{"threadId":`+thread+`}`)
		},
	}
}

var loopbackURL = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)

// opencodeServer is `opencode serve`, of either version.
type opencodeServer struct {
	*server
	url string
}

func (m *machine) serveOpencode() *opencodeServer {
	s := m.serve("serve", "--hostname", "127.0.0.1", "--port", "0")
	return &opencodeServer{s, loopbackURL.FindString(s.until(loopbackURL.MatchString))}
}

func (s *opencodeServer) restart() {
	s.stop()
	*s = *s.serveOpencode()
}

func (s *opencodeServer) post(path, body string) gjson.Result {
	s.Helper()
	return s.send(http.MethodPost, path, body)
}

func (s *opencodeServer) send(method, path, body string) gjson.Result {
	s.Helper()
	request, err := http.NewRequest(method, s.url+path, strings.NewReader(body))
	s.must(err)
	request.Header.Set("Content-Type", "application/json")
	request.SetBasicAuth("opencode", "dummy") // version 2 wants it
	response, err := http.DefaultClient.Do(request)
	s.must(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if s.must(err); response.StatusCode >= http.StatusMultipleChoices {
		s.Fatalf("%s: %s", path, answer)
	}
	return gjson.ParseBytes(answer)
}

func talkToOpencode(m *machine) conversation {
	s := m.serveOpencode()
	const model = `{"providerID":"mock","modelID":"model"}`
	session := "/session/" + s.post("/session", "{}").Get("id").Str
	return conversation{
		say: func(prompt string, images ...string) {
			s.post(session+"/message", `{"model":`+model+`,"parts":[{"type":"text","text":`+asJSON(prompt)+`}`+
				each(`,{"type":"file","mime":"image/png","filename":"a.png","url":"data:image/png;base64,%s"}`, images)+`]}`)
		},
		compact: func() { s.post(session+"/summarize", model) },
		restart: s.restart,
	}
}

// opencode2Session is a new session of the project, on a server of its own.
type opencode2Session struct {
	*opencodeServer
	id string
}

func (m *machine) startOpencode2() opencode2Session {
	s := m.serveOpencode()
	created := s.post("/api/session", `{"model":{"providerID":"mock","id":"model"},"location":{"directory":`+asJSON(m.project)+`}}`)
	return opencode2Session{s, created.Get("data.id").Str}
}

// do posts an action, such as "prompt" or "compact", and waits until the session is idle again.
func (s opencode2Session) do(action, body string) {
	s.Helper()
	s.post("/api/session/"+s.id+"/"+action, body)
	s.post("/api/experimental/session/"+s.id+"/wait", "{}")
}

// export goes through a file, since a pipe may be cut short.
func (s opencode2Session) export() string {
	s.Helper()
	path := filepath.Join(s.TempDir(), "export.json")
	s.runIn(s.project, "/bin/sh", "-c", `"$AGENT" session export --standalone "$0" > "$1"`, s.id, path)
	return s.read(path)
}

func (s opencode2Session) conversation() conversation {
	return conversation{
		say: func(prompt string, images ...string) {
			files := strings.TrimPrefix(each(`,{"name":"a.png","uri":"data:image/png;base64,%s"}`, images), ",")
			s.do("prompt", `{"text":`+asJSON(prompt)+`,"files":[`+files+`]}`)
		},
		compact: func() { s.do("compact", "{}") },
		restart: s.restart,
	}
}

func talkToOpencode2(m *machine) conversation { return m.startOpencode2().conversation() }

// putOnPath lets Carryover find the pinned opencode, as it finds a user's.
func (m *machine) putOnPath() {
	folder := m.TempDir()
	m.must(os.Symlink(m.agent(), filepath.Join(folder, "opencode")))
	for i, variable := range m.environment {
		if path, is := strings.CutPrefix(variable, "PATH="); is {
			m.environment[i] = "PATH=" + folder + ":" + path
		}
	}
}
