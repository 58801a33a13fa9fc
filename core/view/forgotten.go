package view

import (
	"fmt"
	"time"
)

// FactKind says what sort of thing was taken from a transcript.
type FactKind string

// The kinds of fact.
const (
	DirectiveFact  FactKind = "directive"
	CorrectionFact FactKind = "correction"
	GoalFact       FactKind = "goal"
	RequestFact    FactKind = "open request"
	AgreedFact     FactKind = "accepted plan"
	AnswerFact     FactKind = "answer"
	RulesFact      FactKind = "project rules"
	PlanFact       FactKind = "open plan item"
	QuestionFact   FactKind = "open question"
	DeadEndFact    FactKind = "dead end"
	DecisionFact   FactKind = "decision"
	FailureFact    FactKind = "failed command"
	CheckFact      FactKind = "check"
	BranchFact     FactKind = "branch"
	CommitFact     FactKind = "commit"
	ChangedFact    FactKind = "file changed"
	ReadFact       FactKind = "file read"
	NameFact       FactKind = "name used again"
)

// FactKinds lists the kinds, the user's own words first.
var FactKinds = [...]FactKind{
	DirectiveFact, CorrectionFact, GoalFact, RequestFact, AgreedFact, AnswerFact, RulesFact, PlanFact, QuestionFact, DeadEndFact, DecisionFact,
	FailureFact, CheckFact, BranchFact, CommitFact, ChangedFact, ReadFact, NameFact,
}

var factHeadings = map[FactKind]string{
	DirectiveFact:  "Instructions",
	CorrectionFact: "Corrections",
	GoalFact:       "The goal",
	RequestFact:    "Open requests",
	AgreedFact:     "The accepted plan",
	AnswerFact:     "Your answers",
	RulesFact:      "Project rules",
	PlanFact:       "Open plan items",
	QuestionFact:   "Open points",
	DeadEndFact:    "Dead ends",
	DecisionFact:   "Decisions",
	FailureFact:    "Failed commands",
	CheckFact:      "Checks",
	BranchFact:     "The branch",
	CommitFact:     "Commits",
	ChangedFact:    "Files changed",
	ReadFact:       "Files read",
	NameFact:       "Names used again",
}

// Heading names a list of facts of the kind.
func (k FactKind) Heading() string { return factHeadings[k] }

// Verdict says whether a text came through a compaction.
type Verdict string

// The verdicts.
const (
	Verbatim   Verdict = "word for word"
	Close      Verdict = "close"                  // a passage seems to have it in other words
	Deferred   Verdict = "left to the summariser" // it went to the stand-in, which is never scored
	Unknowable Verdict = "unknowable"             // the summary is encrypted or in another language, or it may have ended
	LeftOut    Verdict = "left out"               // the summariser saw it
	NeverSeen  Verdict = "never seen"             // it was removed before any summariser could see it
	InError    Verdict = "only in an error"
	Absent     Verdict = "not in the transcript"
)

// Verdicts lists the verdicts on a text of the transcript, from kept to lost.
var Verdicts = [...]Verdict{Verbatim, Close, Deferred, Unknowable, LeftOut, NeverSeen}

var signs = map[Verdict]string{
	Verbatim: "✓", Close: "≈", Deferred: "…", Unknowable: "?", LeftOut: "✗", NeverSeen: "∅", InError: "!", Absent: "–",
}

// Sign is one character that stands for the verdict.
func (v Verdict) Sign() string { return signs[v] }

// Kept reports whether the text is there in some wording.
func (v Verdict) Kept() bool { return v == Verbatim || v == Close }

// Lost reports whether the text is known to be gone.
func (v Verdict) Lost() bool { return v == LeftOut || v == NeverSeen }

// Judgement is a verdict with its grounds.
type Judgement struct {
	Verdict Verdict `json:"verdict"`
	By      string  `json:"by,omitempty"`      // the step or the recorded compaction responsible
	Earlier bool    `json:"earlier,omitempty"` // that came before the compaction judged
	Why     string  `json:"why,omitempty"`     // the step's own reason
	// Translated is set where it is unknowable because the summary is in another language.
	Translated bool `json:"translated,omitempty"`
	// MayHaveEnded is set where it is gone, and what is unknowable is whether it still held.
	MayHaveEnded bool `json:"may_have_ended,omitempty"`
	// WeakMatch is set where it is unknowable because Passage has too few of its words to tell.
	WeakMatch bool `json:"weak_match,omitempty"`
	// Lacks is the parts that are gone, of a fact whose gist was kept.
	Lacks string `json:"lacks,omitempty"`
	// Passage is the closest text that remains, and Where the item that holds it.
	Passage string `json:"passage,omitempty"`
	Where   *Place `json:"where,omitempty"`
}

// Place is an item, and its line in the file. One that a strategy made has no line.
type Place struct {
	Item   int    `json:"item"`
	Line   int    `json:"line"`
	Label  string `json:"label"`
	Origin string `json:"origin,omitempty"` // where an inherited item is, which has no Line
}

// At is "line 12", the place in another file, or empty.
func (p Place) At() string { return Row{Line: p.Line, Origin: p.Origin}.Place() }

func (p Place) String() string {
	if p.At() == "" {
		return "the " + p.Label
	}
	return "the " + p.Label + " at " + p.At()
}

// Tally counts facts by what can be known of them. From Lost to Lost+Unsure are gone.
type Tally struct {
	Kept   int `json:"kept"`   // word for word, or in other words
	Unsure int `json:"unsure"` // left to the summariser, or unknowable
	Lost   int `json:"lost"`
}

// Count adds one fact.
func (t *Tally) Count(v Verdict) {
	switch {
	case v.Kept():
		t.Kept++
	case v.Lost():
		t.Lost++
	default:
		t.Unsure++
	}
}

// Total is the number of facts counted.
func (t Tally) Total() int { return t.Kept + t.Unsure + t.Lost }

// Range is the number lost, as "4" or "4 to 31".
func (t Tally) Range() string {
	if t.Unsure == 0 {
		return Number(t.Lost)
	}
	return fmt.Sprintf("%s to %s", Number(t.Lost), Number(t.Lost+t.Unsure))
}

// FactRow is a fact, and its fate in each of some compactions. The verdict is
// empty in a recorded one that did not meet it.
type FactRow struct {
	Kind    FactKind    `json:"kind"`
	Text    string      `json:"text"`
	Source  Place       `json:"source"`
	Opening string      `json:"opening"` // its first words, as the source has them
	Fates   []Judgement `json:"fates"`
	// Minor is set on what no score counts: files, names, and whatever is unlikely to change what the agent does.
	Minor bool `json:"minor,omitempty"`
	// Parts counts the facts that a row of Losses or Doubts stands for, if they are several of one list.
	Parts int `json:"parts,omitempty"`
}

// FactTable is the facts that matter at a cut, by kind and the newest first.
type FactTable struct {
	Columns []FactColumn `json:"columns"`
	Rows    []FactRow    `json:"rows"`
}

// FactColumn is a recorded compaction, or a strategy's run.
type FactColumn struct {
	Name     string `json:"name"`
	Strategy string `json:"strategy,omitempty"`
	Line     int    `json:"line,omitempty"` // of a recorded one
	Summary  Author `json:"summary,omitempty"`
	// Tally counts the rows that are not minor. A recorded compaction has its own, of the facts that held then.
	Tally Tally `json:"tally"`
	// Earlier is the part of Tally.Lost that was gone before it began.
	Earlier int `json:"earlier"`
}

// Count adds a row's fate in the column.
func (c *FactColumn) Count(j Judgement) {
	if c.Tally.Count(j.Verdict); j.Earlier && j.Verdict.Lost() {
		c.Earlier++
	}
}

// Forgotten is what a recorded compaction really did.
type Forgotten struct {
	Compaction
	Time   time.Time `json:"time,omitzero"`
	Before int       `json:"before"` // tokens, on the calibrated scale
	After  int       `json:"after"`
	Author Author    `json:"author,omitempty"` // Recorded or Encrypted; empty if results were only cleared
	// Summary is the text that the agent wrote, and SummaryAt its item.
	Summary   string `json:"summary,omitempty"`
	SummaryAt *Place `json:"summary_at,omitempty"`

	Tally Tally     `json:"tally"` // of the facts that were in the context, and are not minor
	Facts []FactRow `json:"facts"` // those that are no longer there word for word, each with one fate, the gravest first
	Needs []Need    `json:"needs"`
	// Reminder is a message that gives the agent all that still holds at the transcript's end and that it
	// may lack there, whichever compaction took it. It is empty if there is nothing of the kind.
	Reminder string `json:"reminder"`
}

// What a Need can be.
const (
	ReadAgain   = "read again"
	FailedAgain = "failed again"
)

// Need is a call that got back what a recorded compaction had dropped.
type Need struct {
	What       string `json:"what"` // ReadAgain or FailedAgain
	Target     string `json:"target"`
	Call       Place  `json:"call"`
	Earlier    Place  `json:"earlier"`    // the result that was dropped
	Compaction int    `json:"compaction"` // its line
	Tokens     int    `json:"tokens"`     // of the part that was a repeat
}

// NeedsTokens is what the needs cost together.
func NeedsTokens(needs []Need) int {
	total := 0
	for _, need := range needs {
		total += need.Tokens
	}
	return total
}

// Lookup answers "Did it keep this?" for one compaction.
type Lookup struct {
	Judgement
	Source *Place `json:"source,omitempty"` // the last item before it that has the text
}

func (j Judgement) gone() bool { return j.Verdict.Lost() || j.MayHaveEnded }

func (j Judgement) doubt() string {
	switch {
	case j.Translated:
		return "The summary is in another language, and may hold it in translation"
	case j.MayHaveEnded:
		return "It is gone, but whether it still held cannot be told"
	case j.WeakMatch:
		return "A passage has some of its words, but too few to tell"
	}
	return "It went into an encrypted summary, which only the provider can read"
}

// Sentence says what a judgement means.
func (j Judgement) Sentence() string {
	said := ""
	switch j.Verdict {
	case Verbatim:
		return "It is there, word for word."
	case InError:
		return "It is only in an API error, which the model is never sent."
	case Absent:
		return "Nothing before this point has that text."
	case Close:
		said = "It is not there word for word, but a passage comes close"
	case Deferred:
		said = "It went to the summariser, and a real one may keep it or not"
	case Unknowable:
		said = j.doubt()
	case LeftOut:
		if said = "It was seen, and left out of the summary"; j.Lacks != "" {
			said = "The summary has its gist, but not “" + j.Lacks + "”"
		}
	case NeverSeen:
		said = "It is gone, and no summariser saw it"
	}
	switch {
	case j.Earlier:
		said += ". That happened earlier, through " + j.By
	case j.By != "":
		said += ". Responsible: " + j.By
	}
	if j.Why != "" {
		said += " (" + j.Why + ")"
	}
	return said + "."
}
