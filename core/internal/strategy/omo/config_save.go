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
	others, file := []view.Config(nil), view.Config{Name: configName, Text: "{}"}
	if n := len(choice.Configs); n > 0 {
		others, file = choice.Configs[:n-1], choice.Configs[n-1]
	}
	config, err := readConfig(file)
	if err != nil {
		return view.File{}, err
	}
	var unsaved, stillOff []string
	changed := slices.Collect(maps.Keys(choice.Set))
	for _, p := range plan.Describe().Presets[0].Parameters {
		if !slices.ContainsFunc(changed, func(key string) bool { return strings.EqualFold(view.PlainKey(key), p.Key) }) {
			continue
		}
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
	if len(stillOff) > 0 {
		notes = append(notes, "The other file still disables "+strings.Join(stillOff, ", ")+": take it out of "+disabledHooks+" there.")
	}
	if len(unsaved) > 0 {
		notes = append(notes, "The plugin's file has no key for "+strings.Join(unsaved, ", ")+", so it leaves that out. "+
			"A strategy file keeps every setting.")
	}
	name := configName
	if strings.HasSuffix(file.Name, ".jsonc") {
		name += "c"
	}
	return view.File{Name: name, Type: "application/json", Data: []byte(file.Text), Warnings: notes}, nil
}

// set reports whether the file has a place for the parameter.
func (f *configFile) set(p view.Parameter, value float64) (bool, error) {
	for _, option := range fileOptions {
		if option.key == p.Key {
			f.root.Set(keys(option.within+"."+option.key), compact.WriteValue(p, value))
			return true, nil
		}
	}
	switch {
	case !slices.Contains(allHooks, p.Key):
		return false, nil
	case value != 0:
		return true, f.root.Remove(keys(disabledHooks), func(name string) bool { return hookNamed(name) == p.Key })
	case !slices.Contains(f.disabled, p.Key):
		f.root.Append(keys(disabledHooks), p.Key)
	}
	return true, nil
}
