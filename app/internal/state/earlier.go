package state

import (
	"slices"

	"carryover/core/view"
)

// The sessions that the open one replaced stay in the tab's memory, each as it was left.

// mostEarlier bounds them, as view.MaxInput bounds their bytes.
const mostEarlier = 8

// Earlier names the session that Return goes to, or is empty.
func (o *Opener) Earlier() string {
	if w := o.latestEarlier(); w != nil {
		return w.Transcript.Overview.Name
	}
	return ""
}

// Return opens it again.
func (o *Opener) Return() {
	if w := o.latestEarlier(); w != nil {
		o.reopen(w)
	}
}

// latestEarlier passes over what may have been opened by mistake, so that a second one does not hide the session.
func (o *Opener) latestEarlier() (latest *workspace) {
	for _, w := range slices.Backward(o.earlier) {
		switch t := w.Transcript; {
		case t.isPlainText():
		case t.Overview.CutOff == "" && !t.pasted() || w.hasWork():
			return w
		case latest == nil:
			latest = w
		}
	}
	return latest
}

func (w *workspace) hasWork() bool { return len(w.Pins.All) > 0 || w.Cut.Cut != view.Cut{} }

func (o *Opener) earlierWith(id string) *workspace {
	if at := slices.IndexFunc(o.earlier, func(w *workspace) bool { return w.Transcript.source.id == id }); at >= 0 {
		return o.earlier[at]
	}
	return nil
}

func (o *Opener) reopen(w *workspace) { o.open(w.Transcript.source, "", nil) }

// sameAs is the workspace, open or earlier, of which a transcript is another reading. It is nil for a new file.
func (o *Opener) sameAs(t *Transcript) *workspace {
	for _, w := range slices.Backward(append(slices.Clip(o.earlier), &o.app.workspace)) {
		if old := w.Transcript; old != nil && old.source.id == t.source.id {
			return w
		}
	}
	for _, w := range slices.Backward(append(slices.Clip(o.earlier), &o.app.workspace)) {
		if old := w.Transcript; old != nil && old.Fingerprint == t.Was {
			return w
		}
	}
	return nil
}

// keep sets aside the workspace that the one on show has replaced.
func (o *Opener) keep(replaced workspace) {
	if replaced.Transcript != nil {
		o.earlier = append(o.earlier, &replaced)
	}
	o.earlier = slices.DeleteFunc(o.earlier, func(w *workspace) bool { return w.Transcript.source.id == o.app.Transcript.source.id })
	wanted, bytes := o.latestEarlier(), 0
	for _, w := range o.earlier {
		bytes += w.Transcript.source.size
	}
	for len(o.earlier) > mostEarlier || len(o.earlier) > 1 && bytes > view.MaxInput {
		oldest := slices.IndexFunc(o.earlier, func(w *workspace) bool { return w != wanted })
		bytes -= o.earlier[oldest].Transcript.source.size
		o.earlier = slices.Delete(o.earlier, oldest, oldest+1)
	}
}
