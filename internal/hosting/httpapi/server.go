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
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

// Options configure a Server.
type Options struct {
	Host     host.Options
	Operator string         // the operator's token
	Content  launch.Options // where new worlds and reloaded packs come from
	Watch    bool           // reload worlds when the folders of Content change

	// Authenticate, if given, finds the account of a call. The zero Account is nobody.
	Authenticate func(*http.Request) (Account, error)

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
	watched  atomic.Pointer[watching]
	lines    lines

	allowances allowances
	seen       seenTokens
	strangers  *strangers
	work       *memory.Account     // pays for calls whose world is not open here
	copies     *semaphore.Weighted // the bytes that streams may take to send a long update as one frame

	stopWatching context.CancelFunc
	background   sync.WaitGroup // the watcher and the streams, which net/http does not wait for
	calls        sync.WaitGroup // all but streams, which may have come through another http.Server
	entering     sync.RWMutex
	stopped      bool // nothing more may join those two
}

var errStopped = refuse(http.StatusServiceUnavailable, "the server has stopped")

// Start starts a host, and creates the default world if the store has none.
func Start(ctx context.Context, options Options) (s *Server, err error) {
	s = &Server{
		options: options, log: options.Host.Log, operator: host.HashToken(options.Operator),
		metrics: newMetrics(), peers: newPeers(), strangers: newStrangers(), work: options.Host.Memory.NewAccount(),
		copies: semaphore.NewWeighted(options.Host.Memory.Limit() / 16),
	}
	options.Host.Operator = fingerprint(s.operator)
	options.Host.Committed = s.metrics.committed
	options.Host.GetUp = s.getUp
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
	s.noteConduct(listener.Addr())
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
	s.finishCalls(calls)
	err := s.host.Close(ctx)
	s.strangers.dismissAll()
	s.background.Wait()
	s.peers.CloseIdleConnections()
	return err
}

// finishCalls refuses new calls, and waits for the others until the context ends.
func (s *Server) finishCalls(ctx context.Context) {
	s.entering.Lock()
	s.stopped = true
	s.entering.Unlock()
	finished := make(chan struct{})
	go func() {
		s.calls.Wait()
		close(finished)
	}()
	select {
	case <-finished:
	case <-ctx.Done():
	}
}

// enter adds one to a group that Shutdown waits for, unless it is too late.
func (s *Server) enter(group *sync.WaitGroup) bool {
	s.entering.RLock()
	defer s.entering.RUnlock()
	if !s.stopped {
		group.Add(1)
	}
	return !s.stopped
}

// ServeHTTP answers one call.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !s.enter(&s.calls) {
		writeError(w, errStopped)
		return
	}
	if isUpgrade(r) {
		s.calls.Done() // a stream lasts until its world closes
	} else {
		defer s.calls.Done()
	}
	switch {
	case isExcess(r.Context()):
		w.Header().Set("Connection", "close")
		writeError(w, refuse(http.StatusTooManyRequests, "the server has its limit of %d connections", s.options.MaxConnections))
	case s.admitOrigin(w, r):
		s.mux.ServeHTTP(w, r)
	}
}
