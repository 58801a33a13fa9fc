package omo

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// The plugin's file has had two layouts. Release 4.19.4 reads only the newer, which it shares with other agents.
const (
	configName    = "omo.jsonc"
	oldConfigName = "oh-my-opencode.json"
	ownSection    = "[opencode]" // of the newer; the older has its keys at the top level
)

type layout int

const (
	eitherLayout layout = iota // it has only keys that both allow
	oldLayout
	newLayout
)

// The keys that omo.jsonc may have at its top level. With any other, the plugin ignores the whole file.
var (
	newOnlyKeys = []string{ownSection, "[codex]", "[senpi]", "profiles", "models", "task", "teams", "legacy_migrations"}
	commonKeys  = []string{"$schema", "agents", "categories", "codegraph", "_migrations"}
)

func baseName(name string) string {
	return strings.ToLower(path.Base(strings.ReplaceAll(name, `\`, "/")))
}

// findLayout goes by the content too, since a pasted file has no name.
func (f *configFile) findLayout() layout {
	name, schema := baseName(f.name), baseName(f.root.Get("$schema").String())
	found := eitherLayout
	for _, m := range f.root.Members() {
		switch key := strings.ToLower(m.Key); {
		case strings.HasPrefix(key, "["):
			return newLayout
		case !slices.Contains(commonKeys, key) && !slices.Contains(newOnlyKeys, key):
			found = oldLayout
		case slices.Contains(newOnlyKeys, key) && found == eitherLayout:
			found = newLayout
		}
	}
	switch {
	case strings.HasPrefix(name, "oh-my-open"):
		return oldLayout
	case name == "omo.json" || name == configName || schema == "omo.schema.json":
		return newLayout
	case strings.HasPrefix(schema, "oh-my-open"):
		return oldLayout
	}
	return found
}

// keys lead from the top of the file to one of the plugin's settings.
func (f *configFile) keys(path string) []string {
	if f.layout == newLayout {
		path = ownSection + "." + path
	}
	return strings.Split(path, ".")
}

// savedName is the name under which the plugin looks for the file.
func (f *configFile) savedName() string {
	name := baseName(f.name)
	switch {
	case f.layout == newLayout && name == "omo.json":
		return name
	case f.layout == newLayout:
		return configName
	case strings.HasSuffix(name, ".jsonc"):
		return oldConfigName + "c"
	}
	return oldConfigName
}

// checkTopLevel refuses an omo.jsonc with the options where the older file had them.
func (f *configFile) checkTopLevel() error {
	for _, m := range f.root.Members() {
		if f.layout == newLayout && slices.Contains([]string{experimental, disabledHooks, "opencode"}, strings.ToLower(m.Key)) {
			return m.Errorf("the plugin ignores a whole %s that has %q at its top level. Its options belong in %q", configName, m.Key, ownSection)
		}
	}
	return nil
}

func (f *configFile) layoutNotes() []string {
	if f.layout != newLayout {
		return nil
	}
	notes := []string{"The options are applied to the plugin as it was at the end of 2025. Release 4.19 compacts early " +
		"only with preemptive_compaction, at 0.78, and prunes only duplicates, with dynamic_context_pruning.enabled."}
	for _, m := range f.root.Members() {
		if !slices.Contains(commonKeys, m.Key) && !slices.Contains(newOnlyKeys, m.Key) {
			notes = append(notes, fmt.Sprintf("Release 4.19 ignores the whole of %s, because it has %q at its top level.", f.name, m.Key))
		}
	}
	for _, profile := range f.root.Get("profiles").Members() {
		if own := profile.Get(ownSection); own.Get(experimental).Exists() || own.Get(disabledHooks).Exists() {
			notes = append(notes, fmt.Sprintf("The profile %q of %s is not read. While it is active, its settings win.", profile.Key, f.name))
		}
	}
	return notes
}
