package compact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

func claudeReattach(c *Context) Outcome {
	if !c.summarised() {
		return skipped("not needed", "With no summary, nothing was lost that needs putting back.")
	}
	gone := func(entries []Entry) []Entry { return where(entries, func(e Entry) bool { return !e.Fate.Remains() }) }
	context := gone(standing(slices.Concat(c.Gone, c.Entries)))
	rules := where(context, func(e Entry) bool { return e.Item.Topic == transcript.Rules })
	setup := where(context, func(e Entry) bool { return e.Item.Topic == transcript.Setup })
	files := claudeFileReferences(c)
	skills, cuts := claudeSkills(c)
	plan := claudePlan(c)

	var back []string
	for _, part := range []struct {
		count int
		noun  string
	}{{len(files), "file path"}, {len(rules), "rules file"}, {len(skills), "skill"}, {len(plan), "plan"}, {len(setup), "setup block"}} {
		if part.count > 0 {
			back = append(back, view.Plural(part.count, part.noun))
		}
	}
	if len(back) == 0 {
		return skipped("nothing to add", "The transcript shows no files, rules, skills or plan to put back.")
	}
	conversation := where(c.Entries, func(e Entry) bool { return !isSystem(e) })
	return Outcome{
		Rebuild: slices.Concat(itemsOf(where(c.Entries, isSystem)), files, itemsOf(rules, conversation, skills), plan, itemsOf(setup)),
		Changes: cuts, Brief: back[0],
		Note: "Put back " + strings.Join(back, ", ") + ". Neither the content of a file nor the to-do list comes back.",
	}
}

// claudeFileReferences names the files used last, newest first.
func claudeFileReferences(c *Context) []*transcript.Item {
	var references []*transcript.Item
	listed, failed := map[string]bool{}, map[*transcript.Tool]bool{}
	for _, e := range slices.Backward(c.Start) {
		failed[e.Item.Tool] = failed[e.Item.Tool] || e.Item.Failed
		if e.Item.Kind != transcript.Call || failed[e.Item.Tool] {
			continue
		}
		for _, path := range e.Item.Tool.Paths {
			if relative := strings.TrimPrefix(path, c.Transcript.Directory+"/"); !listed[relative] && len(references) < c.Value("files") {
				listed[relative] = true
				references = append(references, made(transcript.Injected, "", "file reference",
					path+" was in use before the compaction. Its content is not included: read it again if you need it."))
			}
		}
	}
	return references
}

// claudeSkills picks the invoked skills that fit, newest first, and cuts the long ones.
func claudeSkills(c *Context) (skills []Entry, cuts []Change) {
	room, taken := c.Value("skills_total"), map[string]bool{}
	for _, e := range slices.Backward(c.Gone) {
		if e.Item.Topic != transcript.Skill || taken[e.Item.Label] {
			continue
		}
		text := clip.Head(e.Text, 4*c.Value("skill_tokens"))
		if e.Item.Label == "invoked skills" { // several, which an earlier compaction has cut
			text = e.Text
		}
		if size := quarter(clip.Units(text)); size > 0 && size <= room {
			room, taken[e.Item.Label], skills = room-size, true, append(skills, e)
			if text != e.Text {
				cuts = append(cuts, replace(e, text, view.Shortened, fmt.Sprintf("put back, cut to its first %s tokens", view.Number(c.Value("skill_tokens")))))
			}
		}
	}
	return skills, cuts
}

// claudePlan is the latest plan of plan mode, if the summary replaced it.
func claudePlan(c *Context) []*transcript.Item {
	for _, e := range slices.Backward(c.Start) {
		plan := e.Item
		if e.Item.Kind == transcript.Call && e.Item.Tool.Name == "ExitPlanMode" {
			plan = made(transcript.Injected, transcript.Plan, "plan", gjson.Get(e.Text, "plan").Str)
		}
		if plan.Topic != transcript.Plan || plan.Text == "" {
			continue
		}
		if slices.Contains(itemsOf(c.Entries), e.Item) {
			return nil
		}
		return []*transcript.Item{plan}
	}
	return nil
}
