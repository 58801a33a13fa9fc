package claudecode

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/text/clip"
)

// screenTools gives a tool's real name, and the field that its bracket shows, by the name on screen.
var screenTools = map[string][2]string{
	"Read": {"Read", "file_path"}, "Write": {"Write", "file_path"}, "Update": {"Edit", "file_path"}, "Edit": {"Edit", "file_path"},
	"Create": {"Write", "file_path"}, "Bash": {"Bash", "command"}, "PowerShell": {"PowerShell", "command"}, "Search": {"Grep", "pattern"},
	"List": {"LS", "path"}, "Fetch": {"WebFetch", "url"}, "Web Search": {"WebSearch", "query"}, "Skill": {"Skill", "skill"},
	"Task": {"Task", "description"}, "Agent": {"Agent", "description"}, "Update Todos": {"TodoWrite", ""}, "Updated plan": {"Write", ""},
}

// foldedTools are the tools behind a line such as "Read 2 files, ran 1 shell command".
var foldedTools = map[string]string{
	"read": "Read", "ran": "Bash", "listed": "LS", "searched": "Grep", "wrote": "Write", "edited": "Edit", "fetched": "WebFetch",
}

// screenCall tells "Update(a.go)" from something that the model said.
func screenCall(text, results string) (name, input string, ok bool) {
	name, argument, bracketed := strings.Cut(text, "(")
	if server, rest, isMCP := strings.Cut(text, " (MCP)"); isMCP && !strings.Contains(server, "\n") && results != "" {
		name, argument, bracketed = "mcp__"+strings.NewReplacer(" - ", "__", " ", "_").Replace(server), strings.TrimPrefix(rest, "("), true
	}
	tool, known := screenTools[name]
	called := bracketed && name != "" && !strings.HasSuffix(name, " ") && len(strings.Fields(name)) <= 2 && len(name) < 100
	if !known && (!called || results == "") || bracketed && results == "" && !strings.HasSuffix(text, ")") {
		return "", "", false
	}
	name = cmp.Or(tool[0], name)
	if argument = strings.TrimSuffix(argument, ")"); argument == "" {
		return name, "{}", true
	}
	if tool[1] == "file_path" { // wrapped in mid-word
		var path strings.Builder
		for line := range strings.Lines(argument) {
			path.WriteString(strings.TrimSpace(line))
		}
		argument, _, _ = strings.Cut(path.String(), " · ")
	}
	key := cmp.Or(tool[1], "description")
	value := gjson.AppendJSONString(nil, strings.TrimPrefix(argument, key+": "))
	return name, `{"` + key + `":` + parse.PlainEscapes(string(value)) + "}", true
}

// isFolded reports whether a line stands for thinking or calls that the screen does not show.
func isFolded(line string) bool {
	verb, _, _ := strings.Cut(line, " ")
	named := verb == "Thought" || foldedTools[strings.ToLower(verb)] != ""
	return named && strings.HasSuffix(line, "to expand)") && strings.ContainsFunc(line, unicode.IsDigit)
}

// readFolded adds one call for each kind that the line names, and only counts the rest.
func (r *exportReader) readFolded(text, results string) {
	line, _, _ := strings.Cut(clip.Head(text, 300), " (ctrl")
	called := false
	for clause := range strings.SplitSeq(line, ", ") {
		verb, rest, _ := strings.Cut(strings.TrimSpace(clause), " ")
		number, _, _ := strings.Cut(strings.TrimPrefix(rest, "for "), " ")
		count, err := strconv.ParseUint(number, 10, 16)
		if err != nil || count == 0 {
			continue
		}
		r.replying = r.replying || called
		r.addCall(cmp.Or(foldedTools[strings.ToLower(verb)], "tool"), "{}", strings.TrimSpace(clause+"\n"+results))
		r.UnsentCalls += int(count) - 1
		called, results = true, ""
	}
}
