package provider

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/transcript"
)

// afresh is the remedy for what lies only in the stored record, which no export copies.
const afresh = "writes the item afresh"

var blankBlock = regexp.MustCompile(`"text": ?"(?:\s|\\[nrt])*"`)

// stored finds in the file's own records what reading has smoothed over, at most once for a line.
func stored(cause Cause, context []transcript.Entry, known []Fault) []Fault {
	if cause != Surrogate && cause != Blank {
		return nil
	}
	done := map[int]bool{}
	for _, f := range known {
		done[f.Item.Line] = done[f.Item.Line] || f.Cause == cause
	}
	var faults []Fault
	for _, e := range context {
		switch item := e.Item; {
		case done[item.Line]:
		case cause == Surrogate && strings.ContainsRune(e.Text, '\uFFFD') && loneSurrogate(item.Source) >= 0:
			faults, done[item.Line] = append(faults, Fault{Item: item, Cause: cause, Remedy: replacesHalf}), true
		case cause == Blank && item.Kind != transcript.Thinking && item.Kind != transcript.Call && blankBlock.MatchString(item.Source):
			faults, done[item.Line] = append(faults, Fault{Item: item, Cause: cause, Remedy: removesBlock}), true
		}
	}
	return faults
}

// suspects lists the items of the kind that an error is about, though they break no rule that can be checked here.
func suspects(cause Cause, context []transcript.Entry) []Fault {
	unanswered := map[*transcript.Tool]bool{} // of the provider's own tools
	reasoned := map[int]bool{}
	for _, e := range context {
		if e.Item.Kind == transcript.Thinking {
			reasoned[e.Item.Request] = true
		}
		if tool := e.Item.Tool; tool != nil && tool.Hosted {
			unanswered[tool] = e.Item.Kind == transcript.Call
		}
	}
	var faults []Fault
	for _, e := range context {
		if cause == MissingReasoning && e.Item.Kind == transcript.Call && !reasoned[e.Item.Request] {
			faults = append(faults, Fault{Item: e.Item, Cause: cause, Remedy: afresh})
		} else if f := suspect(cause, e, unanswered); f.Remedy != "" {
			f.Item, f.Cause, f.revealed = e.Item, cause, true
			faults = append(faults, f)
		}
	}
	return faults
}

// suspect is the mend of an entry that could have such a cause, or else zero.
func suspect(cause Cause, e transcript.Entry, unanswered map[*transcript.Tool]bool) Fault {
	item := e.Item
	switch item.Kind {
	case transcript.Media:
		isPDF := item.Attachment.Type == pdfType
		if e.Text == "" && (isPDF && cause.IsLike(DamagedPDF) || !isPDF && (cause.IsLike(DamagedImage) || cause == NoImages) ||
			cause == Unsupported) {
			return leaveOut(item, cause, "")
		}
	case transcript.Thinking:
		hasContent := gjson.Get(item.Source, "payload.content.0").Exists()
		isEncrypted := item.Sealed > 0 || strings.Contains(item.Source, "reasoningEncryptedContent") // opencode's field
		if cause.IsThinking() || cause == StoredID || cause == LoneReasoning || cause == Encrypted && isEncrypted ||
			cause == ForeignReasoning && (hasContent || !gjson.Get(item.Source, "payload").Exists()) {
			return dropReasoning(item, cause, "")
		}
	case transcript.Opaque:
		if cause == Encrypted {
			return Fault{Remedy: "puts a marker in the summary's place", edit: func(e *transcript.Entry) {
				marker := editItem(e)
				marker.Kind, marker.Sealed = transcript.Injected, 0
				e.Text = "[Earlier work was summarised here, in an encrypted form that the provider no longer accepts.]"
			}}
		}
	case transcript.Call:
		if cause == LongInput {
			return longInput(item, "")
		}
		if cause == InvalidInput && (!isObject(e.Text) || !gjson.Valid(e.Text)) && !strings.Contains(item.Source, "custom_tool_call") {
			return Fault{Remedy: "wraps the arguments in an object", edit: rewrite(func(input string) string {
				return `{"input":` + string(gjson.AppendJSONString(nil, input)) + `}`
			})}
		}
		if cause.IsLike(MissingResult) || cause == InvalidID || cause == HostedResult && unanswered[item.Tool] {
			return Fault{Remedy: "writes the call afresh, with its result straight after it"}
		}
	case transcript.Result:
		return suspectResult(cause, e)
	}
	if cause == StoredID || cause == Encrypted && item.Sealed > 0 {
		return Fault{Remedy: afresh}
	}
	return Fault{}
}

func suspectResult(cause Cause, e transcript.Entry) Fault {
	switch item := e.Item; {
	case cause == HostedResult && item.Tool.Hosted:
		return Fault{
			Remedy: "puts a marker in the result's place, with any text that can be read",
			edit: rewrite(func(text string) string {
				return strings.TrimSpace("[The provider refused this result as it was stored, so only its plain text is kept.]\n" + text)
			}),
		}
	case cause == Blank && strings.TrimSpace(e.Text) == "": // Bedrock refuses what Anthropic's own API takes
		return Fault{Remedy: "gives the result a text", edit: func(e *transcript.Entry) { e.Text = "[The tool gave no text.]" }}
	case cause == FailedMedia && item.Failed && strings.Contains(item.Source, `"source"`):
		return Fault{Remedy: "takes the mark off the result"}
	case cause == LongText && item.Full != "":
		return Fault{Remedy: "cuts the result as its agent does"}
	case cause == UnknownTool && strings.Contains(item.Source, "tool_reference"):
		return Fault{Remedy: "keeps only the tool's name, as text"}
	case cause == StoredID || cause == Encrypted && item.Sealed > 0:
		return Fault{Remedy: afresh}
	}
	return Fault{}
}
