package host

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/store"
)

// maxMoves is how many worlds a server hands over in one round, so that a new server fills gradually.
const maxMoves = 64

// Elsewhere is the error for a world that another server has.
type Elsewhere struct {
	URL   string
	Alive context.Context // ends once that server is no longer known to be alive

	server string
}

func (e *Elsewhere) Error() string { return "the world is at " + e.URL }

type peer struct {
	alive   context.Context
	lose    context.CancelFunc
	learned time.Time
}

func (h *Host) route(name string, stored store.World) error {
	if stored.OwnerURL == "" {
		return fmt.Errorf("%w: it is being moved", ErrUnavailable)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.peers[stored.Owner] == nil {
		p := &peer{learned: time.Now()}
		p.alive, p.lose = context.WithCancel(h.ctx)
		h.peers[stored.Owner] = p
	}
	h.routes[name] = &Elsewhere{stored.OwnerURL, h.peers[stored.Owner].alive, stored.Owner}
	return h.routes[name]
}

// Reroute forgets where a world was, after the answer turned out to be wrong.
func (h *Host) Reroute(name string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.routes, name)
}

// notePeers takes the servers that were alive at some time.
func (h *Host) notePeers(servers []store.Server, asOf time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	settled := map[string]bool{}
	for _, server := range servers {
		settled[server.ID] = !server.Draining
	}
	for id, p := range h.peers {
		if _, alive := settled[id]; !alive && p.learned.Before(asOf) {
			p.lose()
			delete(h.peers, id)
		}
	}
	maps.DeleteFunc(h.routes, func(_ string, route *Elsewhere) bool { return !settled[route.server] })
}

func (h *Host) keepBalance() {
	warned := false
	h.every(h.heartbeat(), func() {
		servers, worlds, err := h.census(h.ctx)
		if err != nil || h.draining.Load() {
			return // commits and the lease report a store that fails
		}
		if !warned && slices.ContainsFunc(servers, func(s store.Server) bool { return s.URL != "" && s.Operator != h.Operator }) {
			h.Log.Warn("another server has another operator's token, so calls forwarded to it are refused; set SANDBOXCTL_TOKEN alike on all")
			warned = true
		}
		h.balance(servers, worlds)
	})
}

func (h *Host) census(ctx context.Context) ([]store.Server, int, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	asked := time.Now()
	servers, worlds, err := h.Store.Census(ctx)
	if err == nil {
		h.notePeers(servers, asked)
	}
	return servers, worlds, err
}

// balance works towards the same number of worlds on every server. When nothing is amiss it asks the store nothing.
func (h *Host) balance(servers []store.Server, worlds int) {
	id, open, ownerless := h.member.Load().id, h.Open(), worlds
	i := slices.IndexFunc(servers, func(s store.Server) bool { return s.ID == id })
	if i < 0 {
		return
	}
	for _, server := range servers {
		ownerless -= server.Worlds
	}
	others := takers(servers, id)
	owned, fair := servers[i].Worlds, (worlds+len(others))/(len(others)+1)
	switch {
	case owned != len(open) || (ownerless > 0 && owned < fair):
		h.adopt(id, open, fair-owned)
	case ownerless == 0:
		slices.SortFunc(open, func(a, b *World) int { return cmp.Compare(a.feed.Listeners(), b.feed.Listeners()) })
		h.handOver(h.ctx, open[:min(len(open), maxMoves)], others, func(moved int, taker store.Server) bool { return owned-moved-taker.Worlds >= 2 })
	}
}

// takers returns the other servers that take worlds.
func takers(servers []store.Server, self string) []store.Server {
	return slices.DeleteFunc(slices.Clone(servers), func(s store.Server) bool { return s.ID == self || s.Draining })
}

// adopt opens the worlds that have been given to this server, and some that have no owner. It closes any
// that have been taken from it.
func (h *Host) adopt(id string, open []*World, room int) {
	ctx, cancel := context.WithTimeout(h.ctx, storeTimeout)
	defer cancel()
	stored, err := h.Store.List(ctx)
	if err != nil {
		return
	}
	rand.Shuffle(len(stored), func(i, j int) { stored[i], stored[j] = stored[j], stored[i] }) // so that servers reach for different ones
	var wanted []string
	owned := map[int64]bool{}
	for _, world := range stored {
		if owned[world.ID] = world.Owner == id; owned[world.ID] || (world.Owner == "" && room > 0) {
			if wanted = append(wanted, world.Name); world.Owner == "" {
				room--
			}
		}
	}
	for _, w := range open {
		if !owned[w.lease.World] && !w.closing.Load() {
			w.fail(store.ErrFenced)
		}
	}
	inParallel(wanted, func(name string) {
		h.Reroute(name)
		_, _ = h.World(h.ctx, name) // it logs a world that will not open
	})
}

// handOver gives worlds, each to the server that has fewest, for as long as that is worthwhile.
func (h *Host) handOver(ctx context.Context, worlds []*World, takers []store.Server, worthwhile func(moved int, taker store.Server) bool) {
	type move struct {
		world *World
		to    string
	}
	var moves []move
	for moved := 0; moved < len(worlds) && len(takers) > 0; moved++ {
		slices.SortFunc(takers, func(a, b store.Server) int { return cmp.Compare(a.Worlds, b.Worlds) })
		if !worthwhile(moved, takers[0]) {
			break
		}
		moves = append(moves, move{worlds[moved], takers[0].ID})
		takers[0].Worlds++
	}
	inParallel(moves, func(m move) {
		err := m.world.closeThen(ctx, true, func(ctx context.Context) error { return h.Store.HandOver(ctx, m.world.lease, m.to) })
		h.Log.Debug("handed a world over", "world", m.world.Name, "to", m.to, "error", err)
	})
}

// Drain gives this server's worlds to the others, if there are any, and waits until they have had time
// to notice. Calls that come meanwhile are answered with where the worlds have gone.
func (h *Host) Drain(ctx context.Context) {
	if h.draining.Store(true); !h.Store.Shared() || h.renew() != nil {
		return
	}
	servers, _, err := h.census(ctx)
	others := takers(servers, h.member.Load().id)
	if err != nil || len(others) == 0 {
		return
	}
	for _, pause := range []time.Duration{h.heartbeat() * 3 / 2, 0} { // the second round is for any that came during the first
		h.handOver(ctx, h.Open(), others, func(int, store.Server) bool { return true })
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}
