//go:build conformance && linux

// Package conformance_test resumes exports and runs our hooks in the real agents, against a mock
// model. Run it with `make conformance`, which installs pinned copies of them.
package conformance_test

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const installed = "../../build/out/agents"

func TestMain(m *testing.M) {
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			err = fmt.Errorf("the network interface %s is up", i.Name)
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "real agents only run offline, by `make conformance`:", err)
		os.Exit(1)
	}
	m.Run()
}

// machine is a user's computer: a throwaway home, with a project and a downloads folder in it.
type machine struct {
	*testing.T
	home, project, downloads string
	environment              []string
	// shell defines the agent's command as the pinned copy, taking one prompt in place of a terminal.
	shell string
}

func newMachine(t *testing.T) *machine {
	home := t.TempDir()
	m := &machine{T: t, home: home, project: filepath.Join(home, "Dev's $(exit) app"), downloads: filepath.Join(home, "My `Downloads`")}
	m.environment = []string{"HOME=" + home, "TMPDIR=" + t.TempDir(), "LANG=C.UTF-8", "TZ=UTC", "SHELL=/bin/bash",
		"PATH=/usr/bin:/bin:" + m.program("@openai/codex-linux-*/vendor/*/codex-path")} // for rg, which opencode would download
	m.write(filepath.Join(m.project, "README"), "A project.\n")
	m.write(filepath.Join(m.downloads, ".keep"), "")
	return m
}

func (m *machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) program(pattern string) string {
	m.Helper()
	paths, _ := filepath.Glob(filepath.Join(installed, "node_modules", pattern))
	if len(paths) == 0 {
		m.Fatalf("%s is not installed: run `make conformance`", pattern)
	}
	path, err := filepath.Abs(paths[0])
	m.must(err)
	return path
}

func (m *machine) read(path string) string {
	m.Helper()
	data, err := os.ReadFile(path)
	m.must(err)
	return string(data)
}

func (m *machine) write(path, content string) {
	m.Helper()
	m.must(os.MkdirAll(filepath.Dir(path), 0o700))
	m.must(os.WriteFile(path, []byte(content), 0o600))
}

func (m *machine) run(program string, args ...string) (out, log string) {
	m.Helper()
	return m.runIn(m.downloads, program, args...)
}

func (m *machine) runIn(folder, program string, args ...string) (out, log string) {
	m.Helper()
	ctx, cancel := context.WithTimeout(m.Context(), 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	var stdout, stderr bytes.Buffer
	command.Dir, command.Env, command.Stdout, command.Stderr, command.WaitDelay = folder, m.environment, &stdout, &stderr, time.Second
	if err := command.Run(); err != nil {
		m.Fatalf("%s %q: %v\n%.2000s\n%.2000s", program, args, err, &stdout, &stderr)
	}
	return stdout.String(), stderr.String()
}

func (m *machine) carryover(args ...string) (out, log string) {
	m.Helper()
	return m.run(m.carryoverPath(), args...)
}

func (m *machine) carryoverPath() string {
	m.Helper()
	program, err := filepath.Abs(installed + "/carryover")
	m.must(err)
	return program
}

// resume exports a state, and runs the very commands that Carryover prints for it.
func (m *machine) resume(args ...string) {
	m.Helper()
	_, log := m.carryover(append([]string{"compact", "--output", m.downloads}, args...)...)
	_, commands, found := strings.Cut(log, "\n\n")
	if !found {
		m.Fatalf("no commands in %q", log)
	}
	m.run("/bin/sh", "-c", m.shell+"\n"+commands)
}
