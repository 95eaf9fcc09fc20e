package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// A World is a live world under one lease. Once it has closed, the Host may open another of its name.
//
// A caller runs its own job while it holds turn, and adds the outcome to the open commit. One goroutine
// writes commit after commit, so that the next jobs run while the last are being written. An idle World has no goroutine.
type World struct {
	Name    string
	Archive history.Archive
	// Work pays for what is in flight for the world: bodies, results, replies, updates and past states.
	Work *memory.Account

	host    *Host
	log     *slog.Logger
	lease   store.Lease
	member  *member
	ctx     context.Context
	end     context.CancelCauseFunc
	closing atomic.Bool

	turn    sync.Mutex // guards the next three
	draft   history.State
	cadence cadence
	clock   clock

	committer committer
	snapshots snapshots
	claims    claims
	passes    passes
	feed      *Feed
	readers   readers
}

func (h *Host) open(name string, lease store.Lease, m *member) (*World, error) {
	w := &World{
		Name: name, Archive: history.Archive{Store: h.Store, World: lease.World, Library: h.Library}, Work: h.Memory.NewAccount(),
		host: h, log: h.Log.With("world", name), lease: lease, member: m, readers: newReaders(),
	}
	w.ctx, w.end = context.WithCancelCause(context.Background())
	if err := w.restore(m.ctx); err != nil {
		w.end(err)
		w.log.Error("cannot open the world", "error", err)
		return nil, fmt.Errorf("%w: %s", ErrUnavailable, err.Error())
	}
	w.committer.head = lease.Head
	w.feed = newFeed(w.ctx, w.draft, w.Work)
	h.mu.Lock()
	h.worlds[name] = w
	delete(h.routes, name)
	h.mu.Unlock()
	h.failing.Store(false)
	if h.Store.Shared() {
		w.log.Info("took the world", "seq", lease.Head)
	}
	w.turn.Lock()
	defer w.turn.Unlock()
	w.wind()
	return w, nil
}

// restore replays the end of the log. If the engine's rules have changed since a crash, that may give
// another state than was recorded. The world goes on from it, and a snapshot makes all that follows exact again.
func (w *World) restore(ctx context.Context) error {
	start, size, err := w.Archive.Before(ctx, w.lease.Head)
	if err != nil {
		return err
	}
	w.snapshots.seq, w.snapshots.packs = start.Seq, start.Packs.Digest
	w.snapshots.last.Store(&snapshotCost{Size: size})
	w.cadence.inputs = w.lease.Head - start.Seq
	w.draft, err = w.Archive.Advance(ctx, start, w.lease.Head)
	divergence, diverged := errors.AsType[*history.Divergence](err)
	switch {
	case !diverged:
		return err
	case !divergence.IsUpgrade() && !w.host.AcceptDivergence:
		return fmt.Errorf("%w; restore a backup, or go on from the replayed state with --accept-divergence", err)
	}
	w.log.Warn("the end of the log replays differently; going on from the replayed state", "since", start.Seq, "cause", err)
	return w.putSnapshot(ctx, w.draft)
}

// Context ends when the world has closed.
func (w *World) Context() context.Context { return w.ctx }

// Feed returns the world's stream of updates.
func (w *World) Feed() *Feed { return w.feed }

// State returns the latest state, which is durable and misses nothing that anybody has been told.
func (w *World) State(ctx context.Context) (history.State, error) {
	if quiet := w.hurry(); quiet != nil {
		if err := quiet.wait(ctx); err != nil {
			return history.State{}, err
		}
	}
	state := w.feed.Latest()
	return state, w.stillOwned()
}

// stillOwned is checked after reading a state, and before showing it.
func (w *World) stillOwned() error {
	switch {
	case w.closing.Load():
		return ErrClosed
	case !w.member.holdsLease():
		return fmt.Errorf("%w: this server has lost touch with the store", ErrUnavailable)
	}
	return nil
}

// At returns the state after a seq, which must not be above the latest.
func (w *World) At(ctx context.Context, seq uint64) (state history.State, err error) {
	state = w.feed.Latest()
	if state.Seq == seq {
		return state, nil
	}
	err = w.Read(ctx, func() error {
		state, err = w.Archive.At(ctx, seq)
		return err
	})
	return state, err
}

// Delete removes the world, with its history and tokens.
func (w *World) Delete(ctx context.Context) error {
	return w.closeThen(ctx, false, func(ctx context.Context) error { return unavailable(w.host.Store.Delete(ctx, w.lease)) })
}

func (w *World) close(ctx context.Context) {
	if err := w.closeThen(ctx, true, func(context.Context) error { return nil }); err != nil && !errors.Is(err, ErrClosed) {
		w.log.Error("cannot close the world cleanly; it will be replayed from its log", "error", err)
	}
}

// closeThen stops taking input and commits what it has. It calls last before anybody can open the world again.
func (w *World) closeThen(ctx context.Context, snapshot bool, last func(context.Context) error) error {
	if w.closing.Swap(true) {
		<-w.ctx.Done()
		return ErrClosed
	}
	defer w.finish(ErrClosed)
	w.turn.Lock() // no job starts after this one has ended
	final := w.flush()
	w.turn.Unlock()
	if err := final.wait(ctx); err != nil {
		return err
	}
	w.snapshots.writing.Wait()
	if state := w.feed.Latest(); snapshot && state.Seq > w.snapshots.seq {
		if err := w.putSnapshot(ctx, state); err != nil {
			w.log.Warn("cannot write a snapshot", "error", err)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	return last(ctx)
}

// fail closes the world at once, since what it has in memory may no longer be what the store has.
func (w *World) fail(cause error) {
	w.closing.Store(true)
	w.finish(cause)
}

func (w *World) finish(cause error) {
	w.host.forget(w)
	w.end(cause)
}
