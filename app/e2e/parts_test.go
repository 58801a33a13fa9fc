//go:build !js

package e2e_test

import "carryover/samples"

// The parts of the page that several tests use. A new layout should need changes here, and few elsewhere.

// The documented page hooks.
var (
	filePicker = css("input[data-open]")
	pasteBox   = field("Transcript")
	columns    = css("[data-strategy]")
)

func column(strategy string) locator { return css("[data-strategy=" + strategy + "]") }

// What has no role to go by. No other file names a class of the page.
var (
	started     = css("body.ready")  // once the WebAssembly runs
	highlighted = css(".touched")    // the items that the step on show has changed
	tokenSpans  = css("pre [title]") // the coloured stretches of the token view
	primary     = css(".primary")
	closedFolds = css("details:not([open])")           // menus, and text that folds away
	openPanels  = css("details[open] > :not(summary)") // what those hold
)

// On every screen.
var (
	anything      = locator{}
	alert         = role("alert")
	progress      = role("progressbar").named("Progress")
	notice        = role("status").outside(role("main"))
	folderPicker  = field("Folder of sessions")
	severalPicker = field("Several files")
	keyList       = role("dialog").named("Keys")
)

// Around an open transcript.
var (
	header       = role("banner")
	fileName     = role("heading").in(header)
	formatMenu   = role("button").startingWith("Format:")
	relatedFiles = role("button").withText("related file").in(header)
	views        = role("link").in(header).state("[data-view]")
	verdictLine  = css("[data-verdict]")
	windowField  = field("Window")
	budget       = region("Token budget")
	timeline     = role("slider").named("Compact before request")
	recordedMark = role("button").startingWith("Recorded").in(budget)
	largestItem  = role("button").in(group("Largest items")).first()
)

// In Compare.
var (
	stepCounter  = role("status").in(group("Steps"))
	findField    = field("Find text")
	addStrategy  = button("Add strategy")
	budgetSlider = role("slider").named("Budget").in(column("carryover"))
	answerField  = field("The answer, or your own summary")
	savedState   = role("status").having(button("Close"))
	selectedItem = region("Selected item")
	itemContent  = group("Content").in(selectedItem)
	itemTabs     = role("button").in(group("Show the item as"))
	closeItem    = button("Close the selected item")
)

// In the other views.
var (
	replayView    = region("Replay")
	replayFigures = group("Figures")
	continueView  = region("Continue")
	factsTab      = button("Under each strategy")
	lossesView    = region("What was lost")
	factsTable    = group("Facts")
	checks        = region("Checks")
	sessions      = role("row").in(role("rowgroup")).in(role("treegrid"))
)

func items(strategy string) locator { return role("button").in(group("Items")).in(column(strategy)) }

// cell is what a column did to a part of the context.
func cell(strategy, part string) locator { return group(part).in(column(strategy)) }

// sizes is a column's tokens now, and the change.
func sizes(strategy string) locator {
	return role("paragraph").withText("Size after").in(column(strategy)).first()
}

// summaryLink is the button that says who wrote a column's summary.
func summaryLink(strategy, author string) locator {
	return role("button").startingWith(author + " summary").in(column(strategy)).outside(group("Items"))
}

// menuOf is all that a menu's button opens.
func menuOf(opener locator) locator {
	menu := role("group")
	menu.Inside, opener.Inside = opener.Inside, nil
	return menu.having(opener)
}

// sampleCard is the first screen's button for a sample.
func sampleCard(file string) locator {
	for _, s := range samples.All {
		if s.File == file {
			return role("button").withText(s.Title)
		}
	}
	panic("no sample is called " + file)
}
