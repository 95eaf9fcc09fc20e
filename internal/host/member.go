package host

import (
	"context"
	"crypto/rand"
	"errors"
	"sync/atomic"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/store"
)

// A member is this server's row in the store. If the others remove it, the server joins again as a
// new member, and the worlds that it had under the old one never answer again.
type member struct {
	id    string
	until atomic.Pointer[time.Time] // nil for ever
}

// holdsLease reports whether nobody else can have taken the member's worlds. A state that was read before a
// call that returns true misses no acknowledged write.
func (m *member) holdsLease() bool {
	until := m.until.Load()
	if until == nil {
		return true
	}
	// The monotonic clock stops while a machine sleeps, and the wall clock can be set back. Trust neither alone.
	now := time.Now()
	return now.Before(*until) && now.Round(0).Before(until.Round(0))
}

// extend counts from before the store was asked, and leaves a margin for clocks that run at other rates.
func (m *member) extend(asked time.Time, lease time.Duration) {
	m.until.Store(new(asked.Add(lease * 9 / 10)))
}

func (h *Host) self(m *member) store.Server {
	return store.Server{ID: m.id, URL: h.URL, Operator: h.Operator, Draining: h.draining.Load()}
}

func (h *Host) heartbeat() time.Duration { return h.Lease / 5 }

func (h *Host) join(ctx context.Context) error {
	m, asked, lease := &member{id: rand.Text()}, time.Now(), 100*365*24*time.Hour
	if h.Store.Shared() {
		lease = h.Lease
		m.extend(asked, lease)
	}
	if err := h.Store.Join(ctx, h.self(m), lease); err != nil {
		return err
	}
	h.member.Store(m)
	return nil
}

// keepAlive has a goroutine to itself, so that opening a large world cannot cost the server its lease.
func (h *Host) keepAlive() {
	var failed bool
	h.every(h.heartbeat(), func() {
		err := h.renew()
		if err != nil && !failed && h.ctx.Err() == nil {
			h.Log.Error("cannot renew the lease", "error", err)
		}
		if failed = err != nil; !h.member.Load().holdsLease() {
			h.notePeers(nil, time.Now()) // nothing is known of them either
		}
	})
}

func (h *Host) renew() error {
	ctx, cancel := context.WithTimeout(h.ctx, 2*h.heartbeat())
	defer cancel()
	m, asked := h.member.Load(), time.Now()
	err := h.Store.Renew(ctx, h.self(m), h.Lease)
	if err == nil {
		m.extend(asked, h.Lease)
	}
	if !errors.Is(err, store.ErrFenced) {
		return err
	}
	h.Log.Warn("the lease ran out, and other servers may have taken this one's worlds")
	m.until.Store(&time.Time{})
	for _, w := range h.Open() {
		w.fail(err)
	}
	return h.join(ctx)
}

// every calls do now, and then at intervals until the host ends.
func (h *Host) every(interval time.Duration, do func()) {
	for ticks := time.Tick(interval); h.ctx.Err() == nil; {
		do()
		select {
		case <-ticks:
		case <-h.ctx.Done():
		}
	}
}
