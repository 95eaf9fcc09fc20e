package httpapi

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"net/http"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
)

var (
	errNoToken      = refuse(http.StatusUnauthorized, `a token is needed, as the header "Authorization: Bearer TOKEN"`)
	errUnknownToken = refuse(http.StatusUnauthorized, "the token is unknown: mistyped, revoked, or of a world that was deleted")
	errOtherWorld   = refuse(http.StatusForbidden, "the token is for another world")
	errOperatorOnly = refuse(http.StatusForbidden, "this is for the operator")
)

// fingerprint stands for the operator's token in the store.
func fingerprint(token host.TokenHash) string {
	sum := sha256.Sum256(token[:])
	return hex.EncodeToString(sum[:4])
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
		return c.server.errNoCredentials()
	case c.caller.Operator:
		return nil
	}
	c.caller.Player, c.home, err = c.playerAndWorld()
	if err == nil && c.route.audience == operator {
		return errOperatorOnly
	}
	return err
}

// playerAndWorld returns whom a player's credentials stand for, and where.
func (c *call) playerAndWorld() (player, world string, err error) {
	if c.account != nil {
		return c.account.Player, c.account.World, nil
	}
	token, err := c.server.host.Token(c.ctx, c.token)
	if errors.Is(err, store.ErrNotFound) {
		err = errUnknownToken
	}
	return token.Player, token.WorldName, err
}

// admit guards a world's route, and counts the call against a player's rate. Only the operator learns
// which worlds exist.
func (c *call) admit() (err error) {
	switch {
	case c.caller.Operator && c.world == nil:
		return noSuchWorld(c.r.PathValue("world"))
	case c.caller.Operator:
		return nil
	case c.account != nil:
		c.pass, err = c.accountPass()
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
	return c.charge(seat{c.world.Name, c.pass.Player})
}

// tokenPass returns the pass of a player's token, or why it is no good in the call's world.
func (c *call) tokenPass() (pass *host.Pass, err error) {
	if c.world == nil {
		_, err = c.server.host.Token(c.ctx, c.token)
	} else {
		pass, err = c.world.Admit(c.ctx, c.token)
	}
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil, errUnknownToken
	case err == nil && pass == nil:
		return nil, errOtherWorld
	}
	return pass, err
}

func noSuchWorld(name string) error {
	return refuse(http.StatusNotFound, "there is no world %.80q", name)
}

// playAs lets the operator name a player. A player may name only themselves.
func (c *call) playAs(player string) error {
	if player == "" {
		return nil
	}
	if !c.caller.Operator && player != c.caller.Player {
		return refuse(http.StatusForbidden, "only the operator may name another player")
	}
	c.caller.Player = player
	return nil
}

func (c *call) me() error {
	return c.reply(http.StatusOK, wire.Me{Operator: c.caller.Operator, Player: c.caller.Player, World: c.home})
}

func (c *call) issueToken() (err error) {
	var issued wire.Token
	if err := c.decode(&issued); err != nil {
		return err
	}
	if issued.Token != "" {
		return badRequest(`the server chooses the token; send only "player"`)
	}
	if err := access.CheckPlayer(issued.Player); err != nil {
		return badRequest("%v", err)
	}
	issued.Token, err = host.IssueToken(c.ctx, c.server.host.Store, c.world.Archive.World, issued.Player)
	if err != nil {
		return err
	}
	c.server.log.Info("issued a token", "world", c.world.Name, "player", issued.Player)
	return c.reply(http.StatusOK, issued)
}

func (c *call) revokeTokens() error {
	player := c.r.PathValue("player")
	if err := access.CheckPlayer(player); err != nil {
		return badRequest("%v", err)
	}
	count, err := c.world.Revoke(c.ctx, player)
	switch {
	case err != nil:
		return err
	case count == 0:
		return refuse(http.StatusNotFound, "%q has no token for this world", player)
	}
	c.server.log.Info("revoked a player's tokens", "world", c.world.Name, "player", player)
	return c.reply(http.StatusOK, wire.Revoked{Revoked: count})
}
