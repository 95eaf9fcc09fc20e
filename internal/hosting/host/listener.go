package host

import (
	"context"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
)

// A replayed update ends with the input that reaches one of these.
const (
	pieceInputs = 1000
	pieceBytes  = 1 << 20 // of events
	pieceTime   = 100 * time.Millisecond
)

// A Listener follows a world from a seq, at its own pace. However far behind it is, its next update is all that it
// has missed, from the feed's journal. Only for what is older than that does it replay the log, piece by piece.
// The payer of the context pays for that. One goroutine at a time may use it.
type Listener struct {
	world *World
	seq   uint64

	from    uint64 // of the last update, while it is being sent
	sending *summary

	past     *past         // while it replays
	replayed history.State // at seq, while it replays
	span     uint64        // how many inputs to read for the next piece
}

// Listen returns a listener at a seq that has been committed. The caller must close it, even after an error.
func (w *World) Listen(ctx context.Context, seq uint64) (*Listener, error) {
	l := &Listener{world: w, seq: seq}
	f := w.feed
	f.mu.Lock()
	f.listeners.Add(1)
	behind := seq < f.journal.dropped
	f.mu.Unlock()
	if behind {
		return l, l.rewind(ctx)
	}
	return l, nil
}

// Close gives back what the listener holds.
func (l *Listener) Close() {
	l.Sent()
	l.leavePast()
	l.world.feed.listeners.Add(-1)
}

var alwaysReady = func() chan struct{} {
	ready := make(chan struct{})
	close(ready)
	return ready
}()

// Ready returns a channel that is closed once it is worth asking for the next update.
func (l *Listener) Ready() <-chan struct{} {
	f := l.world.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	if l.seq < f.announced.Seq {
		return alwaysReady
	}
	return f.news
}

// Next returns the update that starts where the last ended, if there is one yet. The caller must then call Sent.
// Once the world has closed, that is the last update, unless it would take a replay.
func (l *Listener) Next(ctx context.Context) (u Update, found bool, err error) {
	u, start := l.world.feed.since(l.seq)
	switch {
	case start == l.seq:
		l.leavePast()
	case l.world.ctx.Err() == nil:
		u, err = l.replay(ctx, start)
	}
	if u.summary == nil {
		return Update{}, false, err
	}
	l.from, l.sending = u.From, u.summary
	l.seq = u.After.Seq
	return u, true, nil
}

// Sent says that the wording of the last update is no longer in use.
func (l *Listener) Sent() {
	if l.sending != nil {
		l.world.feed.finishWith(l.from, l.sending)
		l.sending = nil
	}
}

// replay returns the next piece of the log, which ends at a seq or before it. It takes a reader's place for that
// piece alone, and so never while a client is being waited for.
func (l *Listener) replay(ctx context.Context, last uint64) (Update, error) {
	if l.past == nil {
		if err := l.rewind(ctx); err != nil {
			return Update{}, err
		}
	}
	var piece journal
	replay := history.Replay{State: l.replayed, Library: l.world.Archive.Library}
	collect := func(result engine.Result) { piece.noteEvents(replay.Seq, result.Events) }
	err := l.world.Read(ctx, func() error {
		var started time.Time
		for entry, err := range l.world.Archive.Entries(ctx, l.seq, min(last, l.seq+l.span)) {
			if started.IsZero() {
				started = time.Now()
			}
			if err == nil {
				err = replay.Apply(entry, collect)
			}
			if err != nil {
				return err
			}
			if piece.bytes >= pieceBytes || time.Since(started) >= pieceTime {
				break
			}
		}
		piece.noteChanges(l.replayed, replay.State, new(replay.World.ChangesSince(l.replayed.World)))
		return nil
	})
	if err != nil {
		return Update{}, err
	}
	l.span = min(2*(replay.Seq-l.seq), pieceInputs) // what is read past the end of a piece is read again
	l.replayed = replay.State
	return Update{l.seq, replay.State, newSummary(l.world.Work, piece.marks, piece.events)}, nil
}
