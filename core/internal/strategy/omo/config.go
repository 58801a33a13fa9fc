package omo

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/text/jsonc"
	"carryover/core/view"
)

const (
	experimental  = "experimental"
	pruning       = experimental + ".dynamic_context_pruning"
	disabledHooks = "disabled_hooks"
)

// fileOptions are the parameters that the plugin's file can set, with the object that holds each.
var fileOptions = []struct{ key, within string }{
	{"preemptive_compaction_threshold", experimental},
	{"truncate_all_tool_outputs", experimental},
	{"dcp_for_compaction", experimental},
	{"aggressive_truncation", experimental},
	{"auto_resume", experimental},
	{"preemptive_compaction", experimental},
	{"turn_protection.enabled", pruning},
	{"turn_protection.turns", pruning},
	{"deduplication.enabled", pruning + ".strategies"},
	{"supersede_writes.enabled", pruning + ".strategies"},
	{"supersede_writes.aggressive", pruning + ".strategies"},
	{"purge_errors.enabled", pruning + ".strategies"},
	{"purge_errors.turns", pruning + ".strategies"},
}

var allHooks = []string{truncatorHook, preemptiveHook, injectorHook, overflowHook, recoveryHook}

// hookNamed follows the plugin's one renaming of a hook.
func hookNamed(name string) string {
	if name == "anthropic-auto-compact" {
		return overflowHook
	}
	return name
}

type droppedKey struct{ path, now string }

// droppedKeys is what release 4.19 has made of the keys that it no longer reads.
var droppedKeys = []droppedKey{
	{experimental + ".preemptive_compaction_threshold", "preemptive_compaction is now opt-in, and fixed at 0.78"},
	{experimental + ".dcp_for_compaction", "only deduplication is left, behind dynamic_context_pruning.enabled"},
	{experimental + ".auto_resume", "it went with the session-recovery hook"},
	{pruning + ".strategies.supersede_writes", "only deduplication is left"},
	{pruning + ".strategies.purge_errors", "only deduplication is left"},
}

// optionPath is empty for a parameter that is no option of the plugin's.
func optionPath(key string) string {
	for _, option := range fileOptions {
		if option.key == key {
			return option.within + "." + key
		}
	}
	return ""
}

func isDropped(key string) bool {
	holdsIt := func(d droppedKey) bool { return strings.HasPrefix(optionPath(key), d.path) }
	return key == recoveryHook || slices.ContainsFunc(droppedKeys, holdsIt)
}

// configFile is what one file says.
type configFile struct {
	name      string
	root      jsonc.Value
	layout    layout
	options   map[string]float64
	disabled  []string
	protected []string
}

func readConfig(file view.Config) (config configFile, err error) {
	config = configFile{name: cmp.Or(file.Name, "the config"), options: map[string]float64{}}
	if config.root, err = jsonc.Parse(file.Text); err == nil {
		config.layout = config.findLayout()
		err = cmp.Or(config.checkTopLevel(), config.read())
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", config.name, err)
	}
	return config, err
}

func (f *configFile) read() (err error) {
	var mistakes []error
	for _, option := range fileOptions {
		value, err := f.find(option.within + "." + option.key)
		if err != nil {
			return err
		} else if !value.Exists() {
			continue
		}
		p := Strategy.Parameters[slices.IndexFunc(Strategy.Parameters, func(p view.Parameter) bool { return p.Key == option.key })]
		if f.options[p.Key], err = compact.ReadValue(p, value); err != nil {
			mistakes = append(mistakes, err)
		}
	}
	if f.protected, err = f.names(pruning + ".protected_tools"); err != nil {
		return err
	}
	hooks, err := f.names(disabledHooks)
	for _, hook := range hooks {
		if slices.Contains(allHooks, hookNamed(hook)) {
			f.disabled = append(f.disabled, hookNamed(hook))
		} else if lower := hookNamed(strings.ToLower(hook)); slices.Contains(allHooks, lower) {
			mistakes = append(mistakes, f.get(disabledHooks).Errorf("write %q as %q, or the plugin will not know it", hook, lower))
		}
	}
	return errors.Join(append(mistakes, err)...)
}

func (f *configFile) get(path string) jsonc.Value { return f.root.Get(f.keys(path)...) }

// find follows a path. It refuses what looks right, and what the plugin would not read.
func (f *configFile) find(path string) (jsonc.Value, error) {
	value, holder := f.root, ""
	for _, key := range f.keys(path) {
		if value.Exists() && !value.IsObject() {
			return value, value.Errorf("%s must be an object, not %s", holder, value.Shown())
		}
		for _, m := range value.Members() {
			if m.Key != key && strings.EqualFold(m.Key, key) {
				return value, m.Errorf("write %q as %q, or the plugin will ignore it", m.Key, key)
			}
		}
		value, holder = value.Get(key), key
	}
	return value, nil
}

func (f *configFile) names(path string) ([]string, error) {
	value, err := f.find(path)
	if err != nil {
		return nil, err
	}
	return value.Strings(path)
}

func (f *configFile) notes() []string {
	var notes []string
	for _, option := range fileOptions {
		if f.get(option.key).Exists() {
			notes = append(notes, fmt.Sprintf("%s has %s where the plugin ignores it. It belongs in %q.",
				f.name, option.key, experimental))
		}
	}
	if len(notes)+len(f.options)+len(f.disabled)+len(f.protected) == 0 {
		notes = append(notes, f.name+" sets none of the options or hooks that bear on the context.")
	}
	for _, dropped := range droppedKeys {
		if path := f.keys(dropped.path); f.root.Get(path...).Exists() {
			notes = append(notes, fmt.Sprintf("Newer releases of the plugin have dropped %s: %s.", path[len(path)-1], dropped.now))
		}
	}
	if slices.Contains(f.disabled, recoveryHook) {
		notes = append(notes, "Newer releases of the plugin have dropped the hook "+recoveryHook+".")
	}
	return append(notes, f.layoutNotes()...)
}
