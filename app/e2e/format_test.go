//go:build !js

package e2e_test

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

const copiedChat = "You said:\nRename Foo to Bar.\n\nChatGPT said:\nRenamed."

func (p *page) readAs(menu, format string) {
	p.click(menu+" .format summary", "")
	p.click(menu+" .format .option", format)
}

func TestALossyFormatSaysSoAndCanBeOverridden(t *testing.T) {
	p := visit(t)
	p.paste(copiedChat)
	p.opened("pasted transcript")
	p.sees(".top .format summary", "Copied chat")
	p.sees(".lacks", "only its visible words")

	p.readAs(".top", "Plain text")
	p.sees(".lacks", "one message")
	p.settle()
	p.readAs(".top", "Back to what its content shows")
	p.sees(".top .format summary", "Copied chat")
}

func TestAFailedOverrideLosesNothing(t *testing.T) {
	p := visit(t)
	p.open(sample("codex.jsonl"))
	p.enter("#window", "64k")
	p.settle()
	p.readAs(".top", "Copied chat")
	p.sees("[role=alert]", "cannot be read as a copied chat")
	p.settle()
	p.sees(".top .format summary", "Codex rollout")
	p.downloads("codex", sample("codex.jsonl"), "--window", "64k")
}

func TestARefusedInputCanBeReadAsAnotherFormat(t *testing.T) {
	p := visit(t)
	p.pick(fileWith(t, "broken.json", `{"weather": fine}`))
	p.sees("[role=alert]", "line 1, column")
	p.readAs(".landing", "Plain text")
	p.opened("broken.json")
	p.sees(column("codex")+".row", "weather")
}

func TestTypedTextWaitsToBeInspected(t *testing.T) {
	p := visitBeforeWasm(t)
	p.click("#transcript", "")
	p.press("User: ")
	p.releaseWasm()
	p.waitFor(`document.body.classList.contains("ready")`)
	p.click("#transcript", "")
	p.press("Rename")
	call(p, input.InsertText, input.InsertTextParams{Text: " Foo to Bar."})
	evaluate[chromedp.Void](p, "new Promise(done => setTimeout(done, 1200))") // a pause for thought
	// An input that is offered and refused comes after any that typing might have offered.
	p.pick(fileWith(t, "nothing.txt", ""))
	p.sees("[role=alert]", "empty")
	if p.count(".workspace") > 0 {
		t.Fatal("half-typed text was opened")
	}
	p.click("button", "Inspect the text")
	p.opened("pasted transcript")
	if got := p.text(column("codex") + ".row"); !strings.Contains(got, "Rename Foo to Bar.") {
		t.Errorf("the first row is %q", got)
	}
}
