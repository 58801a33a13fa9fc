package strategy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"carryover/core/internal/compact"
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

// readFile makes the strategy of a file, with the file's settings as its defaults.
func readFile(text string) (s *compact.Strategy, m mix, err error) {
	file, err := jsonc.Parse(text)
	if err != nil {
		return nil, m, err
	}
	if err := checkFields(file); err != nil {
		return nil, m, err
	}
	trigger := file.Get("trigger")
	if m.trigger, err = pick(All, strategyID, trigger.String(), "trigger"); err != nil {
		return nil, m, trigger.Errorf("%w", err)
	}
	values := map[string]float64{}
	if m.steps, err = readSteps(file.Get("steps"), values); err != nil {
		return nil, m, err
	}
	s = m.strategy()
	s.About = fmt.Sprintf("Your own strategy, with the trigger of %s.", m.trigger.ID)
	s.Presets = []compact.Preset{{ID: "file", About: "The values in the strategy file.", Values: values}}
	s.FromFiles.Protected, err = file.Get("protected_tools").Strings("protected_tools")
	return s, m, errors.Join(err, readName(s, file.Get("name")), readParameters(s, m, file.Get("parameters")), readTemplate(s, file))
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

func readSteps(list jsonc.Value, values map[string]float64) ([]stepRef, error) {
	if _, err := list.Strings("steps"); err != nil {
		return nil, err
	}
	names := list.Elements()
	if len(names) == 0 {
		return nil, list.Errorf("steps is empty: name at least one, such as masking/mask")
	} else if strings.EqualFold(names[0].String(), injectStep) {
		names, values[compact.InjectOnce.Key] = names[1:], 1
	}
	steps := make([]stepRef, len(names))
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
func readName(s *compact.Strategy, name jsonc.Value) error {
	const longest = 40
	s.Name = cmp.Or(strings.TrimSpace(name.String()), "custom")
	isForeign := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) && !strings.ContainsRune(" -_.", r)
	}
	if len([]rune(s.Name)) > longest || strings.ContainsFunc(s.Name, isForeign) {
		return name.Errorf("name must be up to %d letters, digits, spaces, hyphens, underscores or dots, not %s", longest, name.Shown())
	}
	s.ID = strings.ToLower(strings.Join(strings.Fields(s.Name), "-"))
	isBuiltIn := slices.ContainsFunc(All, func(other *compact.Strategy) bool { return other.ID == s.ID })
	if isBuiltIn || s.ID == view.RecordedBaseline || s.ID == view.NoneBaseline {
		s.ID += "-file"
	}
	return nil
}

func readParameters(s *compact.Strategy, m mix, groups jsonc.Value) error {
	owners, err := choose(groups, "parameters", "group of parameters", All, strategyID)
	mistakes := []error{err}
	for i, owner := range owners {
		group := groups.Members()[i]
		parameters, err := choose(group.Value, owner.ID, owner.ID+" parameter", owner.Parameters, parameterKey)
		isUsed := slices.Contains(m.owners(), owner)
		if mistakes = append(mistakes, err); !isUsed {
			note := fmt.Sprintf("The parameters of %s have no effect: neither the trigger nor any step is from it.", owner.ID)
			s.FromFiles.Notes = append(s.FromFiles.Notes, note)
		}
		for j, p := range parameters {
			value, err := compact.ReadValue(p, group.Members()[j].Value)
			if mistakes = append(mistakes, err); isUsed {
				s.Presets[0].Values[m.key(owner, p.Key)] = value
			}
		}
	}
	return errors.Join(mistakes...)
}

func readTemplate(s *compact.Strategy, file jsonc.Value) error {
	ids := []string{ownTemplate}
	for _, template := range summary.Templates {
		ids = append(ids, template.ID)
	}
	template, text := file.Get("template"), file.Get("template_text")
	id, err := pick(ids, func(id string) string { return id }, cmp.Or(template.String(), ownTemplate), "template")
	if err != nil {
		return template.Errorf("%w", err)
	} else if id != ownTemplate {
		s.FromFiles.Template = id
	}
	if s.FromFiles.TemplateText = text.String(); strings.TrimSpace(text.String()) != "" {
		if _, err := summary.ParsePrompt(text.String()); err != nil {
			return text.Errorf("template_text: %w", err)
		}
	}
	return nil
}
