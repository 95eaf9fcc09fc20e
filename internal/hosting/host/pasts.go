package host

import (
	"context"
	"slices"
	"sync"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
)

// maxSkipped is how many inputs a listener replays unheard to get from another's past to their own seq.
const maxSkipped = 10_000

// pasts are the old states that listeners are replaying from. Those who resume together, as after a restart, tend
// to be at much the same seq, so they load one at a time and each first looks at what the others have.
type pasts struct {
	turn chan struct{} // held while loading

	mu      sync.Mutex
	loaded  []*past
	waiting int // for the turn
}

type past struct {
	history.State
	release func()
	users   int
}

// rewind gets the state at the listener's seq.
func (l *Listener) rewind(ctx context.Context) (err error) {
	w := l.world
	l.past, err = w.feed.pasts.near(ctx, l.seq, func() (*past, error) {
		state, release, err := w.At(ctx, l.seq)
		if err != nil {
			release()
		}
		return &past{State: state, release: release}, err
	})
	if err != nil {
		return err
	}
	l.span = pieceInputs
	l.replayed = l.past.State
	if l.past.Seq == l.seq {
		return nil
	}
	return w.Read(ctx, func() error {
		l.replayed, err = w.Archive.Advance(ctx, l.past.State, l.seq)
		return err
	})
}

func (l *Listener) leavePast() {
	if l.past != nil {
		l.world.feed.pasts.update(func() { l.past.users-- })
		l.past, l.replayed = nil, history.State{}
	}
}

// near returns a past at a seq or a little before it, with one more user.
func (p *pasts) near(ctx context.Context, seq uint64, load func() (*past, error)) (found *past, err error) {
	p.update(func() { p.waiting++ })
	defer p.update(func() { p.waiting-- })
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	p.update(func() {
		i := slices.IndexFunc(p.loaded, func(other *past) bool { return other.Seq <= seq && seq-other.Seq <= maxSkipped })
		if i < 0 {
			p.dropUnused()
			return
		}
		found = p.loaded[i]
		found.users++
	})
	if found != nil {
		return found, nil
	}
	found, err = load()
	if err != nil {
		return nil, err
	}
	found.users = 1
	p.update(func() { p.loaded = append(p.loaded, found) })
	return found, nil
}

// update makes a change under the lock. A past that nobody uses outlasts it only if somebody is waiting for the turn.
func (p *pasts) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	if p.waiting == 0 {
		p.dropUnused()
	}
}

func (p *pasts) dropUnused() {
	p.loaded = slices.DeleteFunc(p.loaded, func(old *past) bool {
		if old.users == 0 {
			old.release()
		}
		return old.users == 0
	})
}
