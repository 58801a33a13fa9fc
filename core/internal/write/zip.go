package write

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"carryover/core/internal/reference"
	"carryover/core/internal/stored"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/markdown"
	"carryover/core/transcript"
	"carryover/core/view"
)

// agentWriters give a zip a session for the agent that its source came from.
var agentWriters = map[string]func(*draft) ([]byte, error){
	"claude-code": writeClaudeCode, "codex": writeCodex, "opencode": writeOpencode, "opencode-2": writeOpencode2,
}

// zipDraft is a zip being filled. It unpacks as one folder in the project, so its
// references start with that folder's name.
type zipDraft struct {
	*draft
	folder  string
	members []member
	index   strings.Builder
}

func (z *zipDraft) add(name, about string, data []byte) (path string) {
	path = z.folder + "/" + name
	z.members = append(z.members, member{path, data})
	fmt.Fprintf(&z.index, "- `%s`: %s\n", path, about)
	return path
}

func writeZip(d *draft) ([]member, error) {
	z := &zipDraft{draft: d, folder: "carryover-" + strings.ToLower(d.randomWord(6))}
	d.File.Name = z.folder + ".zip"
	fmt.Fprintf(&z.index, "# Index\n\nThe state of %s, and what was cut from it.\n\n", markdown.Span(d.Name))
	state := d.State
	state.Entries = z.offload()
	part := func() *draft {
		return &draft{State: state, Export: view.Export{Now: d.Now, Provider: d.Provider}, random: d.random, folder: z.folder}
	}

	main := part()
	text, err := writeMarkdown(main)
	if err != nil {
		return nil, err
	}
	path := z.add(stored.ZipMarkdown, "the state, for any model to read", text)
	main.File.Resume = view.Resume{About: "Then tell your agent to read " + path + "."}
	saved, err := writeState(part())
	if err != nil {
		return nil, err
	}
	z.add(stored.ZipState, "the state, which opens again in Carryover", saved)
	if format := view.SessionFormat(d.Source.Agent, cmp.Or(d.AgentVersion, d.Source.Version)); format != "" {
		main = part()
		main.Format, main.MaskSecrets = format, d.MaskSecrets
		session, err := agentWriters[format](main)
		if err != nil {
			return nil, err
		}
		z.add(main.File.Name, "the state, as a session for "+d.Source.Agent, session)
	}

	d.resumeUnpacked(main.File.Resume)
	d.File.Warnings, d.uncarried = append(d.File.Warnings, main.File.Warnings...), main.uncarried
	z.add(".gitignore", "keeps this folder out of git, so name a file to search it", []byte("*\n"))
	return append(z.members, member{z.folder + "/" + stored.ZipIndex, []byte(z.index.String())}), nil
}

// offload stores what the state lacks, and returns its entries pointing there.
func (z *zipDraft) offload() []transcript.Entry {
	entries := slices.Clone(z.Entries)
	history := z.add(stored.ZipHistory, "every earlier message, call and result that is no longer in the state", z.history())
	for i, e := range entries {
		item, original := e.Item, e.Item.Original()
		text := reference.ReplaceSaved(e.Text, item.Unattached, reference.Lost)
		switch {
		case item.Kind == transcript.Summary:
			text = reference.ToHistory(text, history)
		case item.Kind == transcript.Opaque:
			text = reference.Transcript(history)
		case original != e.Text && original != "" && item.Kind != transcript.Call:
			name := fmt.Sprintf("%s/%d-%s.txt", stored.ZipOriginals, len(z.members), fileStem(describeItem(item)))
			about := fmt.Sprintf("%s, %s, %s", titleOf(item), placeOf(item), view.Plural(len(original), "byte"))
			path := z.add(name, about, []byte(fullestText(item)))
			text = reference.ToFile(reference.ReplaceSaved(text, reference.SavedPath(item), reference.File(path)), path)
		}
		entries[i].Text = text
	}
	z.listUnattached()
	return entries
}

// fullestText is the most that a zip can hold of an item.
func fullestText(item *transcript.Item) string {
	return reference.ReplaceSaved(item.Original(), item.Unattached, reference.Lost)
}

// listUnattached names in the index the saved outputs that the zip lacks, which may still be on disk.
func (z *zipDraft) listUnattached() {
	lacked := 0
	for _, item := range z.Past {
		if item.Unattached != "" {
			lacked++
			fmt.Fprintf(&z.index, "- Not included: the rest of the result at %s, which the agent saved as %s\n",
				placeOf(item), markdown.Span(item.Unattached))
		}
	}
	z.warnOf(lacked, "long output", "Lacks the whole of %s that the agent saved apart. Open the session’s folder to include what is there.")
}

// placeOf is an item's Place, in Markdown.
func placeOf(item *transcript.Item) string {
	if origin := item.Origin; origin != nil {
		return fmt.Sprintf("line %d of %s", origin.Line, markdown.Span(origin.File))
	}
	return item.Place()
}

func (z *zipDraft) history() []byte {
	inState := map[*transcript.Item]bool{}
	for _, e := range z.Entries {
		inState[e.Item] = true
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, "# History\n\nWhat the state leaves out of %s, oldest first, by its line there.\n", markdown.Span(z.Name))
	for _, item := range z.Past {
		text := fullestText(item)
		if item.Attachment != nil {
			text = item.Attachment.Label()
		}
		if !inState[item] && text != "" && item.Topic != transcript.Setup && item.Topic != transcript.Toolset {
			fmt.Fprintf(&out, "\n## %s: %s\n%s", strings.Replace(placeOf(item), "line", "Line", 1), titleOf(item), markdown.Block(text))
		}
	}
	return out.Bytes()
}

func describeItem(item *transcript.Item) string {
	if item.Tool != nil {
		return clip.Line(item.Tool.Name, 64) + " " + string(item.Kind)
	}
	return string(item.Kind)
}

// titleOf says what an item is and what it was about, in Markdown.
func titleOf(item *transcript.Item) string {
	about := item.Label
	if item.Tool != nil {
		about = clip.Line(item.Tool.Target, 120)
	}
	return markdown.Span(describeItem(item) + " " + about)
}

// pack lets only the user read what is unpacked. A folder has an entry of its own, or it would get the default mode.
func pack(members []member, now time.Time) ([]byte, error) {
	var out bytes.Buffer
	archive, folders := zip.NewWriter(&out), map[string]bool{}
	add := func(name string, mode fs.FileMode, data []byte) error {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: cmp.Or(now, undated)}
		header.SetMode(mode)
		file, err := archive.CreateHeader(header)
		if err == nil {
			_, err = file.Write(data)
		}
		return err
	}
	for _, m := range members {
		if folder, _ := path.Split(m.name); !folders[folder] {
			folders[folder] = true
			if err := add(folder, fs.ModeDir|0o700, nil); err != nil {
				return nil, err
			}
		}
		if err := add(m.name, 0o600, m.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
