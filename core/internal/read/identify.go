package read

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/claudecode"
	"carryover/core/internal/read/codex"
	"carryover/core/internal/read/opencode"
	"carryover/core/internal/read/parse"
	"carryover/core/internal/read/pasted"
	"carryover/core/internal/secret"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/jsonscan"
	"carryover/core/transcript"
	"carryover/core/view"
)

const titleLength = 160

// Identify describes the session in a file from its start and its end, either of
// which may be cut anywhere. The agents that fill folders with thousands of
// files have a shortcut; any other format is read as far as the head goes.
func Identify(head, tail string) view.SessionInfo {
	if isZstd(head) {
		return identifyZstd(head)
	}
	return identifyText(head, tail)
}

func identifyText(head, tail string) view.SessionInfo {
	info := identifyByFormat(strings.TrimLeft(head, "\uFEFF \t\r\n"), tail)
	// Masked before it is cut, since a key that is cut short is no longer known for one.
	info.Title = clip.Line(secret.Mask(clip.Line(strings.ToValidUTF8(info.Title, ""), 4*titleLength)), titleLength)
	return info
}

// identifyZstd has only the head, since a stream cannot be unpacked from its end.
func identifyZstd(packed string) view.SessionInfo {
	const longestHead = 1 << 20
	head, err := unpackZstd(strings.NewReader(packed), longestHead)
	if isZstd(head) {
		return view.SessionInfo{}
	}
	info := identifyText(string(head), "")
	if err != nil { // the last activity is further on
		info.Time, info.Partial = time.Time{}, info.Partial || info.Agent == ""
	}
	return info
}

func identifyByFormat(head, tail string) view.SessionInfo {
	lines, prose := 0, 0
	for line := range strings.Lines(head) {
		if lines++; lines > searchedLines || prose > pasted.MostLinesAbove {
			break
		}
		if !strings.HasPrefix(line, `{"`) {
			prose++
			continue
		}
		switch value := gjson.Parse(line); {
		case codex.Detect(value):
			return codex.Identify(head, tail)
		case claudecode.Detect(value):
			return claudecode.Identify(head, tail)
		}
	}
	if first, _, several := strings.Cut(head, "\n{"); several && parse.ValidJSON(first) || strings.IndexAny(head, "{[") != 0 {
		return identifyByReading(head, tail)
	}
	document := jsonscan.Close(head)
	if value := gjson.Parse(document); opencode.Detect(value) {
		return opencode.Identify(value)
	}
	info := identifyByReading(document, tail)
	info.Partial = info.Title == ""
	return info
}

// identifyByReading takes for a session only what an agent wrote, or has both a prompt
// and a reply, since a folder's notes and settings can be read as a lone message.
func identifyByReading(head, tail string) view.SessionInfo {
	t, err := Transcript(view.Input{Data: []byte(head)})
	if err != nil {
		return view.SessionInfo{}
	}
	prompt := slices.IndexFunc(t.Items, func(item *transcript.Item) bool { return item.Kind == transcript.User })
	answered := slices.ContainsFunc(t.Items, (*transcript.Item).FromModel)
	if t.Agent == "" && (prompt < 0 || !answered) {
		return view.SessionInfo{}
	}
	info := view.SessionInfo{
		Agent: cmp.Or(t.Agent, FormatName(t.Format)), Title: t.Title, Directory: t.Directory,
		Time: cmp.Or(parse.LastTime("", tail), t.Items[len(t.Items)-1].Time), Partial: prompt < 0 && !answered,
	}
	if prompt >= 0 {
		info.Title = cmp.Or(info.Title, parse.PromptTitle(t.Items[prompt].Text))
	}
	return info
}
