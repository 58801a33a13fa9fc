//go:build !js

package e2e_test

import (
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	mock "carryover/app/internal/endpoint/endpointtest"
)

const handoverSample, sampleSecret, modelKey = "memory-transfer.json", "whk_m4deUp7ForThisStory29", "key-of-the-test-0042"

// withSummariser opens the sample by its card, and chooses who writes its column's summary.
func withSummariser(p *page, name string) (pane string) {
	p.click("[data-sample='"+handoverSample+"']", "")
	p.opened(handoverSample)
	pane = column("memory-transfer") + ".summariser "
	p.click(column("memory-transfer")+".verdict button", "stand-in summary")
	p.click(pane+"button", name)
	p.settle()
	return pane
}

func TestTheCheckTemplatesAndTheRecordedSummary(t *testing.T) {
	p := visit(t)
	pane := withSummariser(p, "Built-in")
	p.sees(pane+".check", "keeps 2 of 2 directives and 2 of 2 numbered failures")

	p.click(pane+"summary", "Edit its text")
	p.enter(pane+"textarea[id$=message]", "## Plan")
	p.press("\t")
	p.sees(pane+".check", "Never log a webhook's body")
	p.sees(column("memory-transfer")+".verdict", "4 problems")
	p.downloads("memory-transfer", sample(handoverSample), "--window", "64k", "--template", fileWith(t, "template.md", "## Plan"))
	p.click(pane+"button", "Undo your edits")
	p.sees(pane+".check", "keeps 2 of 2 directives")

	p.click(pane+".cuts button", "request")
	p.settle()
	p.click(pane+"button", "Recorded")
	p.sees(column("memory-transfer")+".verdict", "recorded summary")
}

func TestAPastedAnswerBelongsToTheRequestThatWasCopied(t *testing.T) {
	p := visit(t)
	p.allowClipboard()
	pane := withSummariser(p, "Paste")
	p.click(pane+"button", "Copy the request")
	p.sees(pane+"button", "Copied")
	if got, want := evaluate[string](p, "navigator.clipboard.readText()"), carryover(t, "compact", "--strategy", "memory-transfer", "--window", "64k", "--request", sample(handoverSample)); got != want {
		t.Errorf("the page copied %d bytes, and the command line prints %d", len(got), len(want))
	}

	choose := func(template string) {
		onElement[chromedp.Void](p, pane+"select", "", `e => { e.value = "`+template+`"; e.dispatchEvent(new Event("change")) }`)
		p.settle()
	}
	choose("general")
	p.enter(pane+"textarea[id$=answer]", "The secret is [MASKED-1].")
	p.click(pane+"button", "Use it")
	p.sees(pane+".caution", "another cut or setting")
	p.sees(column("memory-transfer")+".verdict", "stand-in")
	choose("own")
	p.sees(column("memory-transfer")+".verdict", "supplied")
	if !strings.Contains(contentOf(t, p.download("memory-transfer")), "The secret is "+sampleSecret+".") {
		t.Error("the credential was not restored")
	}
}

func TestAnEndpointIsAskedOnlyOnAClick(t *testing.T) {
	hungUp := make(chan struct{})
	elsewhere := mock.New(t, mock.Respond(500, ""))
	model := mock.New(t,
		mock.Respond(429, "", "Retry-After", "0"), mock.Stream(mock.Anthropic("end_turn", "## Objective\n", "Rotate [MASKED-1].")...),
		mock.Stalled(hungUp, mock.Anthropic("", "A second ", "try")...),
		mock.Respond(401, `{"error":{"message":"`+modelKey+` is revoked"}}`), mock.Respond(307, "", "Location", elsewhere.URL),
		mock.Stream(mock.OpenAI("length", "Half")...),
	)
	p := visit(t)
	p.endpoint.Store(model.URL)
	pane := withSummariser(p, "Endpoint")
	p.enter(pane+"input[id$=Address]", model.URL)
	p.click(pane+"[aria-label=API] button", "Anthropic")
	p.enter(pane+"input[id$=Model]", "small")
	p.enter(pane+"input[id$=Key]", modelKey)
	p.sees(pane+".plan", " KB) to "+model.URL+"/v1/messages. Masked")
	if len(model.Requests()) > 0 {
		t.Fatal("a request was sent before any click")
	}

	p.click(pane+"button", "Send")
	p.sees(column("memory-transfer")+".verdict", "model summary")
	p.sees(pane+".check", "lacks 7 sections")
	sent := model.Requests()[1]
	if sent.Header.Get("X-Api-Key") != modelKey || sent.Header.Get("Anthropic-Dangerous-Direct-Browser-Access") != "true" || sent.Header.Get("Referer") != "" ||
		strings.Contains(sent.Body, sampleSecret) || !strings.Contains(sent.Body, "SECRET=[MASKED-1]") {
		t.Errorf("it was sent %v and %.300s", sent.Header, sent.Body)
	}

	p.click(pane+"button", "Send")
	p.sees(pane+".stream", "A second try")
	p.click(pane+"button", "Cancel")
	select {
	case <-hungUp:
	case <-time.After(patience):
		t.Fatal("Cancel left the connection open")
	}
	for _, cause := range []string{"did not accept the key (HTTP 401): [the key] is revoked", "redirects elsewhere", "cut off"} {
		if cause == "cut off" {
			p.click(pane+"[aria-label=API] button", "OpenAI")
		}
		p.click(pane+"button", "Send")
		p.sees(pane+".mistake", cause)
	}

	p.chooseFormat("memory-transfer", "JSON state")
	state := contentOf(t, p.download("memory-transfer"))
	kept := evaluate[string](p, "document.documentElement.outerHTML + location.href + JSON.stringify([localStorage, sessionStorage, document.cookie])")
	if !strings.Contains(state, "Rotate "+sampleSecret) || strings.Contains(state+kept, modelKey) || len(elsewhere.Requests()) > 0 {
		t.Error("the first answer should stand, the key be nowhere, and no redirect be followed")
	}

	p.enter(pane+"input[id$=Address]", elsewhere.URL)
	p.waitFor(showing(pane+"input[id$=Key]", "") + `.value === ""`)
}
