package host

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"sync"

	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// A TokenHash is all that is kept of a token.
type TokenHash [sha256.Size]byte

// HashToken needs no salt or stretching, since tokens are random.
func HashToken(token string) TokenHash { return sha256.Sum256([]byte(token)) }

// NewToken returns 128 random bits as text.
func NewToken() string { return rand.Text() }

// A Pass is a player's admission, which all their tokens share.
type Pass struct {
	Player string
	Valid  context.Context // ends when the world closes, or with a [*store.Revoked] as its cause

	revoke context.CancelCauseFunc
}

// passes remember tokens. Only a world's owner revokes them, so what it remembers is never stale.
type passes struct {
	mu       sync.RWMutex
	byToken  map[TokenHash]*Pass
	byPlayer map[string]*Pass
	revoking sync.RWMutex // keeps a lookup from bringing back what is being revoked
	inviting sync.Mutex
}

// Admit returns the pass of a token. If the token is good for another world, there is none, and no error.
// For no token at all the error is store.ErrNotFound.
func (w *World) Admit(ctx context.Context, hash TokenHash) (*Pass, error) {
	p := &w.passes
	p.mu.RLock()
	pass := p.byToken[hash]
	p.mu.RUnlock()
	if pass != nil {
		return pass, nil
	}
	p.revoking.RLock()
	defer p.revoking.RUnlock()
	token, err := w.host.Token(ctx, hash)
	if err != nil || token.World != w.lease.World {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	pass = w.passOf(token.Player)
	p.byToken[hash] = pass
	return pass, nil
}

// AdmitPlayer returns the pass of a player who needs no token. It is the one that their tokens share.
func (w *World) AdmitPlayer(player string) *Pass {
	w.passes.mu.Lock()
	defer w.passes.mu.Unlock()
	return w.passOf(player)
}

// passOf needs the passes to be locked.
func (w *World) passOf(player string) *Pass {
	p := &w.passes
	if p.byPlayer == nil {
		p.byToken = map[TokenHash]*Pass{}
		p.byPlayer = map[string]*Pass{}
	}
	pass := p.byPlayer[player]
	if pass == nil {
		pass = &Pass{Player: player}
		pass.Valid, pass.revoke = context.WithCancelCause(w.ctx)
		p.byPlayer[player] = pass
	}
	return pass
}

// Token looks up a token of any world.
func (h *Host) Token(ctx context.Context, hash TokenHash) (store.Token, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	token, err := h.Store.Token(ctx, hash[:])
	return token, unavailable(err)
}

// Revoke ends all of a player's tokens, and returns how many there were. Whoever comes with one is told the reason.
func (w *World) Revoke(ctx context.Context, player, reason string) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	p := &w.passes
	p.revoking.Lock()
	defer p.revoking.Unlock()
	count, err := w.host.Store.Revoke(ctx, w.lease, player, reason)
	if errors.Is(err, store.ErrFenced) {
		w.fail(err)
		return 0, ErrClosed
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if pass := p.byPlayer[player]; pass != nil { // even after an error, which may have come after the commit
		pass.revoke(&store.Revoked{Reason: reason})
		delete(p.byPlayer, player)
		for hash, other := range p.byToken {
			if other == pass {
				delete(p.byToken, hash)
			}
		}
	}
	return count, unavailable(err)
}
