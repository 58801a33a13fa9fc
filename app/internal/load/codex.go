//go:build !js

package load

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"
)

// CodexSettings is the part of the user's config.toml that decides whether a session resumes and a hook runs.
type CodexSettings struct {
	ModelProvider string `toml:"model_provider"`
	Profile       string
	Profiles      map[string]CodexSettings
	Features      struct{ Hooks *bool }
}

// CodexConfig reads it, if there is one.
func CodexConfig() (settings CodexSettings, _ error) {
	home, err := Codex.Home()
	if err != nil {
		return settings, err
	}
	path := filepath.Join(home, "config.toml")
	data, err := os.ReadFile(path)
	if err == nil {
		err = toml.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &settings)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return settings, fmt.Errorf("%s: %w", path, err)
	}
	return settings, nil
}

// Provider is the one that a plain `codex resume` uses. It refuses a session that names another.
func (s CodexSettings) Provider() string {
	return cmp.Or(s.Profiles[s.Profile].ModelProvider, s.ModelProvider, "openai")
}

// HooksAreOff reports whether the user has turned them off.
func (s CodexSettings) HooksAreOff() bool { return s.Features.Hooks != nil && !*s.Features.Hooks }
