//go:build !js

package e2e_test

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

//go:embed locate.js
var locateScript string

// A locator describes elements as a user or a screen reader meets them: by role, name and text.
// Hidden elements never match. locate.js resolves it afresh at each use, so it survives a redraw.
type locator struct {
	Roles    []string  `json:"roles,omitempty"`
	Selector string    `json:"selector,omitempty"`
	States   []string  `json:"states,omitempty"`
	Name     string    `json:"name,omitempty"`
	Prefix   string    `json:"prefix,omitempty"`
	Texts    []string  `json:"texts,omitempty"`
	Phrase   string    `json:"phrase,omitempty"`
	Whole    bool      `json:"whole,omitempty"`
	Inside   *locator  `json:"inside,omitempty"`
	Outside  *locator  `json:"outside,omitempty"`
	Having   []locator `json:"having,omitempty"`
	Index    *int      `json:"index,omitempty"`
}

// role matches the elements that have any of the ARIA roles.
func role(roles ...string) locator { return locator{Roles: roles} }

func button(name string) locator { return role("button").named(name) }
func group(name string) locator  { return role("group").named(name) }
func region(name string) locator { return role("region").named(name) }

// field matches a form control by its label.
func field(label string) locator { return css("input, select, textarea").named(label) }

// text matches the innermost elements that hold a phrase, and exactText those that hold nothing else.
func text(phrase string) locator      { return locator{Phrase: phrase} }
func exactText(phrase string) locator { return locator{Phrase: phrase, Whole: true} }

// css is for the page hooks and for what has no role. Tests take such locators from parts_test.go.
func css(selector string) locator { return locator{Selector: selector} }

// named asks for the whole accessible name.
func (l locator) named(name string) locator {
	l.Name = name
	return l
}

// startingWith asks for the start of the accessible name.
func (l locator) startingWith(prefix string) locator {
	l.Prefix = prefix
	return l
}

// withText asks for a phrase anywhere in the visible text or the name.
func (l locator) withText(phrase string) locator {
	l.Texts = append(slices.Clip(l.Texts), phrase)
	return l
}

// in narrows the search from the outside: a.in(b).in(c) is an a in a b in a c.
func (l locator) in(container locator) locator {
	if l.Inside != nil {
		container = l.Inside.in(container)
	}
	l.Inside = &container
	return l
}

func (l locator) outside(container locator) locator {
	l.Outside = &container
	return l
}

func (l locator) having(part locator) locator {
	l.Having = append(slices.Clip(l.Having), part)
	return l
}

// nth picks one match, counting from 0, after every other condition.
func (l locator) nth(index int) locator {
	l.Index = &index
	return l
}

func (l locator) first() locator { return l.nth(0) }

func (l locator) state(selector string) locator {
	l.States = append(slices.Clip(l.States), selector)
	return l
}

// chosen asks for the one that is marked among its like: a view, a step, an item, a session.
func (l locator) chosen() locator {
	return l.state("[aria-pressed=true], [aria-selected=true], [aria-current]:not([aria-current=false])")
}

func (l locator) focused() locator { return l.state(":focus") }
func (l locator) busy() locator    { return l.state("[aria-busy=true]") }
func (l locator) idle() locator    { return l.state("[aria-busy=false]") }

// String is the JavaScript for the array of matches.
func (l locator) String() string {
	query, _ := json.Marshal(l) // plain data
	return fmt.Sprintf("locate(%s)", query)
}

// showing puts markup of a test's own over the page, in a group named "Test".
func (p *page) showing(markup string) locator {
	p.Helper()
	evaluate[chromedp.Void](p, fmt.Sprintf(`{
		window.fixture?.remove();
		window.fixture = Object.assign(document.createElement("div"), { role: "group", ariaLabel: "Test", innerHTML: %q });
		fixture.style.cssText = "position: fixed; top: 0; z-index: 99; display: flex; flex-direction: column";
		document.body.append(fixture);
	}`, markup))
	return group("Test")
}

func TestALocatorMatchesWhatAUserWouldFind(t *testing.T) {
	p := visit(t)
	fixture := p.showing(`
		<section id=a aria-label=Left><button id=b>Save</button><button id=c aria-pressed=true>Save all</button></section>
		<section id=d aria-label=Right><button id=e aria-label=Save>✓</button><p id=f>It is <b id=g>saved</b></p></section>
		<button hidden>Save</button><button style="visibility: hidden">Save</button><p role=alert id=h>Not saved</p>
		<details><summary id=i>More</summary><button>Save</button></details>
		<label>Size <select id=j><option>Large</select></label>`)
	for _, c := range []struct {
		name string
		find locator
		want string
	}{
		{"a name is whole, and the hidden do not count", button("Save"), "b e"},
		{"the start of a name", role("button").startingWith("Save a"), "c"},
		{"a role that is given replaces the native one", role("paragraph"), "f"},
		{"a fold opens by a button", button("More"), "i"},
		{"a label leaves out its own control", field("Size"), "j"},
		{"text is the innermost element", text("saved"), "g h"},
		{"exact text", exactText("saved"), "g"},
		{"text anywhere within", role("region").withText("is saved"), "d"},
		{"inside", button("Save").in(region("Right")), "e"},
		{"inside what is not there", button("Save").in(region("Middle")), ""},
		{"outside", button("Save").outside(region("Right")), "b"},
		{"having", role("region").having(button("Save all")), "a"},
		{"a state", role("button").chosen(), "c"},
		{"the second", button("Save").nth(1), "e"},
		{"past the last", button("Save").nth(2), ""},
	} {
		if got := strings.Join(each[string](p, c.find.in(fixture), "e => e.id"), " "); got != c.want {
			t.Errorf("%s: found %q, want %q", c.name, got, c.want)
		}
	}
	if _, err := tryOn[string](p, button("Save").in(fixture), "e => e.id"); err == nil {
		t.Error("an ambiguous locator was acted on")
	}
}
