package server

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/httpapi"
	"github.com/sandboxctl/sandboxctl/internal/hosting/settings"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

const closeTimeout = time.Minute

// A Server runs the worlds of a store, and answers calls about them. It is safe for concurrent use.
type Server struct {
	api      *httpapi.Server
	operator string
	close    func() error
}

// Open opens the store and starts its worlds, which run until [Server.Close]. The context bounds only the
// opening. If the store has no worlds, Open creates "main". One server at a time can have a folder open.
func Open(ctx context.Context, config Config) (*Server, error) {
	config.fillDefaults()
	options, err := config.options()
	if err != nil {
		return nil, err
	}
	db, err := store.Open(ctx, config.Store, store.Options{Exclusive: true, Create: true})
	if err != nil {
		return nil, err
	}
	s, err := start(ctx, db, options, &config)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

func start(ctx context.Context, db *store.DB, options httpapi.Options, config *Config) (*Server, error) {
	warnings, err := db.Warnings(ctx)
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		config.Log.Warn(warning)
	}
	options.Host.Store = db
	options.Operator = strings.TrimSpace(config.OperatorToken)
	if options.Operator == "" {
		options.Operator, err = settings.EnsureOperatorToken(config.TokenFile)
		if err != nil {
			return nil, err
		}
	}
	api, err := httpapi.Start(ctx, options)
	if err != nil {
		return nil, err
	}
	shutDown := func() error {
		ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
		defer cancel()
		return errors.Join(api.Shutdown(ctx), db.Close())
	}
	return &Server{api: api, operator: options.Operator, close: sync.OnceValue(shutDown)}, nil
}

// ServeHTTP answers one call. To serve below a prefix, wrap the server in [http.StripPrefix].
// Time limits on slow callers, and a limit on connections, are then up to your own [http.Server].
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !strings.HasPrefix(r.URL.Path, "/") { // the prefix that was stripped ended in a slash
		r = r.Clone(r.Context())
		r.URL.Path = "/" + r.URL.Path
		if r.URL.RawPath != "" {
			r.URL.RawPath = "/" + r.URL.RawPath
		}
	}
	s.api.ServeHTTP(w, r)
}

// Serve is for a program that has no HTTP server of its own. It takes connections, with the time limits
// of "sandboxctl serve", until [Server.Close]. Then it returns nil.
func (s *Server) Serve(listener net.Listener) error { return s.api.Serve(listener) }

// OperatorToken returns the token that has every right. The page takes it in a link, as "/#token=TOKEN".
func (s *Server) OperatorToken() string { return s.operator }

// Close hands the worlds to other servers if there are any, finishes the calls in flight, ends the
// WebSockets, snapshots each world and closes the store. It gives up after about a minute. Calls that come
// later get a 503. What was acknowledged is durable whether or not Close runs, and it may run twice.
func (s *Server) Close() error { return s.close() }
