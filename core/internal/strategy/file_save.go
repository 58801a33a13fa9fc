package strategy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/view"
)

// fileV1 is the written form; readFile reads it with positions.
type fileV1 struct {
	Format       string          `json:"format"`
	Version      json.Number     `json:"version"`
	Name         string          `json:"name"`
	Trigger      string          `json:"trigger"`
	Steps        []string        `json:"steps"`
	Parameters   json.RawMessage `json:"parameters"` // in the order of the manual, which a map would lose
	Protected    []string        `json:"protected_tools,omitempty"`
	Template     string          `json:"template"`
	TemplateText string          `json:"template_text,omitempty"`
}

// Save writes a choice as a strategy file, with every value spelled out.
func Save(choice view.Choice) (view.File, error) {
	plan, m, err := planAndMix(choice)
	if err != nil {
		return view.File{}, err
	}
	name, id := plan.Name, plan.ID
	if choice.File == "" {
		name, id = "my-"+id, "my-"+id
	}
	choice = withTemplate(plan.Strategy, choice)
	file := fileV1{
		Format: fileFormat, Version: fileVersion, Name: name, Trigger: m.trigger.ID, Parameters: m.parameters(plan.Values),
		Protected: plan.FromFiles.Protected, Template: cmp.Or(choice.Template, ownTemplate), TemplateText: choice.TemplateText,
	}
	if plan.InjectsOnce() {
		file.Steps = append(file.Steps, injectStep)
	}
	for _, ref := range m.steps {
		file.Steps = append(file.Steps, ref.name())
	}

	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err = encoder.Encode(file)
	saved := view.File{Name: id + ".strategy.json", Type: "application/json", Data: out.Bytes()}
	if plan.Summariser != view.StandIn {
		saved.Warnings = []string{"A strategy file holds the template, but neither the summariser nor its summary: " +
			"choose that again where you load it."}
	}
	return saved, err
}

func (m mix) parameters(values map[string]float64) json.RawMessage {
	var groups []string
	for _, owner := range m.owners() {
		var members []string
		for _, p := range owner.Parameters {
			members = append(members, fmt.Sprintf("%q:%s", p.Key, compact.WriteValue(p, values[m.key(owner, p.Key)])))
		}
		groups = append(groups, fmt.Sprintf("%q:{%s}", owner.ID, strings.Join(members, ",")))
	}
	return json.RawMessage("{" + strings.Join(groups, ",") + "}")
}
