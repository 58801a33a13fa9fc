//go:build !js

package main

import (
	"context"
	"encoding/json"
	"fmt"
)

const openingMethod = `From the file being chosen to every column painted, in a fresh page that has been idle for
two seconds. The peer does the least that JavaScript could before showing anything: JSON.parse of
each line, and a warm gpt-tokenizer with an empty cache over the text. Median and range of %d runs.

`

// measureOpening times the page on the corpus's transcripts of an agent, chained into one.
func measureOpening(tab context.Context, cfg config) error {
	rows := []string{"session\tparse and count\tCarryover\ttime"}
	for _, session := range []struct {
		agent string
		chain func(corpus string, size int) ([]byte, error)
		size  int
	}{{"claude-code", chain, 2e6}, {"claude-code", chain, 0}, {"claude-code", chain, 50e6}, {"codex", chainRollouts, 10e6}} {
		file, err := session.chain(cfg.corpus, session.size)
		if err != nil {
			return err
		}
		peer, ours, err := raceOpening(tab, cfg, file)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("%s, %.1f MB", session.agent, float64(len(file))/1e6)
		rows = append(rows, fmt.Sprintf("%s\t%v\t%v\t%.2fx", name, peer, ours, ours.median()/peer.median()))
	}
	fmt.Printf(openingMethod, cfg.repeats)
	return printTable(rows)
}

func raceOpening(tab context.Context, cfg config, file []byte) (peer, ours timings, err error) {
	texts, err := json.Marshal(fileTexts(file))
	if err != nil {
		return nil, nil, err
	}
	stop, err := openPage(tab, cfg, "opening.html", map[string][]byte{"transcript": file, "texts.json": texts})
	if err != nil {
		return nil, nil, err
	}
	defer stop()
	return timeRounds(tab, cfg, "race()")
}
