// Package host runs live worlds on a store. It applies their inputs in order, commits them in groups,
// and shows nobody a state before it is durable. With a shared store it also settles which server has
// which world. It knows nothing of HTTP.
package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// storeTimeout bounds a small call of the store, so that one which hangs counts as one that failed.
const storeTimeout = 4 * time.Second

// The errors that callers tell apart, besides those of store and history.
var (
	// ErrUnavailable means that the store has failed. An input may or may not have been committed.
	ErrUnavailable = errors.New("the world is unavailable")
	// ErrClosed means that the World has stopped, and took none of the input. Ask the Host again.
	ErrClosed = errors.New("the world has closed")
	// ErrReloaded means that a job was read under rules that have since changed, and none of it was applied.
	ErrReloaded = errors.New("the world's packs have changed")
)

// errAskAgain ends a try that did not look for its world.
var errAskAgain = errors.New("ask again")

// Options configure a Host.
type Options struct {
	Store   store.Store
	Library *history.Library
	Log     *slog.Logger
	Memory  *memory.Pool // for open worlds and work in flight

	TickRate float64 // a second; 0 for none
	Keep     store.Retention
	// AcceptDivergence opens a world whose log does not replay to its recorded hash.
	AcceptDivergence bool

	// Grace is how long a seated player stays once their last stream has ended. GetUp then takes them out of the game.
	Grace time.Duration
	GetUp func(context.Context, *World, store.Seat) error

	URL      string        // where other servers reach this one
	Operator string        // stands for the operator's token
	Lease    time.Duration // how long a silent server keeps its worlds
	// Committed, if given, sees each commit: its inputs, how long it took, and whether it failed.
	Committed func(inputs int, took time.Duration, err error)
}

// A Host is safe for concurrent use.
type Host struct {
	Options
	ctx     context.Context // ends with the host
	stop    context.CancelFunc
	working sync.WaitGroup

	member    atomic.Pointer[member]
	renewing  sync.Mutex
	reloading sync.Mutex // a reload holds its world twice, and the budget of memory allows for one
	shelf     shelf
	draining  atomic.Bool
	failing   atomic.Bool // the last commit failed

	mu     sync.RWMutex
	worlds map[string]*World
	tries  map[string]*try
	routes map[string]*Elsewhere
	peers  map[string]*peer
}

// A try is one attempt to open a world, which all who ask meanwhile share. A world has one at a time.
type try struct {
	done  chan struct{}
	world *World
	err   error
}

// Start joins the store's servers, and goes on to open its share of the worlds.
func Start(ctx context.Context, options Options) (*Host, error) {
	h := &Host{Options: options, worlds: map[string]*World{}, tries: map[string]*try{}, routes: map[string]*Elsewhere{}, peers: map[string]*peer{}}
	h.ctx, h.stop = context.WithCancel(context.Background())
	if err := h.join(ctx); err != nil {
		h.stop()
		return nil, err
	}
	if h.Store.Shared() {
		h.working.Go(h.keepAlive)
	}
	h.working.Go(h.keepBalance)
	h.working.Go(h.relievePressure)
	h.working.Go(h.keepTidy)
	return h, nil
}

// Close commits what is in flight, snapshots each world, and gives them all up. It leaves the store open.
func (h *Host) Close(ctx context.Context) error {
	h.draining.Store(true)
	err := h.closeAll(ctx)
	h.stop()
	h.working.Wait()
	err = errors.Join(err, h.closeAll(ctx)) // any that was being opened
	return errors.Join(err, h.Store.Leave(ctx, h.member.Load().id))
}

func (h *Host) closeAll(ctx context.Context) (all error) {
	var mu sync.Mutex
	inParallel(h.Open(), func(w *World) {
		err := w.close(ctx)
		mu.Lock()
		defer mu.Unlock()
		all = errors.Join(all, err)
	})
	return all
}

// Healthy reports whether the host can commit, as far as it knows.
func (h *Host) Healthy() bool {
	return h.member.Load().holdsLease() && !h.failing.Load() && !h.draining.Load()
}

// Open returns the worlds that this server is running.
func (h *Host) Open() []*World {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return slices.Collect(maps.Values(h.worlds))
}

var namePattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$`)

// CheckName refuses what cannot be a world's name.
func CheckName(name string) error {
	if !namePattern.MatchString(name) {
		return fmt.Errorf(`a world's name is 1 to 64 letters, digits, "_", "." and "-", and starts with a letter or a digit; %.80q is not`, name)
	}
	return nil
}

// Create stores a new world that starts from a state, at seq 0. The error may be store.ErrExists.
func (h *Host) Create(ctx context.Context, name string, start history.State) error {
	return unavailable(history.Create(ctx, h.Store, name, start))
}

// World returns a world, and opens it if nobody has it. The error is an [*Elsewhere] if another
// server has, a [*SetAside] if it cannot open, and store.ErrNotFound if there is no such world.
func (h *Host) World(ctx context.Context, name string) (*World, error) {
	h.mu.RLock()
	w, route := h.worlds[name], h.routes[name]
	h.mu.RUnlock()
	switch {
	case w != nil && w.closing.Load():
		select { // so that the answer is where it has gone
		case <-w.Context().Done():
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	case w != nil:
		w.asked.Store(time.Now().UnixNano())
		return w, nil
	case route != nil && route.Alive.Err() == nil:
		return nil, route
	case CheckName(name) != nil:
		return nil, store.ErrNotFound
	}
	for fresh := false; ; fresh = true {
		t, mine := h.try(name, func() (*World, error) { return h.locate(name, true) })
		select {
		case <-t.done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		// A try that began before this call may have missed the world's creation.
		if outdated := !mine && !fresh && errors.Is(t.err, store.ErrNotFound); !outdated && !errors.Is(t.err, errAskAgain) {
			return t.world, t.err
		}
	}
}

// try starts an attempt and reports so, unless the world is open or another attempt is under way.
func (h *Host) try(name string, attempt func() (*World, error)) (t *try, started bool) {
	const pause = 250 * time.Millisecond // after a failure, so that callers do not hammer a store that is down
	h.mu.Lock()
	defer h.mu.Unlock()
	if t := h.tries[name]; t != nil {
		return t, false
	}
	t = &try{done: make(chan struct{}), world: h.worlds[name]}
	if t.world != nil {
		close(t.done)
		return t, false
	}
	h.tries[name] = t
	forget := func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.tries[name] == t {
			delete(h.tries, name)
		}
	}
	go func() {
		defer close(t.done)
		t.world, t.err = attempt()
		if _, aside := errors.AsType[*SetAside](t.err); !aside && errors.Is(t.err, ErrUnavailable) {
			time.AfterFunc(pause, forget)
		} else {
			forget()
		}
	}()
	return t, true
}

// locate opens a world, or finds who has it.
func (h *Host) locate(name string, asked bool) (*World, error) {
	ctx, cancel := context.WithTimeout(h.ctx, storeTimeout)
	defer cancel()
	for range 3 { // two servers may reach for it at once
		m := h.member.Load()
		stored, err := h.Store.World(ctx, name)
		switch {
		case err != nil:
			return nil, unavailable(err)
		case stored.Owner != "" && stored.Owner != m.id:
			return nil, h.route(name, stored.Owner, stored.OwnerURL)
		case !m.holdsLease():
			return nil, fmt.Errorf("%w: this server has lost touch with the store", ErrUnavailable)
		case stored.Owner == "" && h.draining.Load() && h.Store.Shared():
			return nil, h.routeToTaker(ctx, name)
		}
		if aside := h.shelf.get(name).aside; aside != nil && aside.Archive.World == stored.ID && time.Now().Before(aside.retry) {
			return nil, aside
		}
		lease, err := h.Store.Acquire(ctx, name, m.id)
		if errors.Is(err, store.ErrFenced) {
			continue
		} else if err != nil {
			return nil, unavailable(err)
		}
		w, err := h.open(name, lease, m, asked)
		if err == nil && m.ctx.Err() != nil { // too late to be closed with the rest of the term's
			w.fail(store.ErrFenced)
		}
		return w, err
	}
	return nil, fmt.Errorf("%w: it is changing hands", ErrUnavailable)
}

func (h *Host) forget(w *World) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.worlds[w.Name] == w {
		delete(h.worlds, w.Name)
	}
}

// unavailable marks an error from the store, unless it is one of the store's own answers.
func unavailable(err error) error {
	if err == nil || errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrExists) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

func inParallel[T any](items []T, do func(T)) {
	var group sync.WaitGroup
	slots := make(chan struct{}, 8)
	for _, item := range items {
		slots <- struct{}{}
		group.Go(func() {
			defer func() { <-slots }()
			do(item)
		})
	}
	group.Wait()
}
