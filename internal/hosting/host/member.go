package host

import (
	"context"
	"crypto/rand"
	"errors"
	"sync/atomic"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// A member is one unbroken term of this server's row in the store. It ends when the others remove the row, or
// when the lease runs out and cannot be renewed. The worlds that were opened under it never answer again.
type member struct {
	id    string
	ctx   context.Context // ends with the term
	end   context.CancelFunc
	until atomic.Pointer[time.Time] // nil for ever
	// steady is when the renewals began that have followed each other with no long gap.
	steady atomic.Pointer[time.Time]
}

func (h *Host) newMember(id string) *member {
	m := &member{id: id}
	m.ctx, m.end = context.WithCancel(h.ctx)
	m.steady.Store(new(time.Now()))
	if h.Store.Shared() {
		m.until.Store(&time.Time{})
	}
	return m
}

// holdsLease reports whether nobody else can have taken the member's worlds. A state that was read before a
// call that returns true misses no acknowledged write.
func (m *member) holdsLease() bool { return m.holdsLeaseFor(0) }

func (m *member) holdsLeaseFor(longer time.Duration) bool {
	until := m.until.Load()
	if until == nil {
		return true
	}
	// The monotonic clock stops while a machine sleeps, and the wall clock can be set back. Trust neither alone.
	then := time.Now().Add(longer)
	return then.Before(*until) && then.Round(0).Before(until.Round(0))
}

// extend counts from before the store was asked, and leaves a margin for clocks that run at other rates.
func (m *member) extend(asked time.Time, lease time.Duration) {
	if !m.holdsLeaseFor(lease / 3) {
		m.steady.Store(new(time.Now()))
	}
	m.until.Store(new(asked.Add(lease * 9 / 10)))
}

// mayJudge reports whether this server has been in touch with the store for long enough to remove others. When
// the store comes back from an outage every lease has run out, and those who are alive get a turn to renew.
func (h *Host) mayJudge() bool {
	m := h.member.Load()
	return h.Store.Shared() && m.holdsLeaseFor(h.Lease/3) && time.Since(*m.steady.Load()) > 2*h.heartbeat()
}

func (h *Host) self(m *member) store.Server {
	return store.Server{ID: m.id, URL: h.URL, Operator: h.Operator, Draining: h.draining.Load()}
}

func (h *Host) heartbeat() time.Duration { return h.Lease / 5 }

func (h *Host) join(ctx context.Context) error {
	m := h.newMember(rand.Text())
	asked := time.Now()
	lease := 100 * 365 * 24 * time.Hour
	if h.Store.Shared() {
		lease = h.Lease
		m.extend(asked, lease)
	}
	if err := h.Store.Join(ctx, h.self(m), lease); err != nil {
		m.end()
		return err
	}
	h.member.Store(m)
	h.failing.Store(false) // that was of worlds which it no longer has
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
		failed = err != nil
	})
}

// keepTidy frees the rows of worlds that were deleted, or never finished, here or by any other process.
func (h *Host) keepTidy() {
	const interval = 10 * time.Second
	h.every(interval, func() {
		_ = h.Store.Sweep(h.ctx) // commits and the lease report a store that fails
	})
}

func (h *Host) renew() error {
	h.renewing.Lock()
	defer h.renewing.Unlock()
	ctx, cancel := context.WithTimeout(h.ctx, storeTimeout/2)
	defer cancel()
	m := h.member.Load()
	asked := time.Now()
	err := h.Store.Renew(ctx, h.self(m), h.Lease)
	switch {
	case err == nil:
		m.extend(asked, h.Lease)
	case errors.Is(err, store.ErrFenced):
		h.Log.Warn("the lease ran out, and other servers may have taken this one's worlds")
		h.endTerm(m)
		return h.join(ctx)
	case !m.holdsLease():
		h.endTerm(m)
		h.notePeers(nil, time.Now()) // nothing is known of them either
	}
	return err
}

// endTerm closes the worlds, so that their listeners look elsewhere. The next term has no lease until it is renewed.
func (h *Host) endTerm(m *member) {
	m.until.Store(&time.Time{})
	m.end()
	h.member.Store(h.newMember(m.id))
	for _, w := range h.Open() {
		w.fail(store.ErrFenced)
	}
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
