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

// openLinked opens a transcript, and again for as long as it asks for files that can be found.
// It adds them to input.Linked.
func (l *Loader) openLinked(input view.Input, transcript string) (*core.Session, error) {
	var near *candidates
	tried := map[string]bool{}
	for {
		session, failure := core.Open(input, l.counter, nil)
		wanted := wantedBy(session, input)
		if near == nil && len(wanted)+len(l.With) > 0 {
			var err error
			if near, err = findCandidates(transcript, l.With); err != nil {
				return nil, err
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
		return session, failure
	}
}

// wantedBy lists what a session lacks. A fork with no turn of its own does not even open without its origin.
func wantedBy(session *core.Session, input view.Input) []view.Link {
	if session != nil {
		return slices.DeleteFunc(session.Overview().Links, func(link view.Link) bool { return !isLacking(link) })
	}
	if origin := core.Identify(input.Data[:min(len(input.Data), headLength)], nil).Origin; origin != "" {
		return []view.Link{{Kind: folder.Origin, ID: origin, Name: "rollout-…" + origin + ".jsonl"}}
	}
	return nil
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
