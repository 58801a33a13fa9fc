//go:build !js

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

var (
	rowID    = regexp.MustCompile(`"(?:uuid|\w+Uuid|id|tool_use_id)": ?"`)
	noParent = regexp.MustCompile(`"parentUuid": ?null`)
)

// chain joins the corpus's Claude Code transcripts into one session. Given a
// size, it goes round them, with new ids each time, until it has that many bytes.
func chain(corpus string, size int) ([]byte, error) {
	paths, _ := filepath.Glob(filepath.Join(corpus, "claude-code", "*.jsonl"))
	if len(paths) == 0 {
		return nil, fmt.Errorf("no Claude Code transcripts in %s (choose another folder with -corpus)", corpus)
	}
	var session []byte
	last := "null"
	for i := 0; i < len(paths) || size > 0; i++ {
		file, err := os.ReadFile(paths[i%len(paths)])
		if err != nil {
			return nil, err
		}
		joined := false
		for line := range bytes.Lines(rowID.ReplaceAll(file, []byte("${0}"+strconv.Itoa(i)))) {
			row := gjson.GetManyBytes(line, "uuid", "isSidechain", "message")
			if row[0].Exists() && !row[1].Bool() {
				if !joined {
					line, joined = noParent.ReplaceAllLiteral(line, []byte(`"parentUuid":`+last)), true
				}
				if row[2].Exists() {
					last = row[0].Raw
				}
			}
			if session = append(append(session, bytes.TrimSpace(line)...), '\n'); size > 0 && len(session) >= size {
				return session, nil
			}
		}
	}
	return session, nil
}

// chainRollouts is chain for Codex. It leaves out subagents, which a hook does not answer, and every header but the first.
func chainRollouts(corpus string, size int) (session []byte, _ error) {
	paths, _ := filepath.Glob(filepath.Join(corpus, "codex", "*.jsonl"))
	for i := 0; len(session) < size; i++ {
		if i >= len(paths) && len(session) == 0 {
			return nil, fmt.Errorf("no Codex transcripts in %s", corpus)
		}
		file, err := os.ReadFile(paths[i%len(paths)])
		if err != nil {
			return nil, err
		}
		header, rest, _ := strings.Cut(string(file), "\n")
		if strings.Contains(header, `"subagent"`) {
			continue
		} else if len(session) == 0 {
			session = []byte(header + "\n")
		}
		for line := range strings.Lines(strings.ReplaceAll(rest, `"call_id":"`, fmt.Sprint(`"call_id":"`, i))) {
			if len(session) < size {
				session = append(append(session, strings.TrimSpace(line)...), '\n')
			}
		}
	}
	return session, nil
}
