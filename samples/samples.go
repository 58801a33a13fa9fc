// Package samples describes the sample transcripts in this folder.
package samples

// Sample is a transcript offered on the first screen.
type Sample struct {
	File, Agent, Title, About string
	// What it opens with. Left empty, they mean Compare, its own window, and the columns that are there.
	View    string
	Window  int
	Columns []Column
}

// Column is a strategy, with the parameters that differ from its defaults.
type Column struct {
	Strategy string
	Set      map[string]string
}

// All lists the samples.
var All = []Sample{
	{
		File: "claude-code.jsonl", Agent: "Claude Code", Title: "Logged out while active",
		About: "A Go service deletes live sessions. Heavy logs, and a fix that the user rejects.",
	},
	{
		File: "codex.jsonl", Agent: "Codex", Title: "Duplicates in the nightly import",
		About: "A Python loader inflates sales totals. A long pasted log, and a wrong key.",
	},
	{
		File: "opencode.json", Agent: "opencode", Title: "Flaky date-picker tests",
		About: "Time-zone bugs. An earlier summary drops a rule, and the agent then breaks it.",
	},
	{
		File: "chat-bridge.json", Agent: "A chat bridge", Title: "The same reminders, every turn",
		About: "A harness repeats its rules, hints and recent history in each message.",
		View:  "Findings",
	},
	{
		File: "memory-transfer.json", Agent: "Memory transfer", Title: "A handover that remembers its dead ends",
		About:   "Webhooks arrive out of order. Rules and numbered failures outlast a second compaction.",
		Window:  64_000,
		Columns: []Column{{Strategy: "memory-transfer"}, {Strategy: "opencode"}, {Strategy: "claude-code"}},
	},
	{
		File: "overflow.json", Agent: "oh-my-opencode", Title: "Invoices off by a cent",
		About: "A local model's window overflows. The plugin prunes it to fit, with no summary.",
		Columns: []Column{
			{Strategy: "oh-my-opencode", Set: map[string]string{"dcp_for_compaction": "true", "aggressive_truncation": "true"}},
			{Strategy: "opencode"},
			{Strategy: "masking"},
		},
	},
}
