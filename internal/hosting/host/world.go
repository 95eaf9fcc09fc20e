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
	"github.com/sandboxctl/sandboxctl/internal/hosting/search"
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

	size    *memory.Hold // of its state; see room.go
	held    atomic.Int64
	asked   atomic.Int64 // when it was last asked for, in Unix nanoseconds
	starved atomic.Bool  // its last tick was refused for lack of memory

	turn    sync.Mutex // guards the next five
	draft   history.State
	cadence cadence
	clock   clock
	trail   search.Trail
	unixMS  int64 // of the last input

	committer committer
	snapshots snapshots
	claims    claims
	passes    passes
	presence  presence
	feed      *Feed
	readers   readers
	scripts   scriptRecord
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

// At returns the state after a seq, which must not be above the latest. The caller calls release once it
// is done with the state, even after an error.
func (w *World) At(ctx context.Context, seq uint64) (state history.State, release func(), err error) {
	archive, release := w.PaidArchive()
	state = w.feed.Latest()
	if state.Seq == seq {
		return Uncounted(state), release, nil
	}
	err = w.Read(ctx, func() error {
		state, err = archive.At(ctx, seq)
		return err
	})
	return state, release, err
}

// PaidArchive returns the world's archive, with the memory of what it builds counted as work until release.
func (w *World) PaidArchive() (archive history.Archive, release func()) {
	hold := w.Work.NewHold()
	archive = w.Archive
	archive.Reserve = hold.Resize
	return archive, hold.Release
}

// Delete removes the world, with its history and tokens.
func (w *World) Delete(ctx context.Context) error {
	return w.closeThen(ctx, false, func(ctx context.Context) error { return unavailable(w.host.Store.Delete(ctx, w.lease)) })
}

// close returns an error if the next start will have to replay the world's log.
func (w *World) close(ctx context.Context) error {
	err := w.closeThen(ctx, true, func(context.Context) error { return w.snapshots.failure })
	if err == nil || errors.Is(err, ErrClosed) || errors.Is(err, store.ErrFenced) || errors.Is(err, memory.ErrFull) {
		return nil
	}
	return fmt.Errorf("cannot close the world %s cleanly; nothing acknowledged is lost, and it will be replayed from its log: %w", w.Name, err)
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
	trail := w.trail
	w.turn.Unlock()
	if err := final.wait(ctx); err != nil {
		return err
	}
	w.snapshots.writing.Wait()
	if state := w.feed.Latest(); snapshot && state.Seq > w.snapshots.seq {
		w.snapshotNow(ctx, state)
		w.putTrails(trail.Cut(nil))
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
