//go:build !js

package cli

import (
	"slices"
	"strings"

	"carryover/app/internal/load"
	"carryover/core"
	"carryover/core/view"
)

type secretFlags struct {
	KeepSecrets bool `xor:"secrets" help:"Leave credentials in all that is printed, saved or sent. By default they are masked."`
	MaskSecrets bool `xor:"secrets" help:"Mask credentials even in a session for the agent that the transcript came from."`
}

// files opens a command's transcripts, and learns their credentials.
type files struct {
	load.Loader
	secretFlags
	maskers []core.Masker
}

// Open reads a transcript. All that comes from it is masked, unless the user said otherwise.
func (f *files) Open(path string) (*core.Session, error) {
	session, err := f.openOriginal(path)
	if err != nil || f.KeepSecrets {
		return session, err
	}
	return session.Masked(), nil
}

// openOriginal is for a command that prints only what core itself masks.
func (f *files) openOriginal(path string) (*core.Session, error) {
	session, err := f.Loader.Open(path)
	if err != nil {
		return nil, err
	}
	f.Progress(working)
	if f.maskers = append(f.maskers, session.Masker()); f.KeepSecrets {
		return session.KeepingSecrets(), nil
	}
	return session, nil
}

// mask catches the transcripts' credentials in what did not come from them, such as a path.
func (f *files) mask(text string) string {
	if f.KeepSecrets {
		return text
	}
	for _, masker := range f.maskers {
		text = masker.Mask(text)
	}
	return text
}

// kinds names the credentials that a report holds, masked or not.
func (f *files) kinds(report string) []string {
	var kinds []string
	for _, masker := range f.maskers {
		kinds = append(kinds, masker.Kinds(report)...)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// maskMessage also catches those of a file that did not open.
func (f *files) maskMessage(text string) string {
	if f.KeepSecrets {
		return text
	}
	return core.Mask(f.mask(text))
}

// shown is the run to describe on standard error.
func (f *files) shown(result *core.Result) (*core.Result, error) {
	if f.KeepSecrets {
		return result, nil
	}
	return result.Masked()
}

func (f secretFlags) masksExport(format, agent string) bool {
	return f.MaskSecrets || !f.KeepSecrets && view.MasksByDefault(format, agent)
}

// noteSecrets says which kinds of credential an output holds, and how to change that.
func (t *terminal) noteSecrets(kinds []string, masked bool) {
	switch list := strings.Join(kinds, ", "); {
	case list == "":
	case masked:
		t.note("Masked: " + list + ". --keep-secrets keeps them.")
	case t.files.KeepSecrets:
		t.warn("Holds credentials: " + list + ".")
	default:
		t.warn("Holds credentials: " + list + ". --mask-secrets masks them.")
	}
}
