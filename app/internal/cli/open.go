//go:build !js

package cli

import (
	"cmp"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

type openCommand struct {
	Addr string `help:"A loopback address to listen on. Default: ${usual_addr}, or a free port if that is taken."`
	sessionArg
}

func (c *openCommand) Run(term *terminal) error {
	if err := c.orNewest(term); err != nil {
		return err
	}
	if c.Addr == "" { // the page keeps its settings by port
		c.Addr = "127.0.0.1:0"
		if free, err := net.Listen("tcp", usualAddr); err == nil && free.Close() == nil {
			c.Addr = usualAddr
		}
	}
	return (&serveCommand{Addr: c.Addr, File: c.File}).serve(term, func(url string) {
		if err := browse(url); err != nil {
			term.note("No browser could be started (" + err.Error() + "), so open that address yourself.")
		}
	})
}

func browse(url string) error {
	opener := map[string]string{"darwin": "open", "windows": "explorer"}[runtime.GOOS]
	command := []string{cmp.Or(strings.TrimSpace(os.Getenv("BROWSER")), opener, "xdg-open")}
	if _, err := exec.LookPath(command[0]); err != nil { // it may be a list of commands, with arguments
		first, _, _ := strings.Cut(strings.TrimLeft(command[0], ": "), ":")
		command = append(strings.Fields(strings.ReplaceAll(first, "%s", "")), url)
	} else {
		command = append(command, url)
	}
	return exec.Command(command[0], command[1:]...).Run()
}
