//go:build !js

// Package mcp offers recall to an agent, by the Model Context Protocol.
package mcp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"carryover/app/internal/load"
	"carryover/core"
	"carryover/core/view"
)

var tool = &sdk.Tool{
	Name: "recall",
	Description: "Search the whole past of a coding session, with all that compaction took out of your context. " +
		"It returns the passages that answer a question, each with its speaker and line. " +
		"Use it before you guess at an earlier instruction, decision, error or value, or ask the user to repeat one.",
	Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
}

type arguments struct {
	Question string `json:"question" jsonschema:"What to look up, with any exact names. A reference such as 'line 12' returns that item."`
	Session  string `json:"session,omitempty" jsonschema:"The session that Carryover's reminder names. Default: this folder's newest."`
	Budget   int    `json:"budget,omitempty" jsonschema:"The most tokens in the answer. Default: 2000."`
}

// Serve answers until its input ends.
func Serve(in io.Reader, out io.Writer, version string) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "carryover", Version: version}, nil)
	var oneAtATime sync.Mutex // each call holds a whole session
	// The SDK takes any to mean that the result is only text.
	sdk.AddTool(server, tool, func(_ context.Context, _ *sdk.CallToolRequest, a arguments) (*sdk.CallToolResult, any, error) {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		text, err := recall(a)
		if err != nil {
			return nil, nil, errors.New(core.Mask(err.Error()))
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil, nil
	})
	return server.Run(context.Background(), &draining{in: in, out: out})
}

func recall(a arguments) (string, error) {
	var notes []string
	files := load.Loader{Warn: func(warnings ...string) { notes = append(notes, warnings...) }}
	stored, err := load.Session(cmp.Or(a.Session, core.ReferredTo(a.Question)))
	if err != nil && a.Session == "" {
		stored, err = files.Newest()
		notes = []string{"No session was named, so this searched the folder's newest, which may be another agent's: " + stored.ID}
	}
	if err != nil {
		return "", err
	}
	session, err := files.Open(stored.Path)
	if err != nil {
		return "", err
	}
	origins, closing := files.Origins(session), ""
	if len(notes) > 0 {
		closing = core.Mask(strings.Join(notes[:min(len(notes), 2)], "\n")) + "\n"
	}
	budget := cmp.Or(a.Budget, view.DefaultRecallBudget)
	if 3*files.Count(closing) > budget-view.LeastRecallBudget { // the answer comes first
		closing = ""
	}
	recalled, err := session.Recall(a.Question, budget-files.Count(closing), origins...)
	return recalled.Text + closing, err
}
