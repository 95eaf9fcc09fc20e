package httpapi

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// spareConnections may be open past the limit, for as long as it takes to tell them why they are refused.
const spareConnections = 64

type countingListener struct {
	net.Listener
	limit int64
	open  atomic.Int64
}

type countedConn struct {
	net.Conn
	excess  bool
	uncount func()
}

func (l *countingListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		open := l.open.Add(1)
		counted := &countedConn{conn, open > l.limit, sync.OnceFunc(func() { l.open.Add(-1) })}
		if open <= l.limit+spareConnections {
			return counted, nil
		}
		_ = counted.Close() // nothing was written
	}
}

func (c *countedConn) Close() error {
	c.uncount()
	return c.Conn.Close()
}

// CloseWrite lets net/http deliver the refusal of a body that is still arriving.
func (c *countedConn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}

type excessKey struct{}

func markExcess(ctx context.Context, conn net.Conn) context.Context {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if conn.(*countedConn).excess {
		return context.WithValue(ctx, excessKey{}, true)
	}
	return ctx
}

func isExcess(ctx context.Context) bool { return ctx.Value(excessKey{}) != nil }

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// parseOrigin returns an origin's scheme, host and port, with the port filled in. All are empty for "null".
func parseOrigin(origin string) (scheme, host, port string) {
	site, err := url.Parse(strings.ToLower(origin))
	if err != nil {
		return "", "", ""
	}
	return site.Scheme, site.Hostname(), cmp.Or(site.Port(), defaultPorts[site.Scheme])
}

// isOwnSite reports whether a call is from the server's own site, or names none. A Host with no port stands for any,
// since proxies drop it, unless the browser itself says that the page is of another origin.
func isOwnSite(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin == "" {
		return true
	}
	scheme, host, port := parseOrigin(origin)
	own := url.URL{Host: strings.ToLower(r.Host)}
	if host == "" || host != own.Hostname() {
		return false
	}
	if own.Port() != "" {
		return port == own.Port()
	}
	return port == defaultPorts[scheme] || cmp.Or(r.Header.Get("Sec-Fetch-Site"), "same-origin") == "same-origin"
}

// trustsOrigin reports whether a call is from the server's own site, or from one that is allowed by name.
func (s *Server) trustsOrigin(r *http.Request) bool {
	if isOwnSite(r) {
		return true
	}
	scheme, host, port := parseOrigin(r.Header.Get("Origin"))
	return host != "" && slices.ContainsFunc(s.options.Origins, func(allowed string) bool {
		allowedScheme, allowedHost, allowedPort := parseOrigin(allowed)
		return allowedScheme == scheme && allowedHost == host && allowedPort == port
	})
}

// admitOrigin reports whether to go on with a call. It answers one that a browser sends from a site that
// is not allowed, and the preflight of one that is.
func (s *Server) admitOrigin(w http.ResponseWriter, r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if isOwnSite(r) {
		return true
	}
	trusted := s.trustsOrigin(r)
	if !trusted && !slices.Contains(s.options.Origins, "*") {
		writeError(w, refuse(http.StatusForbidden, "calls from %.200q are not allowed; the operator may add --allow-origin", origin))
		return false
	}
	header := w.Header()
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "Retry-After, "+seqHeader)
	header.Set("Vary", "Origin")
	allowedHeaders := "Authorization, Content-Type"
	if trusted && s.options.Authenticate != nil { // an account may be in a cookie, or in any header
		header.Set("Access-Control-Allow-Credentials", "true")
		allowedHeaders = cmp.Or(r.Header.Get("Access-Control-Request-Headers"), allowedHeaders)
	}
	if r.Method != http.MethodOptions {
		return true
	}
	header.Set("Access-Control-Allow-Methods", "GET, POST, PUT, DELETE")
	header.Set("Access-Control-Allow-Headers", allowedHeaders)
	header.Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
	return false
}
