// Package client calls a server for the command line.
package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
)

// A Client calls one world of one server with one token. Errors that the server sends are an [*api.Error].
type Client struct {
	URL   *url.URL
	Token string
	World string
	HTTP  *http.Client
}

// New takes a server's address or URL, or a link to its page, whose fragment may name a token and a world.
func New(address string) (*Client, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return nil, errors.New("a server is a URL such as http://127.0.0.1:7777") // the address may hold a token
	}
	link, err := url.ParseQuery(parsed.EscapedFragment())
	if err != nil {
		return nil, errors.New(`the link is damaged after its "#"; copy it again`)
	}
	root, world, _ := strings.Cut(strings.TrimSuffix(parsed.Path, "/"), "/v1/worlds/")
	if link.Has("world") {
		world = link.Get("world")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = 5 * time.Minute
	refuseRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{
		URL: &url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: root}, Token: link.Get("token"), World: world,
		HTTP: &http.Client{Transport: transport, CheckRedirect: refuseRedirect},
	}, nil
}

// IsLocal reports whether the server is on this machine.
func (c *Client) IsLocal() bool {
	return c.URL.Hostname() == "localhost" || net.ParseIP(c.URL.Hostname()).IsLoopback()
}

func (c *Client) worldPath(rest string) string { return "/v1/worlds/" + url.PathEscape(c.World) + rest }

// open returns the body of a success, which the caller must close.
func (c *Client) open(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.URL.String()+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	response, err := c.HTTP.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("cannot reach %s: %w", c.URL, failure.Err)
	} else if err != nil {
		return nil, err
	}
	if response.StatusCode/100 == 2 {
		return response.Body, nil
	}
	defer response.Body.Close()
	return nil, c.refusal(response)
}

func (c *Client) refusal(response *http.Response) *wire.Error {
	var refusal wire.Error
	if json.UnmarshalRead(io.LimitReader(response.Body, 1<<20), &refusal) != nil || refusal.Message == "" {
		refusal.Message = fmt.Sprintf("%s answered %q, and not as a sandboxctl server does", c.URL, response.Status)
	}
	refusal.Status = response.StatusCode
	return &refusal
}

// call sends bytes as they are, and anything else as JSON.
func call[T any](ctx context.Context, c *Client, method, path string, body any) (reply T, err error) {
	text, isText := body.([]byte)
	if !isText && body != nil {
		text, err = json.Marshal(body, jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return reply, err
		}
	}
	answer, err := c.open(ctx, method, path, text)
	if err != nil {
		return reply, err
	}
	defer answer.Close()
	if err := json.UnmarshalRead(answer, &reply, jsontext.AllowDuplicateNames(true)); err != nil {
		return reply, fmt.Errorf("cannot read the answer of %s: %w", c.URL, err)
	}
	return reply, nil
}

// Status returns the status that an error came with, or 0 if the server did not answer.
func Status(err error) int {
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		return refusal.Status
	}
	return 0
}

// isPassing reports whether a failure may be gone at the next try.
func isPassing(err error) bool {
	status := Status(err)
	return status == 0 || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

// retry repeats a call while it fails in a way that again allows, for up to half a minute. It waits as long as a
// refusal asks, or gives up at once if that is longer.
func retry[T any](ctx context.Context, again func(error) bool, do func() (T, error)) (T, error) {
	for started, pause := time.Now(), 50*time.Millisecond; ; pause = min(2*pause, time.Second) {
		reply, err := do()
		wait := pause
		if refusal, ok := errors.AsType[*wire.Error](err); ok {
			wait = max(wait, time.Duration(refusal.RetryAfter-1)*time.Second) // it was rounded up
		}
		if err == nil || !again(err) || time.Since(started)+wait > 30*time.Second {
			return reply, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return reply, err
		}
	}
}

// Me says whose the token is.
func (c *Client) Me(ctx context.Context) (wire.Me, error) {
	return call[wire.Me](ctx, c, http.MethodGet, "/v1/me", nil)
}

// Describe sums the world up.
func (c *Client) Describe(ctx context.Context) (wire.World, error) {
	return call[wire.World](ctx, c, http.MethodGet, c.worldPath(""), nil)
}

// Tick returns the world's tick.
func (c *Client) Tick(ctx context.Context) (int64, error) {
	type view struct {
		Tick int64 `json:"tick"`
	}
	v, err := retry(ctx, isPassing, func() (view, error) {
		return call[view](ctx, c, http.MethodGet, c.worldPath("/view?area=0,0,1,1"), nil)
	})
	return v.Tick, err
}

// Submit posts a batch. It waits out a player's rate, which refuses a batch whole.
func (c *Client) Submit(ctx context.Context, batch []byte) (wire.Results, error) {
	return retry(ctx, func(err error) bool { return Status(err) == http.StatusTooManyRequests }, func() (wire.Results, error) {
		return call[wire.Results](ctx, c, http.MethodPost, c.worldPath("/requests"), batch)
	})
}
