//go:build conformance && linux

package conformance_test

import (
	"fmt"
	"io"
	"net/http"

	"github.com/tidwall/gjson"
)

// serveStore is an MCP server whose one tool, fetch, gives the text at a path.
func (m *model) serveStore(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a broken request has no id
	request, result := gjson.ParseBytes(body), "{}"
	switch request.Get("method").Str {
	case "initialize":
		result = `{"protocolVersion":` + request.Get("params.protocolVersion").Raw +
			`,"capabilities":{"tools":{}},"serverInfo":{"name":"store","version":"1"}}`
	case "tools/list":
		result = `{"tools":[{"name":"fetch","description":"Gives a text.","annotations":{"readOnlyHint":true},` +
			`"inputSchema":{"type":"object","properties":{"path":{"type":"string"}}}}]}`
	case "tools/call":
		result = `{"content":[{"type":"text","text":` + asJSON(m.store(request.Get("params.arguments.path").Str)) + `}]}`
	}
	if !request.Get("id").Exists() {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":%s}`, request.Get("id").Raw, result)
}
