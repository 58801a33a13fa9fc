package view

// Continuation asks for a new session of an agent's, to take the place of an open one.
type Continuation struct {
	Export     // its Format is an agent's
	Budget int // if it is set, the session is compacted to so many tokens

	// Origin is the path or the id by which the open session can be found again. The new one records it.
	Origin string
	// Recall is a line that tells the agent how to look things up there.
	Recall string
	// Directory is the project's folder, where that is not the transcript's own.
	Directory string
}

// Continued is that session.
type Continued struct {
	File
	Done string // a sentence on what was done to the old one, and why
}
