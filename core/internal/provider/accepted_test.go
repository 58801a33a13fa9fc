package provider

import (
	"slices"
	"strings"
	"testing"

	"carryover/core/wiretest"
)

func TestWhatTheModelHasAnsweredIsNoFault(t *testing.T) {
	said := strings.Replace(reply(text), `"model"`, `"usage":{"input_tokens":900},"model"`, 1)
	heavy, restricted := user(padded(4<<20)), user(document(wiretest.PDF("/Encrypt 4 0 R")))
	longName := []string{prompt, reply(call("a", strings.Repeat("n", 70), "{}")), user(result("a", `"x"`))}
	for name, c := range map[string]struct {
		rows []string
		want string
	}{
		"a heavy image":                 {[]string{heavy, said}, ""},
		"a second, yet to be sent":      {[]string{heavy, said, heavy}, ""},
		"one past the highest limit":    {[]string{heavy, said, user(padded(8 << 20))}, at(HeavyImage, 3)},
		"one that was never sent":       {[]string{prompt, said, heavy}, at(HeavyImage, 3)},
		"a reply that was carried over": {[]string{heavy, reply(text)}, at(HeavyImage, 1)},
		"a reply of an earlier model":   {[]string{heavy, strings.Replace(said, "opus", "haiku", 1), prompt, reply(text)}, at(HeavyImage, 1)},
		"one that was refused":          {[]string{heavy, apiError("Image was too large."), prompt, said}, at(HeavyImage, 1)},
		"one that met a rate limit":     {[]string{heavy, apiError("rate_limit_error"), prompt, said}, ""},
		"many images and pages":         {[]string{user(times(101, png(8))...), user(pdfOf(150)), said}, ""},
		"an encrypted PDF, and a next":  {[]string{restricted, said, restricted}, at(LockedPDF, 3)},
		"a long name":                   {slices.Concat(longName, []string{said}), ""},
		"what no model takes":           {[]string{user(png(9000)), said}, at(WideImage, 1)},
	} {
		in := mustRead(t, session(c.rows...))
		context := in.Context(in.End())
		if got := described(Check(Anthropic.Knowing(in, context), context)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestThinkingThatARequestGotPastIsNotAhead(t *testing.T) {
	for want, rows := range map[string][]string{
		"":              {prompt, reply(unsigned, text), prompt, reply(signed, text)},
		at(Unsigned, 4): {prompt, reply(signed, text), prompt, reply(unsigned, text)},
	} {
		in := mustRead(t, session(rows...))
		if got := described(ThinkingAhead(in, in.Context(in.End()))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
