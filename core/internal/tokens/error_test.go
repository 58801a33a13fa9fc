package tokens

import (
	"testing"

	"carryover/core/transcript"
)

func TestTheMargin(t *testing.T) {
	erratic := usual().work(30, 0)
	erratic.text += 5000 // of some 63,000
	large := usual().work(20, 0)
	large.add(transcript.Result, 25_000) // 45% of the total
	plain := usual().work(1, 0)
	plain.Requests[0].Usage = transcript.Usage{}
	recorded := usual().work(20, 0)
	recorded.Items = recorded.Items[:recorded.Requests[19].Sent.Items]

	for name, c := range map[string]struct {
		p    *fakeProvider
		want int
	}{
		"has a floor, however well the file is predicted": {usual().work(20, 0), 2},
		"is wider where the file is too short to test":    {usual().work(5, 0), 5},
		"is what the held-out requests were missed by":    {erratic.work(10, 0), 8},
		"grows with what no usage has covered yet":        {large, 7},
		"is widest straight after a compaction":           {usual().work(20, 0).compact(), 15},
		"is none for a recorded size":                     {recorded, 0},
		"is none for a plain count":                       {plain, 0},
	} {
		t.Run(name, func(t *testing.T) {
			context := c.p.Context(c.p.End())
			est := c.p.scale(t).At(c.p.End(), context)
			near(t, "the margin", est.Margin(est.Measure(context).Total()), c.want, 0)
		})
	}
}
