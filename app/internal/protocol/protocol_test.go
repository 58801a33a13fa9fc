package protocol_test

import (
	"errors"
	"math"
	"testing"

	"carryover/app/internal/protocol"
)

func TestAReplyHasTheAnswerOrSaysWhyNot(t *testing.T) {
	const half protocol.Question[int, float64] = "Half"
	request, err := half.Encode(3)
	if err != nil || protocol.Name(request) != "Half" {
		t.Fatalf("the request is %s (%v)", request, err)
	}
	type reply = protocol.Reply[float64]
	halve := func(n int) (float64, error) { return float64(n) / 2, nil }
	for _, c := range []struct {
		name, request string
		handle        func(int) (float64, error)
		want          reply
	}{
		{"an answer", request, halve, reply{Answer: 1.5}},
		{"another question", `{"Double":3}`, halve, reply{Error: protocol.Unknown}},
		{"an error", request, func(int) (float64, error) { return 0, errors.New("it is odd") }, reply{Error: "it is odd"}},
		{"a panic", request, func(int) (float64, error) { panic("odd") }, reply{Error: "this is a bug in Carryover: odd"}},
		{"no JSON", request, func(int) (float64, error) { return math.NaN(), nil }, reply{Error: "json: unsupported value: NaN"}},
	} {
		if got := half.Decode(half.Answer(c.request, c.handle)); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}
