package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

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

// route remembers which server to ask for a world.
func (h *Host) route(name, server, url string) error {
	if url == "" {
		return fmt.Errorf("%w: it is being moved", ErrUnavailable)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.peers[server] == nil {
		p := &peer{learned: time.Now()}
		p.alive, p.lose = context.WithCancel(h.ctx)
		h.peers[server] = p
	}
	h.routes[name] = &Elsewhere{url, h.peers[server].alive, server}
	return h.routes[name]
}

// routeToTaker is for a world with no owner, on a server that is stopping. Whoever is asked for it takes it.
func (h *Host) routeToTaker(ctx context.Context, name string) error {
	servers, _, err := h.census(ctx)
	if err != nil {
		return unavailable(err)
	}
	servers = slices.DeleteFunc(servers, func(s store.Server) bool { return s.Draining })
	if len(servers) == 0 {
		return fmt.Errorf("%w: this server is stopping", ErrUnavailable)
	}
	taker := servers[rand.IntN(len(servers))]
	return h.route(name, taker.ID, taker.URL)
}

// IsElsewhere reports whether another server has a world. Unlike [Host.World], it opens none.
func (h *Host) IsElsewhere(ctx context.Context, name string) (bool, error) {
	h.mu.RLock()
	isOpen := h.worlds[name] != nil
	h.mu.RUnlock()
	if isOpen || !h.Store.Shared() || CheckName(name) != nil {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	stored, err := h.Store.World(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return stored.Owner != "" && stored.Owner != h.member.Load().id, unavailable(err)
}

// Reroute forgets where a world was, after the answer turned out to be wrong.
func (h *Host) Reroute(name string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.routes, name)
}

func (h *Host) census(ctx context.Context) ([]store.Server, int, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	asked := time.Now()
	servers, worlds, err := h.Store.Census(ctx)
	if err == nil {
		h.notePeers(servers, asked)
	}
	for i := range servers {
		if servers[i].ID == h.member.Load().id && h.draining.Load() {
			servers[i].Draining = true // the store may not have heard yet
		}
	}
	return servers, worlds, err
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

// mistakes returns what is wrong with how the servers were started.
func (h *Host) mistakes(servers []store.Server) (warnings []string) {
	m := h.member.Load()
	outlivedEarlierRun := time.Since(*m.steady.Load()) > 2*h.Lease
	for _, s := range servers {
		if s.URL != "" && s.Operator != h.Operator {
			warnings = append(warnings, s.URL+" has another operator's token, so it refuses the operator's forwarded calls; set SANDBOXCTL_TOKEN alike on all")
		}
		if s.URL == h.URL && s.ID != m.id && outlivedEarlierRun {
			warnings = append(warnings, "another server has the same URL, so calls cannot be forwarded to it; give each its own with --advertise")
		}
	}
	return warnings
}
