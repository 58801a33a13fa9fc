package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// Status is how a command line ended.
type Status int

// The statuses.
const (
	Succeeded Status = iota
	Failed
	Unstated // it ended, and only its output can tell how
	Running
	Stopped // from outside, or its result is not in the file
)

// Run is a command line, and what has been seen of its result.
type Run struct {
	Commands []Command
	Output   string // its start and its end
	Status   Status
}

// Done lists the commands that surely did their work. Of a line that failed, that is a file written out at its start.
func (r *Run) Done() []Command {
	switch {
	case r == nil || r.Status == Running || r.Status == Stopped:
		return nil
	case r.Status != Failed:
		return r.Commands
	case len(r.Commands) > 1 && r.Commands[0].Program == "cat" && len(r.Commands[0].Args) == 0 && !IsSlip(r.Output):
		return r.Commands[:1]
	}
	return nil
}

// Follower follows each command from its call, through any polls, to its end.
type Follower struct {
	running []job
}

// job is a run that goes on, under the id by which it is collected.
type job struct {
	id  string
	run *Run
}

// Next gives the run that an item tells of, or nil. If the item is a result, call is its call.
func (f *Follower) Next(call, item *transcript.Item) *Run {
	var run *Run
	polled := ""
	switch {
	case item.Kind == transcript.Injected && len(f.running) > 0 && strings.Contains(clip.Head(item.Text, 200), "<task-notification>"):
		run = f.collect(between(item.Text, "<task-id>", "<"))
	case item.Kind != transcript.Result || call == nil:
	case item.Tool.Class == transcript.ShellTool || item.Tool.Class == transcript.OtherTool:
		if len(f.running) > 0 {
			polled = pollOf.Find(clip.Head(call.Text, 200))
			run = f.collect(polled)
		}
		if run == nil && item.Tool.Class == transcript.ShellTool {
			run = &Run{Commands: commandsOf(call)}
		}
	}
	if run == nil || len(run.Commands) == 0 {
		return nil
	}
	output, status, id := unwrap(item)
	if polled != "" && item.Tool.Class == transcript.OtherTool && status == Succeeded && output == item.Text {
		status = Stopped // it is no report on the command, but on a call to kill it
	}
	run.Output, run.Status = ends(run.Output+output), status
	if status == Running {
		const most = 16 // servers and watchers never end
		f.running = append(f.running[max(0, len(f.running)-most):], job{cmp.Or(id, polled), run})
	}
	return run
}

func (f *Follower) collect(id string) *Run {
	at := slices.IndexFunc(f.running, func(j job) bool { return j.id == id })
	if at < 0 || id == "" {
		return nil
	}
	run := f.running[at].run
	f.running = slices.Delete(f.running, at, at+1)
	return run
}

// ends keeps what is worth reading of a long output.
func ends(output string) string {
	const each = 12_000
	if len(output) <= 2*each {
		return output
	}
	return strings.ToValidUTF8(output[:each]+"\n"+output[len(output)-each:], "")
}

var (
	pollOf       = pattern.New(`\b(?:session|cell|task|bash|shell)_id"?: ?"?([\w-]+)`, "_id")
	scriptField  = pattern.New(`\b(cmd|workdir)"?: ?("(?:[^"\\]|\\.)*"|'[^']*'|` + "`[^`]*`)")
	inBackground = pattern.New(`^Command (?:running in|was manually backgrounded|did not complete|exceeded).*?ID: ([\w-]+)`)
	printedExit  = pattern.New(`(?i)exit(?:_code| code)?[=:] ?(\d+)\s*$`, "xit", "XIT")
	printedID    = pattern.New(`(?i)session(?:_id)?[=:] ?(\d+)\s*(?:\w+=undefined)?$`, "ession", "ESSION")
)

// commandsOf reads a call's whole input, as its Target is cut short and put on one line.
func commandsOf(call *transcript.Item) []Command {
	if strings.HasPrefix(call.Text, "{") {
		line, dir := "", ""
		gjson.Parse(call.Text).ForEach(func(key, value gjson.Result) bool {
			switch key.Str {
			case "command", "cmd":
				line = lineOf(value)
			case "workdir", "cwd", "directory", "dir_path":
				dir = value.Str
			}
			return true
		})
		return Parse(cmp.Or(line, call.Tool.Target), strings.ReplaceAll(dir, `\`, "/"))
	}
	if call.Tool.Name != "exec" {
		return Parse(call.Text, "")
	}
	var lines []string // of one of Codex's scripts
	dir := ""
	for _, field := range scriptField.All(clip.Head(call.Text, 4000), -1) {
		value, err := strconv.Unquote(field[2])
		if err != nil {
			value = field[2][1 : len(field[2])-1]
		}
		if field[1] == "cmd" {
			lines = append(lines, value)
		} else {
			dir = value
		}
	}
	return Parse(strings.Join(lines, "\n"), strings.ReplaceAll(dir, `\`, "/"))
}

func lineOf(command gjson.Result) string {
	if !command.IsArray() {
		return command.Str
	}
	var words []string
	for _, w := range command.Array() {
		if strings.ContainsAny(w.Str, " \n'\"|&;()<>") {
			w.Str = "'" + strings.ReplaceAll(w.Str, "'", `'\''`) + "'"
		}
		words = append(words, w.Str)
	}
	return strings.Join(words, " ")
}

// Output is what a result's command printed, without the agent's frame around it.
func Output(result *transcript.Item) string {
	output, _, _ := unwrap(result)
	return output
}

// unwrap takes a command's output out of the frame that each agent puts around it. A run that goes on has an id.
func unwrap(result *transcript.Item) (output string, status Status, id string) {
	output, head := result.Text, result.Text[:min(len(result.Text), 2000)]
	if result.Failed {
		status = Failed
	}
	switch header, _, framed := strings.Cut(head, "\nOutput:"); {
	case wasStopped(result.Text, result.Failed) || output == clip.Unrecorded || output == clip.Cleared:
		return "", Stopped, ""
	case strings.HasPrefix(head, "Command ") && inBackground.In(head):
		return "", Running, inBackground.Find(head)
	case result.Kind == transcript.Injected || prose.StartsWithAny(head, "<retrieval_status>", "<status>"):
		return unwrapTask(output)
	case strings.HasPrefix(head, `{"output"`):
		return gjson.Get(output, "output").Str, status, ""
	case strings.HasPrefix(head, "<returncode>"):
		return between(output, "<output>\n", "</output>"), status, ""
	case strings.Contains(header, "running with ") && framed:
		_, id, _ = strings.Cut(between(header+"\n", "running with ", "\n"), " ID ")
		return output[len(header)+len("\nOutput:"):], Running, id
	case strings.HasPrefix(head, "Script completed") && framed:
		return unwrapScript(strings.TrimSpace(output[len(header)+len("\nOutput:"):]))
	case framed && prose.ContainsAny(header, "Wall time", "\nDirectory: "):
		output = output[len(header)+len("\nOutput:"):]
	}
	if strings.Contains(output[max(0, len(output)-500):], "PGID") {
		return unwrapGemini(output, status)
	}
	return output, status, ""
}

// unwrapGemini reads the trailer that Gemini CLI ends with a process group's id.
func unwrapGemini(output string, status Status) (string, Status, string) {
	if at := strings.LastIndex(output, "\nExit Code: "); at >= 0 && strings.Contains(output[at:], "PGID") {
		if !strings.HasPrefix(output[at:], "\nExit Code: 0") {
			status = Failed
		}
		output = strings.TrimSuffix(output[:at], "\nError: (none)")
	}
	return output, status, ""
}

// unwrapTask reads Claude Code's report on a command in the background.
func unwrapTask(report string) (output string, status Status, id string) {
	output = cmp.Or(between(report, "<output>", "</output>"),
		between(report, "<stdout>", "</stdout>")+between(report, "<stderr>", "</stderr>"))
	switch between(report, "<status>", "<") {
	case "running":
		return output, Running, ""
	case "completed":
		return output, exited(cmp.Or(between(report, "<exit_code>", "<"), between(report, "(exit code ", ")"), "0")), ""
	case "failed":
		return output, Failed, ""
	}
	return output, Stopped, ""
}

// unwrapScript reads what one of Codex's scripts chose to print: its commands' records as JSON, or their bare output.
func unwrapScript(printed string) (output string, status Status, id string) {
	status = Unstated
	if record := gjson.Parse(printed); strings.HasPrefix(printed, "{") && record.Get("output").Exists() {
		if id = record.Get("session_id").String(); id != "" {
			status = Running
		} else if code := record.Get("exit_code"); code.Exists() {
			status = exited(code.String())
		}
		return record.Get("output").Str, status, id
	}
	if prose.StartsWithAny(printed, "{", "[{") {
		return fieldsAsLines.Replace(ends(printed)), status, ""
	}
	end := printed[max(0, len(printed)-60):]
	if id = printedID.Find(end); id != "" {
		status = Running
	} else if exit := printedExit.Groups(end); exit != nil {
		status, printed = exited(exit[1]), strings.TrimSuffix(printed, exit[0])
	} else if strings.HasSuffix(end, "=undefined") { // it has no exit code yet
		status = Running
	}
	return printed, status, id
}

var fieldsAsLines = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `": "`, "\n", `":"`, "\n")

func exited(code string) Status {
	if code == "0" {
		return Succeeded
	}
	return Failed
}

// exitedAlone is a status that no signal gives.
var exitedAlone = pattern.New(`(?m)^(?:Exit code:?|Process exited with code) (?:[1-9]\d?|1[01]\d)$`, "Exit code", "Process exited")

// wasStopped reports whether a call was stopped from outside, which says nothing of whether it would have worked.
func wasStopped(result string, failed bool) bool {
	const notice = 100 // bytes, at the end
	if strings.HasPrefix(result, "<tool_use_error>Cancelled") {
		return true // because a parallel call failed
	}
	if exitedAlone.In(result[:min(len(result), 300)]) {
		return false // so the words are the program's own
	}
	end := result[max(0, len(result)-notice):]
	return (failed || len(result) <= notice) && prose.ContainsAny(end, "aborted", "by user") && prose.ContainsAny(end,
		"Command aborted", "aborted by user", "interrupted by user", "cancelled by user", "User aborted the command", "Tool execution aborted")
}

func between(text, opening, closing string) string {
	_, rest, _ := strings.Cut(text, opening)
	inside, _, _ := strings.Cut(rest, closing)
	return inside
}
