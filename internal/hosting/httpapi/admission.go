package httpapi

import (
	"context"
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"
	"sync"

	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// A call gets in by three steps. authenticate finds its credentials. payFor finds whose they are and charges that
// player, before any world is opened. admit checks them with the world, which alone knows of every revocation.

var (
	errNoToken      = refuse(http.StatusUnauthorized, `a token is needed, as the header "Authorization: Bearer TOKEN"`)
	errUnknownToken = refuse(http.StatusUnauthorized, "the token is unknown: it is mistyped, or its world has been removed")
	errOtherWorld   = refuse(http.StatusForbidden, "the token is for another world")
	errOperatorOnly = refuse(http.StatusForbidden, "this is for the operator")
)

const maxSeenTokens = 1 << 16

// seenTokens says whose a token was when it was last looked up. That decides who pays, never who gets in.
type seenTokens struct {
	mu    sync.RWMutex
	seats map[host.TokenHash]seat
}

func (t *seenTokens) get(token host.TokenHash) (s seat, seen bool) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	s, seen = t.seats[token]
	return s, seen
}

func (t *seenTokens) set(token host.TokenHash, s seat) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.seats == nil || len(t.seats) == maxSeenTokens {
		t.seats = map[host.TokenHash]seat{}
	}
	t.seats[token] = s
}

func (t *seenTokens) forget(token host.TokenHash) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.seats, token)
}

// identify takes an Authorization header, and reports whether it holds a token.
func (c *call) identify(header string) bool {
	scheme, token, _ := strings.Cut(header, " ")
	token = strings.TrimSpace(token)
	if !strings.EqualFold(scheme, "Bearer") || token == "" {
		return false
	}
	c.token = host.HashToken(token)
	c.caller.Operator = subtle.ConstantTimeCompare(c.token[:], c.server.operator[:]) == 1
	return true
}

// lookUp asks the store whose the token is. Somebody must have paid for that.
func (c *call) lookUp() (seat, error) {
	token, err := c.server.host.Token(c.ctx, c.token)
	if err != nil {
		return seat{}, c.checkToken(err)
	}
	s := seat{token.WorldName, token.Player}
	c.server.seen.set(c.token, s)
	return s, nil
}

// checkToken words the error of looking up the token, and makes a stranger of one that is unknown.
func (c *call) checkToken(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		c.server.seen.forget(c.token)
		return refuseToken(err)
	}
	return err
}

// refuseToken says why a token is no good. The error is errUnknownToken, even if it has other words.
func refuseToken(cause error) error {
	revoked, isRevoked := errors.AsType[*store.Revoked](cause)
	if !isRevoked {
		return errUnknownToken
	}
	refusal := refuse(http.StatusUnauthorized, "the operator has revoked this token")
	if revoked.Reason != "" {
		refusal.Message += ": " + revoked.Reason
	}
	return errors.Join(refusal, errUnknownToken)
}

// lookUpStranger is lookUp at the cost of the caller's address.
func (c *call) lookUpStranger() (seat, error) {
	visit := c.server.strangers.count(c.r.RemoteAddr)
	if err := visit.queue(c.ctx); err != nil {
		return seat{}, err
	}
	s, err := c.lookUp()
	switch {
	case errors.Is(err, errUnknownToken):
		return s, visit.refusal(err)
	case err == nil:
		visit.forgive()
	}
	return s, err
}

// chargePlayer finds whom a player's credentials stood for when they were last seen, and charges them for the call.
func (c *call) chargePlayer() (s seat, err error) {
	if c.account != nil {
		s = c.account.seat()
		return s, c.charge(s)
	}
	s, seen := c.server.seen.get(c.token)
	if !seen {
		s, err = c.lookUpStranger()
	}
	if err != nil {
		return s, err
	}
	return s, c.charge(s)
}

// refuseStranger answers a call that has no credentials.
func (c *call) refuseStranger() error {
	return c.server.strangers.count(c.r.RemoteAddr).refusal(c.server.errNoCredentials())
}

// authorize guards a route that has no world.
func (c *call) authorize() error {
	if c.route.audience == anybody {
		return nil
	}
	found, err := c.authenticate()
	switch {
	case err != nil:
		return err
	case !found:
		return c.refuseStranger()
	case c.caller.Operator:
		return nil
	}
	s, err := c.chargePlayer()
	if err == nil && c.account == nil {
		s, err = c.lookUp()
	}
	c.caller.Player, c.home = s.player, s.world
	if err == nil && c.route.audience == operator {
		return errOperatorOnly
	}
	return err
}

// payFor charges a player for a call on a world, and refuses one whose world it is not.
func (c *call) payFor(world string) error {
	if c.caller.Operator {
		return nil
	}
	s, err := c.chargePlayer()
	switch {
	case err != nil || s.world == world:
		return err
	case c.account != nil:
		return errNotTheirs
	}
	s, err = c.lookUp()
	if err == nil && s.world != world {
		return errOtherWorld
	}
	return err
}

// admit guards a world's route, once it has been paid for. Only the operator learns which worlds exist.
func (c *call) admit() (err error) {
	isOperator := c.caller.Operator || c.standsIn // a call that starts again is admitted again
	switch {
	case c.world == nil && (isOperator || c.account != nil):
		return noSuchWorld(c.r.PathValue("world"))
	case isOperator:
		return c.standIn()
	case c.account != nil:
		c.pass = c.world.AdmitPlayer(c.account.Player)
	default:
		c.pass, err = c.tokenPass()
	}
	switch {
	case err != nil:
		return err
	case c.route.audience == operator:
		return errOperatorOnly
	}
	c.caller = access.Caller{Player: c.pass.Player}
	return c.playAs(c.r.URL.Query().Get("as"))
}

// standIn leaves the operator with only the view and the rights of the player whom the query names, if it names one.
func (c *call) standIn() error {
	query := c.r.URL.Query()
	if !query.Has("as") || c.route.audience != players {
		return nil
	}
	if access.CheckPlayer(query.Get("as")) != nil {
		return badRequest("as must be a player's ID, not %.40q", query.Get("as"))
	}
	c.caller = access.Caller{Player: query.Get("as")}
	c.standsIn = true
	return nil
}

// tokenPass returns the pass of a player's token, or why it is no good in the call's world.
func (c *call) tokenPass() (pass *host.Pass, err error) {
	if c.world == nil {
		_, err = c.server.host.Token(c.ctx, c.token)
	} else {
		pass, err = c.world.Admit(c.ctx, c.token)
	}
	if err == nil && pass == nil {
		return nil, errOtherWorld
	}
	return pass, c.checkToken(err)
}

// awaitToken takes a stream whose token is to be its first message. It opens no world, but reports whether
// another server has this one, and must get the stream.
func (c *call) awaitToken(world string) (elsewhere bool, err error) {
	visit := c.server.strangers.count(c.r.RemoteAddr)
	if err := visit.queue(c.ctx); err != nil {
		return false, err
	}
	if elsewhere, err := c.server.host.IsElsewhere(c.ctx, world); elsewhere || err != nil {
		return elsewhere, err
	}
	var dismiss context.CancelFunc
	c.ctx, dismiss = context.WithCancel(c.ctx)
	c.atEnd(dismiss)
	c.arrived = c.server.strangers.await(dismiss)
	c.atEnd(c.arrived)
	return false, nil
}

// admitLate lets in a stream whose token has come.
func (c *call) admitLate() (err error) {
	if c.arrived != nil {
		c.arrived()
	}
	name := c.r.PathValue("world")
	if err := c.payFor(name); err != nil {
		return err
	}
	c.world, err = c.server.host.World(c.ctx, name)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return c.admit()
}

func noSuchWorld(name string) error {
	return refuse(http.StatusNotFound, "there is no world %.80q", name)
}
