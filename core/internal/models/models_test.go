package models

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAModelIsFoundUnderEachOfItsIDs(t *testing.T) {
	for want, ids := range map[string][]string{
		"claude-sonnet-4-5": {
			"claude-sonnet-4-5-20250929", "anthropic/claude-sonnet-4.5", "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
			"claude-sonnet-4-5@20250929", "publishers/anthropic/models/claude-sonnet-4-5", "anthropic/claude-4.5-sonnet-20250929",
			"arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-sonnet-4-5-20250929-v1:0", "databricks-claude-sonnet-4-5",
			"Claude Sonnet 4.5", "claude-4.5-sonnet-thinking",
		},
		"claude-sonnet-3-5": {"claude-3-5-sonnet-latest", "claude-3-5-sonnet-v2@20241022", "anthropic.claude-3-5-sonnet-20241022-v2:0"},
		"claude-opus-4-6":   {"claude-opus-4-6[1m]", "global.anthropic.claude-opus-4-6-v1", "claude-opus-4-6@default"},
		"claude-opus-4":     {"claude-opus-4-20250514"},
		"claude-mythos-5-2": {"claude-mythos-5-2"},
		"gpt-6.3-astra":     {"openai/GPT-6.3-Astra", "global.openai.gpt-6.3-astra", "azure/gpt-6.3-astra"},
		"gpt-5.5":           {"gpt-5.5-2026-04-23"},
		"gpt-5-chat":        {"gpt-5-chat-latest"},
		"gpt-4o":            {"gpt-4o-2024-08-06"},
		"gpt-4o-2024-05-13": {"gpt-4o-2024-05-13"},
		"gpt-oss-20b":       {"gpt-oss:20b"},
		"gemini-2.5-pro":    {"models/gemini-2.5-pro"},
	} {
		for _, id := range ids {
			if got := Find(id).Names; !slices.Contains(got, want) {
				t.Errorf("%s: got %v, want %s", id, got, want)
			}
		}
	}
}

func TestAnUnknownModelTakesNoNeighboursFigures(t *testing.T) {
	for _, id := range []string{
		"claude-opus-5-7", "claude-opus-4-10", "claude-6-opus", "claude-opus-6-20270301", "gpt-6.4-astra", "gpt-5.50", "gpt-5.5-mini",
		"gemini-9-pro", "ft:gpt-4o:acme", "olmo3", "sonnet", "claude", "openai", "", "/", strings.Repeat("a-", 1000),
	} {
		if got := Find(id); got.Names != nil {
			t.Errorf("%.40s was taken for %v", id, got.Names)
		}
	}
}

func TestCaches(t *testing.T) {
	for _, c := range []struct {
		model string
		long  bool
		want  Cache
	}{
		{"claude-opus-5-6", false, Cache{5, 1.25, false}},
		{"claude-opus-5-6", true, Cache{60, 2, false}},
		{"gpt-6.3-astra", false, Cache{30, 1.25, false}},
		{"gpt-5.5", false, Cache{30, 1, false}},
		{"gpt-4o", false, Cache{10, 1, false}},
		{"gpt-7", false, Cache{30, 1.25, true}},
		{"my-alias", true, Cache{60, 2, true}},
		{"gemini-2.5-pro", false, Cache{5, 1, true}},
	} {
		if got := CacheOf(c.model, c.long); got != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestTheListIsSound(t *testing.T) {
	c, names := listed(), 0
	if _, err := time.Parse(time.DateOnly, Date()); err != nil {
		t.Error(err)
	}
	for _, m := range c.Models {
		names += len(m.Names)
		_, hasCache := c.Caches[m.CacheName]
		p := m.Price
		ordered := p == Price{} || 0 < p.CacheRead && p.CacheRead <= p.Input && p.Input <= p.Output
		if m.Window == 0 || m.CacheName != "" && !hasCache || !ordered {
			t.Errorf("%+v", m)
		}
	}
	if names != len(c.byKey) {
		t.Errorf("%d of the names are listed twice", names-len(c.byKey))
	}
}
