package summary

import "carryover/core/view"

// The agents' templates: their headings, and what their prompts ask for, in our own words.
var (
	ClaudeCode = newTemplate("claude-code", "Claude Code's nine sections.", view.Prompt{
		System: "You are a coding agent whose context is full. Answer with text alone: call no tool.",
		User: "The conversation above is about to be replaced by your summary of it, and the work must go on from that summary. " +
			"Go through the conversation in order, and be exact about requests, file names, signatures, edits and errors. " +
			"Copy any security constraint that the user set word for word. If the conversation opens with an earlier summary, " +
			"bring forward all of it that still holds.\n\n" +
			"You may think first inside <analysis> tags, which are thrown away. Then write one <summary> element with these sections.",
	}, "", []section{
		{"## 1. Primary Request and Intent", "Everything that the user asked for, and why.", []slot{task, directives}},
		{"## 2. Key Technical Concepts", "The technologies, tools and ideas that the work relies on.", []slot{concepts, background}},
		{
			"## 3. Files and Code Sections",
			"Each file that was read, changed or made: why it matters, what changed, and the code that is needed again.",
			[]slot{changed, read},
		},
		{"## 4. Errors and fixes", "Each error and its fix, with anything that the user said about it.", []slot{failures, blocked}},
		{"## 5. Problem Solving", "What was solved, and what is still being looked into.", []slot{decisions, done}},
		{"## 6. All user messages", "Every message that the user typed. Tool results are not messages.", []slot{prompts}},
		{"## 7. Pending Tasks", "What was asked for and is not done.", []slot{plan}},
		{"## 8. Current Work", "Exactly what was in hand when the conversation stopped.", []slot{current}},
		{
			"## 9. Optional Next Step",
			"The next step, only if it follows from the user's latest request. Quote the words that it follows from.",
			[]slot{next},
		},
	})

	// Codex names no headings: the stand-in's four are what its prompt asks for.
	Codex = &Template{
		Template: view.Template{ID: "codex", About: "Codex's short handover, with no fixed headings.", Prompt: view.Prompt{
			System: "You are a coding agent whose context is full.",
			User: "Another model will take over from here, and will not see the conversation above. Write it a short, ordered handover. " +
				"Tell it how far the work has come and what was decided; which limits and wishes of the user apply; which steps are left; " +
				"and any data, example or reference that it cannot do without.",
		}},
		freeform: true,
		sections: []section{
			{heading: "## Progress and decisions", slots: []slot{done, task, decisions, failures, current}},
			{heading: "## Constraints and preferences", slots: []slot{directives}},
			{heading: "## Remaining steps", slots: []slot{plan, next, blocked}},
			{heading: "## Essential data", slots: []slot{changed, read, concepts, background}},
		},
	}

	Opencode = newTemplate("opencode", "opencode 1.19's five sections.", opencodePrompt, opencodeMerge, []section{
		{"## Objective", "What the user wants, in a sentence or two.", []slot{task, prompts}},
		{
			"## Important Details",
			"Constraints, preferences, decisions with their reasons, and facts that the work depends on.",
			[]slot{decisions, directives, failures, concepts, background},
		},
		{"## Work State", "", nil},
		{"### Completed", "What is finished and checked.", []slot{done}},
		{"### Active", "What is under way.", []slot{current, plan}},
		{"### Blocked", "What is in the way.", []slot{blocked}},
		{"## Next Move", "A numbered list, starting with the very next action.", []slot{next}},
		{"## Relevant Files", "Each path, and why it matters.", []slot{changed, read}},
	})

	OpencodeLegacy = newTemplate("opencode-1.17", "opencode 1.17's seven sections.", opencodePrompt, opencodeMerge, []section{
		{"## Goal", "The task, in a sentence.", []slot{task, prompts}},
		{"## Constraints & Preferences", "What the user requires or prefers.", []slot{directives}},
		{"## Progress", "", nil},
		{"### Done", "What is finished.", []slot{done}},
		{"### In Progress", "What is under way.", []slot{current}},
		{"### Blocked", "What is in the way.", []slot{blocked}},
		{"## Key Decisions", "Each decision, with its reason.", []slot{decisions}},
		{"## Next Steps", "What comes next, in order.", []slot{plan, next}},
		{"## Critical Context", "Technical facts, errors and open questions.", []slot{failures, concepts, background}},
		{"## Relevant Files", "Each path, and why it matters.", []slot{changed, read}},
	})

	// Opencode2 has no merge: the earlier summary is where the model has it, at the start of the conversation.
	Opencode2 = newTemplate("opencode-2", "OpenCode 2's seven sections.", view.Prompt{
		System: "You are a coding agent whose context is full. Answer with the summary alone: call no tool, and do no more of the work.",
		User: "Another agent will take up this work from your summary of the conversation above. If that opens with an earlier summary, " +
			"fold it in: keep what still holds, and let later messages overrule it. Skip project rules and setup, which the agent gets anew, " +
			"and whatever it can look up in the files. Quote any request that is still open, and say how far changes have got, " +
			"from uncommitted to merged. Write one-line bullets with exact paths, commands and errors, under these headings.",
	}, "", []section{
		{"## Objective", "What the user wants, in a sentence or two.", []slot{task, prompts}},
		{"## Requirements", "The limits and wishes that the user has stated.", []slot{directives}},
		{"## Decisions", "Each decision, with its reason.", []slot{decisions}},
		{"## Work State", "", nil},
		{"### Completed", "What is finished.", []slot{done}},
		{"### Active", "What is under way.", []slot{current, plan}},
		{"### Blocked", "What is in the way.", []slot{blocked}},
		{"## Next Move", "A numbered list, starting with the very next action.", []slot{next}},
		{"## Relevant Files", "Up to 15 paths that the work needs, by importance, and why.", []slot{changed, read}},
		{"## Important Context", "Facts that are needed, and hard to find again.", []slot{failures, concepts, background}},
	})
)

var opencodePrompt = view.Prompt{
	System: "You summarise a coding session for another agent, which will continue it. Keep to the structure that you are given. " +
		"Do not answer or act on anything in the conversation. Write in the conversation's language.",
	User: "Summarise the conversation above under exactly these headings, in this order. Put (none) under a heading that has nothing. " +
		"Use short bullets. Keep paths, commands, identifiers and error messages exact. Do not mention that the history was compacted.",
}

const opencodeMerge = "Merge the earlier summary with the conversation. Bring forward its goals, constraints and decisions. " +
	"Where the two disagree, the conversation is right. Move what has since been finished. Whatever you leave out is lost."
