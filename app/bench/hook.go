//go:build !js

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"carryover/app/internal/hook"
)

const hookMethod = `The binary answers a compaction in a session of 50 MB, from its start to its exit. Beside it, encoding/json
decodes the same file's lines. Median and range of %d runs.

`

func measureHook(_ context.Context, cfg config) error {
	const size = 50e6
	folder, err := os.MkdirTemp("", "carryover-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	rows, path := []string{"session\thook\tencoding/json\tratio"}, filepath.Join(folder, "session.jsonl")
	for _, agent := range []struct {
		id    string
		chain func(corpus string, size int) ([]byte, error)
	}{{"claude-code", chain}, {"codex", chainRollouts}} {
		file, err := agent.chain(cfg.corpus, size)
		if err != nil {
			return err
		}
		if err := os.WriteFile(path, file, 0o600); err != nil {
			return err
		}
		event, _ := json.Marshal(hook.Event{Name: hook.After, Source: "compact", Transcript: path}) // it has only strings
		var ours, peer timings
		for range cfg.repeats {
			command := exec.Command(cfg.binary(), "hook", agent.id)
			command.Stdin = bytes.NewReader(event)
			start := time.Now()
			out, err := command.CombinedOutput()
			if ours = append(ours, time.Since(start).Seconds()*1000); err != nil || !bytes.Contains(out, []byte("additionalContext")) {
				return fmt.Errorf("the hook gave no reminder: %w %s", err, out)
			}
			start = time.Now()
			for line := range bytes.Lines(file) {
				_ = json.Unmarshal(line, new(any)) // real files have damaged lines
			}
			peer = append(peer, time.Since(start).Seconds()*1000)
		}
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%.1fx", agent.id, ours, peer, ours.median()/peer.median()))
	}
	fmt.Printf(hookMethod, cfg.repeats)
	return printTable(rows)
}
