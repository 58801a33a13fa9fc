//go:build !js

package cli

import (
	"net"
	"testing"
)

func TestServeListensOnLoopbackByDefault(t *testing.T) {
	var chosen commands
	parser, err := newParser(&chosen, &terminal{}, "")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := parser.Parse(nil); err != nil {
		t.Fatal(err)
	}
	if addr, err := net.ResolveTCPAddr("tcp", chosen.Serve.Addr); err != nil || !addr.IP.IsLoopback() {
		t.Errorf("the default address is %q (%v)", chosen.Serve.Addr, err)
	}
}

func TestServeRefusesBeforeItListens(t *testing.T) {
	absent := t.TempDir() + "/absent" // so that nothing listens even where the address is let through
	for want, args := range map[string][]string{
		"must be a loopback": {"serve", "--addr", ":0", absent},
		"other machines":     {"serve", "--addr", "0.0.0.0:0", absent},
		"no such file":       {"serve", "--addr", "127.0.0.1:0", absent},
		"empty":              {"serve", "--addr", "127.0.0.1:0", fileWith(t, "")},
	} {
		refuse(t, want, "", args...)
	}
}
