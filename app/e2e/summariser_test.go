//go:build !js

package e2e_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"

	mock "carryover/app/internal/endpoint/endpointtest"
)

const handoverSample, sampleSecret, modelKey = "memory-transfer.json", "whk_m4deUp7ForThisStory29", "key-of-the-test-0042"

const transfer = "memory-transfer"

var transferColumn = column(transfer)

// withSummariser opens the sample by its card, and chooses who writes its column's summary.
func withSummariser(t *testing.T, name string) *page {
	p := visit(t)
	p.click(sampleCard(handoverSample))
	p.opened(handoverSample)
	p.click(summaryLink(transfer, "stand-in"))
	p.chooseSummariser(name)
	return p
}

func (p *page) chooseSummariser(name string) {
	p.Helper()
	p.click(button(name).in(group("Who writes the summary")))
	p.settle()
}

func TestTheCheckTemplatesAndTheRecordedSummary(t *testing.T) {
	p := withSummariser(t, "Built-in")
	p.sees(text("keeps 2 of 2 directives and 2 of 2 numbered failures").in(transferColumn))

	p.click(button("Edit its text"))
	p.enter(field("User message"), "## Plan")
	p.press("\t")
	p.sees(role("listitem").withText("Never log a webhook's body").in(transferColumn))
	p.sees(summaryLink(transfer, "stand-in").withText("4 problems"))
	p.downloads(transfer, sample(handoverSample), "--window", "64k", "--template", fileWith(t, "template.md", "## Plan"))
	p.click(button("Undo your edits"))
	p.sees(text("keeps 2 of 2 directives").in(transferColumn))

	p.click(role("button").startingWith("request").in(transferColumn).first())
	p.settle()
	p.chooseSummariser("Recorded")
	p.sees(summaryLink(transfer, "recorded"))
}

func TestAPastedAnswerBelongsToTheRequestThatWasCopied(t *testing.T) {
	p := withSummariser(t, "Paste")
	want := carryover(t, "compact", "--strategy", transfer, "--window", "64k", "--request", sample(handoverSample))
	if got := p.copyBy("Copy the request", transferColumn); got != want {
		t.Errorf("the page copied %d bytes, and the command line prints %d", len(got), len(want))
	}

	choose := func(template string) {
		p.selectOption(field("Template"), template)
		p.settle()
	}
	choose("general")
	p.enter(answerField, "The secret is [MASKED-1].")
	p.click(button("Use it"))
	p.sees(alert.withText("another cut or setting").in(transferColumn), summaryLink(transfer, "stand-in"))
	choose("The strategy’s own")
	p.sees(summaryLink(transfer, "supplied"))
	saved := contentOf(t, p.download(transfer))
	if !strings.Contains(saved, "The secret is [masked ") || strings.Contains(saved, sampleSecret) {
		t.Errorf("the download is not masked:\n%s", saved)
	}
	if !strings.Contains(contentOf(t, p.saveBy(button("Save it unmasked"))), "The secret is "+sampleSecret+".") {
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
	p := withSummariser(t, "Endpoint")
	p.endpoint.Store(model.URL)
	p.enter(field("Address"), model.URL)
	p.click(button("Anthropic").in(group("API")))
	p.enter(field("Model"), "small")
	p.enter(field("Key"), modelKey)
	p.sees(text(" KB) to " + model.URL + "/v1/messages. Masked").in(transferColumn))
	if len(model.Requests()) > 0 {
		t.Fatal("a request was sent before any click")
	}

	p.click(button("Send").in(transferColumn))
	p.sees(summaryLink(transfer, "model"))
	p.sees(text("lacks 7 sections").in(transferColumn))
	sent := model.Requests()[1]
	for name, want := range map[string]string{"X-Api-Key": modelKey, "Anthropic-Dangerous-Direct-Browser-Access": "true", "Referer": ""} {
		if got := sent.Header.Get(name); got != want {
			t.Errorf("%s was sent as %q, want %q", name, got, want)
		}
	}
	if strings.Contains(sent.Body, sampleSecret) || !strings.Contains(sent.Body, "SECRET=[MASKED-1]") {
		t.Errorf("it was sent %.300s", sent.Body)
	}

	p.click(button("Send").in(transferColumn))
	p.sees(text("A second try").in(transferColumn))
	p.click(button("Cancel").in(transferColumn))
	select {
	case <-hungUp:
	case <-time.After(patience):
		t.Fatal("Cancel left the connection open")
	}
	for _, cause := range []string{"did not accept the key (HTTP 401): [the key] is revoked", "redirects elsewhere", "cut off"} {
		if cause == "cut off" {
			p.click(button("OpenAI-compatible"))
		}
		p.click(button("Send").in(transferColumn))
		p.sees(alert.withText(cause).in(transferColumn))
	}

	p.chooseFormat(transfer, "JSON state")
	state := contentOf(t, p.download(transfer))
	kept := evaluate[string](p, "document.documentElement.outerHTML") + p.stored()
	if !strings.Contains(state, "Rotate [masked ") || strings.Contains(state+kept, modelKey) || len(elsewhere.Requests()) > 0 {
		t.Error("the first answer should stand, the key be nowhere, and no redirect be followed")
	}

	p.enter(field("Address"), elsewhere.URL)
	p.waitFor(field("Key").String() + `[0]?.value === ""`)
}

func TestAnEndpointIsRetriedTimedOutAndDistrusted(t *testing.T) {
	const thinking = `{"choices":[{"delta":{"content":[{"type":"thinking","thinking":[]},{"type":"text","text":"Listed."}]}}]}`
	model := mock.New(t,
		mock.Stream(slices.Insert(mock.OpenAI("stop", "Part"), 3, `{"choices":[],"usage":{"prompt_tokens":2050}}`)...),
		mock.Stream(mock.OpenAI("abort", "Half")...),
		mock.Respond(429, ""), mock.Stream(append([]string{thinking}, mock.OpenAI("stop")...)...),
		mock.Stalled(make(chan struct{}), mock.OpenAI("", "Half")...),
	)
	p := withSummariser(t, "Endpoint")
	p.endpoint.Store(model.URL)
	p.enter(field("Address"), model.URL)
	p.enter(field("Model"), "small")
	send := button("Send").in(transferColumn)
	for _, cause := range []string{"OLLAMA_CONTEXT_LENGTH=", "unknown reason"} {
		p.click(send)
		p.sees(alert.withText(cause).in(transferColumn), summaryLink(transfer, "stand-in"))
	}
	p.click(send)
	p.sees(summaryLink(transfer, "model"))
	if !strings.Contains(contentOf(t, p.download(transfer)), "Listed.") {
		t.Error("the answer in a list is not in the state")
	}
	p.enter(field("Time-out"), "1")
	p.click(send)
	p.sees(alert.withText("sent nothing for 1s").in(transferColumn))
}

func TestAWrongNumberStaysInItsFieldAndSaysWhatIsWrong(t *testing.T) {
	p := withSummariser(t, "Endpoint")
	for label, problem := range map[string]string{"Answer limit": "whole number of tokens", "Time-out": "whole number of seconds"} {
		p.enter(field(label), "900")
		p.enter(field(label), "lots")
		p.press("\t")
		p.sees(alert.withText(problem).in(transferColumn), text("To send, correct the "+strings.ToLower(label)))
		if got := p.value(field(label)); got != "lots" {
			t.Errorf("%s holds %q", label, got)
		}
		p.loses(alert.withText(problem), func() { p.enter(field(label), "8k") })
	}
}

func TestALateDrawingUndoesNoKey(t *testing.T) {
	p, address := withSummariser(t, "Endpoint"), field("Address")
	p.click(address)
	p.press("ftp:")
	p.quiet()
	// The last key is in the field, and its event has yet to be handled.
	on[string](p, address, `e => (e.dispatchEvent(new Event("change")), e.value = "ftp:/")`)
	p.sees(text("To send, correct the address")) // which only that drawing says
	if got := p.value(address); got != "ftp:/" {
		t.Errorf("the field holds %q", got)
	}
}

func TestHoldingEnterOnSendDoesNotCancel(t *testing.T) {
	model := mock.New(t, mock.Stalled(make(chan struct{}), mock.OpenAI("", "Half")...))
	p := withSummariser(t, "Endpoint")
	p.endpoint.Store(model.URL)
	p.enter(field("Address"), model.URL)
	p.enter(field("Model"), "small")
	p.focus(button("Send").in(transferColumn))
	p.press("\r")
	p.sees(text("The model is writing").in(transferColumn))
	call(p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "Enter", Text: "\r", AutoRepeat: new(true)})
	p.enter(field("Answer limit"), "lots") // what this shows comes after any cancelling
	p.sees(alert.withText("whole number").in(transferColumn), button("Cancel").in(transferColumn))
	p.focus(button("Cancel").in(transferColumn))
	p.press("\r")
	p.sees(alert.withText("Cancelled").in(transferColumn))
}

func TestADownloadSaysThatItsSummaryIsAStandInUntilOneIsPastedWhole(t *testing.T) {
	p := withSummariser(t, "Paste")
	caveat := savedState.withText("Its summary is a stand-in")
	p.download(transfer)
	p.sees(caveat)
	for _, summary := range []string{"§", "§" + strings.Repeat("Tide 7 is high. ", 12_500) + "§"} {
		on[bool](p, answerField, `e => (e.value = "`+summary+`", e.dispatchEvent(new Event("change", {bubbles: true})))`)
		p.sees(summaryLink(transfer, "supplied"))
		p.settle()
		saved := contentOf(t, p.download(transfer))
		if p.settle(); !strings.Contains(saved, summary) || p.count(caveat) > 0 {
			t.Errorf("a summary of %d bytes is not whole in the download, or is called a stand-in", len(summary))
		}
	}
}
