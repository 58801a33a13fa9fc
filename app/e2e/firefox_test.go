//go:build !js && firefox

package e2e_test

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// firefox speaks Marionette, the WebDriver protocol that is built into Firefox.
type firefox struct {
	*testing.T
	conn      net.Conn
	replies   *bufio.Reader
	downloads string
}

// eventually waits for a file that matches and has content, and returns that.
func eventually(t *testing.T, pattern string) string {
	t.Helper()
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(100 * time.Millisecond) {
		if paths, _ := filepath.Glob(pattern); len(paths) > 0 {
			if data, _ := os.ReadFile(paths[0]); len(data) > 0 {
				return string(data)
			}
		}
	}
	t.Fatalf("nothing was written to %s", pattern)
	return ""
}

func startFirefox(t *testing.T) *firefox {
	profile, f := t.TempDir(), &firefox{T: t, downloads: t.TempDir()}
	f.must(os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("browser.download.folderList", 2);
user_pref("browser.download.dir", %q);
`, f.downloads), 0o600))
	command := exec.Command(cmp.Or(os.Getenv("FIREFOX"), "firefox"), "--headless", "--marionette", "--no-remote", "--profile", profile)
	if err := command.Start(); err != nil {
		t.Fatalf("%v: install Firefox (Debian: firefox-esr), or set $FIREFOX to its path", err)
	}
	t.Cleanup(func() {
		defer time.AfterFunc(30*time.Second, func() { _ = command.Process.Kill() }).Stop()
		_ = command.Wait() // only its end matters
	})
	var err error
	f.conn, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(eventually(t, filepath.Join(profile, "MarionetteActivePort"))))
	f.must(err)
	f.replies = bufio.NewReader(f.conn)
	f.receive() // its greeting
	session := f.send("WebDriver:NewSession", `{}`)
	t.Cleanup(func() { f.send("Marionette:Quit", "{}") })
	t.Log("Firefox", session.Get("capabilities.browserVersion"))
	f.send("WebDriver:SetTimeouts", `{"script": %d}`, patience.Milliseconds())
	f.send("WebDriver:SetWindowRect", `{"width": 1440, "height": 900}`)
	return f
}

func (f *firefox) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *firefox) receive() gjson.Result {
	var length int
	_, err := fmt.Fscanf(f.replies, "%d:", &length)
	f.must(err)
	message := make([]byte, length)
	_, err = io.ReadFull(f.replies, message)
	f.must(err)
	return gjson.ParseBytes(message)
}

func (f *firefox) send(command, format string, values ...any) gjson.Result {
	f.Helper()
	params := fmt.Sprintf(format, values...)
	message := fmt.Sprintf("[0,1,%q,%s]", command, params)
	_, err := fmt.Fprintf(f.conn, "%d:%s", len(message), message)
	f.must(err)
	reply := f.receive()
	if failure := reply.Get("2"); failure.IsObject() {
		f.Fatalf("%s %s: %s", command, params, failure.Get("message"))
	}
	return reply.Get("3")
}

// await waits until an expression is truthy, and returns its value. The expression may itself await.
func (f *firefox) await(expression string) gjson.Result {
	f.Helper()
	script := locateScript + `return (async () => {
		for (;;) {
			const value = ` + expression + `;
			if (value) return value;
			await new Promise(done => setTimeout(done, 100));
		}
	})()`
	return f.send("WebDriver:ExecuteScript", `{"args": [], "script": %q}`, script).Get("value")
}

// find waits for the one match, and returns its id.
func (f *firefox) find(l locator) string {
	f.Helper()
	found := f.await(fmt.Sprintf("(found => found.length && found)(%s)", l)).Array()
	if len(found) > 1 {
		f.Fatalf("%s is ambiguous", l)
	}
	return found[0].Get("element*").String()
}

func (f *firefox) click(control locator) {
	f.Helper()
	f.send("WebDriver:ElementClick", `{"id": %q}`, f.find(control))
}

func TestTheMainJobInFirefox(t *testing.T) {
	codex := column("codex").idle()
	h, f := newHost(t, *siteFolder), startFirefox(t)
	path, err := filepath.Abs(sample("codex.jsonl"))
	f.must(err)
	f.send("WebDriver:Navigate", `{"url": %q}`, h.URL+subPath)
	f.send("WebDriver:ElementSendKeys", `{"id": %q, "text": %q}`, f.find(filePicker), path)
	f.click(button("Download").in(codex))
	if eventually(t, filepath.Join(f.downloads, "*.md")) != carryover(t, "compact", "--strategy", "codex", path) {
		t.Error("the download differs from the command's result")
	}

	f.await(`await caches.match("carryover.wasm") && !!await caches.match("cl100k_base.bin")`)
	h.Close()
	f.send("WebDriver:Navigate", `{"url": %q}`, h.URL+subPath+"index.html")
	f.click(sampleCard("opencode.json"))
	f.find(codex)
}
