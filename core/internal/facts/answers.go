package facts

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/facts/report"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// forever is the life of a fact that time does not end.
const forever = math.MaxInt32

// questionTools are those of Claude Code, Codex, opencode and Gemini CLI that put questions to the user.
var questionTools = []string{"AskUserQuestion", "request_user_input", "question", "ask_user"}

// readAnswers keeps a choice. Leave to go on ends with the work that it allowed.
func readAnswers(x *exchange) func() {
	const choice, leave, terse, brief = 0.8, 0.3, 4, 240
	open := pending{exchange: x, kind: view.AnswerFact}
	add := func(reply report.Reply) {
		f, life := Fact{Author: User, Text: reply.Text(), Quote: reply.Words, Weight: leave}, 0
		if len(reply.Picked) > 0 {
			f.Quote = reply.Picked[0].Title()
		}
		if reply.Choice {
			f.Weight, life = choice, forever
			open.endIf(func(e *entry) bool {
				return strings.HasPrefix(e.Text, reply.Question+" → ") && len(reply.Picked) == 0
			})
		}
		open.add(x.item, f, life)
	}
	return func() {
		switch open.age(); {
		case x.isNotes:
			for _, text := range x.noted(notes.Answers, "") {
				open.add(x.item, Fact{Author: User, Text: text, Quote: text, Weight: choice}, forever)
			}
		case x.asks:
			for _, reply := range x.replies {
				if reply.Question != "" {
					add(reply)
				}
			}
		case x.item.Kind == transcript.Result && !x.item.Failed && slices.Contains(questionTools, x.item.Tool.Name):
			if call := x.calls[x.item.Tool]; call != nil {
				for _, reply := range toolReplies(call.Text, x.item.Text) {
					add(reply)
				}
			}
		case x.closer != nil:
			// In any language, a word or two on which the agent then does nothing is a "no", or a "yes" that is still to be acted on.
			idle := !x.called && len(x.report.Asks) == 0 && len(x.report.Text) <= brief
			if idle && len(x.replies) == 1 && len(prose.Words(x.typed)) <= terse {
				for _, e := range open.entries {
					if e.life == 0 {
						e.Fact, e.life = x.revise(x.item, e.Fact, func(f *Fact) { f.Weight = Likely }), 10
					}
				}
			}
			open.endIf(func(e *entry) bool { return e.life == 0 })
		}
	}
}

// toolReplies pairs the questions of a call with the answers in its result.
func toolReplies(input, result string) (replies []report.Reply) {
	const most = 16
	questions := gjson.Get(input, "questions").Array()
	questions = questions[:min(len(questions), most)]
	for i, question := range questions {
		asked := question.Get("question").Str
		answer := quotedAnswer(result, asked, questions)
		if gjson.Valid(result) { // Codex answers by id, and Gemini CLI by place
			answers := gjson.Get(result, "answers").Map()
			var parts []string
			for _, part := range slices.Concat(answers[question.Get("id").Str].Get("answers").Array(), answers[strconv.Itoa(i)].Array()) {
				parts = append(parts, strings.TrimPrefix(part.Str, "user_note: "))
			}
			answer = strings.Join(parts, "; ")
		}
		if answer == "" || answer == "Unanswered" {
			continue
		}
		reply := report.Reply{Question: clip.Line(asked, 300), Words: answer, Choice: true}
		for _, option := range question.Get("options").Array() {
			if label, about := option.Get("label").Str, option.Get("description").Str; label == answer && about != "" {
				reply.About = about
			}
		}
		replies = append(replies, reply)
	}
	return replies
}

// quotedAnswer reads one of `"question"="answer", …`, in which a quote is not escaped.
func quotedAnswer(result, asked string, questions []gjson.Result) string {
	_, answer, _ := strings.Cut(result, `"`+asked+`"="`)
	for _, other := range questions {
		answer, _, _ = strings.Cut(answer, `, "`+other.Get("question").Str+`"=`)
	}
	answer, _, _ = strings.Cut(answer, ". You can now continue")
	answer, notes, _ := strings.Cut(answer, " user notes: ")
	answer, _, _ = strings.Cut(answer, " selected preview:")
	if end := strings.LastIndexByte(answer, '"'); end >= 0 {
		answer = answer[:end]
	}
	if notes != "" {
		answer += "; " + notes
	}
	return answer
}

// suggestions numbers the options that Cline offers with a question, as a list to follow it.
func suggestions(call *transcript.Item) string {
	var list strings.Builder
	for i, option := range gjson.Parse(gjson.Get(call.Text, "options").String()).Array() {
		list.WriteString("\n" + strconv.Itoa(i+1) + ". " + clip.Line(option.Str, 200))
	}
	return list.String()
}
