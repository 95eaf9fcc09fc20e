package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// maxRest is the longest that a world which will not open is left alone, unless somebody asks for it.
const maxRest = time.Minute

// A SetAside is the error for a world that is this server's, but is damaged or does not fit in its memory.
// Its history can still be read. It is also [ErrUnavailable].
type SetAside struct {
	Name    string
	Archive history.Archive
	Head    uint64
	Cause   error

	retry time.Time // callers get this error until then, since trying is costly
}

func (s *SetAside) Error() string { return "the world is set aside: " + s.Cause.Error() }
func (s *SetAside) Unwrap() error { return ErrUnavailable }

// A shelf has the worlds that are this server's, but are not open.
type shelf struct {
	mu     sync.Mutex
	worlds map[string]shelved
}

// A shelved world was closed to spare some bytes, or has failed to open and rests for a time.
type shelved struct {
	bytes int64

	aside *SetAside // nil if it was the store that failed
	since time.Time
	rest  time.Duration
}

func (s *shelf) get(name string) shelved {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.worlds[name]
}

func (s *shelf) put(name string, world shelved) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.worlds == nil {
		s.worlds = map[string]shelved{}
	}
	s.worlds[name] = world
}

func (s *shelf) remove(gone func(name string) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.worlds, func(name string, _ shelved) bool { return gone(name) })
}

func (s *shelf) take(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.worlds, name)
}

// staysShut reports whether a world is to be left alone until somebody asks for it.
func (h *Host) staysShut(world shelved) bool {
	return time.Since(world.since) < world.rest || (world.bytes > 0 && h.Memory.Used()+world.bytes > h.Memory.Limit()/2)
}

func (h *Host) countShut() (count int) {
	h.shelf.mu.Lock()
	defer h.shelf.mu.Unlock()
	for _, world := range h.shelf.worlds {
		if h.staysShut(world) {
			count++
		}
	}
	return count
}

// noteFailure has a world that would not open rest for longer each time.
func (h *Host) noteFailure(name string, aside *SetAside) {
	rest := min(max(2*h.shelf.get(name).rest, h.heartbeat()/2), maxRest)
	if aside != nil {
		rest = max(rest, time.Until(aside.retry))
	}
	h.shelf.put(name, shelved{aside: aside, since: time.Now(), rest: rest})
}

// Trouble returns why a world of this server's is set aside or its clock has stopped, or nil. It opens nothing.
func (h *Host) Trouble(name string) error {
	if aside := h.shelf.get(name).aside; aside != nil {
		return aside
	}
	h.mu.RLock()
	defer h.mu.RUnlock()
	if w := h.worlds[name]; w != nil {
		return w.Trouble()
	}
	return nil
}

// CountAside returns how many worlds are set aside.
func (h *Host) CountAside() (count int) {
	h.shelf.mu.Lock()
	defer h.shelf.mu.Unlock()
	for _, world := range h.shelf.worlds {
		if world.aside != nil {
			count++
		}
	}
	return count
}

// DeleteAside is [World.Delete] for a world that is set aside. If it has opened meanwhile, the error is [ErrClosed].
func (h *Host) DeleteAside(ctx context.Context, aside *SetAside) error {
	t, mine := h.try(aside.Name, func() (*World, error) {
		lease, err := h.Store.Acquire(ctx, aside.Name, h.member.Load().id)
		if err == nil {
			err = h.Store.Delete(ctx, lease)
		}
		if err != nil {
			return nil, fmt.Errorf("%w: %s", ErrUnavailable, err.Error())
		}
		h.shelf.take(aside.Name)
		return nil, store.ErrNotFound // for those who wait for it
	})
	<-t.done
	switch {
	case !mine:
		return ErrClosed
	case errors.Is(t.err, store.ErrNotFound):
		return nil
	}
	return t.err
}
