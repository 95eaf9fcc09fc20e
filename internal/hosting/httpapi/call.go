package httpapi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// The most bytes in a body.
const (
	maxPlayerBody   = 1 << 20
	maxOperatorBody = 16 << 20
	maxUpload       = 256 << 20 // a save, or packs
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

	token   host.TokenHash // or what stands for an account
	account *Account       // nil for a token
	caller  access.Caller
	home    string      // the world of a player's token, on a route that has none
	world   *host.World // on a world's route
	pass    *host.Pass  // a player's, on a world's route
	text    []byte      // the body, once it has been read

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
		var err error
		if inWorld {
			err = c.runInWorld()
		} else {
			err = c.runOutsideWorlds()
		}
		if err != nil {
			refusal := c.explain(err)
			c.status = refusal.Status
			writeError(w, refusal)
		}
		observe(c.status, time.Since(started))
		s.log.Debug("call", "route", r.pattern, "world", request.PathValue("world"), "player", c.caller.Player, "status", c.status)
	})
}

func (c *call) runOutsideWorlds() error {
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
	if !identified && !c.isStream() {
		return c.server.errNoCredentials()
	}
	for try := range maxTries {
		c.world, err = c.server.host.World(c.ctx, name)
		elsewhere, isElsewhere := errors.AsType[*host.Elsewhere](err)
		switch {
		case isElsewhere && forwarded && try > 0:
			return refuse(http.StatusMisdirectedRequest, "this server does not have the world")
		case isElsewhere && forwarded:
			err = errMoved
		case isElsewhere:
			err = c.forward(elsewhere)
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

// handle first refuses a parameter that the route would ignore, since a mistyped one would give the wrong answer.
func (c *call) handle() error {
	if c.r.URL.RawQuery != "" && strings.Contains(c.route.pattern, "/v1/") {
		known := strings.Fields(c.route.query)
		for name := range c.r.URL.Query() {
			if !slices.Contains(known, name) {
				return badRequest("unknown parameter %.40q%s", name, suggest.Choices(name, known))
			}
		}
	}
	return c.route.handle(c)
}

func (c *call) bodyLimit() int64 {
	switch {
	case !c.caller.Operator:
		return maxPlayerBody
	case c.route.audience == operator:
		return maxUpload
	}
	return maxOperatorBody
}

// body reads the body, once.
func (c *call) body() ([]byte, error) {
	if c.text != nil {
		return c.text, nil
	}
	limit := c.bodyLimit()
	tooLarge := func() error {
		return refuse(http.StatusRequestEntityTooLarge, "the body is larger than the limit of %d MiB", limit>>20)
	}
	if c.r.ContentLength > limit {
		return nil, tooLarge()
	}
	buffer := bytes.NewBuffer(make([]byte, 0, min(max(c.r.ContentLength, 0), 1<<16)+bytes.MinRead))
	if _, err := buffer.ReadFrom(http.MaxBytesReader(c.w, c.r.Body, limit)); err != nil {
		if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
			return nil, tooLarge()
		}
		return nil, badRequest("cannot read the body: %v", err)
	}
	c.text = buffer.Bytes()
	return c.text, nil
}

// bodyText returns the body as UTF-8, however its file was saved.
func (c *call) bodyText() (string, error) {
	body, err := c.body()
	if err != nil {
		return "", err
	}
	text, err := textfile.Decode(body)
	if err != nil {
		return "", badRequest("cannot read the body: %v", err)
	}
	return text, nil
}

// decode reads the body into a struct. An empty body is an empty object.
func (c *call) decode(into any) error {
	text, err := c.bodyText()
	if err != nil || strings.TrimSpace(text) == "" {
		return err
	}
	err = json.Unmarshal([]byte(text), into, json.RejectUnknownMembers(true))
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		field := strings.TrimPrefix(string(semantic.JSONPointer), "/")
		switch {
		case errors.Is(err, json.ErrUnknownName):
			return badRequest("unknown field %.100q; /openapi.json lists them", field)
		case field == "":
			return badRequest("the body must be a JSON object")
		}
		return badRequest("the field %.100q has the wrong type, or is out of range", field)
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return badRequest("broken JSON at byte %d: %v", syntax.ByteOffset, syntax.Err)
	}
	return err
}

// number reads a whole number from the query.
func (c *call) number(name string, otherwise uint64) (uint64, error) {
	if text := c.r.URL.Query().Get(name); text != "" {
		return parseNumber(name, text)
	}
	return otherwise, nil
}

func parseNumber(name, text string) (uint64, error) {
	n, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		return 0, badRequest("%s must be a whole number, 0 or more, not %.40q", name, text)
	}
	return n, nil
}

func (c *call) reply(status int, value any) error { return c.replyRaw(status, encode(value)) }

func (c *call) replyRaw(status int, text []byte) error {
	c.status = status
	writeJSON(c.w, status, text)
	return nil
}

// startReply begins a success whose body is written piece by piece.
func (c *call) startReply(contentType string) {
	c.status = http.StatusOK
	setHeaders(c.w, contentType)
}

// encode takes one of our own types.
func encode(value any) []byte {
	text, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if err != nil {
		panic(fmt.Errorf("%T is not plain data: %w", value, err))
	}
	return append(text, '\n')
}

func setHeaders(w http.ResponseWriter, contentType string) {
	header := w.Header()
	header["Content-Type"], header["Cache-Control"], header["X-Content-Type-Options"] = []string{contentType}, []string{"no-store"}, []string{"nosniff"}
}

func writeJSON(w http.ResponseWriter, status int, text []byte) {
	setHeaders(w, "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(text) // the caller has gone
}
