// Package models looks a model up in models.json, the one dated record of windows, output limits, prices and caches.
package models

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"
)

// Model is what is known of one. A zero figure is unknown, as are all those of a model that is not listed.
type Model struct {
	Names     []string
	Window    int
	WindowIn  map[string]int `json:"window_in"` // by a transcript's Agent or Provider
	MaxOutput int            `json:"max_output"`
	CacheName string         `json:"cache"`
	Price     Price
	Surcharge Surcharge
}

// Price is in dollars for a million tokens.
type Price struct {
	Input, Output float64
	CacheRead     float64 `json:"cache_read"`
}

// Surcharge multiplies the prices of a request whose prompt is above so many tokens.
type Surcharge struct {
	Above         int
	Input, Output float64
}

// Cache is how long a prompt cache outlasts idleness, and what a write costs in multiples of the input price.
type Cache struct {
	Minutes, Write float64
	Assumed        bool
}

type catalogue struct {
	Date   string
	Models []Model
	Caches map[string]struct {
		Minutes, Write float64
		LongMinutes    float64 `json:"long_minutes"`
		LongWrite      float64 `json:"long_write"`
	}
	byKey map[string]Model
}

//go:embed models.json
var data []byte

var listed = sync.OnceValue(func() catalogue {
	c := catalogue{byKey: map[string]Model{}}
	if err := json.Unmarshal(data, &c); err != nil {
		panic(err) // the file is embedded, and tested
	}
	for _, m := range c.Models {
		for _, name := range m.Names {
			c.byKey[strings.Join(words(name), "-")] = m
		}
	}
	return c
})

// Date is the day of the list, as YYYY-MM-DD.
func Date() string { return listed().Date }

// Find ignores a provider's prefix and a snapshot's date. The rest must
// match: a model that merely starts like a listed one has other figures.
func Find(name string) Model {
	all := words(name)
	if m, found := listed().byKey[strings.Join(all, "-")]; found {
		return m
	}
	if end := slices.IndexFunc(all, startsSuffix); end >= 0 {
		all = all[:end]
	}
	// Older models, and some gateways, put the version first: claude-3-5-sonnet.
	if last := len(all) - 1; last > 1 && all[0] == "claude" && all[1][0] <= '9' {
		all = slices.Concat(all[:1], all[last:], all[1:last])
	}
	return listed().byKey[strings.Join(all, "-")]
}

// words splits "us.anthropic.claude-opus-4.5" into claude, opus, 4 and 5.
func words(name string) []string {
	const longest = 200
	name = name[strings.LastIndexByte(name, '/')+1:]
	name = strings.ToLower(name[:min(len(name), longest)])
	all := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_.:@[] ", r) })
	return all[slices.IndexFunc(all, isProvider)+1:]
}

func isProvider(word string) bool {
	return slices.Contains([]string{"anthropic", "openai", "google", "qwen", "azure", "databricks"}, word)
}

func startsSuffix(word string) bool {
	isDate := (len(word) == 4 || len(word) == 8) && strings.HasPrefix(word, "20")
	return isDate || slices.Contains([]string{"latest", "default", "thinking", "1m", "v1", "v2"}, word)
}

// CacheOf is a model's prompt cache, or its longer one where the usage records that.
// An unknown one is assumed to be as its maker's newest, or else short and free to write.
func CacheOf(name string, long bool) Cache {
	kind, lower := Find(name).CacheName, strings.ToLower(name)
	cache := Cache{Minutes: 5, Write: 1, Assumed: kind == ""}
	switch {
	case !cache.Assumed:
	case long || strings.Contains(lower, "claude"): // only Anthropic's usage tells of a longer cache
		kind = "anthropic"
	case strings.Contains(lower, "gpt-"):
		kind = "openai"
	}
	if c, found := listed().Caches[kind]; long && c.LongMinutes > 0 {
		cache.Minutes, cache.Write = c.LongMinutes, c.LongWrite
	} else if found {
		cache.Minutes, cache.Write = c.Minutes, c.Write
	}
	return cache
}

// Lifetime is Minutes as a duration.
func (c Cache) Lifetime() time.Duration { return time.Duration(c.Minutes * float64(time.Minute)) }
