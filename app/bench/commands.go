//go:build !js

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const commandsMethod = `The binary, from its start to its exit, on the chained transcripts with a compaction every 160,000 tokens, or
in the last column every %d. Memory is the peak resident size. Medians of %d runs in turns, and of at most three at 250 MB.

`

func measureCommands(_ context.Context, cfg config) error {
	const often = 1000
	folder, err := os.MkdirTemp("", "carryover-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	sessions := []struct{ size, every int }{{5e6, 160_000}, {50e6, 160_000}, {250e6, 160_000}, {50e6, often}}
	path := func(session int) string { return filepath.Join(folder, fmt.Sprint(session, ".jsonl")) }
	heads := make([]string, len(sessions))
	for i, s := range sessions {
		file, err := compacting(cfg.corpus, s.size, s.every)
		if err == nil {
			err = os.WriteFile(path(i), file, 0o600)
		}
		if err != nil {
			return err
		}
		heads[i] = fmt.Sprintf("%d MB, %d compactions", s.size/1e6, bytes.Count(file, []byte(`"isCompactSummary":`)))
	}
	rows := []string{"command\t" + strings.Join(heads, "\t") + "\t5 to 50 MB"}
	for _, command := range []string{"inspect", "forgotten", "compare", "compare --strategy carryover"} {
		times, peaks := make([]timings, len(sessions)), make([]timings, len(sessions))
		for round := range cfg.repeats {
			for i, s := range sessions {
				if round >= cfg.repeatsAt(s.size) {
					continue
				}
				took, peak, err := runCommand(cfg.binary(), append(strings.Fields(command), path(i)))
				if err != nil {
					return fmt.Errorf("%s: %w", command, err)
				}
				times[i], peaks[i] = append(times[i], took), append(peaks[i], peak)
			}
		}
		for i, s := range sessions {
			command += fmt.Sprintf("\t%.0f ms, %.1fx the file", times[i].median(), peaks[i].median()/float64(s.size))
		}
		rows = append(rows, fmt.Sprintf("%s\t%.1fx", command, times[1].median()/times[0].median()))
	}
	fmt.Printf(commandsMethod, often, cfg.repeats)
	return printTable(rows)
}

// runCommand asks /proc for the peak, which is 0 without that: the figure that a parent is given includes the parent's own.
func runCommand(program string, arguments []string) (milliseconds, peakBytes float64, err error) {
	command, start := exec.Command(program, arguments...), time.Now()
	if err := command.Start(); err != nil {
		return 0, 0, err
	}
	done := make(chan error)
	go func() { done <- command.Wait() }()
	for {
		select {
		case err := <-done:
			return time.Since(start).Seconds() * 1000, peakBytes, err
		case <-time.After(5 * time.Millisecond):
			var kilobytes float64
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
			_, figure, _ := strings.Cut(string(status), "VmHWM:")
			_, _ = fmt.Sscan(figure, &kilobytes)
			peakBytes = max(peakBytes, 1024*kilobytes)
		}
	}
}
