package compact

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"carryover/core/internal/text/jsonc"
	"carryover/core/view"
)

const (
	omoConfigFile = "oh-my-opencode.json"
	experimental  = "experimental"
	pruning       = experimental + ".dynamic_context_pruning"
	disabledHooks = "disabled_hooks"
)

// omoOptions are the parameters that the plugin's file can set, with the object that holds each.
var omoOptions = []struct{ key, within string }{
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

var omoHooks = []string{truncatorHook, preemptiveHook, injectorHook, overflowHook, recoveryHook}

// hookNamed follows the plugin's one renaming of a hook.
func hookNamed(name string) string {
	if name == "anthropic-auto-compact" {
		return overflowHook
	}
	return name
}

// omoDropped is what release 4.19.1 has made of the keys that it no longer reads.
var omoDropped = []struct{ path, now string }{
	{experimental + ".preemptive_compaction_threshold", "preemptive_compaction is now opt-in, and fixed at 0.78"},
	{experimental + ".dcp_for_compaction", "only deduplication is left, behind dynamic_context_pruning.enabled"},
	{experimental + ".auto_resume", "it went with the session-recovery hook"},
	{pruning + ".strategies.supersede_writes", "only deduplication is left"},
	{pruning + ".strategies.purge_errors", "only deduplication is left"},
}

func keys(path string) []string { return strings.Split(path, ".") }

// omoConfig is what one file says.
type omoConfig struct {
	name      string
	root      jsonc.Value
	options   map[string]float64
	disabled  []string
	protected []string
}

func readOmoConfig(file view.Config) (config omoConfig, err error) {
	config = omoConfig{name: cmp.Or(file.Name, omoConfigFile), options: map[string]float64{}}
	if config.root, err = jsonc.Parse(file.Text); err == nil {
		err = config.read()
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", config.name, err)
	}
	return config, err
}

func (f *omoConfig) read() (err error) {
	var mistakes []error
	for _, option := range omoOptions {
		value, err := f.find(option.within + "." + option.key)
		if err != nil {
			return err
		} else if !value.Exists() {
			continue
		}
		p := ohMyOpencode.Parameters[slices.IndexFunc(ohMyOpencode.Parameters, func(p view.Parameter) bool { return p.Key == option.key })]
		if f.options[p.Key], err = parameterValue(p, value); err != nil {
			mistakes = append(mistakes, err)
		}
	}
	if f.protected, err = f.names(pruning + ".protected_tools"); err != nil {
		return err
	}
	hooks, err := f.names(disabledHooks)
	for _, hook := range hooks {
		if slices.Contains(omoHooks, hookNamed(hook)) {
			f.disabled = append(f.disabled, hookNamed(hook))
		} else if lower := hookNamed(strings.ToLower(hook)); slices.Contains(omoHooks, lower) {
			mistakes = append(mistakes, f.root.Get(disabledHooks).Errorf("write %q as %q, or the plugin will not know it", hook, lower))
		}
	}
	return errors.Join(append(mistakes, err)...)
}

// find follows a path. It refuses what looks right, and what the plugin would not read.
func (f *omoConfig) find(path string) (jsonc.Value, error) {
	value, holder := f.root, ""
	for _, key := range keys(path) {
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

func (f *omoConfig) names(path string) ([]string, error) {
	value, err := f.find(path)
	if err != nil {
		return nil, err
	}
	return value.Strings(path)
}

// parameterValue reads a parameter from a file, in which a number or a switch has no quotes.
func parameterValue(p view.Parameter, value jsonc.Value) (float64, error) {
	parsed, err := p.Parse(value.String())
	switch {
	case err != nil:
		return 0, value.Errorf("%s must be %s, not %s", p.Key, p.Range(), value.Shown())
	case p.Switch && !value.IsBool() || !p.Switch && !value.IsNumber():
		return 0, value.Errorf("%s must be %s, with no quotes, not %s", p.Key, p.Range(), value.Shown())
	}
	return parsed, nil
}

func (f *omoConfig) notes() []string {
	var notes []string
	for _, option := range omoOptions {
		if f.root.Get(option.key).Exists() {
			notes = append(notes, fmt.Sprintf("%s has %s at its top level, where the plugin ignores it. It belongs in %q.", f.name, option.key, experimental))
		}
	}
	if len(notes)+len(f.options)+len(f.disabled)+len(f.protected) == 0 {
		notes = append(notes, f.name+" sets none of the options or hooks that bear on the context.")
	}
	for _, dropped := range omoDropped {
		if path := keys(dropped.path); f.root.Get(path...).Exists() {
			notes = append(notes, fmt.Sprintf("Newer releases of the plugin have dropped %s: %s.", path[len(path)-1], dropped.now))
		}
	}
	if slices.Contains(f.disabled, recoveryHook) {
		notes = append(notes, "Newer releases of the plugin have dropped the hook "+recoveryHook+".")
	}
	return notes
}

// configured returns the strategy with the files' settings as its defaults. A later
// file's option wins; a hook that any of them disables is off.
func (s *Strategy) configured(files []view.Config) (*Strategy, error) {
	if len(files) == 0 {
		return s, nil
	} else if s.ConfigFile == "" {
		return nil, fmt.Errorf("%s reads no config file: only %s does", s.ID, ohMyOpencode.ID)
	}
	with := *s
	with.Parameters, with.Presets = slices.Clone(s.Parameters), slices.Clone(s.Presets)
	values, sources := map[string]float64{}, map[string]string{}
	for _, file := range files {
		config, err := readOmoConfig(file)
		if err != nil {
			return nil, err
		}
		with.notes = append(with.notes, config.notes()...)
		if inherited := slices.DeleteFunc(slices.Sorted(maps.Keys(values)), func(key string) bool {
			_, overridden := config.options[key]
			return overridden || slices.Contains(omoHooks, key)
		}); len(inherited) > 0 && config.root.Get(experimental).Exists() {
			with.notes = append(with.notes, fmt.Sprintf("The files are merged key by key here, but the plugin takes %q whole from %s. Repeat there: %s.",
				experimental, config.name, strings.Join(inherited, ", ")))
		}
		for key, value := range config.options {
			values[key], sources[key] = value, config.name
		}
		for _, hook := range config.disabled {
			values[hook], sources[hook] = 0, config.name
		}
		with.protected = slices.Concat(with.protected, config.protected)
	}
	for i, p := range with.Parameters {
		with.Parameters[i].Source = cmp.Or(sources[p.Key], p.Source)
	}
	for i, preset := range with.Presets {
		with.Presets[i].Values = map[string]float64{}
		maps.Copy(with.Presets[i].Values, preset.Values)
		maps.Copy(with.Presets[i].Values, values)
	}
	with.notes = distinct(with.notes)
	return &with, nil
}

func distinct[T comparable](all []T) []T {
	var firsts []T
	for _, each := range all {
		if !slices.Contains(firsts, each) {
			firsts = append(firsts, each)
		}
	}
	return firsts
}
