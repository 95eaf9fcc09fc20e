package client

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
)

// maxSilence is longer than a server goes without a ping.
const maxSilence = 45 * time.Second

// An Update is what happened after From and up to Seq.
type Update struct {
	From   uint64           `json:"from"`
	Seq    uint64           `json:"seq"`
	Events []jsontext.Value `json:"events"`
}

// Follow hands on every update from now, and resumes without a gap when the connection is lost. It
// returns when the context ends, or the server refuses for good.
func (c *Client) Follow(ctx context.Context, handle func(Update)) error {
	var from string
	for {
		err := c.listen(ctx, &from, handle)
		if !isPassing(err) {
			return err
		}
		select {
		case <-time.After(250 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *Client) listen(ctx context.Context, from *string, handle func(Update)) error {
	dialing, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	conn, response, err := websocket.Dial(dialing, c.URL.String()+c.worldPath("/events?from="+*from), //nolint:bodyclose // Dial closes it
		&websocket.DialOptions{HTTPClient: c.HTTP, HTTPHeader: http.Header{"Authorization": {"Bearer " + c.Token}}})
	if err != nil {
		if response != nil && response.Body != nil {
			return c.refusal(response)
		}
		return err
	}
	defer conn.CloseNow()
	conn.SetReadLimit(1 << 30)
	for {
		var message struct {
			Type string `json:"type"`
			Update
			wire.Error
		}
		if err := readJSON(ctx, conn, &message); err != nil {
			return err
		}
		switch message.Type {
		case "error":
			return &message.Error
		case "update":
			handle(message.Update)
			fallthrough
		case "hello":
			*from = strconv.FormatUint(message.Seq, 10)
		}
	}
}

func readJSON(ctx context.Context, conn *websocket.Conn, into any) error {
	ctx, cancel := context.WithTimeout(ctx, maxSilence)
	defer cancel()
	_, text, err := conn.Read(ctx)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into, jsontext.AllowDuplicateNames(true))
}
