//go:build !js

package e2e_test

import (
	"fmt"
	"strings"
	"testing"
)

// withMessage opens a chat, and selects its one prompt.
func withMessage(t *testing.T, message string) *page {
	p := visit(t)
	p.open(fileWith(t, "chat.json", fmt.Sprintf(`[{"role":"user","content":%q},{"role":"assistant","content":"Read."}]`, message)))
	p.click(largestItem)
	p.sees(selectedItem)
	return p
}

func TestTheLargestItemsAreOfferedOnlyWhereTheyOpen(t *testing.T) {
	p := withMessage(t, "High tide is at noon.")
	for _, name := range []string{"Forgotten", "Replay", "Findings", "Continue"} {
		p.showView(name)
		if p.quiet(); p.count(largestItem) > 0 {
			t.Errorf("%s lists the largest items", name)
		}
	}
}

func TestAMessageOfFiveMegabytesIsReadInPartsAndCopiedWhole(t *testing.T) {
	message := strings.Repeat("Tide 7 is high at the pier, and low at noon.\n", 112_000) + "The very end."
	p, parts := withMessage(t, message), group("Parts of a long text")
	p.sees(parts.withText("Part 1 of 43"))
	p.click(button("Next part"))
	p.sees(parts.withText("Part 2 of 43"))
	p.click(button("Last part"))
	p.sees(itemContent.withText("The very end."))
	if copied := p.copyBy("Copy", selectedItem); copied != message {
		t.Errorf("copied %d bytes of %d", len(copied), len(message))
	}
}

func TestTheTextTabShowsEveryCharacter(t *testing.T) {
	const message = "## Files\n\n3. __init__.py has a*b*c\n7. C:\\Users\\_me\\.config &amp; ~/a ~/b\n\n- old\n+ **new**\n"
	p := withMessage(t, message)
	if got := on[string](p, itemContent, "e => e.textContent"); got != message {
		t.Errorf("got %q", got)
	}
	p.sees(role("strong").withText("new").in(itemContent))
	p.seesNo(role("strong", "emphasis").withText("init").in(itemContent))
}
