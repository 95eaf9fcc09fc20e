package client

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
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

// A message is any that a stream sends.
type message struct {
	Type   string         `json:"type"`
	Seated bool           `json:"seated"`
	You    jsontext.Value `json:"you"`
	Update
	wire.Error
}

// Follow hands on every update from now, and resumes without a gap when the connection is lost. It
// returns when the context ends, or the server refuses for good.
func (c *Client) Follow(ctx context.Context, handle func(Update)) error {
	return c.follow(ctx, url.Values{}, maxSilence, func(m *message) {
		if m.Type == "update" {
			handle(m.Update)
		}
	})
}

// follow is Follow for every message but errors. A connection that is silent for too long counts as lost.
func (c *Client) follow(ctx context.Context, query url.Values, silence time.Duration, handle func(*message)) error {
	query = maps.Clone(query)
	for {
		err := c.listen(ctx, query, silence, handle)
		if !isPassing(err) {
			return err
		}
		if errors.Is(err, context.DeadlineExceeded) {
			silence = min(2*silence, maxSilence) // it may have been one long update on a slow line
		}
		select {
		case <-time.After(250 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// listen keeps the query's "from" at the last seq that it has seen.
func (c *Client) listen(ctx context.Context, query url.Values, silence time.Duration, handle func(*message)) error {
	dialing, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	conn, response, err := websocket.Dial(dialing, c.URL.String()+c.worldPath("/events?"+query.Encode()), //nolint:bodyclose // Dial closes it
		&websocket.DialOptions{HTTPClient: c.HTTP, HTTPHeader: http.Header{"Authorization": {"Bearer " + c.Token}}})
	if err != nil {
		if response != nil && response.Body != nil {
			return c.refusal(response)
		}
		return err
	}
	defer conn.CloseNow()
	conn.SetReadLimit(1 << 30)
	for wait := maxSilence; ; wait = silence { // the first message may have to wait for a replay
		var m message
		err := readJSON(ctx, conn, wait, &m)
		if err != nil {
			return err
		}
		switch m.Type {
		case "error":
			return &m.Error
		case "hello", "update":
			query.Set("from", strconv.FormatUint(m.Seq, 10))
		}
		handle(&m)
	}
}

func readJSON(ctx context.Context, conn *websocket.Conn, wait time.Duration, into any) error {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	_, text, err := conn.Read(ctx)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into, jsontext.AllowDuplicateNames(true))
}
