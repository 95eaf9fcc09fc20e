package host

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// maxMoves is how many worlds a server hands over in one round, so that a new server fills gradually.
const maxMoves = 64

// keepBalance goes on watching the other servers while a round of balancing takes long.
func (h *Host) keepBalance() {
	warned := map[string]bool{}
	var busy atomic.Bool
	h.every(h.heartbeat(), func() {
		if h.mayJudge() {
			ctx, cancel := context.WithTimeout(h.ctx, storeTimeout)
			defer cancel()
			_ = h.Store.Expire(ctx) // commits and the lease report a store that fails
		}
		wasBusy := busy.Load() // then the counts are out of date
		servers, worlds, err := h.census(h.ctx)
		for _, warning := range h.mistakes(servers) {
			if !warned[warning] {
				h.Log.Warn(warning)
			}
			warned[warning] = true
		}
		if err == nil && !wasBusy && !h.draining.Load() {
			busy.Store(true)
			h.working.Go(func() {
				defer busy.Store(false)
				h.balance(servers, worlds)
			})
		}
	})
}

// balance works towards the same number of worlds on every server. When nothing is amiss it asks the store nothing.
func (h *Host) balance(servers []store.Server, worlds int) {
	m := h.member.Load()
	ownerless := worlds
	owned := -1
	for _, server := range servers {
		ownerless -= server.Worlds
		if server.ID == m.id {
			owned = server.Worlds
		}
		if server.Wants != "" && server.Worlds == 0 {
			h.give(h.ctx, server.Wants, server.ID)
		}
	}
	if owned < 0 || !m.holdsLease() {
		return
	}
	open := h.Open()
	room, takers := share(servers, worlds, m.id)
	accounted := len(open) + h.countShut()
	if owned != accounted || (ownerless > 0 && room > 0) {
		h.adopt(m, open, room)
		return
	}
	if len(takers) == 0 {
		return
	}
	listeners := map[*World]int{} // those with none move first, since nobody notices
	for _, w := range open {
		listeners[w] = w.feed.Listeners()
	}
	slices.SortFunc(open, func(a, b *World) int { return cmp.Compare(listeners[a], listeners[b]) })
	var names []string
	for _, w := range open[:min(len(open), maxMoves)] {
		names = append(names, w.Name)
	}
	h.giveEach(h.ctx, names, takers)
}

// adopt opens the worlds that have been given to this server, and some that have no owner. It closes any
// that are no longer in the store.
func (h *Host) adopt(m *member, open []*World, room int) {
	stored, err := h.list(m.ctx)
	if err != nil {
		return
	}
	var wanted []string
	owned := map[int64]bool{}
	mine := map[string]bool{}
	for _, world := range stored {
		owned[world.ID] = world.Owner == m.id
		mine[world.Name] = world.Owner == m.id
		switch {
		case owned[world.ID] && h.staysShut(h.shelf.get(world.Name)):
		case owned[world.ID]:
			wanted = append(wanted, world.Name)
		case world.Owner == "" && room > 0:
			wanted = append(wanted, world.Name)
			room--
		}
	}
	h.shelf.remove(func(name string) bool { return !mine[name] })
	for _, w := range open {
		if w.member == m && !owned[w.lease.World] && !w.closing.Load() {
			w.fail(store.ErrFenced)
		}
	}
	inParallel(wanted, func(name string) {
		if h.draining.Load() || m.ctx.Err() != nil {
			return
		}
		h.Reroute(name)
		t, _ := h.try(name, func() (*World, error) { return h.locate(name, false) }) // it logs and shelves a failure
		select {
		case <-t.done:
		case <-m.ctx.Done():
		}
	})
}

// list returns the worlds in random order, so that servers reach for different ones.
func (h *Host) list(ctx context.Context) ([]store.World, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	stored, err := h.Store.List(ctx)
	rand.Shuffle(len(stored), func(i, j int) { stored[i], stored[j] = stored[j], stored[i] })
	return stored, err
}

// giveEach pairs worlds with takers, as far as both go.
func (h *Host) giveEach(ctx context.Context, names, takers []string) {
	var moves [][2]string
	for i := range min(len(names), len(takers)) {
		moves = append(moves, [2]string{names[i], takers[i]})
	}
	inParallel(moves, func(move [2]string) { h.give(ctx, move[0], move[1]) })
}

// give hands a world to another server, if it is this one's, whether or not it is open.
func (h *Host) give(ctx context.Context, name, to string) {
	t, mine := h.try(name, func() (*World, error) { return nil, h.giveUnopened(ctx, name, to) })
	<-t.done
	if !mine && t.world != nil {
		w := t.world
		err := w.closeThen(ctx, true, func(ctx context.Context) error { return h.Store.HandOver(ctx, w.lease, to) })
		h.Log.Info("handed a world over", "world", name, "to", to, "error", err)
	}
}

// giveUnopened runs in place of an attempt to open the world, so that none can run beside it. Those who
// wait for it are told to ask again.
func (h *Host) giveUnopened(ctx context.Context, name, to string) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	id := h.member.Load().id
	if stored, err := h.Store.World(ctx, name); err != nil || stored.Owner != id {
		return errAskAgain
	}
	lease, err := h.Store.Acquire(ctx, name, id)
	if err == nil {
		err = h.Store.HandOver(ctx, lease, to)
	}
	h.Log.Info("handed a world over", "world", name, "to", to, "error", err)
	return errAskAgain
}

// Drain gives this server's worlds to the others, if there are any, and waits until they have had time
// to notice. Calls that come meanwhile are answered with where the worlds have gone.
func (h *Host) Drain(ctx context.Context) {
	h.draining.Store(true)
	if !h.Store.Shared() || h.renew() != nil || !h.giveAll(ctx) {
		return
	}
	select {
	case <-time.After(h.heartbeat() * 3 / 2):
		h.giveAll(ctx) // any that were on their way here
	case <-ctx.Done():
	}
}

// giveAll reports whether there is anybody to take the worlds.
func (h *Host) giveAll(ctx context.Context) bool {
	id := h.member.Load().id
	stored, err := h.list(ctx)
	if err != nil {
		return false
	}
	servers, worlds, err := h.census(ctx)
	if err != nil || !slices.ContainsFunc(servers, func(s store.Server) bool { return !s.Draining }) {
		return false
	}
	var names []string
	for _, world := range stored {
		if world.Owner == id {
			names = append(names, world.Name)
		}
	}
	_, takers := share(servers, worlds, id)
	h.giveEach(ctx, names, takers)
	return true
}
