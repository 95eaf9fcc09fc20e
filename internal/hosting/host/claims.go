package host

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// claims are the keys of the jobs in flight. A retry waits for its original, and then finds the receipt
// in the store, so no window of keys is held in memory or read at start.
type claims struct {
	mu    sync.Mutex
	byKey map[string]chan struct{} // closed on release
}

// claim takes all of a job's keys, and gives it the receipts of those that have been handled before.
func (w *World) claim(ctx context.Context, p *progress) (release func(), err error) {
	var keys []string
	for i := range p.Inputs {
		if p.Inputs[i].Key != "" {
			keys = append(keys, p.Inputs[i].Key)
		}
	}
	if len(keys) == 0 {
		return func() {}, nil
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	release, err = w.claims.take(ctx, keys)
	if err != nil {
		return nil, err
	}
	p.receipts = map[string]store.Receipt{}
	for _, key := range keys {
		receipt, err := w.receipt(ctx, key)
		if err == nil {
			err = p.recall(key, receipt)
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			release()
			return nil, err
		}
	}
	return release, nil
}

func (w *World) receipt(ctx context.Context, key string) (store.Receipt, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	receipt, err := w.host.Store.Receipt(ctx, w.lease.World, []byte(key))
	return receipt, unavailable(err)
}

// take waits until it can have all the keys at once, so that no two jobs wait for each other.
func (c *claims) take(ctx context.Context, keys []string) (release func(), err error) {
	mine := make(chan struct{})
	for other := c.tryTake(keys, mine); other != nil; other = c.tryTake(keys, mine) {
		select {
		case <-other:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, key := range keys {
			delete(c.byKey, key)
		}
		close(mine)
	}, nil
}

func (c *claims) tryTake(keys []string, mine chan struct{}) (other chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, key := range keys {
		other = c.byKey[key]
		if other != nil {
			return other
		}
	}
	if c.byKey == nil {
		c.byKey = map[string]chan struct{}{}
	}
	for _, key := range keys {
		c.byKey[key] = mine
	}
	return nil
}
