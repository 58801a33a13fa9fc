//go:build !js

package mcp

import (
	"context"
	"io"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// draining is a transport that answers what it has been asked before it ends. The SDK's own would drop every answer to a pipe.
type draining struct {
	in  io.Reader
	out io.Writer

	sdk.Connection
	unanswered atomic.Int64
}

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }

func (d *draining) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	d.Connection, err = (&sdk.IOTransport{Reader: io.NopCloser(d.in), Writer: nopCloser{d.out}}).Connect(ctx)
	return d, err
}

func (d *draining) Read(ctx context.Context) (jsonrpc.Message, error) {
	const patience = 10 * time.Second // a call that was cancelled may get no answer
	message, err := d.Connection.Read(ctx)
	if request, is := message.(*jsonrpc.Request); is && request.IsCall() {
		d.unanswered.Add(1)
	}
	for start := time.Now(); err != nil && d.unanswered.Load() > 0 && time.Since(start) < patience; {
		time.Sleep(10 * time.Millisecond)
	}
	return message, err
}

func (d *draining) Write(ctx context.Context, message jsonrpc.Message) error {
	if _, answers := message.(*jsonrpc.Response); answers {
		defer d.unanswered.Add(-1)
	}
	return d.Connection.Write(ctx, message)
}
