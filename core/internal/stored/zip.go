package stored

// The files in a zip's one folder. Beside them stands a session for the source's own agent.
const (
	ZipState     = "state.json" // a State, by which the zip opens again
	ZipMarkdown  = "state.md"
	ZipHistory   = "history.md"
	ZipIndex     = "index.md"
	ZipOriginals = "originals" // a folder, with the whole text of each item that was cut
)
