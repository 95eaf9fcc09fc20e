package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// open reads a world from the store. Only one that somebody has asked for takes the place of idle ones.
func (h *Host) open(name string, lease store.Lease, m *member, asked bool) (*World, error) {
	w := &World{
		Name: name, Archive: history.Archive{Store: h.Store, World: lease.World, Library: h.Library}, Work: h.Memory.NewAccount(),
		host: h, log: h.Log.With("world", name), lease: lease, member: m, readers: newReaders(), size: h.Memory.NewLastingAccount().NewHold(),
	}
	w.ctx, w.end = context.WithCancelCause(context.Background())
	archive := w.Archive
	var needed int64
	archive.Reserve = func(bytes int64) error {
		needed = bytes
		if asked {
			return h.MakingRoom(w.fit)(bytes)
		}
		return w.fit(bytes)
	}
	started := time.Now()
	seats, err := h.Store.Seats(m.ctx, lease.World)
	if err == nil {
		err = w.restore(m.ctx, archive)
	}
	if err != nil {
		w.end(err)
		w.letGo()
		if !asked && errors.Is(err, memory.ErrFull) && needed > 0 && needed < h.Memory.MostForOne() {
			h.shelf.put(name, shelved{bytes: needed, since: time.Now(), rest: h.heartbeat()})
			return nil, errAskAgain
		}
		return nil, w.failedToOpen(err, time.Since(started))
	}
	context.AfterFunc(w.ctx, w.letGo)
	if asked {
		w.asked.Store(time.Now().UnixNano())
	}
	w.committer.head = lease.Head
	w.draft = w.scripts.restart(w.draft, false)
	w.feed = newFeed(w.ctx, w.draft, w.Work)
	w.restoreSeats(seats)
	h.mu.Lock()
	h.worlds[name] = w
	delete(h.routes, name)
	h.mu.Unlock()
	h.shelf.take(name)
	h.failing.Store(false)
	if h.Store.Shared() {
		w.log.Info("took the world", "seq", lease.Head)
	}
	w.turn.Lock()
	defer w.turn.Unlock()
	w.wind()
	return w, nil
}

// failedToOpen sets the world aside, unless it is the store that has failed.
func (w *World) failedToOpen(cause error, took time.Duration) error {
	if !errors.Is(cause, history.ErrDamaged) && !errors.Is(cause, history.ErrDropped) && !errors.Is(cause, memory.ErrFull) {
		w.log.Error("cannot open the world", "error", cause)
		w.host.noteFailure(w.Name, nil)
		return fmt.Errorf("%w: %s", ErrUnavailable, cause.Error())
	}
	pause := max(10*took, time.Second)
	if errors.Is(cause, memory.ErrFull) { // most of that time may have been waiting for room
		pause = max(10*(took-patienceForRoom), took, time.Second)
	}
	aside := &SetAside{Name: w.Name, Archive: w.Archive, Head: w.lease.Head, Cause: cause, retry: time.Now().Add(pause)}
	if w.host.shelf.get(w.Name).aside == nil {
		w.log.Error("cannot open the world, so it is set aside; it can be exported, forked or removed", "error", cause)
	}
	w.host.noteFailure(w.Name, aside)
	return aside
}

// restore replays the end of the log, each input under its own revision, and then moves the world to the
// latest. On the way it writes again any snapshot that was damaged.
func (w *World) restore(ctx context.Context, archive history.Archive) error {
	start, err := archive.Resume(ctx, w.lease.Head)
	if err != nil {
		return err
	}
	w.draft = start.State
	w.snapshots.seq = start.Seq
	w.snapshots.packs = start.Packs.Digest
	w.snapshots.last.Store(&snapshotCost{Size: start.Size})
	for _, bad := range slices.Backward(start.Passed) {
		w.log.Warn("rebuilding a snapshot from an earlier one and the log", "cause", bad)
		if err := w.replayTo(ctx, archive, bad.Seq); err != nil {
			return err
		}
		w.snapshotNow(ctx, w.draft)
	}
	if err := w.replayTo(ctx, archive, w.lease.Head); err != nil {
		return err
	}
	w.cadence.inputs = w.lease.Head - w.snapshots.seq
	w.cadence.force = start.Revision != engine.Revision // so that the next start needs no earlier revision
	w.draft, err = archive.Library.AtRevision(w.draft, engine.Revision)
	return err
}

// replayTo goes on from a wrong hash if the operator accepts that. A snapshot then makes all that follows exact again.
func (w *World) replayTo(ctx context.Context, archive history.Archive, seq uint64) (err error) {
	since := w.draft.Seq
	w.draft, err = archive.Advance(ctx, w.draft, seq)
	switch _, diverged := errors.AsType[*history.Divergence](err); {
	case !diverged:
		return err
	case !w.host.AcceptDivergence:
		return fmt.Errorf("%w; restore a backup, or go on from the replayed state with --accept-divergence", err)
	}
	w.log.Warn("the end of the log replays differently; going on from the replayed state", "since", since, "cause", err)
	return w.putSnapshot(ctx, w.draft)
}
