package claudecode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/compact"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

func reattach(c *compact.Context) compact.Outcome {
	if !c.Summarised() {
		return compact.Skipped("not needed", "With no summary, nothing was lost that needs putting back.")
	}
	gone := func(entries []compact.Entry) []compact.Entry {
		return compact.Where(entries, func(e compact.Entry) bool { return !e.Fate.Remains() })
	}
	context := gone(compact.Standing(slices.Concat(c.Gone, c.Entries)))
	rules := compact.Where(context, func(e compact.Entry) bool { return e.Item.Topic == transcript.Rules })
	setup := compact.Where(context, func(e compact.Entry) bool { return e.Item.Topic == transcript.Setup })
	files := fileReferences(c)
	skills, cuts := invokedSkills(c)
	plan := latestPlan(c)

	var back []string
	for _, part := range []struct {
		count int
		noun  string
	}{{len(files), "file path"}, {len(rules), "rules file"}, {len(skills), "skill"}, {len(plan), "plan"}, {len(setup), "setup message"}} {
		if part.count > 0 {
			back = append(back, view.Plural(part.count, part.noun))
		}
	}
	if len(back) == 0 {
		return compact.Skipped("nothing to add", "The transcript shows no files, rules, skills or plan to put back.")
	}
	more := ""
	if len(back) > 1 {
		more = " and more"
	}
	conversation := compact.Where(c.Entries, func(e compact.Entry) bool { return !compact.IsSystem(e) })
	return compact.Outcome{
		Rebuild: slices.Concat(compact.ItemsOf(c.System()), files, compact.ItemsOf(rules, conversation, skills), plan, compact.ItemsOf(setup)),
		Changes: cuts, Brief: back[0] + more,
		Note: "Put back " + strings.Join(back, ", ") + ". Neither the content of a file nor the to-do list comes back.",
	}
}

// fileReferences names the files used last, newest first.
func fileReferences(c *compact.Context) []*transcript.Item {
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
				references = append(references, compact.NewItem(transcript.Injected, "", "file reference",
					path+" was in use before the compaction. Its content is not included: read it again if you need it."))
			}
		}
	}
	return references
}

// invokedSkills picks the invoked skills that fit, newest first, and cuts the long ones.
func invokedSkills(c *compact.Context) (skills []compact.Entry, cuts []compact.Change) {
	room, taken := c.Value("skills_total"), map[string]bool{}
	for _, e := range slices.Backward(c.Gone) {
		if e.Item.Topic != transcript.Skill || taken[e.Item.Label] {
			continue
		}
		text := clip.Head(e.Text, 4*c.Value("skill_tokens"))
		if e.Item.Label == "invoked skills" { // several, which an earlier compaction has cut
			text = e.Text
		}
		if size := compact.Quarter(clip.Units(text)); size > 0 && size <= room {
			room, taken[e.Item.Label], skills = room-size, true, append(skills, e)
			if text != e.Text {
				reason := fmt.Sprintf("put back, cut to its first %s tokens", view.Number(c.Value("skill_tokens")))
				cuts = append(cuts, compact.Replace(e, text, view.Shortened, reason))
			}
		}
	}
	return skills, cuts
}

// latestPlan is the latest plan of plan mode, if the summary replaced it.
func latestPlan(c *compact.Context) []*transcript.Item {
	for _, e := range slices.Backward(c.Start) {
		plan := e.Item
		if e.Item.Kind == transcript.Call && e.Item.Tool.Name == "ExitPlanMode" {
			plan = compact.NewItem(transcript.Injected, transcript.Plan, "plan", gjson.Get(e.Text, "plan").Str)
		}
		if plan.Topic != transcript.Plan || plan.Text == "" {
			continue
		}
		if slices.Contains(compact.ItemsOf(c.Entries), e.Item) {
			return nil
		}
		return []*transcript.Item{plan}
	}
	return nil
}
