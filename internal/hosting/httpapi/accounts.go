package httpapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"

	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
)

// An Account is a caller whom the program around the server vouches for. See server.Caller.
type Account struct {
	Operator bool
	Player   string
	World    string
}

func (a *Account) seat() seat { return seat{a.World, a.Player} }

var (
	errNoAccount    = refuse(http.StatusUnauthorized, `sign in, or send a token as the header "Authorization: Bearer TOKEN"`)
	errAccountsDown = refuse(http.StatusServiceUnavailable, "accounts cannot be checked just now; try again")
	errNotTheirs    = refuse(http.StatusForbidden, "the account is for another world")
)

// authenticate finds a call's credentials, and reports whether it has any. A token is checked later, where
// its world is. One that the server knows comes before an account.
func (c *call) authenticate() (found bool, err error) {
	hasToken := c.identify(c.r.Header.Get("Authorization"))
	if c.caller.Operator || !c.mayUseAccount() {
		return hasToken, nil
	}
	account, failure := c.server.findAccount(c.r)
	if failure == nil && account == nil {
		return hasToken, nil
	}
	if hasToken { // the program's own tokens may come in the same header
		if err := c.tryToken(account); !errors.Is(err, errUnknownToken) {
			return true, err
		}
	}
	if failure != nil {
		c.server.log.Error("cannot authenticate a call", "route", c.route.pattern, "error", failure)
		return false, errAccountsDown
	}
	c.account = account
	c.caller.Operator = account.Operator
	// This keeps request_ids apart. A token with the same text gains nothing, since the store has no such token.
	c.token = host.HashToken(fmt.Sprintf("account\x00%t\x00%s", account.Operator, account.Player))
	return true, nil
}

// tryToken looks up a token that comes with an account, or with none if accounts are down. A player who cannot
// pay for the call gets no lookup. They are charged later, once it is settled who they are.
func (c *call) tryToken(account *Account) (err error) {
	s, seen := c.server.seen.get(c.token)
	switch {
	case seen:
		err = c.checkSolvent(s)
	case account == nil:
		_, err = c.lookUpStranger()
		return err
	case !account.Operator:
		err = c.checkSolvent(account.seat())
	}
	if err == nil {
		_, err = c.lookUp()
	}
	return err
}

// findAccount returns nil for nobody.
func (s *Server) findAccount(r *http.Request) (*Account, error) {
	account, err := s.options.Authenticate(r)
	switch {
	case err != nil:
		return nil, err
	case account.Operator:
		return &account, nil
	case account.Player == "":
		return nil, nil
	}
	account.World = cmp.Or(account.World, wire.DefaultWorld)
	return &account, access.CheckPlayer(account.Player)
}

// mayUseAccount is false for a page that only "*" allows, since a browser adds its cookies to any page's
// WebSocket or form. It is false too for a WebSocket that is about to send a token.
func (c *call) mayUseAccount() bool {
	return c.server.options.Authenticate != nil &&
		c.server.trustsOrigin(c.r) &&
		c.r.Header.Get(forwardedHeader) != forwardedForTokens &&
		(!isUpgrade(c.r) || c.r.URL.Query().Get("auth") != "message")
}

func (s *Server) errNoCredentials() error {
	if s.options.Authenticate != nil {
		return errNoAccount
	}
	return errNoToken
}
