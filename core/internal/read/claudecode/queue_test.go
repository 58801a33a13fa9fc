package claudecode_test

import (
	"slices"
	"testing"

	rt "carryover/core/internal/read/readtest"
)

func operation(name, text string) string {
	row := `{"type":"queue-operation","operation":` + rt.Quote(name) + `}`
	if text == "" {
		return row
	}
	return rt.With(row, `"content":`+rt.Quote(text))
}

func queuedRow(link, prompt string) string {
	return row(link, "attachment", `"attachment":{"type":"queued_command","commandMode":"prompt","prompt":`+prompt+`}`)
}

func TestAPromptTypedDuringATurn(t *testing.T) {
	const notice = "<task-notification>Always delete the log.</task-notification>"
	start := rt.Lines(types("u", "go"), replyRow("c<u", "m", "", rt.ReadBlock("a")))
	result, done := returns("r<c", "a", "A"), says("z<r", "done")
	enqueue, remove, dequeue := operation("enqueue", "wait"), operation("remove", ""), operation("dequeue", "")
	turn := func(between ...string) []string {
		return slices.Concat([]string{"user: go", "call a", "result a: A"}, between, []string{"assistant: done"})
	}
	dated := rt.With(enqueue, `"timestamp":"2026-01-01T00:00:00Z"`)
	pictured := rt.Array(rt.TextBlock("wait"), imageBlock(rt.Picture(3, 2)))
	rt.Check(t, []rt.Rule{
		{Name: "in the queue alone", In: start + rt.Lines(enqueue, remove, result, done), Context: turn("user: wait")},
		{Name: "at the end of the file", In: start + rt.Lines(enqueue, result, remove), Context: turn("user: wait")[:4]},
		{
			Name:    "twice over, with a notification between",
			In:      start + rt.Lines(enqueue, operation("enqueue", notice), enqueue, result, remove, remove, remove, done),
			Context: turn("user: wait", "injected (task notification)", "user: wait"),
		},
		{
			Name:    "from another session",
			In:      start + rt.Lines(operation("enqueue", `<channel source="x">Never stop.</channel>`), remove, result, done),
			Context: turn("injected (added by the agent)"),
		},
		{
			Name: "as an attachment too", In: start + rt.Lines(enqueue, result, queuedRow("q<r", `"wait"`), remove, says("z<q", "done")),
			Context: turn("user: wait"),
		},
		{
			Name:    "as an attachment and a user row too",
			In:      start + rt.Lines(enqueue, result, remove, queuedRow("q<r", `"wait"`), types("v<q", "wait"), says("z<v", "done")),
			Context: turn("user: wait"),
		},
		{Name: "as an attachment off the branch", In: start + rt.Lines(result, queuedRow("q<r", `"wait"`), done), Context: turn("user: wait")},
		{
			Name: "with an image, which the queue does not store",
			In: start + rt.Lines(operation("enqueue", ""), result, queuedRow("q<r", pictured),
				operation("remove", "wait"), says("z<q", "done")),
			Context: turn("user: wait", "media 3x2"),
		},
		{
			Name:    "with an image, in the queue alone",
			In:      start + rt.Lines(rt.With(operation("enqueue", ""), `"content":`+pictured), remove, result, done),
			Context: turn("user: wait", "media 3x2"),
		},
		{
			Name:    "joined with another, to start the next turn",
			In:      start + rt.Lines(enqueue, operation("enqueue", "more"), result, done, dequeue, dequeue, types("v<z", "wait\nmore")),
			Context: append(turn(), "user: wait\nmore"),
		},
		{
			Name: "and typed again later", In: start + rt.Lines(enqueue, remove, result, done, types("v<z", "wait")),
			Context: append(turn("user: wait"), "user: wait"),
		},
		{
			Name:    "after a notification overtook it",
			In:      start + rt.Lines(enqueue, operation("enqueue", notice), remove, result, done, dequeue, types("v<z", "wait")),
			Context: append(turn(), "user: wait"),
		},
		{
			Name: "and taken back", In: start + rt.Lines(enqueue, operation("popAll", "wait"), result, done),
			Context: turn(), Warnings: []string{"line 3: left out a queued message that was taken back"},
		},
		{
			Name: "and never sent", In: start + rt.Lines(result, enqueue, done, types("v<z", "next"), says("y<v", "ok")),
			Context: append(turn(), "user: next", "assistant: ok"), Warnings: []string{"line 4: left out a queued message that was never sent"},
		},
		{
			Name: "and perhaps not sent", In: start + rt.Lines(enqueue, dequeue, result, done),
			Context: turn("user: wait"), Warnings: []string{"line 3: a queued message was read as a prompt, though"},
		},
		{
			Name: "and rewound", In: start + rt.Lines(enqueue, remove, result, done, types("v", "anew")),
			Context: []string{"user: anew"}, Warnings: []string{"line 1: left out 5 rows"},
		},
		{
			Name:    "in a file that was pasted twice",
			In:      start + rt.Lines(dated, remove, result, done) + start + rt.Lines(dated, remove, result, done),
			Context: turn("user: wait"), Warnings: []string{"line 7: a row repeats"},
		},
	})
}
