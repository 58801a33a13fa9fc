//go:build !js

package cli

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"time"

	"carryover/app/internal/load"
	"carryover/core"
	"carryover/core/view"
)

type sessionsCommand struct {
	All  bool `help:"List those of every folder."`
	JSON bool `name:"json" help:"Print JSON, with each session's path."`
}

type sessionRow struct {
	Agent     string    `json:"agent"`
	ID        string    `json:"id"`
	Path      string    `json:"path,omitempty"` // opencode's have none
	Title     string    `json:"title"`
	Directory string    `json:"directory"`
	Time      time.Time `json:"time"`
	*view.Digest
	Error string `json:"error,omitempty"` // why it has no digest
}

func (c *sessionsCommand) Run(term *terminal) (err error) {
	folder := ""
	if !c.All {
		if folder, err = os.Getwd(); err != nil {
			return err
		}
	}
	rows := []sessionRow{}
	stored := term.files.Stored(folder)
	for i, read := range readSessions(stored) {
		term.progress.report(view.Progress{Stage: "Reading the sessions", Done: float64(i) / float64(len(stored))})
		row := <-read
		if rows = append(rows, row); c.JSON {
			continue
		}
		text := c.line(row)
		if i == 0 {
			text = fmt.Sprintf(sessionLine, "Last active", "Agent", "Full", "Compactions", "Stuck", "Id", "Title") + text
		}
		if err := term.print(text); err != nil {
			return err
		}
		if row.Error != "" {
			term.warn(row.ID + " could not be read: " + row.Error)
		}
	}
	if c.JSON {
		return printJSON(term, rows)
	} else if len(rows) == 0 {
		term.note(load.NoSessions(folder))
	}
	return nil
}

// readSessions reads a few at a time, so that the first can be printed while a long list is still being read.
func readSessions(stored []load.Stored) []chan sessionRow {
	const most = 4 // each may take a gigabyte
	rows, next := make([]chan sessionRow, len(stored)), make(chan int, len(stored))
	for i := range stored {
		rows[i] = make(chan sessionRow, 1)
		next <- i
	}
	close(next)
	for range min(most, runtime.NumCPU()) {
		go func() {
			files := load.Loader{Warn: func(...string) {}}
			for i := range next {
				rows[i] <- readSession(&files, stored[i])
			}
		}()
	}
	return rows
}

func readSession(files *load.Loader, s load.Stored) sessionRow {
	row := sessionRow{Agent: s.Agent.ID, ID: s.ID, Title: core.Mask(s.Title), Directory: s.Directory, Time: s.Time}
	if s.Agent != load.Opencode {
		row.Path = s.Path
	}
	session, err := files.Open(s.Path)
	if err != nil {
		row.Error = core.Mask(err.Error())
		return row
	}
	row.Digest, row.Title = new(session.Digest()), session.Masker().Mask(row.Title)
	return row
}

const sessionLine = "%-16s  %-11s  %5s  %11s  %-5s  %-36s  %s\n"

func (c *sessionsCommand) line(row sessionRow) string {
	full, compactions, stuck, title := "?", "?", "?", shortened(row.Title, 60)
	if d := row.Digest; d != nil {
		full, compactions, stuck = strconv.Itoa(d.Percent())+"%", view.Number(d.Compactions), "no"
		if !d.Recorded {
			full = "≈" + full
		}
		if d.Stuck != "" {
			stuck = "STUCK"
		}
	}
	if c.All {
		title = shortened(cmp.Or(row.Directory, "?"), 200) + ": " + title
	}
	active := row.Time.Local().Format("2006-01-02 15:04")
	return fmt.Sprintf(sessionLine, active, row.Agent, full, compactions, stuck, shortened(row.ID, 64), title)
}

// sessionArg is a FILE that may be left out.
type sessionArg struct {
	File string `arg:"" optional:"" help:"The transcript, a session's id, or - for standard input. Default: this folder's newest session."`
}

// orNewest fills it in, and says so.
func (a *sessionArg) orNewest(term *terminal) error {
	if a.File != "" {
		return nil
	}
	newest, err := term.files.Newest()
	if err == nil {
		a.File = newest.Path
		term.note(fmt.Sprintf("The newest session here is %s's “%s”: %s", newest.Agent.Name, shortened(newest.Title, 60), newest.Path))
	}
	return err
}
