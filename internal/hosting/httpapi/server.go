// Package httpapi is the HTTP and WebSocket interface of a host, as openapi.json describes it.
// What a caller may send and see is decided in package access.
package httpapi

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

// Options configure a Server.
type Options struct {
	Host     host.Options
	Operator string         // the operator's token
	Content  launch.Options // where new worlds and reloaded packs come from
	Watch    bool           // reload worlds when the folders of Content change

	Origins        []string // other sites whose pages may call, or "*"
	PlayerRate     float64  // requests a second
	MaxConnections int
	TLS            *tls.Config // nil for plain HTTP
}

// A Server serves the worlds of one host.
type Server struct {
	options  Options
	host     *host.Host
	log      *slog.Logger
	operator host.TokenHash
	mux      *http.ServeMux
	http     *http.Server
	peers    *peers
	metrics  *metrics
	refusals refusals

	stopWatching context.CancelFunc
	background   sync.WaitGroup // the watcher and the streams, which net/http does not wait for
}

// Start starts a host, and creates the default world if the store has none.
func Start(ctx context.Context, options Options) (s *Server, err error) {
	s = &Server{
		options: options, log: options.Host.Log, operator: host.HashToken(options.Operator),
		metrics: newMetrics(), peers: newPeers(),
	}
	options.Host.Operator = fingerprint(s.operator)
	options.Host.Committed = s.metrics.committed
	s.host, err = host.Start(ctx, options.Host)
	if err != nil {
		return nil, err
	}
	if err := s.ensureWorld(ctx); err != nil {
		return nil, errors.Join(err, s.host.Close(ctx))
	}
	s.metrics.observe(s.host)
	s.mux = s.newMux()
	s.http = &http.Server{
		Handler: s, TLSConfig: options.TLS, ConnContext: markExcess, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 2 * time.Minute, WriteTimeout: 10 * time.Minute,
		IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 32 << 10,
	}
	var watching context.Context
	watching, s.stopWatching = context.WithCancel(context.Background())
	if options.Watch {
		s.background.Go(func() { s.watch(watching) })
	}
	return s, nil
}

// Serve takes connections until Shutdown, and then returns nil.
func (s *Server) Serve(listener net.Listener) (err error) {
	listener = &countingListener{Listener: listener, limit: int64(s.options.MaxConnections)}
	if s.options.TLS != nil {
		err = s.http.ServeTLS(listener, "", "")
	} else {
		err = s.http.Serve(listener)
	}
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// Shutdown hands the worlds to other servers if there are any, finishes the calls in flight, and
// snapshots what is left. It leaves the store open.
func (s *Server) Shutdown(ctx context.Context) error {
	const patience = 10 * time.Second // with callers who are slow to send or to read
	s.stopWatching()
	s.host.Drain(ctx)
	calls, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if s.http.Shutdown(calls) != nil {
		_ = s.http.Close() // what they were told is durable, and they may retry the rest
	}
	err := s.host.Close(ctx)
	s.background.Wait()
	s.peers.CloseIdleConnections()
	return err
}

// ServeHTTP answers one call.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case isExcess(r.Context()):
		w.Header().Set("Connection", "close")
		writeError(w, refuse(http.StatusTooManyRequests, "the server has its limit of %d connections", s.options.MaxConnections))
	case s.admitOrigin(w, r):
		s.mux.ServeHTTP(w, r)
	}
}
