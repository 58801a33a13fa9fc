package omo

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/view"
)

// merged is what the files say together.
type merged struct {
	values    map[string]float64
	sources   map[string]string
	protected []string
	notes     []string
	layouts   []layout
}

func (m *merged) note(notes ...string) {
	for _, note := range notes {
		if !slices.Contains(m.notes, note) {
			m.notes = append(m.notes, note)
		}
	}
}

// add lays a file over those before it.
func (m *merged) add(config configFile) {
	m.note(config.notes()...)
	if m.layouts = append(m.layouts, config.layout); slices.Contains(m.layouts, oldLayout) && slices.Contains(m.layouts, newLayout) {
		m.note("No release reads both " + oldConfigName + " and " + configName + ": 4.19 moves the first into the second when it starts.")
	}
	inherited := slices.DeleteFunc(slices.Sorted(maps.Keys(m.values)), func(key string) bool {
		_, overridden := config.options[key]
		return overridden || slices.Contains(allHooks, key)
	})
	switch whole := fmt.Sprintf("takes %q whole from %s", experimental, config.name); {
	case !config.get(experimental).Exists():
	case config.layout == newLayout:
		m.protected = nil
		for _, key := range inherited {
			delete(m.values, key)
			delete(m.sources, key)
		}
		if len(inherited) > 0 {
			m.note("The plugin " + whole + ", so these have no effect: " + strings.Join(inherited, ", ") + ".")
		}
	case len(inherited) > 0:
		m.note("The files are merged key by key here, but the plugin " + whole + ". Repeat there: " + strings.Join(inherited, ", ") + ".")
	}
	for key, value := range config.options {
		m.values[key], m.sources[key] = value, config.name
	}
	for _, hook := range config.disabled {
		m.values[hook], m.sources[hook] = 0, config.name
	}
	m.protected = append(m.protected, config.protected...)
}

// Configure returns the strategy with the files' settings as its defaults. A later
// file's options win; a hook that any of them disables is off.
func Configure(s *compact.Strategy, files []view.Config) (*compact.Strategy, error) {
	if len(files) == 0 {
		return s, nil
	} else if s.ConfigFile == "" {
		return nil, fmt.Errorf("%s reads no config file: only %s does", s.ID, Strategy.ID)
	}
	with, m := *s, merged{values: map[string]float64{}, sources: map[string]string{}}
	for _, file := range files {
		config, err := readConfig(file)
		if err != nil {
			return nil, err
		}
		m.add(config)
		with.ConfigFile = config.savedName()
	}
	with.FromFiles.Notes = slices.Concat(s.FromFiles.Notes, m.notes)
	with.FromFiles.Protected = slices.Concat(s.FromFiles.Protected, m.protected)
	with.Parameters, with.Presets = slices.Clone(s.Parameters), slices.Clone(s.Presets)
	for i, p := range with.Parameters {
		with.Parameters[i].Source = cmp.Or(m.sources[p.Key], p.Source)
	}
	for i, preset := range with.Presets {
		with.Presets[i].Values = map[string]float64{}
		maps.Copy(with.Presets[i].Values, preset.Values)
		maps.Copy(with.Presets[i].Values, m.values)
	}
	return &with, nil
}
