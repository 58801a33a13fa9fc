package strategy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/omo"
	"carryover/core/internal/summary"
	"carryover/core/view"
)

// NewPlan checks a user's choice. An error names the valid alternatives.
func NewPlan(choice view.Choice) (compact.Plan, error) {
	plan, _, err := planAndMix(choice)
	return plan, err
}

// planAndMix also gives the plan in the terms of a strategy file.
func planAndMix(choice view.Choice) (plan compact.Plan, m mix, err error) {
	plan.Pins, plan.Unpinned = choice.Pins, choice.Unpinned
	if plan.Strategy, m, err = resolve(choice); err != nil {
		return compact.Plan{}, m, err
	}
	if plan.Strategy, err = omo.Configure(plan.Strategy, choice.Configs); err != nil {
		return compact.Plan{}, m, err
	}
	preset, err := choosePreset(plan.Strategy, choice.Preset)
	if err != nil {
		return compact.Plan{}, m, err
	}
	if err := cmp.Or(setSummariser(&plan, withTemplate(plan.Strategy, choice)), setValues(&plan, preset, choice.Set)); err != nil {
		return compact.Plan{}, m, err
	}
	if plan.InjectsOnce() {
		plan.Strategy = withInjectOnce(*plan.Strategy)
	}
	return plan, m, nil
}

// resolve finds the strategy that a choice means: a built-in one, or that of its file.
func resolve(choice view.Choice) (*compact.Strategy, mix, error) {
	if choice.File != "" {
		s, m, err := readFile(choice.File)
		if err != nil {
			err = fmt.Errorf("%s: %w", cmp.Or(choice.Strategy, "the strategy file"), err)
		}
		return s, m, err
	}
	s, err := pick(All, strategyID, choice.Strategy, "strategy")
	if err != nil {
		return nil, mix{}, err
	}
	return s, mix{s, listedSteps(s)}, nil
}

func choosePreset(s *compact.Strategy, id string) (view.Preset, error) {
	presets := s.Describe().Presets
	if id == "" {
		return presets[0], nil
	}
	return pick(presets, func(p view.Preset) string { return p.ID }, id, s.ID+" preset")
}

func setValues(plan *compact.Plan, preset view.Preset, set map[string]string) error {
	plan.Preset, plan.Values = preset.ID, map[string]float64{}
	for _, p := range preset.Parameters {
		plan.Values[p.Key] = p.Default
	}
	for _, key := range slices.Sorted(maps.Keys(set)) {
		p, err := pick(preset.Parameters, parameterKey, view.PlainKey(key), plan.ID+" parameter")
		if err != nil {
			return err
		}
		if plan.Values[p.Key], err = p.Parse(set[key]); err != nil {
			return err
		}
	}
	return nil
}

func parameterKey(p view.Parameter) string { return p.Key }

// withTemplate gives a choice that names no template that of the strategy's file.
func withTemplate(s *compact.Strategy, choice view.Choice) view.Choice {
	if choice.Template == "" {
		choice.Template, choice.TemplateText = s.FromFiles.Template, cmp.Or(choice.TemplateText, s.FromFiles.TemplateText)
	}
	return choice
}

var summarisers = []view.Author{view.StandIn, view.Recorded, view.Supplied, view.Model}

func setSummariser(plan *compact.Plan, choice view.Choice) (err error) {
	plan.Summariser, plan.Answers = view.StandIn, choice.Answers
	if summary.Tidy(choice.Summary) != "" {
		plan.Summariser, plan.Summary = view.Supplied, choice.Summary
		if _, err = summary.FromAnswer(choice.Summary); err != nil {
			return err
		}
	}
	if choice.Summariser != "" {
		name := func(a view.Author) string { return string(a) }
		if plan.Summariser, err = pick(summarisers, name, string(choice.Summariser), "summariser"); err != nil {
			return err
		}
	}
	if choice.Template != "" {
		id := func(t *summary.Template) string { return t.ID }
		if plan.Template, err = pick(summary.Templates, id, choice.Template, "template"); err != nil {
			return err
		}
	}
	if strings.TrimSpace(choice.TemplateText) != "" {
		plan.Prompt, err = summary.ParsePrompt(choice.TemplateText)
	}
	return err
}

// SaveConfig writes a choice's changed parameters into its agent's config file.
func SaveConfig(choice view.Choice) (view.File, error) {
	plan, err := NewPlan(choice)
	if err != nil {
		return view.File{}, err
	}
	return omo.SaveConfig(plan, choice)
}

func pick[T any](options []T, id func(T) string, wanted, what string) (T, error) {
	var ids []string
	for _, option := range options {
		if strings.EqualFold(id(option), strings.TrimSpace(wanted)) {
			return option, nil
		}
		ids = append(ids, id(option))
	}
	var none T
	return none, fmt.Errorf("unknown %s %q: choose one of %s", what, wanted, strings.Join(ids, ", "))
}
