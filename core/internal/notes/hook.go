package notes

import (
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// The tags around the reminder that our hook adds after a compaction. Unlike the notes, it is never read back.
const (
	ReminderStart = "<carryover-reminder>"
	ReminderEnd   = "</carryover-reminder>"
)

// IsReminder reports whether an item is that reminder, in whatever its agent has put around it.
func IsReminder(item *transcript.Item) bool {
	const wrapping = 200
	return (item.Kind == transcript.Injected || item.Kind == transcript.System) &&
		strings.Contains(clip.Head(item.Text, wrapping), ReminderStart)
}
