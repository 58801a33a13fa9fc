//go:build !js

package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"carryover/core/view"
)

// progress is a line on a terminal that tells of work once that has taken a second.
type progress struct {
	screen io.Writer

	mutex   sync.Mutex
	timer   *time.Timer // nil between two pieces of work
	started time.Time
	latest  view.Progress
	width   int // of the line that shows
}

// working is for what follows the reading of a transcript.
var working = view.Progress{Stage: "Working"}

// report starts a piece of work, or says how far it is. Done is 0 where that is not known.
func (p *progress) report(latest view.Progress) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.latest = latest; p.timer == nil {
		p.started, p.timer = time.Now(), time.AfterFunc(time.Second, p.draw)
	}
}

func (p *progress) draw() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer == nil {
		return
	}
	line := p.latest.Stage + "… "
	if p.latest.Done > 0 {
		line += fmt.Sprintf("%.0f%%, ", 100*p.latest.Done)
	}
	line += fmt.Sprintf("%d s. Ctrl-C cancels.", time.Since(p.started)/time.Second)
	p.width = max(p.width, len(line))
	_, _ = fmt.Fprintf(p.screen, "\r%-*s", p.width, line) // as in note
	p.timer.Reset(time.Second / 4)
}

// end takes the line away, and stops the clock.
func (p *progress) end() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer != nil {
		p.timer.Stop()
	}
	if p.width > 0 {
		_, _ = io.WriteString(p.screen, "\r"+strings.Repeat(" ", p.width)+"\r")
	}
	p.timer, p.width = nil, 0
}

// afterProgress ends the work that is shown before it writes, so that the line is never mixed with a result or a question.
type afterProgress struct {
	progress *progress
	io.Writer
}

func (w afterProgress) Write(data []byte) (int, error) {
	w.progress.end()
	return w.Writer.Write(data)
}
