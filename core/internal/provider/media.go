package provider

import (
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// attached is an attachment that is sent as data.
type attached struct {
	*transcript.Item
	data string // in base64
	contents
}

// attachments leaves out links, and what has been cleared: the file does not show what the provider would get.
func attachments(context []transcript.Entry) []attached {
	var all []attached
	for _, e := range context {
		if e.Item.Kind != transcript.Media || e.Text != "" || !strings.HasPrefix(e.Item.Attachment.URL, "data:") {
			continue
		}
		if _, data, found := strings.Cut(e.Item.Attachment.URL, ";base64,"); found {
			all = append(all, attached{e.Item, data, inspect(data)})
		}
	}
	return all
}

func (a attached) isPDF() bool {
	return a.mime == pdfType || a.mime == "" && a.Attachment.Type == pdfType
}
func (a attached) edge() int { return max(a.Attachment.Width, a.Attachment.Height) }

func leaveOut(item *transcript.Item, cause Cause, detail string) Fault {
	marker := item.Attachment.Label() + " [Left out, since a provider refuses " + string(cause) + ".]"
	return Fault{
		Item: item, Cause: cause, Detail: detail, Remedy: "puts a marker in the attachment's place",
		edit: func(e *transcript.Entry) { e.Text = marker },
	}
}

// media checks each attachment, and then those that remain together.
func (api API) media(context []transcript.Entry) []Fault {
	var faults []Fault
	var sent []attached
	for _, a := range attachments(context) {
		if cause, detail := api.refuses(a); cause != "" {
			faults = append(faults, leaveOut(a.Item, cause, detail))
			continue
		}
		if sent = append(sent, a); a.mime != a.Attachment.Type {
			faults = append(faults, Fault{
				Item: a.Item, Cause: WrongType, Remedy: "corrects the type",
				Detail: "it is declared " + clip.Line(a.Attachment.Type, 40) + ", but its bytes are " + a.mime,
				edit: func(e *transcript.Entry) {
					corrected := *a.Attachment
					corrected.Type, corrected.URL = a.mime, "data:"+a.mime+";base64,"+a.data
					editItem(e).Attachment = &corrected
				},
			})
		}
	}
	return append(faults, api.together(context, sent)...)
}

func (api API) refuses(a attached) (cause Cause, detail string) {
	switch {
	case a.isPDF() && a.locked && !api.accepted[a.ID]: // one that only restricts editing opens without a password
		return LockedPDF, ""
	case a.isPDF() && !a.whole:
		return DamagedPDF, "it is cut off, or is no PDF"
	case a.isPDF() && api.mostPages > 0 && a.pages > api.mostPages:
		return ManyPages, over(a.pages, api.mostPages, "pages")
	case a.isPDF():
		return "", ""
	case a.mime == "" && !slices.Contains(imageTypes, a.Attachment.Type):
		return Unsupported, "it is " + clip.Line(a.Attachment.Type, 40)
	case !a.whole || a.edge() == 0:
		return DamagedImage, "it is damaged, or is no PNG, JPEG, GIF or WebP"
	case a.animated && api.refusesAnimation && !api.accepted[a.ID]:
		return Unsupported, "it is an animated GIF"
	case api.longestEdge > 0 && a.edge() > api.longestEdge:
		return WideImage, over(a.edge(), api.longestEdge, "pixels on a side")
	case len(a.data) > api.imageBytes:
		return HeavyImage, over(len(a.data), api.imageBytes, "bytes in base64")
	}
	return "", ""
}

// together applies the limits on a whole request. The oldest attachments go first; for its size, the largest.
func (api API) together(context []transcript.Entry, sent []attached) []Fault {
	var faults []Fault
	// trim leaves out attachments until their sum, by some measure, is within a limit. Small ones go on
	// going until a quarter of it is free, or the next screenshot would stop the session again.
	trim := func(cause Cause, limit int, detail func(total int) string, measure func(attached) int, mayGo func(attached) bool) {
		total := 0
		for _, a := range sent {
			total += measure(a)
		}
		if limit <= 0 || total <= limit {
			return
		}
		said, spare := detail(total), limit/4
		sent = slices.DeleteFunc(sent, func(a attached) bool {
			if total <= limit-spare || total <= limit && measure(a) > spare || !mayGo(a) {
				return false
			}
			total, faults = total-measure(a), append(faults, leaveOut(a.Item, cause, said))
			return true
		})
	}
	isImage := func(a attached) bool { return !a.isPDF() }
	images := func(a attached) int {
		if isImage(a) {
			return 1
		}
		return 0
	}
	count := func(limit int, unit string) func(int) string {
		return func(total int) string { return over(total, limit, unit) }
	}
	crowd := func(total int) string {
		return fmt.Sprintf("the history has %s images, and with more than %d none may be over %s pixels on a side",
			view.Number(total), api.manyImages, view.Number(api.crowdEdge))
	}
	trim(CrowdedImage, api.manyImages, crowd, images, func(a attached) bool { return a.edge() > api.crowdEdge })
	trim(ManyImages, api.mostImages, count(api.mostImages, "images"), images, isImage)
	pages := func(a attached) int { return a.pages }
	trim(ManyPages, api.mostPages, count(api.mostPages, "pages in all"), pages, func(a attached) bool { return a.pages > 0 })

	room := api.requestBytes - textBytes(context)
	slices.SortStableFunc(sent, func(a, b attached) int { return len(b.data) - len(a.data) })
	weight := func(total int) string { return "the attachments take " + view.Number(total) + " bytes" } // the limit may be a guess
	trim(TooLarge, room, weight, func(a attached) int { return len(a.data) }, func(attached) bool { return true })
	return faults
}

// textBytes is about what a request takes without its attachments.
func textBytes(context []transcript.Entry) int {
	total := 1_000_000 // for the system prompt, the tools and JSON's own marks
	for _, e := range context {
		total += len(e.Text)
	}
	return total
}
