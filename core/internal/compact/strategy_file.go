package compact

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"carryover/core/internal/summary"
	"carryover/core/internal/text/jsonc"
	"carryover/core/view"
)

// Users keep these files: a change to the meaning of one, or to the name of a
// step or a parameter, needs a new version, and a migration from this one.
const (
	fileFormat  = "carryover-strategy"
	fileVersion = "1"
	ownTemplate = "default"
	injectStep  = "inject-once"
)

var fileFields = []string{"format", "version", "name", "trigger", "steps", "parameters", "protected_tools", "template", "template_text"}

// resolve finds the strategy that a choice means, with the settings of its files as the defaults.
func resolve(choice view.Choice) (s *Strategy, err error) {
	if choice.File == "" {
		s, err = pick(Strategies, func(s *Strategy) string { return s.ID }, choice.Strategy, "strategy")
	} else if s, err = readStrategyFile(choice.File); err != nil {
		err = fmt.Errorf("%s: %w", cmp.Or(choice.Strategy, "the strategy file"), err)
	}
	if err != nil {
		return nil, err
	}
	return s.configured(choice.Configs)
}

func readStrategyFile(text string) (*Strategy, error) {
	file, err := jsonc.Parse(text)
	if err != nil {
		return nil, err
	}
	if err := checkFields(file); err != nil {
		return nil, err
	}
	var r recipe
	trigger := file.Get("trigger")
	if r.trigger, err = pick(Strategies, func(s *Strategy) string { return s.ID }, trigger.String(), "trigger"); err != nil {
		return nil, trigger.Errorf("%w", err)
	}
	values := map[string]float64{}
	if r.steps, err = readSteps(file.Get("steps"), values); err != nil {
		return nil, err
	}
	s := r.strategy()
	s.About = fmt.Sprintf("Your own strategy, with the trigger of %s.", r.trigger.ID)
	s.Presets = []Preset{{"file", "The values in the strategy file.", values}}
	s.protected, err = file.Get("protected_tools").Strings("protected_tools")
	return s, errors.Join(err, s.readName(file.Get("name")), s.readParameters(file.Get("parameters"), values), s.readTemplate(file))
}

// checkFields goes first, so that a file of another kind or version is not blamed for its fields.
func checkFields(file jsonc.Value) error {
	switch format, version := file.Get("format"), file.Get("version"); {
	case !strings.EqualFold(format.String(), fileFormat):
		return fmt.Errorf(`it is no strategy file: one has "format": %q. Save a column to get one to edit`, fileFormat)
	case !version.Exists():
		return errors.New(`it lacks "version": ` + fileVersion)
	case version.String() != fileVersion:
		return version.Errorf("unknown version %s: this release reads version %s", version.Shown(), fileVersion)
	}
	if _, err := choose(file, "the file", "field", fileFields, func(field string) string { return field }); err != nil {
		return err
	}
	for _, m := range file.Members() {
		if m.Key != strings.ToLower(strings.TrimSpace(m.Key)) {
			return m.Errorf("write the field %q as %q", m.Key, strings.ToLower(strings.TrimSpace(m.Key)))
		} else if slices.Contains([]string{"name", "trigger", "template", "template_text"}, m.Key) && !m.IsString() {
			return m.Errorf("%s must be a text in quotes, not %s", m.Key, m.Shown())
		}
	}
	for _, field := range []string{"trigger", "steps"} {
		if !file.Get(field).Exists() {
			return fmt.Errorf("it lacks the field %q", field)
		}
	}
	return nil
}

// choose matches each key of an object, which may be absent, to a different one of the options.
func choose[T comparable](object jsonc.Value, name, what string, options []T, id func(T) string) ([]T, error) {
	if object.Exists() && !object.IsObject() {
		return nil, object.Errorf("%s must be an object, not %s", name, object.Shown())
	}
	var matches []T
	for _, m := range object.Members() {
		match, err := pick(options, id, m.Key, what)
		if err != nil {
			return nil, m.Errorf("%w", err)
		} else if slices.Contains(matches, match) {
			return nil, m.Errorf("%s has %q twice", name, m.Key)
		}
		matches = append(matches, match)
	}
	return matches, nil
}

func readSteps(list jsonc.Value, values map[string]float64) ([]borrowed, error) {
	if _, err := list.Strings("steps"); err != nil {
		return nil, err
	}
	names := list.Elements()
	if len(names) == 0 {
		return nil, list.Errorf("steps is empty: name at least one, such as %s", masking.offered()[0].name())
	} else if strings.EqualFold(names[0].String(), injectStep) {
		names, values[injectOnce.Key] = names[1:], 1
	}
	steps := make([]borrowed, len(names))
	for i, name := range names {
		var err error
		if strings.EqualFold(name.String(), injectStep) {
			return nil, name.Errorf("%s acts on text as it arrives, so it must be the first step", injectStep)
		} else if steps[i], err = findStep(name.String()); err != nil {
			return nil, name.Errorf("%w", err)
		}
	}
	if at, err := misplaced(steps); err != nil {
		return nil, names[at].Errorf("%w", err)
	}
	return steps, nil
}

// readName keeps to what is safe in a file name, a command and a Markdown text.
func (s *Strategy) readName(name jsonc.Value) error {
	const longest = 40
	s.Name = cmp.Or(strings.TrimSpace(name.String()), "custom")
	isForeign := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) && !strings.ContainsRune(" -_.", r)
	}
	if len([]rune(s.Name)) > longest || strings.ContainsFunc(s.Name, isForeign) {
		return name.Errorf("name must be up to %d letters, digits, spaces, hyphens, underscores or dots, not %s", longest, name.Shown())
	}
	s.ID = strings.ToLower(strings.Join(strings.Fields(s.Name), "-"))
	if slices.ContainsFunc(Strategies, func(other *Strategy) bool { return other.ID == s.ID }) || s.ID == "recorded" || s.ID == "none" {
		s.ID += "-file"
	}
	return nil
}

func (s *Strategy) readParameters(groups jsonc.Value, values map[string]float64) error {
	owners, err := choose(groups, "parameters", "group of parameters", Strategies, func(s *Strategy) string { return s.ID })
	mistakes := []error{err}
	for i, owner := range owners {
		group := groups.Members()[i]
		parameters, err := choose(group.Value, owner.ID, owner.ID+" parameter", owner.Parameters, func(p view.Parameter) string { return p.Key })
		isUsed := slices.Contains(s.recipe.owners(), owner)
		if mistakes = append(mistakes, err); !isUsed {
			s.notes = append(s.notes, fmt.Sprintf("The parameters of %s have no effect: neither the trigger nor any step is from it.", owner.ID))
		}
		for j, p := range parameters {
			value, err := parameterValue(p, group.Members()[j].Value)
			if mistakes = append(mistakes, err); isUsed {
				values[s.recipe.key(owner, p.Key)] = value
			}
		}
	}
	return errors.Join(mistakes...)
}

func (s *Strategy) readTemplate(file jsonc.Value) error {
	ids := []string{ownTemplate}
	for _, template := range summary.Templates {
		ids = append(ids, template.ID)
	}
	template, text := file.Get("template"), file.Get("template_text")
	id, err := pick(ids, func(id string) string { return id }, cmp.Or(template.String(), ownTemplate), "template")
	if err != nil {
		return template.Errorf("%w", err)
	} else if id != ownTemplate {
		s.template = id
	}
	if s.templateText = text.String(); strings.TrimSpace(s.templateText) != "" {
		if _, err := summary.ParsePrompt(s.templateText); err != nil {
			return text.Errorf("template_text: %w", err)
		}
	}
	return nil
}

// withTemplate gives a choice that names no template that of the strategy's file.
func (s *Strategy) withTemplate(choice view.Choice) view.Choice {
	if choice.Template == "" {
		choice.Template, choice.TemplateText = s.template, cmp.Or(choice.TemplateText, s.templateText)
	}
	return choice
}
