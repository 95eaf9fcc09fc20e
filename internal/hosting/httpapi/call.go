package httpapi

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// maxTries is how often a call starts again because its world has moved or been reloaded under it.
const maxTries = 8

// A call is one HTTP request on its way through a route.
type call struct {
	server *Server
	route  route
	w      http.ResponseWriter
	r      *http.Request
	ctx    context.Context
	status int // once it has been answered

	token    host.TokenHash // or what stands for an account
	account  *Account       // nil for a token
	caller   access.Caller
	standsIn bool        // the credentials are the operator's, and the caller is the player that they act as
	home     string      // the world of a player's token, on a route that has none
	world    *host.World // on a world's route
	pass     *host.Pass  // a player's, on a world's route
	arrived  func()      // tells that the token of a stream has come
	text     []byte      // the body, once it has been read

	allowance *host.Allowance // a player's; see charges.go
	held      *host.Tab
	cleanups  []func()
}

// atEnd has something done once the call has been answered.
func (c *call) atEnd(cleanup func()) { c.cleanups = append(c.cleanups, cleanup) }

func (c *call) end() {
	for _, cleanup := range slices.Backward(c.cleanups) {
		cleanup()
	}
}

func (c *call) isStream() bool { return c.route.pattern == eventsPattern && isUpgrade(c.r) }

func (s *Server) handler(r route) http.Handler {
	inWorld := strings.Contains(r.pattern, "{world}")
	observe := s.metrics.route(r.pattern)
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		c := &call{server: s, route: r, w: w, r: request, ctx: request.Context()}
		defer c.end()
		started := time.Now()
		if err := c.serve(inWorld); err != nil {
			refusal := c.explain(err)
			c.status = refusal.Status
			if refusal.Status == http.StatusTooManyRequests {
				c.w = w // it is free, or else asking would put off its Retry-After
			}
			writeError(c.w, refusal)
		}
		observe(c.status, time.Since(started))
		s.log.Debug("call", "route", r.pattern, "world", request.PathValue("world"), "player", c.caller.Player, "status", c.status)
	})
}

func (c *call) serve(inWorld bool) error {
	if c.hasQuery() { // URL.Query would drop what it cannot read, and so would forwarding
		if _, err := url.ParseQuery(c.r.URL.RawQuery); err != nil {
			return badRequest("cannot read the query: %.200v", err)
		}
	}
	if inWorld {
		return c.runInWorld()
	}
	if err := c.authorize(); err != nil {
		return err
	}
	return c.handle()
}

// runInWorld runs the handler where the world is. One that fails with ErrClosed or ErrReloaded has done nothing.
func (c *call) runInWorld() (err error) {
	name := c.r.PathValue("world")
	forwarded := c.r.Header.Get(forwardedHeader) != ""
	identified, err := c.authenticate()
	if err != nil {
		return err
	}
	switch {
	case identified:
		err = c.payFor(name)
	case c.isStream():
		var elsewhere bool
		elsewhere, err = c.awaitToken(name)
		if err == nil && !elsewhere {
			return c.events()
		}
	default:
		err = c.refuseStranger()
	}
	if err != nil {
		return err
	}
	for try := range maxTries {
		c.world, err = c.server.host.World(c.ctx, name)
		elsewhere, isElsewhere := errors.AsType[*host.Elsewhere](err)
		aside, isAside := errors.AsType[*host.SetAside](err)
		switch {
		case isElsewhere && forwarded && try > 0:
			return refuse(http.StatusMisdirectedRequest, "this server does not have the world")
		case isElsewhere && forwarded:
			err = errMoved
		case isElsewhere:
			err = c.forward(elsewhere)
		case isAside:
			err = c.handleAside(aside)
		case !identified && (err == nil || errors.Is(err, store.ErrNotFound)):
			return c.events() // the token is its first message
		case errors.Is(err, store.ErrNotFound):
			return c.admit()
		case err == nil:
			err = c.admit()
			if err == nil {
				err = c.handle()
			}
		}
		if errors.Is(err, errMoved) {
			c.server.host.Reroute(name)
			time.Sleep(time.Duration(try) * 10 * time.Millisecond)
		} else if !errors.Is(err, host.ErrClosed) && !errors.Is(err, host.ErrReloaded) {
			break
		}
	}
	return err
}

func (c *call) handle() (err error) {
	defer memory.Catch(&err)
	if err := c.checkQuery(); err != nil {
		return err
	}
	return c.route.handle(c)
}

// checkQuery refuses a parameter that the route would ignore, since a mistyped one would give the wrong answer.
func (c *call) checkQuery() error {
	if c.hasQuery() {
		known := strings.Fields(c.route.query)
		for name := range c.r.URL.Query() {
			if !slices.Contains(known, name) {
				return badRequest("unknown parameter %.40q%s", name, suggest.Choices(name, known))
			}
		}
	}
	return nil
}

// hasQuery is false for the routes that ignore theirs.
func (c *call) hasQuery() bool {
	return c.r.URL.RawQuery != "" && strings.Contains(c.route.pattern, "/v1/")
}

// number reads a whole number from the query.
func (c *call) number(name string, otherwise uint64) (uint64, error) {
	if text := c.r.URL.Query().Get(name); text != "" {
		return parseNumber(name, text)
	}
	return otherwise, nil
}

// flag reads true or false from the query.
func (c *call) flag(name string) (bool, error) {
	text := cmp.Or(c.r.URL.Query().Get(name), "false")
	value, err := strconv.ParseBool(text)
	if err != nil {
		return false, badRequest("%s must be true or false, not %.40q", name, text)
	}
	return value, nil
}

func parseNumber(name, text string) (uint64, error) {
	n, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		return 0, badRequest("%s must be a whole number, 0 or more, not %.40q", name, text)
	}
	return n, nil
}
