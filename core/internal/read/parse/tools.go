package parse

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pathname"
	"carryover/core/internal/text/pattern"
	"carryover/core/transcript"
)

// toolNames are in lower case, without underscores.
var toolNames = map[transcript.ToolClass][]string{
	transcript.ReadTool: {"read", "readfile", "readmanyfiles", "notebookread", "view", "viewimage", "open"},
	transcript.EditTool: {
		"edit", "multiedit", "write", "writefile", "editfile", "notebookedit", "applypatch", "patch", "replace",
		"create", "insert", "strreplaceeditor", "strreplacebasededittool", "writetofile", "replaceinfile", "applydiff",
		"insertcontent", "searchandreplace", "searchreplace", "strreplace", "editnotebook", "delete", "deletefile",
	},
	transcript.SearchTool: {
		"grep", "glob", "ls", "list", "find", "listdir", "listdirectory", "grepfiles", "searchfilecontent", "grepsearch",
		"codesearch", "findfile", "searchdir", "searchfile", "searchfiles", "listfiles", "listcodedefinitionnames",
		"codebasesearch", "semanticsearch", "globfilesearch", "rg",
	},
	transcript.ShellTool: {
		"bash", "powershell", "shell", "shellcommand", "localshell", "exec", "execcommand", "writestdin",
		"runshellcommand", "runcommand", "executebash", "container.exec", "executecommand", "runterminalcmd",
	},
	transcript.PlanTool: {
		"todowrite", "todoread", "updateplan", "writetodos", "taskcreate", "taskupdate", "tasklist", "taskget", "exitplanmode",
		"updatetodolist",
	},
}

var toolClasses = func() map[string]transcript.ToolClass {
	classes := map[string]transcript.ToolClass{}
	for class, names := range toolNames {
		for _, name := range names {
			classes[name] = class
		}
	}
	return classes
}()

var (
	pathKeys = []string{
		"file_path", "filePath", "notebook_path", "absolute_path", "absolutePath", "target_file", "target_notebook", "filename", "path",
	}
	targetKeys = []string{
		"command", "cmd", "pattern", "regex", "glob_pattern", "query", "url", "skill", "question", "description", "subject", "name",
	}
)

// describeTool works out what a call did from its name and its input.
func describeTool(id, name, input string) *transcript.Tool {
	class, known := toolClasses[strings.ToLower(strings.ReplaceAll(name, "_", ""))]
	if !known {
		class = transcript.OtherTool
	}
	tool := &transcript.Tool{CallID: id, Name: name, Class: class}

	path := ""
	if strings.HasPrefix(input, "{") {
		fields := Fields(gjson.Parse(input))
		path, tool.Target = firstField(&fields, pathKeys), firstField(&fields, targetKeys)
	} else {
		tool.Target = scriptCommand(input)
	}
	if class == transcript.EditTool && tool.Target == "view" {
		tool.Class = transcript.ReadTool
	}

	switch patched := patchedFiles(input); {
	case path != "" && (class == transcript.ReadTool || class == transcript.EditTool):
		tool.Target, tool.Paths = path, []string{path}
	case len(patched) > 0 && (class == transcript.EditTool || class == transcript.ShellTool):
		tool.Class, tool.Target, tool.Paths = transcript.EditTool, strings.Join(patched, ", "), patched
	case class == transcript.ShellTool:
		tool.Paths = shownFiles(tool.Target)
	case tool.Target == "":
		tool.Target = path
	}
	tool.Target = clip.Line(tool.Target, 300)
	return tool
}

func firstField(fields *Object, keys []string) string {
	for _, key := range keys {
		value := fields.Get(key)
		if !value.Exists() {
			continue
		}
		if words := value.Array(); value.IsArray() && len(words) == 3 && strings.HasSuffix(words[0].Str, "sh") {
			return words[2].Str // ["bash", "-lc", script]
		}
		if text := JoinTexts(value, " "); text != "" {
			return text
		}
	}
	return ""
}

// scriptCommand is the first shell command in the JavaScript that newer Codex
// models send in place of a plain call, or failing that the script.
func scriptCommand(script string) string {
	for _, key := range []string{"cmd:", `"cmd":`} {
		if _, rest, ok := strings.Cut(script, key); ok {
			if quoted, err := strconv.QuotedPrefix(strings.TrimSpace(rest)); err == nil {
				command, _ := strconv.Unquote(quoted)
				return command
			}
		}
	}
	return script
}

// literalEscapes reads a backslash first, so that src\\new.ts holds no line break.
var literalEscapes = strings.NewReplacer(`\\`, `\`, `\n`, "\n")

// patchedFiles lists the files of an apply_patch text, bare or inside a string literal.
func patchedFiles(input string) []string {
	_, patch, ok := strings.Cut(input, "*** Begin Patch")
	if !ok {
		return nil
	}
	var paths []string
	seen := map[string]bool{}
	for section := range strings.SplitSeq(patch, "*** ") {
		verb, rest, _ := strings.Cut(section, " File: ")
		if verb != "Update" && verb != "Add" && verb != "Delete" {
			continue
		}
		path, _, multiline := strings.Cut(rest, "\n")
		if !multiline || !strings.HasPrefix(patch, "\n") {
			path, _, _ = strings.Cut(literalEscapes.Replace(path), "\n")
		}
		if path = strings.TrimSpace(path); !seen[path] {
			seen[path] = true
			paths = append(paths, path)
		}
	}
	return paths
}

// shownFiles lists the files that a command line prints, as agents do in place of a read.
func shownFiles(command string) []string {
	var paths []string
	for part := range strings.FieldsFuncSeq(clip.Head(command, 1000), func(r rune) bool { return strings.ContainsRune("|;&\n", r) }) {
		words := strings.Fields(part)
		if len(words) < 2 || !slices.Contains([]string{"cat", "sed", "nl", "head", "tail"}, words[0]) ||
			strings.ContainsAny(part, "<>*") || slices.Contains(words, "-i") {
			continue
		}
		path := pathname.LastArgument(part)
		if strings.ContainsAny(path, "./") && !strings.ContainsAny(path, "$,()") && !strings.HasPrefix(path, "s/") {
			paths = append(paths, path)
		}
	}
	return paths
}

// unifyPaths gives each file one spelling, so that all that compares paths can do so as text.
func (b *Builder) unifyPaths() {
	speller := pathname.NewSpeller(b.Directory)
	for _, item := range b.Items {
		if item.Kind != transcript.Call || len(item.Tool.Paths) == 0 {
			continue
		}
		tool := item.Tool
		named := tool.Target == strings.Join(tool.Paths, ", ")
		for i, path := range tool.Paths {
			tool.Paths[i] = speller.Spell(path)
		}
		if named {
			tool.Target = clip.Line(strings.Join(tool.Paths, ", "), 300)
		}
	}
}

var failureHeader = pattern.New(`(?m)^(?:Exit code:?|Process exited with code) -?[1-9]|"exit_code": ?-?[1-9]`+
	`|^Script failed|^apply_patch verification failed`, "Exit code", "Process exited", `"exit_code`, "Script failed", "apply_patch v")

// reportsFailure reads the exit status that some agents only write into the text.
func reportsFailure(result string) bool {
	header, _, _ := strings.Cut(clip.Head(result, 1000), "\nOutput:")
	switch {
	case strings.HasPrefix(result, `{"output"`):
		header = clip.Tail(result, 100)
	case strings.HasPrefix(result, "Script completed"): // it prints its command's record, whose status precedes the output
		header, _, _ = strings.Cut(clip.Head(result, 400), `"output"`)
	}
	return failureHeader.In(header)
}
