//go:build !js

package e2e_test

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

const copiedChat = "You said:\nRename Foo to Bar.\n\nChatGPT said:\nRenamed."

var inputFormat = formatMenu.in(header)

func TestALossyFormatSaysSoAndCanBeOverridden(t *testing.T) {
	p := visit(t)
	p.paste(copiedChat)
	p.opened("pasted transcript")
	p.sees(inputFormat.withText("Copied chat"))
	p.sees(role("note").withText("only its visible words"))

	p.chooseFrom(inputFormat, "Plain text")
	p.sees(role("note").withText("one message"))
	p.settle()
	p.chooseFrom(inputFormat, "Back to what its content shows")
	p.sees(inputFormat.withText("Copied chat"))
}

func TestAFailedOverrideLosesNothing(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	p.setWindow("64k")
	p.chooseFrom(inputFormat, "Copied chat")
	p.sees(alert.withText("cannot be read as a copied chat"))
	p.settle()
	p.sees(inputFormat.withText("Codex rollout"))
	p.downloads("codex", sample("codex.jsonl"), "--window", "64k")
}

func TestARefusedInputCanBeReadAsAnotherFormat(t *testing.T) {
	p := visit(t)
	p.pick(filePicker, fileWith(t, "broken.json", `{"weather": fine}`))
	p.sees(alert.withText("line 1, column"))
	p.chooseFrom(button("Read it as…"), "Plain text")
	p.opened("broken.json")
	p.sees(items("codex").withText("weather"))
}

func TestTypedTextWaitsToBeInspected(t *testing.T) {
	p := visitBeforeWasm(t)
	p.click(pasteBox)
	p.press("User: ")
	p.releaseWasm()
	p.sees(started)
	p.click(pasteBox)
	p.press("Rename")
	call(p, input.InsertText, input.InsertTextParams{Text: " Foo to Bar."})
	evaluate[chromedp.Void](p, "new Promise(done => setTimeout(done, 1200))") // a pause for thought
	// An input that is offered and refused comes after any that typing might have offered.
	p.pick(filePicker, fileWith(t, "nothing.txt", ""))
	p.sees(alert.withText("empty"))
	if p.count(budget) > 0 {
		t.Fatal("half-typed text was opened")
	}
	p.click(button("Inspect the text"))
	p.opened("pasted transcript")
	p.sees(budget)
	if got := p.text(items("codex").first()); !strings.Contains(got, "Rename Foo to Bar.") {
		t.Errorf("the first row is %q", got)
	}
}
