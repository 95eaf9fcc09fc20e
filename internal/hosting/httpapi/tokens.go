package httpapi

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
)

const maxReason = 256 // bytes, of why a player's tokens are revoked

// fingerprint stands for the operator's token in the store.
func fingerprint(token host.TokenHash) string {
	sum := sha256.Sum256(token[:])
	return hex.EncodeToString(sum[:4])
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
	issued.Token, err = c.world.Invite(c.ctx, issued.Player)
	if err != nil {
		return err
	}
	c.server.log.Info("issued a token", "world", c.world.Name, "player", issued.Player)
	return c.reply(http.StatusOK, issued)
}

// revokeTokens also takes the player from the query, since no path can hold a name such as "..".
func (c *call) revokeTokens() error {
	player := cmp.Or(c.r.PathValue("player"), c.r.URL.Query().Get("player"))
	if err := access.CheckPlayer(player); err != nil {
		return badRequest("%v", err)
	}
	reason := c.r.URL.Query().Get("reason")
	if len(reason) > maxReason || !utf8.ValidString(reason) || strings.ContainsFunc(reason, unicode.IsControl) {
		return badRequest("a reason is at most %d bytes of UTF-8, with no control characters", maxReason)
	}
	count, err := c.world.Revoke(c.ctx, player, reason)
	switch {
	case err != nil:
		return err
	case count == 0:
		return refuse(http.StatusNotFound, "%q has no token for this world", player)
	}
	c.server.log.Info("revoked a player's tokens", "world", c.world.Name, "player", player)
	err = c.world.Unseat(c.ctx, player)
	if err != nil { // their streams have ended, so the countdown will see to it
		c.server.log.Warn("cannot get a revoked player up yet", "world", c.world.Name, "player", player, "error", err)
	}
	return c.reply(http.StatusOK, wire.Revoked{Revoked: count})
}
