package client

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
)

// This file has the operator's calls on worlds and their players.

// Worlds lists the server's.
func (c *Client) Worlds(ctx context.Context) (wire.Worlds, error) {
	return call[wire.Worlds](ctx, c, http.MethodGet, "/v1/worlds", nil)
}

// Create makes the world. With no game it runs the server's own packs, and with no seed it gets a secret one.
func (c *Client) Create(ctx context.Context, game string, seed *uint64) (wire.World, error) {
	body := struct {
		Name string  `json:"name"`
		Game string  `json:"game,omitzero"`
		Seed *uint64 `json:"seed,omitzero"`
	}{c.World, game, seed}
	return call[wire.World](ctx, c, http.MethodPost, "/v1/worlds", body)
}

// CreateFromSave makes another world, which starts from a save file.
func (c *Client) CreateFromSave(ctx context.Context, name string, save []byte) error {
	_, err := call[wire.World](ctx, c, http.MethodPost, "/v1/worlds?name="+url.QueryEscape(name), save)
	return err
}

// Remove deletes the world for good.
func (c *Client) Remove(ctx context.Context) error {
	_, err := call[struct{}](ctx, c, http.MethodDelete, c.worldPath("?confirm="+url.QueryEscape(c.World)), nil)
	return err
}

// Players lists who is invited to the world, and whom it knows.
func (c *Client) Players(ctx context.Context) (wire.Players, error) {
	return call[wire.Players](ctx, c, http.MethodGet, c.worldPath("/players"), nil)
}

// IssueToken lets a player into the world.
func (c *Client) IssueToken(ctx context.Context, player string) (string, error) {
	issued, err := call[wire.Token](ctx, c, http.MethodPost, c.worldPath("/tokens"), wire.Token{Player: player})
	return issued.Token, err
}

// Revoke ends a player's tokens, and returns how many there were. The player is told the reason, which may be empty.
func (c *Client) Revoke(ctx context.Context, player, reason string) (int, error) {
	path := "/tokens/" + url.PathEscape(player) // which older servers have too
	query := url.Values{}
	if player == "." || player == ".." || strings.Contains(player, "/") {
		path = "/tokens"
		query.Set("player", player)
	}
	if reason != "" {
		query.Set("reason", reason)
	}
	reply, err := call[wire.Revoked](ctx, c, http.MethodDelete, c.worldPath(path+"?"+query.Encode()), nil)
	return reply.Revoked, err
}
