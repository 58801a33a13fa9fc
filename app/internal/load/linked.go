//go:build !js

package load

import (
	"fmt"
	"path/filepath"
	"slices"

	"carryover/app/internal/folder"
	"carryover/core"
	"carryover/core/view"
)

// link adds files to input.Linked, for as long as some that are lacking can be found.
func (l *Loader) link(input view.Input, transcript string, lacking func() []view.Link) error {
	var near *candidates
	tried := map[string]bool{}
	for {
		wanted := lacking()
		if near == nil && len(wanted)+len(l.With) > 0 {
			var err error
			if near, err = findCandidates(transcript, l.With); err != nil {
				return err
			}
		}
		before, room := len(input.Linked), view.MaxInput-input.Size()
		for _, link := range wanted {
			place := near.find(link)
			if place == "" || tried[link.ID] {
				continue
			}
			tried[link.ID] = true
			data, err := l.read(place)
			if err == nil && len(data) > room {
				err = view.ErrTooLarge
			}
			if err != nil {
				l.Warn(fmt.Sprintf("left out the %s %s: %v", link.Kind, place, err))
				continue
			}
			input.Linked[link.ID], room = view.Linked{Name: filepath.Base(place), Path: place, Data: data}, room-len(data)
		}
		if len(input.Linked) > before {
			continue
		}
		if at := slices.IndexFunc(wanted, func(link view.Link) bool { return link.Kind == folder.Origin }); at >= 0 {
			l.Warn("the origin " + wanted[at].Name + " is missing. Give it, or its folder, with --with.")
		}
		return nil
	}
}

// lackingOrigins lists those that a transcript or its linked files name at their start, and that are not among them.
func lackingOrigins(input view.Input) (links []view.Link) {
	add := func(data []byte) {
		origin := core.Identify(data[:min(len(data), headLength)], nil).Origin
		if _, has := input.Linked[origin]; origin != "" && !has {
			links = append(links, view.Link{Kind: folder.Origin, ID: origin, Name: "rollout-…" + origin + ".jsonl"})
		}
	}
	add(input.Data)
	for _, file := range input.Linked {
		add(file.Data)
	}
	return links
}

// Locate gives the absolute path of each link's file, or "" where it is missing or was left out.
func (l *Loader) Locate(transcript string, links []view.Link) ([]string, error) {
	near, err := findCandidates(transcript, l.With)
	if err != nil {
		return nil, err
	}
	places := make([]string, len(links))
	for i, link := range links {
		if !isLacking(link) {
			places[i] = near.find(link)
		}
	}
	return places, nil
}

// isLacking is false of a subagent, which is a session of its own and is never attached.
func isLacking(link view.Link) bool { return !link.Attached && link.Kind != folder.Subagent }
