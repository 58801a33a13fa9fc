// Package protocol is what the page and its workers say to each other, as JSON.
// Both ends come from one build, so it needs no version.
//
// Each file declares the questions of one part of the page. The page asks them with
// state.NewQuery or state.Ask, and a file of the same name in package worker answers them.
package protocol

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// Question names a kind of request, Q, that a worker answers with an A.
// A request travels as {"Name":Q}. Files and transcripts travel beside the JSON, as bytes.
type Question[Q, A any] string

// Reply is an answer, or why there is none.
type Reply[A any] struct {
	Error  string `json:",omitempty"`
	Answer A
}

// Encode writes a request.
func (q Question[Q, A]) Encode(request Q) (string, error) {
	data, err := json.Marshal(request)
	return `{"` + string(q) + `":` + string(data) + "}", err
}

// Name is the question that an encoded request asks.
func Name(request string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(request, `{"`), `"`)
	return name
}

// Answer reads an encoded request, and encodes the reply that handle gives.
func (q Question[Q, A]) Answer(encoded string, handle func(Q) (A, error)) (reply string) {
	defer func() { // a bug in one request must not cost the open transcript
		if cause := recover(); cause != nil {
			reply = Refusal(fmt.Sprintf("this is a bug in Carryover: %v", cause))
		}
	}()
	var request Q
	if problem := decodeRequest(string(q), encoded, &request); problem != "" {
		return Refusal(problem)
	}
	answer, err := handle(request)
	return encodeReply(&Reply[A]{Error: message(err), Answer: answer}, err)
}

// Decode reads a reply.
func (Question[Q, A]) Decode(encoded string) (reply Reply[A]) {
	if err := json.Unmarshal([]byte(encoded), &reply); err != nil {
		reply.Error = err.Error()
	}
	return reply
}

// Refusal encodes a reply that has no answer.
func Refusal(problem string) string {
	data, _ := json.Marshal(struct{ Error string }{problem}) // a string always encodes
	return string(data)
}

// Unknown is why a worker refuses a question that it has no answer to.
const Unknown = "the request asks for nothing that this worker does"

// The rest is not generic, so that the download holds it once and not for each question.

func decodeRequest(name, encoded string, request any) (problem string) {
	body, found := strings.CutPrefix(encoded, `{"`+name+`":`)
	if !found {
		return Unknown
	}
	return message(json.Unmarshal([]byte(strings.TrimSuffix(body, "}")), request))
}

func encodeReply(reply any, failure error) string {
	data, err := json.Marshal(reply)
	if err != nil {
		return Refusal(cmp.Or(failure, err).Error())
	}
	return string(data)
}

func message(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
