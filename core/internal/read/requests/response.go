package requests

import (
	"cmp"
	"strconv"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/anthropic"
	"carryover/core/internal/read/codex"
	"carryover/core/internal/read/openai"
	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// response is what a log holds of the answer to a request, which may be nothing.
type response struct {
	id      string
	reply   []*message // as the next request would repeat it
	usage   transcript.Usage
	failure string
}

func isResponse(body fields) bool {
	return body["choices"].IsArray() || body["output"].IsArray() || body["content"].IsArray() && !body["messages"].Exists() ||
		body["error"].IsObject() || body["error"].Str != ""
}

func readResponse(row gjson.Result, known messages) response {
	var reply []gjson.Result
	value, body := unwrap(row, responseKeys, isResponse)
	r := response{id: body["id"].Str}
	switch failure := body["error"]; {
	case failure.IsObject() || failure.Str != "":
		r.failure = cmp.Or(failure.Get("message").Str, failure.Get("error.message").Str, failure.String())
	case body["choices"].IsArray():
		reply = body["choices"].Get("0.message").Array()
		r.usage = openai.Usage(body["usage"])
	case body["output"].IsArray():
		reply = body["output"].Array()
		r.usage = codex.ResponseUsage(body["usage"])
	case body != nil:
		reply = []gjson.Result{gjson.Parse(`{"role":"assistant","content":` + value.Get("content").Raw + `}`)}
		r.usage = anthropic.Usage(body["usage"])
	default:
		r.usage = anthropic.Usage(row.Get("response.usage"))
		r.usage.Prompt = cmp.Or(r.usage.Prompt, parse.TokenCount(row.Get("response.usage.prompt_tokens")))
	}
	for _, m := range reply {
		r.reply = append(r.reply, known.one(m))
	}
	for _, status := range row.Get("[status,status_code,response.status,response.status_code]").Array() {
		if code := int(status.Num); code >= 400 && r.reply == nil {
			r.failure = "HTTP " + strconv.Itoa(code) + ": " + cmp.Or(r.failure, row.Get("response.body").String(), "no reason was recorded")
			break
		}
	}
	return r
}
