package provider

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"carryover/core/transcript"
	"carryover/core/wiretest"
)

func user(blocks ...string) string {
	return `"type":"user","message":{"role":"user","content":[` + strings.Join(blocks, ",") + `]}`
}

func call(id, name, input string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, name, input)
}

func result(id, content string) string {
	return fmt.Sprintf(`{"type":"tool_result","tool_use_id":%q,"content":%s}`, id, content)
}

func image(mime, data string) string {
	return `{"type":"image","source":{"type":"base64","media_type":"` + mime + `","data":"` + data + `"}}`
}

func png(width int) string        { return image("image/png", wiretest.Image("png", width)) }
func document(data string) string { return image("application/pdf", data) }
func encoded(data string) string  { return base64.StdEncoding.EncodeToString([]byte(data)) }

func pdfOf(pages int) string {
	return document(encoded(fmt.Sprintf("%%PDF-1.4\n<</Type/Outlines/Count 900>><</Count %d/Type /Pages>>\n%%%%EOF", pages)))
}

// padded is a PNG with so many bytes after its end, which decoders ignore.
func padded(size int) string {
	data, _ := base64.StdEncoding.DecodeString(wiretest.Image("png", 8))
	return image("image/png", encoded(string(data)+strings.Repeat("\x00", size)))
}

func times(n int, block string) []string { return slices.Repeat([]string{block}, n) }

func described(faults []Fault) string {
	var said []string
	for _, f := range faults {
		said = append(said, fmt.Sprintf("%d: %s", f.Item.Line, f.Cause))
	}
	return strings.Join(said, "; ")
}

func at(cause Cause, lines ...int) string {
	var faults []Fault
	for _, line := range lines {
		faults = append(faults, Fault{Item: &transcript.Item{Line: line}, Cause: cause})
	}
	return described(faults)
}

func TestEachRuleFindsItsFaultAndMendsIt(t *testing.T) {
	ls, listed := reply(call("a", "Bash", "{}")), user(result("a", `"x"`))
	withInput := func(input string) []string { return []string{prompt, reply(call("a", "Bash", input)), listed} }
	withID := func(id string) []string {
		return []string{prompt, reply(call(id, "Bash", "{}")), user(result(id, `"x"`))}
	}
	sent := func(blocks ...string) []string { return []string{user(blocks...)} }
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write([]byte("<</Type/Pages/Count 120>>"))
	_ = w.Close()
	flipped, _ := base64.StdEncoding.DecodeString(wiretest.Image("png", 80))
	flipped[len(flipped)-20]++
	long, ones := strings.Repeat("k", 257), slices.Repeat([]int{1}, 26)

	for name, c := range map[string]struct {
		api         API
		rows        []string
		want, sends string
	}{
		"a sound history":       {Any, []string{user(png(8000), pdfOf(100)), ls, listed, reply(text)}, "", ""},
		"a call with no result": {Chat, []string{prompt, ls, prompt}, at(MissingResult, 2), "No result was recorded for this call.]|go on"},
		"a result with no call": {Chat, []string{prompt, listed}, at(MissingCall, 2), "not in the transcript]\nx"},
		"an id used twice":      {Chat, []string{prompt, ls, listed, ls, listed}, at(RepeatedID, 4), ""},
		"an id with a colon":    {Anthropic, withID("functions.Bash:0"), at(InvalidID, 2), ""},
		"a long id, for Chat":   {Chat, withID(long[:41]), at(InvalidID, 2), ""},
		"the same, for another": {Responses, withID(long[:41]), "", ""},
		"a command as the name": {Anthropic, []string{prompt, reply(call("a", "ls -l", "{}")), listed}, at(InvalidName, 2), ""},
		"a long key, deep down": {Responses, withInput(`{"a":[{"` + long + `":1}],"b":2}`), at(LongKey, 2), `too long]":1}],"b":2}`},
		"long arguments":        {Responses, withInput(`{"a":"` + strings.Repeat("k", 1<<20) + `"}`), at(LongInput, 2), "Left out"},
		"a long value":          {Responses, withInput(`{"a":"` + long + `\":"}`), "", ""},
		"two first halves":      {Chat, withInput(`{"a":"\ud83d\ud83d\ude00"}`), at(Surrogate, 2), "\"\uFFFD😀\""},
		"a second half":         {Chat, withInput(`{"a":"\ude00"}`), at(Surrogate, 2), "\"\uFFFD\""},
		"an escaped backslash":  {Chat, withInput(`{"a":"\\ud83d"}`), "", ""},
		"a blank reply":         {Anthropic, []string{prompt, reply(`{"type":"text","text":" \n"}`)}, at(Blank, 2), ""},
		"an error with no text": {Anthropic, []string{prompt, ls, user(result("a", `"","is_error":true`))}, at(Blank, 3), "gave no message"},
		"a JPEG declared a PNG": {Chat, sent(image("image/png", wiretest.Image("jpeg", 8))), at(WrongType, 1), ""},
		"an SVG":                {Chat, sent(image("image/svg+xml", encoded("<svg/>"))), at(Unsupported, 1), "[Attached image/svg+xml"},
		"a web page as a PNG":   {Chat, sent(image("image/png", encoded("<html>"))), at(DamagedImage, 1), "Left out"},
		"a PNG cut short":       {Chat, sent(image("image/png", wiretest.CutShort(wiretest.Image("png", 80)))), at(DamagedImage, 1), ""},
		"a PNG with a bad byte": {Chat, sent(image("image/png", encoded(string(flipped)))), at(DamagedImage, 1), ""},
		"a JPEG cut short":      {Chat, sent(image("image/jpeg", wiretest.CutShort(wiretest.Image("jpeg", 800)))), at(DamagedImage, 1), ""},
		"a still GIF":           {Chat, sent(image("image/gif", wiretest.Image("gif", 8))), "", ""},
		"an animated GIF":       {Chat, sent(image("image/gif", wiretest.Image("animated gif", 8))), at(Unsupported, 1), ""},
		"a wide image":          {Anthropic, sent(png(8001)), at(WideImage, 1), ""},
		"a heavy image":         {Anthropic, sent(padded(4 << 20)), at(HeavyImage, 1), ""},
		"20 large images":       {Anthropic, sent(times(20, png(2001))...), "", ""},
		"22 large images":       {Anthropic, sent(times(22, png(2001))...), at(CrowdedImage, ones[:7]...), ""},
		"1 large among many":    {Anthropic, []string{user(times(30, png(8))...), user(png(2001))}, at(CrowdedImage, 2), ""},
		"101 images":            {Anthropic, []string{user(times(26, png(8))...), user(times(75, png(8))...)}, at(ManyImages, ones...), ""},
		"33 MB of images":       {Anthropic, []string{user(times(7, padded(3e6))...), user(padded(3.5e6))}, at(TooLarge, 1, 1, 2), ""},
		"a locked PDF":          {Anthropic, sent(document(wiretest.PDF("/Encrypt 4 0 R"))), at(LockedPDF, 1), "password"},
		"a PDF cut short":       {Anthropic, sent(document(wiretest.CutShort(wiretest.PDF("")))), at(DamagedPDF, 1), ""},
		"two PDFs of 60 pages":  {Anthropic, []string{user(pdfOf(60)), user(pdfOf(60))}, at(ManyPages, 1), ""},
		"a compressed page tree": {
			Anthropic, sent(document(encoded("%PDF-1.5\n<</Type/ObjStm>>stream\n" + packed.String() + "\n%%EOF"))), at(ManyPages, 1), "",
		},
	} {
		source := session(c.rows...)
		in := mustRead(t, source)
		context := in.Context(in.End())
		faults := Check(c.api, context)
		mended := Mend(context, faults)
		var texts []string
		for _, e := range mended {
			texts = append(texts, e.Text)
		}
		if got, sends := described(faults), strings.Join(texts, "|"); got != c.want || !strings.Contains(sends, c.sends) {
			t.Errorf("%s: got %q, want %q, and %q in %.500q", name, got, c.want, c.sends, sends)
		}
		if left := Check(c.api, mended); len(left) > 0 {
			t.Errorf("%s: the mend leaves %s", name, described(left))
		}
		if !reflect.DeepEqual(in, mustRead(t, source)) {
			t.Errorf("%s: the mend changed the transcript", name)
		}
	}
}

func TestALateResultMovesUpToItsCall(t *testing.T) {
	in := mustRead(t, session(prompt, reply(call("a", "Bash", "{}")), user(result("a", `[`+png(8)+`]`)), prompt))
	sound := in.Context(in.End())
	late := slices.Concat(sound[:2], sound[4:], sound[2:4])
	faults := Check(Chat, late)
	if got := described(faults); got != at(LateResult, 3) || !slices.Equal(Mend(late, faults), sound) {
		t.Errorf("got %q, mended to %v", got, Mend(late, faults))
	}
}

func TestTheErrorShowsWhichItemIsToBlame(t *testing.T) {
	const unreadable = "Could not process image"
	shot, said := user(png(8)), reply(text)
	used := func(id string) []string { return []string{reply(call(id, "Bash", "{}")), user(result(id, `"x"`))} }
	twoCalls := slices.Concat([]string{prompt}, used("toolu_1"), used("toolu_12"))
	for name, c := range map[string]struct {
		rows        []string
		error, want string
		images      int // that can still be sent
	}{
		"the image that is new":       {[]string{shot, said, shot}, unreadable, at(DamagedImage, 3), 1},
		"the one that is damaged":     {[]string{user(png(8), image("image/png", "AAAA"))}, unreadable, at(DamagedImage, 1), 1},
		"the one that it points to":   {[]string{shot, said, shot}, "messages.0.content.0.image: " + unreadable, at(DamagedImage, 1), 1},
		"the rule behind a vague one": {[]string{shot, said, user(png(9000))}, "Image was too large.", at(WideImage, 3), 1},
		"a platform's lower count": {
			[]string{shot, said, user(times(20, png(8))...)}, "too many images and documents: 21 + 0 > 20", at(ManyImages, 1, 3, 3, 3, 3, 3), 15,
		},
		"a platform's lower size":   {[]string{user(padded(3e6)), shot}, "image exceeds 3.75 MB maximum", at(HeavyImage, 1), 1},
		"a gateway's own size":      {[]string{user(padded(9000)), shot}, "Request Entity Too Large", at(TooLarge, 1), 1},
		"a model with no vision":    {[]string{shot, said, shot}, "No endpoints found that support image input", at(NoImages, 1, 3), 0},
		"the PDF that is new":       {[]string{user(pdfOf(1)), said, user(pdfOf(1))}, "The PDF specified was not valid.", at(DamagedPDF, 3), 1},
		"the call that it names":    {twoCalls, missing + "toolu_12.", at(MissingResult, 4), 0},
		"no call, if it names none": {twoCalls, "due to tool use concurrency issues", "", 0},
		"all signed thinking":       {[]string{prompt, reply(signed, text), prompt}, badSignature, at(ThinkingAltered, 2), 0},
		"a call without reasoning":  {twoCalls, "reasoning_content is missing in assistant tool call message", at(MissingReasoning, 4), 0},
		"a turn with no thinking":   {twoCalls, "Expected `thinking`, but found `tool_use`.", at(MissingReasoning, 4), 0},
		"an unknown error":          {[]string{user(`{"type":"text","text":"\ud83d"}`)}, "Invalid body.", at(Surrogate, 1), 0},
		"an image in an error": {
			[]string{prompt, reply(call("a", "Bash", "{}")), user(result("a", "["+png(8)+`],"is_error":true`))},
			"all content must be type `text` if `is_error` is true", at(FailedMedia, 3), 1,
		},
		"a blank part of a result": {
			[]string{prompt, reply(call("a", "Bash", `{"text":""}`)), user(result("a", `[{"type":"text","text":""}]`))},
			"cache_control cannot be set for empty text blocks", at(Blank, 3), 0,
		},
		"input that is no object": {
			[]string{prompt, reply(call("a", "Bash", `"ls"`)), user(result("a", `"x"`))},
			"tool_use.input: Input should be a valid dictionary", at(InvalidInput, 2), 0,
		},
	} {
		in := mustRead(t, session(append(slices.Clone(c.rows), apiError(c.error))...))
		sendable, _ := Sendable(Anthropic, in, in.End(), in.Context(in.End()))
		images := slices.DeleteFunc(sendable, func(e transcript.Entry) bool { return e.Item.Kind != transcript.Media || e.Text != "" })
		if got := described(Blame(in, in.End())); got != c.want || len(images) != c.images {
			t.Errorf("%s: got %q with %d attachments left, want %q with %d", name, got, len(images), c.want, c.images)
		}
	}
}

const missing = "`tool_use` ids were found without `tool_result` blocks immediately after: "
