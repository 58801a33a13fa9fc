package summary

import (
	"slices"
	"strings"

	"carryover/core/internal/secret"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// gatherEnvironment lists the services that the work used, and the files that
// hold each credential. It never gives a credential's value.
func (g *gatherer) gatherEnvironment(seen []transcript.Entry) {
	type credential struct {
		kind  string
		files []string
	}
	const most = 50 // more than that is data, not configuration
	var credentials []*credential
	byValue := map[string]*credential{}
	for _, e := range seen {
		tool := e.Item.Tool
		switch {
		case e.Item.IsPrompt() || e.Item.Kind == transcript.Assistant:
			g.addAddresses(e.Text, hasPort)
		case e.Item.Kind == transcript.Call && tool.Class == transcript.ShellTool:
			g.addAddresses(tool.Target, func(address string) bool { return hasPort(address) || strings.Contains(tool.Target, "curl ") })
		}
		if tool == nil || len(tool.Paths) != 1 || prose.ContainsAny(strings.ToLower(g.relative(tool.Paths[0])), "test", "spec.") {
			continue
		}
		file := "`" + g.relative(tool.Paths[0]) + "`"
		if tool.Class == transcript.EditTool && e.Item.Kind == transcript.Result {
			continue // it may quote what was replaced
		}
		text := e.Text
		if tool.Class == transcript.EditTool {
			text = ""
			for _, change := range changesOf(e.Text, tool.Paths) {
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
			g.add(environment, line+".")
		}
	}
}

func (g *gatherer) addAddresses(text string, wanted func(string) bool) {
	for _, address := range addressesIn(clip.Head(text, 6000)) {
		if wanted(address) {
			g.add(environment, addressUsed+"`"+address+"`")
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
