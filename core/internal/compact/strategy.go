// Package compact is what strategies are made of: contexts, steps and parameters.
// One runner applies a strategy's steps, and records the trace that all views read.
package compact

import (
	"slices"

	"carryover/core/internal/summary"
	"carryover/core/view"
)

// Strategy is one agent's way to compact.
type Strategy struct {
	ID, Name, About string
	Default         bool // the page opens with a column of it
	Parameters      []view.Parameter
	Presets         []Preset // the first is the default
	// Trigger decides, by the agent's own arithmetic. A smaller window never stops it firing.
	Trigger func(*Context) Decision
	Steps   []Step // the first reports the trigger's decision
	// Routine names, by id, the steps that the agent also runs without its trigger. Only a replay does that.
	Routine map[string]CheckPoint
	// Settings says, by parameter or view.WindowKey, how to configure the real agent to match.
	Settings map[string]Setting
	// LacksSetting, if set, is true of those that the version of the agent that a plan's values choose does not have.
	LacksSetting func(values map[string]float64, key string) bool

	Extends    string // the id of the agent's own strategy, if this one runs on top of it
	ConfigFile string // the name of the agent's configuration file, if it can be read
	FromFiles  FromFiles
}

// FromFiles is what the user's strategy file and config files add to a strategy.
type FromFiles struct {
	Template, TemplateText string
	Protected              []string // tools that are exempt from pruning
	Notes                  []string
}

// Preset is the parameters that differ in one version or mode of an agent.
type Preset struct {
	ID, About string
	Values    map[string]float64
}

// Describe gives the strategy as forms, help texts and the manual show it.
func (s *Strategy) Describe() view.Strategy {
	described := view.Strategy{
		ID: s.ID, Name: s.Name, About: s.About, Default: s.Default, ConfigFile: s.ConfigFile,
		Template: s.FromFiles.Template, TemplateText: s.FromFiles.TemplateText, Notes: s.FromFiles.Notes,
	}
	for _, step := range s.Steps {
		if step.Name != "" {
			described.Steps = append(described.Steps, step.Name)
		}
	}
	for _, preset := range s.Presets {
		parameters := append(slices.Clone(s.Parameters), InjectOnce)
		for i, p := range parameters {
			if value, differs := preset.Values[p.Key]; differs {
				parameters[i].Default = value
			}
		}
		described.Presets = append(described.Presets, view.Preset{ID: preset.ID, About: preset.About, Parameters: parameters})
	}
	return described
}

// Plan is a strategy with every setting decided.
type Plan struct {
	*Strategy
	Preset string
	Values map[string]float64

	Pins     map[int]bool
	Unpinned []int

	Summariser view.Author       // who writes the summary
	Template   *summary.Template // nil for the strategy's own
	Prompt     view.Prompt       // the user's edit of it, if any
	Summary    string            // supplied by the user
	Answers    map[string]string // by the id of the request
}

// InjectsOnce reports whether the plan leaves out repeated injections. Its step
// does so for one context. A replay takes Input.Repeats().Once(), sends each
// arriving item as Admit returns it, and calls Compacted after each compaction.
func (p Plan) InjectsOnce() bool { return p.Values[InjectOnce.Key] != 0 }
