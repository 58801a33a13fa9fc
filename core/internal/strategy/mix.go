package strategy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/steps"
	"carryover/core/view"
)

// stepRef is a step of a built-in strategy, as a strategy file names it.
type stepRef struct {
	from  *compact.Strategy
	index int // in its table
}

func (ref stepRef) step() compact.Step { return ref.from.Steps[ref.index] }
func (ref stepRef) name() string       { return ref.step().Name }

// listedSteps is those of a strategy's steps that a file can list.
func listedSteps(s *compact.Strategy) []stepRef {
	var listed []stepRef
	for i, step := range s.Steps {
		if step.Name != "" {
			listed = append(listed, stepRef{s, i})
		}
	}
	return listed
}

// findStep looks a name up in the strategies' own tables.
func findStep(name string) (stepRef, error) {
	owner, id, qualified := strings.Cut(strings.TrimSpace(name), "/")
	var all, alike []stepRef
	for _, s := range All {
		if qualified && strings.EqualFold(s.ID, owner) {
			return pick(listedSteps(s), stepRef.name, name, "step")
		}
		all = append(all, listedSteps(s)...)
	}
	if !qualified {
		id = owner
	}
	for _, ref := range all {
		if strings.EqualFold(ref.step().ID, id) {
			alike = append(alike, ref)
		}
	}
	if len(alike) > 0 {
		all = alike
	} else if strings.EqualFold(id, steps.Notice.ID) {
		return stepRef{}, fmt.Errorf("leave out the step %q: it comes with the trigger", name)
	}
	return pick(all, stepRef.name, name, "step")
}

// misplaced returns the index of the first step that cannot work where it stands, and
// why. The rules come from each step's job, and from its place in its own table.
func misplaced(steps []stepRef) (int, error) {
	applies := func(ref stepRef) bool { return ref.step().Job == compact.Apply }
	for i, ref := range steps {
		own := listedSteps(ref.from)
		ownApply := slices.IndexFunc(own, applies)
		if slices.Contains(steps[:i], ref) {
			return i, fmt.Errorf("%s is listed twice, and a step runs once", ref.name())
		} else if job := ref.step().Job; ownApply < 0 || job != compact.Boundary && job != compact.Preserve {
			continue
		}
		earlier, later := slices.IndexFunc(steps[:i], applies), slices.IndexFunc(steps[i:], applies)
		switch prepares := ref.index < own[ownApply].index; {
		case prepares && later < 0 && earlier >= 0:
			return i, fmt.Errorf("%s prepares for the step that replaces the history, so it must come before %s", ref.name(), steps[earlier].name())
		case prepares && later < 0:
			return i, fmt.Errorf("%s prepares for a step that replaces the history, and none follows it: add one, such as %s",
				ref.name(), own[ownApply].name())
		case !prepares && earlier < 0 && later >= 0:
			return i, fmt.Errorf("%s follows up on the step that replaces the history, so it must come after %s", ref.name(), steps[i+later].name())
		}
	}
	return 0, nil
}

// mix is a strategy in terms of the built-in ones.
type mix struct {
	trigger *compact.Strategy
	steps   []stepRef
}

// owners are the strategies whose parameters apply, the trigger's first.
func (m mix) owners() []*compact.Strategy {
	owners := []*compact.Strategy{m.trigger}
	for _, ref := range m.steps {
		if !slices.Contains(owners, ref.from) {
			owners = append(owners, ref.from)
		}
	}
	return owners
}

// key is a parameter's own or, where another owner has one of that name, OWNER/KEY.
func (m mix) key(owner *compact.Strategy, key string) string {
	for _, other := range m.owners() {
		if other != owner && slices.ContainsFunc(other.Parameters, func(p view.Parameter) bool { return p.Key == key }) {
			return owner.ID + "/" + key
		}
	}
	return key
}

// renamed gives the qualified key of each of an owner's parameters that needs one.
func (m mix) renamed(owner *compact.Strategy) map[string]string {
	renamed := map[string]string{}
	for _, p := range owner.Parameters {
		if key := m.key(owner, p.Key); key != p.Key {
			renamed[p.Key] = key
		}
	}
	return renamed
}

// strategy makes the mix runnable, with each owner's defaults.
func (m mix) strategy() *compact.Strategy {
	s := &compact.Strategy{
		Extends: cmp.Or(m.trigger.Extends, m.trigger.ID),
		Trigger: compact.WithKeys(m.renamed(m.trigger), m.trigger.Trigger),
		Routine: map[string]compact.CheckPoint{},
	}
	for _, owner := range m.owners() {
		for _, p := range owner.Parameters {
			if value, differs := owner.Presets[0].Values[p.Key]; differs {
				p.Default = value
			}
			p.Key = m.key(owner, p.Key)
			s.Parameters = append(s.Parameters, p)
		}
		s.ConfigFile = cmp.Or(owner.ConfigFile, s.ConfigFile)
	}
	first := stepRef{m.trigger, 0} // the trigger's notice
	for _, ref := range append([]stepRef{first}, m.steps...) {
		step := ref.step()
		if step.Run = compact.WithKeys(m.renamed(ref.from), step.Run); ref.from != m.trigger {
			step.ID = step.Name
		}
		s.Steps, s.Routine[step.ID] = append(s.Steps, step), ref.from.Routine[ref.step().ID]
	}
	return s
}
