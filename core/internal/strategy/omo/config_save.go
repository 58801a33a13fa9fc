package omo

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/view"
)

// SaveConfig writes the changed parameters into the config file that wins, or into a new one.
func SaveConfig(plan compact.Plan, choice view.Choice) (view.File, error) {
	if plan.ConfigFile == "" {
		return view.File{}, fmt.Errorf("%s has no config file: only %s has", plan.ID, Strategy.ID)
	}
	changed := slices.DeleteFunc(slices.Clone(plan.Describe().Presets[0].Parameters), func(p view.Parameter) bool {
		isIt := func(key string) bool { return strings.EqualFold(view.PlainKey(key), p.Key) }
		return !slices.ContainsFunc(slices.Collect(maps.Keys(choice.Set)), isIt)
	})
	others, file := []view.Config(nil), newConfig(changed)
	if n := len(choice.Configs); n > 0 {
		others, file = choice.Configs[:n-1], choice.Configs[n-1]
	}
	config, err := readConfig(file)
	if err != nil {
		return view.File{}, err
	}
	copiedFrom := ""
	if slices.ContainsFunc(changed, func(p view.Parameter) bool { return optionPath(p.Key) != "" }) {
		if copiedFrom, err = config.inherit(others); err != nil {
			return view.File{}, err
		}
	}
	var unsaved, stillOff []string
	for _, p := range changed {
		placed, err := config.set(p, plan.Values[p.Key])
		if err != nil {
			return view.File{}, err
		} else if !placed {
			unsaved = append(unsaved, p.Key)
		}
	}

	file.Text = config.root.Text()
	saved, err := Configure(&Strategy, append(slices.Clone(others), file))
	if err != nil {
		return view.File{}, err
	}
	for _, hook := range allHooks {
		if _, disabled := saved.Presets[0].Values[hook]; disabled && plan.Values[hook] != 0 {
			stillOff = append(stillOff, hook)
		}
	}
	notes := saved.FromFiles.Notes
	if copiedFrom != "" {
		notes = append(notes, fmt.Sprintf("The plugin takes %q whole from one file, so that of %s was copied into this one.",
			experimental, copiedFrom))
	}
	if config.layout == eitherLayout {
		notes = append(notes, fmt.Sprintf("This was saved as an %s. If it is an %s, first add %q: {} to it.",
			oldConfigName, configName, ownSection))
	} else if len(choice.Configs) == 0 && config.layout == oldLayout {
		notes = append(notes, "This is an "+oldConfigName+", for a release that still has those settings.")
	}
	if len(stillOff) > 0 {
		notes = append(notes, "The other file still disables "+strings.Join(stillOff, ", ")+": take it out of "+disabledHooks+" there.")
	}
	if len(unsaved) > 0 {
		notes = append(notes, "The plugin's file has no key for "+strings.Join(unsaved, ", ")+", so it leaves that out. "+
			"A strategy file keeps every setting.")
	}
	return view.File{Name: config.savedName(), Type: "application/json", Data: []byte(file.Text), Warnings: notes}, nil
}

// newConfig is an empty file, in the older layout if only the releases that read that have one of the settings.
func newConfig(changed []view.Parameter) view.Config {
	if slices.ContainsFunc(changed, func(p view.Parameter) bool { return isDropped(p.Key) }) {
		return view.Config{Name: oldConfigName, Text: "{}\n"}
	}
	return view.Config{Name: configName, Text: "{}\n"}
}

// inherit copies in the options that are in force, which the file's first option of its own would hide.
func (f *configFile) inherit(others []view.Config) (from string, err error) {
	if f.layout != newLayout || f.get(experimental).Exists() {
		return "", nil
	}
	for _, other := range slices.Backward(others) {
		config, err := readConfig(other)
		if err != nil {
			return "", err
		} else if options := config.get(experimental); options.Exists() {
			return config.name, f.root.Copy(f.keys(experimental), options)
		}
	}
	return "", nil
}

// set reports whether the file has a place for the parameter.
func (f *configFile) set(p view.Parameter, value float64) (bool, error) {
	switch path := optionPath(p.Key); {
	case path != "":
		f.root.Set(f.keys(path), compact.WriteValue(p, value))
	case !slices.Contains(allHooks, p.Key):
		return false, nil
	case value != 0:
		return true, f.root.Remove(f.keys(disabledHooks), func(name string) bool { return hookNamed(name) == p.Key })
	case !slices.Contains(f.disabled, p.Key):
		f.root.Append(f.keys(disabledHooks), p.Key)
	}
	return true, nil
}
