package strategy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/codex"
	"carryover/core/transcript"
	"carryover/core/view"
)

// release is a version as one number that sorts, or 0 for a text that is none. "2.x" counts as 2.0.0.
type release int

const part = 100_000

func parseRelease(version string) release {
	number, _, _ := strings.Cut(version, "-")
	parts, r := strings.Split(number, "."), 0
	if _, err := strconv.ParseUint(parts[0], 10, 16); err != nil || len(parts) < 2 {
		return 0
	}
	for _, p := range append(parts, "0")[:3] {
		n, _ := strconv.ParseUint(p, 10, 16) // 0 for "x"
		r = r*part + int(n)
	}
	return release(r)
}

func (r release) major() release                 { return r / part / part }
func (r release) distance(other release) release { return max(r-other, other-r) }

// ownStrategy models the agent that wrote a transcript. It is nil if none does, or if the file names no version.
func ownStrategy(t *transcript.Transcript) *compact.Strategy {
	at := slices.IndexFunc(All, func(s *compact.Strategy) bool { return s.Name == t.Agent })
	if at < 0 || parseRelease(t.Version) == 0 {
		return nil
	}
	return All[at]
}

// Nearest is the strategy of the agent that wrote a transcript, and its preset for that version. It may be empty.
func Nearest(t *transcript.Transcript) view.Nearest {
	s, version := ownStrategy(t), parseRelease(t.Version)
	if s == nil {
		return view.Nearest{}
	} else if s.ID == codex.Strategy.ID {
		return view.Nearest{Strategy: s.ID, Preset: codex.PresetOf(t)}
	}
	preset := ""
	for _, p := range s.Presets {
		if r := parseRelease(p.ID); r != 0 && (preset == "" || r.distance(version) < parseRelease(preset).distance(version)) {
			preset = p.ID
		}
	}
	return view.Nearest{Strategy: s.ID, Preset: preset}
}

// Unchecked says that a transcript is from a later version than any that its strategy was checked against, or is empty.
func Unchecked(t *transcript.Transcript) string {
	s, version := ownStrategy(t), parseRelease(t.Version)
	if s == nil {
		return ""
	}
	latest := Nearest(t).Preset
	for _, p := range s.Presets {
		if r := parseRelease(p.ID); r > parseRelease(latest) && r.major() == version.major() {
			latest = p.ID
		}
	}
	if s.ID == codex.Strategy.ID {
		latest = codex.Release
	}
	if version <= parseRelease(latest) {
		return ""
	}
	return fmt.Sprintf("Carryover was checked up to %s %s. This file is from a newer version, which may compact differently.", s.Name, latest)
}
