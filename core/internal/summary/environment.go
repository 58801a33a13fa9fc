package summary

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/secret"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// addCredentials lists the files that hold each credential. It never gives a value.
func (d *draft) addCredentials() {
	type credential struct {
		kind  string
		files []string
	}
	const most = 50 // more than that is data, not configuration
	var credentials []*credential
	byValue := map[string]*credential{}
	for _, e := range d.Seen {
		tool := e.Item.Tool
		if tool == nil || len(tool.Paths) != 1 || prose.ContainsAny(strings.ToLower(d.relative(tool.Paths[0])), "test", "spec.") {
			continue
		}
		file := "`" + d.relative(tool.Paths[0]) + "`"
		if tool.Class == transcript.EditTool && e.Item.Kind == transcript.Result {
			continue // it may quote what was replaced
		}
		text := e.Text
		if tool.Class == transcript.EditTool {
			text = ""
			for _, change := range d.changesBy(e) {
				text += change.added + "\n"
				for value, c := range byValue {
					if change.whole || strings.Contains(change.removed, value) {
						c.files = slices.DeleteFunc(c.files, func(other string) bool { return other == file })
					}
				}
			}
		}
		for _, found := range append(secret.Find(text), secret.Labels(text)...) {
			c := byValue[found.Value]
			if c == nil && len(credentials) == most {
				continue
			} else if c == nil {
				c = &credential{kind: strings.TrimSuffix(found.Kind, " value")}
				byValue[found.Value], credentials = c, append(credentials, c)
			}
			if !slices.Contains(c.files, file) {
				c.files = append(c.files, file)
			}
		}
	}
	for _, c := range credentials {
		line := credentialKept + c.kind + ", in " + strings.Join(c.files, " and ")
		if len(c.files) > 1 {
			line += ", which hold the same value"
		}
		if len(c.files) > 0 {
			d.add(environment, line+".")
		}
	}
}

// addAddresses lists the services that the work used, and the pages that it opened, cited or searched for.
func (d *draft) addAddresses() {
	for _, e := range d.Seen {
		tool, opening := e.Item.Tool, "Cited "
		switch {
		case e.Item.IsPrompt() || e.Item.Kind == transcript.Assistant:
		case e.Item.Kind != transcript.Call || tool.Class == transcript.EditTool:
			continue
		case tool.Class != transcript.ShellTool || prose.ContainsAny(tool.Target, "curl ", "wget "):
			opening = "Asked for "
		default:
			opening = "" // any command can name a service
		}
		for _, address := range addressesIn(clip.Head(e.Text, 6000)) {
			if d.template.has(environment) && (hasPort(address) || tool != nil && strings.Contains(tool.Target, "curl ")) {
				d.add(environment, addressUsed+"`"+address+"`")
			} else if d.template.has(sources) && opening != "" && !hasPort(address) {
				d.add(sources, opening+address)
			}
		}
		if tool != nil && d.template.has(sources) && strings.Contains(strings.ToLower(tool.Name), "web") {
			if query := gjson.Get(e.Text, "query").Str; query != "" {
				d.add(sources, "Searched the web for “"+clip.Line(query, 160)+"”")
			}
		}
	}
}

// addressesIn finds URLs, and local ports, without any user, password or query.
func addressesIn(text string) []string {
	if !prose.ContainsAny(text, "://", "localhost:", "127.0.0.1:") {
		return nil
	}
	var found []string
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`<>()[]{}\\,;|*", r) }) {
		word, _, _ = strings.Cut(word, "?")
		scheme, rest, isURL := strings.Cut(strings.TrimRight(word, ".:"), "://")
		if isURL && rest != "" && len(rest) < 200 && scheme != "file" {
			host, _, _ := strings.Cut(rest, "/")
			found = append(found, scheme[strings.LastIndexByte(scheme, '=')+1:]+"://"+rest[strings.LastIndexByte(host, '@')+1:])
		} else if prose.StartsWithAny(scheme, "localhost:", "127.0.0.1:") {
			found = append(found, scheme)
		}
	}
	return found
}

func hasPort(address string) bool {
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	host, _, _ := strings.Cut(address, "/")
	return strings.Contains(host, ":")
}
