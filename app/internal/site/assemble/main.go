//go:build !js

// Assemble writes the parts of the site that come from Go: the page with its
// first screen rendered, and the packed vocabularies.
package main

import (
	"bytes"
	"log"
	"os"
	"path/filepath"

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
	index := filepath.Join(site, "index.html")
	shell, err := os.ReadFile(index)
	if err != nil {
		return err
	}
	return os.WriteFile(index, bytes.Replace(shell, []byte("<!-- first screen -->"), []byte(app.HTMLString(&ui.Page{})), 1), 0o644)
}
