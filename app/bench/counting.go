//go:build !js

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"carryover/core/vocabulary"
)

const peerVersion = "4.1.2"

// A countingRun is one contender's pass over the texts; see page/counting.js.
type countingRun struct {
	Tokens  int     `json:"tokens"`
	TotalMs float64 `json:"totalMs"`
	CopyMs  float64 `json:"copyMs"` // the part of TotalMs spent moving text into WebAssembly
}

// A countingResult gathers the runs of both contenders under one encoding.
type countingResult struct {
	tokens                  int
	peer, ours, oursInPlace timings
}

// measureCounting times the token counter against npm's gpt-tokenizer.
func measureCounting(tab context.Context, cfg config) error {
	if err := requireAssets(cfg, "counter.wasm", "wasm_exec.js", "node_modules/gpt-tokenizer"); err != nil {
		return err
	}
	texts, err := corpusTexts(cfg.corpus)
	if err != nil {
		return err
	}
	data, err := countingData(texts)
	if err != nil {
		return err
	}
	stop, err := openPage(tab, cfg, "counting.html", data)
	if err != nil {
		return err
	}
	defer stop()
	version, err := evaluate[string](tab, "peerVersion()")
	if err != nil {
		return err
	}
	if version != peerVersion {
		return fmt.Errorf("gpt-tokenizer is at %s, want %s: run `make bench`", version, peerVersion)
	}

	rows := []string{"encoding\ttokens, both\tgpt-tokenizer " + peerVersion + "\tCarryover\tspeed\twithout the copy\tspeed"}
	for _, encoding := range vocabulary.Encodings {
		r, err := raceCounters(tab, encoding, cfg.repeats)
		if err != nil {
			return fmt.Errorf("%s: %w", encoding, err)
		}
		rows = append(rows, fmt.Sprintf("%s\t%d\t%v\t%v\t%.1fx\t%v\t%.1fx", encoding, r.tokens, r.peer,
			r.ours, r.peer.median()/r.ours.median(), r.oursInPlace, r.peer.median()/r.oursInPlace.median()))
	}
	fmt.Printf(countingMethod, float64(len(strings.Join(texts, "")))/1e6, len(texts), cfg.repeats)
	return printTable(rows)
}

const countingMethod = `%.1f MB in %d strings, each counted by its own call. Median and range of %d runs,
taken in turns after one untimed run each. Every run starts from JavaScript strings and an
empty cache; loading the vocabulary is not timed. Carryover's time includes encoding the
strings as UTF-8 and copying them into WebAssembly memory; "without the copy" leaves that out.

`

func countingData(texts []string) (map[string][]byte, error) {
	encoded, err := json.Marshal(texts)
	if err != nil {
		return nil, err
	}
	data := map[string][]byte{"texts.json": encoded}
	for _, encoding := range vocabulary.Encodings {
		if data[encoding], err = vocabulary.Packed(encoding); err != nil {
			return nil, err
		}
	}
	return data, nil
}

func raceCounters(tab context.Context, encoding string, repeats int) (countingResult, error) {
	var result countingResult
	// Round 0 is not kept: it lets the browser compile and optimise both sides.
	for round := range repeats + 1 {
		peer, err := evaluate[countingRun](tab, fmt.Sprintf("runPeer(%q)", encoding))
		if err != nil {
			return result, err
		}
		ours, err := evaluate[countingRun](tab, fmt.Sprintf("runCarryover(%q)", encoding))
		if err != nil {
			return result, err
		}
		if ours.Tokens != peer.Tokens {
			return result, fmt.Errorf("counted %d tokens, but gpt-tokenizer counted %d", ours.Tokens, peer.Tokens)
		}
		if round > 0 {
			result.tokens = ours.Tokens
			result.peer = append(result.peer, peer.TotalMs)
			result.ours = append(result.ours, ours.TotalMs)
			result.oursInPlace = append(result.oursInPlace, ours.TotalMs-ours.CopyMs)
		}
	}
	return result, nil
}
