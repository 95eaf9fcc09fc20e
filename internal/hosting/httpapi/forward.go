package httpapi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"

	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
)

// forwardedHeader marks a call from another server. It is never forwarded again, so there are no loops.
const forwardedHeader = "Sandboxctl-Forwarded"

// forwardedForTokens is that header's value if no account may count. The next server cannot tell, since it
// is not shown the Origin.
const forwardedForTokens = "tokens"

// errMoved means that a call did not reach its world, and may be sent again once that has been found.
var errMoved = fmt.Errorf("%w: its server cannot be reached, or has given it up", host.ErrUnavailable)

// forward passes a call, a WebSocket included, to the server that has its world. That one admits the
// caller. It waits only for as long as that server is known to be alive, and answers at all.
func (c *call) forward(to *host.Elsewhere) (err error) {
	target, err := url.Parse(to.URL)
	if err != nil {
		return err
	}
	var body []byte
	if !c.isStream() { // whose caller may be a stranger
		body, err = c.body()
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	defer context.AfterFunc(to.Alive, cancel)()
	answering, done := c.server.peers.watch(to.URL)
	defer done()
	defer context.AfterFunc(answering, cancel)()
	proxy := httputil.ReverseProxy{
		Transport: c.server.peers, ErrorLog: c.server.http.ErrorLog, BufferPool: copyBuffers,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Header.Set(forwardedHeader, "1")
			if !c.mayUseAccount() {
				r.Out.Header.Set(forwardedHeader, forwardedForTokens)
			}
			r.Out.Header.Del("Origin") // this server has dealt with it
			r.Out.Header.Del("Expect")
			r.Out.Body = nil
			r.Out.ContentLength = int64(len(body))
			r.Out.TransferEncoding = nil
			if len(body) > 0 {
				r.Out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
				r.Out.Body, _ = r.Out.GetBody()
			}
		},
		ModifyResponse: func(response *http.Response) error {
			c.status = response.StatusCode
			if c.status == http.StatusMisdirectedRequest {
				return errMoved
			}
			if c.status == http.StatusUnauthorized {
				c.server.seen.forget(c.token)
			}
			return nil
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, cause error) { err = cause },
	}
	proxy.ServeHTTP(c.w, c.r.WithContext(ctx))
	failure, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case err == nil || c.status == http.StatusSwitchingProtocols:
		c.server.metrics.forwarded.Inc()
		return nil
	case errors.Is(err, errMoved) || (isNetwork && failure.Op == "dial" && !failure.Timeout()):
		return fmt.Errorf("%w (%s)", errMoved, to.URL)
	}
	c.server.host.Reroute(c.r.PathValue("world"))
	return fmt.Errorf("%w: its server did not answer: %s", host.ErrUnavailable, err.Error())
}

// A bufferPool spares each forwarded call a buffer of its own.
type bufferPool chan []byte

var copyBuffers = make(bufferPool, 64)

func (p bufferPool) Get() []byte {
	select {
	case buffer := <-p:
		return buffer
	default:
		return make([]byte, 16<<10)
	}
}

func (p bufferPool) Put(buffer []byte) {
	select {
	case p <- buffer:
	default:
	}
}
