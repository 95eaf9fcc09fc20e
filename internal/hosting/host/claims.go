package host

import (
	"context"
	"errors"
	"sync"

	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// claims are the keys of the jobs in flight. A retry waits for its original, and then finds the receipt
// in the store, so no window of keys is held in memory or read at start.
type claims struct {
	mu    sync.Mutex
	byKey map[string]chan struct{} // closed on release
}

// claim takes all of a job's keys, and returns the receipts of those that have been handled before.
func (w *World) claim(ctx context.Context, inputs []Input) (receipts map[string]store.Receipt, release func(), err error) {
	var keys []string
	for i := range inputs {
		if inputs[i].Key != "" {
			keys = append(keys, inputs[i].Key)
		}
	}
	if len(keys) == 0 {
		return nil, func() {}, nil
	}
	release, err = w.claims.take(ctx, keys)
	if err != nil {
		return nil, nil, err
	}
	receipts = map[string]store.Receipt{}
	for _, key := range keys {
		receipt, err := w.receipt(ctx, key)
		if err == nil {
			receipts[key] = receipt
		} else if !errors.Is(err, store.ErrNotFound) {
			release()
			return nil, nil, unavailable(err)
		}
	}
	return receipts, release, nil
}

func (w *World) receipt(ctx context.Context, key string) (store.Receipt, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return w.host.Store.Receipt(ctx, w.lease.World, []byte(key))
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
