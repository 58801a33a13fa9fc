//go:build !js

// Assemble writes the parts of the site that come from Go: the page with its first
// screen, its style sheets and the keys of its views, and the packed vocabularies. It also makes the program smaller.
package main

import (
	"html"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/ui"
	"carryover/core/vocabulary"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: assemble SITE-FOLDER")
	}
	if err := assemble(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func assemble(site string) error {
	for _, encoding := range vocabulary.Encodings {
		packed, err := vocabulary.Packed(encoding)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(site, encoding+".bin"), packed, 0o644); err != nil {
			return err
		}
	}
	if err := rewrite(filepath.Join(site, "carryover.wasm"), joinSegments); err != nil {
		return err
	}
	sheets, err := fs.Glob(os.DirFS(site), "*.css")
	if err != nil {
		return err
	}
	return rewrite(filepath.Join(site, "index.html"), func(shell []byte) ([]byte, error) {
		return []byte(strings.NewReplacer(
			"<!-- other style sheets -->\n", otherSheets(string(shell), sheets),
			"<!-- first screen -->", app.HTMLString(ui.NewPage()),
			"<!-- view keys -->", viewKeys(ui.ViewNames()),
		).Replace(string(shell))), nil
	})
}

func rewrite(path string, change func([]byte) ([]byte, error)) error {
	content, err := os.ReadFile(path)
	if err == nil {
		content, err = change(content)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

// otherSheets links the sheets that the page does not list. It lists those whose order matters.
func otherSheets(page string, sheets []string) string {
	var links strings.Builder
	for _, sheet := range sheets {
		if link := `<link rel="stylesheet" href="` + sheet + `">`; !strings.Contains(page, link) {
			links.WriteString(link + "\n")
		}
	}
	return links.String()
}

// viewKeys is the entry in the list of keys for the digits, which web/keys.js gives to the views in order.
func viewKeys(views []string) string {
	keys := make([]string, len(views))
	for i := range views {
		keys[i] = "<kbd>" + strconv.Itoa(i+1) + "</kbd>"
	}
	return "<dt>" + strings.Join(keys, " ") + "</dt><dd>" + html.EscapeString(strings.Join(views, ", ")) + "</dd>"
}
