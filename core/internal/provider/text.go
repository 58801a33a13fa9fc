package provider

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"carryover/core/transcript"
)

const replacesHalf, removesBlock = "puts the replacement character in its place", "removes the block"

// texts checks that each text is well formed, and neither blank nor too long.
func (api API) texts(context []transcript.Entry) []Fault {
	var faults []Fault
	for i, e := range context {
		item := e.Item
		isJSON := item.Kind == transcript.Call && isObject(e.Text)
		if !utf8.ValidString(e.Text) || isJSON && loneSurrogate(e.Text) >= 0 {
			faults = append(faults, Fault{Item: item, Cause: Surrogate, Remedy: replacesHalf, edit: rewrite(func(text string) string {
				if isJSON {
					text = withoutLoneSurrogates(text)
				}
				return strings.ToValidUTF8(text, "\uFFFD")
			})})
		}
		if api.longestText > 0 && len(e.Text) > api.longestText && item.Kind != transcript.Call {
			faults = append(faults, longText(e, api.longestText))
		}
		if !api.refusesBlanks || strings.TrimSpace(e.Text) != "" {
			continue
		}
		// An empty prompt or result stands ahead of the attachments that it consists of.
		hasMedia := i+1 < len(context) && context[i+1].Item.Kind == transcript.Media && context[i+1].Item.Message == item.Message
		switch {
		case hasMedia && item.Kind != transcript.Assistant:
		case item.Kind == transcript.Result && item.Failed:
			faults = append(faults, Fault{
				Item: item, Cause: Blank, Detail: "an error with no text", Remedy: "gives the result a text",
				edit: func(e *transcript.Entry) { e.Text = "[The tool failed, and gave no message.]" },
			})
		case item.Kind == transcript.User || item.Kind == transcript.Assistant:
			faults = append(faults, Fault{Item: item, Cause: Blank, Remedy: removesBlock, drop: true})
		}
	}
	return faults
}

func longText(e transcript.Entry, limit int) Fault {
	const marker = "\n[The rest was left out: the text was too long for the provider.]"
	return Fault{
		Item: e.Item, Cause: LongText, Detail: over(len(e.Text), limit, "bytes"), Remedy: "cuts the text to the limit",
		edit: rewrite(func(text string) string {
			// Whole words only, since half a credential would escape masking.
			text = text[:min(len(text), max(0, limit-len(marker)))]
			return text[:strings.LastIndexAny(text, " \t\n")+1] + marker
		}),
	}
}

const escapeLength = len(`\ud800`)

// loneSurrogate is the index in JSON of the first escape that is half of a pair without the other, or -1.
func loneSurrogate(json string) int {
	for at := 0; at < len(json); at += 2 {
		skipped := strings.IndexByte(json[at:], '\\')
		if skipped < 0 {
			break
		}
		at += skipped
		if first := escapedUnit(json[at:]); utf16.IsSurrogate(first) {
			if utf16.DecodeRune(first, escapedUnit(json[at+escapeLength:])) == utf8.RuneError {
				return at
			}
			at += escapeLength
		}
	}
	return -1
}

func escapedUnit(json string) rune {
	if len(json) < escapeLength || json[:2] != `\u` {
		return 0
	}
	unit, _ := strconv.ParseUint(json[2:escapeLength], 16, 16) // 0 if it is no escape
	return rune(unit)
}

func withoutLoneSurrogates(json string) string {
	var out strings.Builder
	for at := loneSurrogate(json); at >= 0; at = loneSurrogate(json) {
		out.WriteString(json[:at] + "\uFFFD")
		json = json[at+escapeLength:]
	}
	return out.String() + json
}
