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

// measureOpening times the page on the corpus's Claude Code transcripts, chained into one.
func measureOpening(tab context.Context, cfg config) error {
	file, err := chain(cfg.corpus, 0)
	if err != nil {
		return err
	}
	peer, ours, err := raceOpening(tab, cfg, file)
	if err != nil {
		return err
	}
	rows := []string{
		"size\tparse and count\tCarryover\ttime",
		fmt.Sprintf("%.1f MB\t%v\t%v\t%.2fx", float64(len(file))/1e6, peer, ours, ours.median()/peer.median()),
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
