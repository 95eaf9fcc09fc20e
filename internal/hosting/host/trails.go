package host

import (
	"context"
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/hosting/search"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// OpenTrail returns what the latest inputs did, which the store does not have yet. Some may not be committed.
func (w *World) OpenTrail() search.Trail {
	w.turn.Lock()
	defer w.turn.Unlock()
	return w.trail
}

// putTrails takes trails whose inputs have been committed. It only warns of a failure, since a search can replay.
func (w *World) putTrails(trails []store.Trail) {
	const perTransaction = 32
	for some := range slices.Chunk(trails, perTransaction) {
		ctx, cancel := context.WithTimeout(w.ctx, storeTimeout)
		err := w.host.Store.PutTrails(ctx, w.lease, some)
		cancel()
		if err != nil {
			w.log.Warn("cannot write what some inputs did, so a search of them will be slower", "seq", some[0].First, "error", err)
			return
		}
	}
}
