package claudecode

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/compact"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Claude Code's setup messages, in the order in which it puts them back: some with the rules, and the rest after the skills.
var (
	withRules   = []string{"date", "remote session change"}
	afterSkills = []string{"deferred tools delta", "agent listing delta", "mcp instructions delta", "skill listing", "environment", "model"}
)

func reattach(c *compact.Context) compact.Outcome {
	if !c.Summarised() {
		return compact.Skipped("not needed", "With no summary, nothing was lost that needs putting back.")
	}
	rules, notes, setup := standing(c)
	files := fileReferences(c)
	skills, cuts := invokedSkills(c)
	plan := latestPlan(c)

	var back []string
	for _, part := range []struct {
		count int
		noun  string
	}{
		{len(files), "file path"}, {len(rules), "rules file"}, {len(skills), "skill"}, {len(plan), "plan"},
		{len(notes) + len(setup), "setup message"},
	} {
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
	system := compact.ItemsOf(c.System())
	conversation := compact.ItemsOf(compact.Where(c.Entries, func(e compact.Entry) bool { return !compact.IsSystem(e) }))
	order := slices.Concat(system, files, rules, notes, conversation, skills, plan, setup)
	if !c.Decision.Fires { // after /compact, it all comes with the next prompt
		order = slices.Concat(system, conversation, files, skills, plan, setup, rules, notes)
	}
	rest := "Neither the content of a file nor the to-do list comes back."
	if !c.On("tail") {
		rest = "Releases up to 2.1.39 also put back the content of small files and the to-do list, which this leaves out."
	}
	return compact.Outcome{Rebuild: order, Changes: cuts, Brief: back[0] + more, Note: "Put back " + strings.Join(back, ", ") + ". " + rest}
}

// past is all that the session has held. What Claude Code remembers of skills outlasts a compaction.
func past(c *compact.Context) []*transcript.Item { return c.Transcript.Items[:c.Point.Items] }

// isDropped is true of what the user has dropped in a strategy file's earlier step, and of a dropped call's result or the reverse.
func isDropped(c *compact.Context, item *transcript.Item) bool {
	for id, pinned := range c.Plan.Pins {
		if !pinned && (id == item.ID || item.Tool != nil && id >= 0 && id < len(past(c)) && past(c)[id].Tool == item.Tool) {
			return true
		}
	}
	return false
}

// standing is the rules and the setup that the summary replaced.
func standing(c *compact.Context) (rules, notes, setup []*transcript.Item) {
	held := slices.Concat(c.Gone, c.Entries)
	if last := c.LastCompaction(); c.Past == nil && last != nil && last.Trigger == "manual" && len(roundStarts(c)) == 0 {
		// The file lacks those that are still to come with the next prompt.
		for _, item := range past(c)[:last.From] {
			if item.Topic == transcript.Rules || slices.Contains(withRules, item.Label) {
				held = append(held, compact.Entry{Entry: transcript.Entry{Item: item}, Fate: view.Summarised})
			}
		}
	}
	for _, e := range compact.Standing(held) {
		switch {
		case e.Fate.Remains():
		case e.Item.Topic == transcript.Rules:
			rules = append(rules, e.Item)
		case slices.Contains(withRules, e.Item.Label):
			notes = append(notes, e.Item)
		default:
			setup = append(setup, e.Item)
		}
	}
	slices.SortStableFunc(setup, func(a, b *transcript.Item) int {
		return slices.Index(afterSkills, a.Label) - slices.Index(afterSkills, b.Label)
	})
	return rules, notes, setup
}

// usedFiles lists the text files used since the last compaction, newest first, and then those that it named.
func usedFiles(c *compact.Context) (paths []string) {
	var shownAsMedia *transcript.Tool
	since := c.SinceCompaction()
	for _, e := range slices.Backward(c.Start) {
		if item := e.Item; item.Kind == transcript.Media {
			shownAsMedia = item.Tool
		} else if item.Kind == transcript.Result && !item.Failed && item.Tool != shownAsMedia && item.ID >= since && !isDropped(c, item) {
			paths = append(paths, item.Tool.Paths...)
		}
	}
	for _, e := range c.Start {
		if e.Item.Kind == transcript.Injected && strings.HasSuffix(e.Item.Label, fileReference) && !isDropped(c, e.Item) {
			if match := namedPath.FindStringSubmatch(e.Text); match != nil {
				paths = append(paths, match[1]+match[2]+match[3])
			}
		}
	}
	return paths
}

const fileReference, wasInUse = "file reference", " was in use before the compaction."

// namedPath reads a reference in our words, in Claude Code's, or as the bare path that its older releases store.
var namedPath = regexp.MustCompile(`^(.+)` + wasInUse + `|"(.+)"|^([^<"\n]+)$`)

// fileReferences names the files used last, but for those that the tail has read.
func fileReferences(c *compact.Context) (references []*transcript.Item) {
	listed := map[string]bool{}
	relative := func(path string) string { return strings.TrimPrefix(path, c.Transcript.Directory+"/") }
	for _, e := range compact.Results(c.Entries) {
		if tool := e.Item.Tool; tool.Class == transcript.ReadTool && len(tool.Paths) > 0 {
			listed[relative(tool.Paths[0])] = true
		}
	}
	for _, path := range usedFiles(c) {
		if !listed[relative(path)] && len(references) < c.Value("files") {
			listed[relative(path)] = true
			references = append(references, compact.NewItem(transcript.Injected, "", fileReference,
				path+wasInUse+" Its content is not included: read it again if you need it."))
		}
	}
	return references
}

// earlierSkills labels the skills that a recorded compaction put back, which it has cut already.
const earlierSkills = "invoked skills"

// skillCut is as long as Claude Code's own notice.
const skillCut = "\n\n[The rest of this skill was cut at the compaction. Read its file again if you need all that text.]"

// skillsByUse lists the skills that the session has invoked, the newest first.
func skillsByUse(c *compact.Context) (skills []*transcript.Item) {
	loaded, called := map[string]*transcript.Item{}, map[string]bool{}
	var uses []string
	for _, item := range past(c) {
		switch {
		case item.Kind == transcript.Call && item.Tool.Name == "Skill": // its text follows only the first time
			label := "skill " + gjson.Get(item.Text, "skill").Str
			uses, called[label] = append(uses, label), true
		case item.Topic != transcript.Skill || isDropped(c, item):
		case item.Label == earlierSkills && len(loaded) > 0: // it tells something new only where the file starts with it
		case called[item.Label]:
			loaded[item.Label], called[item.Label] = item, false
		default:
			uses, loaded[item.Label] = append(uses, item.Label), item
		}
	}
	for _, label := range slices.Backward(uses) {
		if item := loaded[label]; item != nil {
			skills, loaded[label] = append(skills, item), nil
		}
	}
	return skills
}

// invokedSkills picks those that fit, and cuts the long ones.
func invokedSkills(c *compact.Context) (skills []*transcript.Item, cuts []compact.Change) {
	room, isGone := c.Value("skills_total"), compact.SetOf(c.Gone)
	for _, item := range skillsByUse(c) {
		e, text := compact.Entry{Entry: transcript.Entry{Item: item}}, item.Text
		if most := c.Value("skill_tokens"); item.Label != earlierSkills && compact.Quarter(clip.Units(text)) > most {
			text = clip.Head(clip.Head(text, 4*most-len(skillCut))+skillCut, 4*most)
		}
		size := compact.Quarter(clip.Units(text))
		if size == 0 || size > room {
			continue
		}
		room -= size
		switch {
		case !isGone(e): // it is in the tail too, or went at an earlier compaction
			item = compact.NewItem(transcript.Injected, transcript.Skill, item.Label, text)
		case text != item.Text:
			reason := fmt.Sprintf("put back, cut to its first %s tokens", view.Number(c.Value("skill_tokens")))
			cuts = append(cuts, compact.Replace(e, text, view.Shortened, reason))
		}
		skills = append(skills, item)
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
		if plan.Topic != transcript.Plan || plan.Text == "" || isDropped(c, e.Item) {
			continue
		}
		if slices.Contains(compact.ItemsOf(c.Entries), e.Item) {
			return nil
		}
		return []*transcript.Item{plan}
	}
	return nil
}
