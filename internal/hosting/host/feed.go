package host

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
)

const (
	// With more listeners, updates are fewer and larger, so that sending them takes a bounded share of the time.
	pausePerListener = 50 * time.Microsecond
	maxPause         = 500 * time.Millisecond

	maxRecentEvents = 512

	// freeJournal is the bytes that a feed has without asking, so that ordinary updates go on when memory is short.
	freeJournal = 8 << 10
)

// The older an input is, the smaller the journal must be to keep it. Only a burst for listeners fills maxJournal.
const (
	sweepInterval = 15 * time.Second
	busyJournal   = 4 << 20 // bytes, for inputs from before the last sweep
	busySweeps    = 20
	quietJournal  = 64 << 10 // bytes, for inputs from before the last busySweeps
)

// A Feed is a world's latest durable state, and a journal of how it got there. Publishing waits for no listener, and
// costs the same for any number of them. It keeps nothing for one who falls behind.
type Feed struct {
	ctx       context.Context // the world's
	work      *memory.Account
	latest    atomic.Pointer[history.State]
	listeners atomic.Int32
	pasts     pasts

	mu      sync.Mutex
	journal paidJournal
	sweeps  []uint64 // the latest seq at each, while the journal is large
	sweeper *time.Timer

	announced   history.State // where updates end; at most maxPause behind the latest
	announcedAt time.Time
	previous    uint64              // the seq announced before, at which listeners are level
	waiting     bool                // for a timer to announce
	news        chan struct{}       // closed by the next announcement
	summaries   map[uint64]*summary // that end at the announced state, by where they start
}

func newFeed(ctx context.Context, state history.State, work *memory.Account) *Feed {
	f := &Feed{ctx: ctx, work: work, announced: state, news: make(chan struct{}), summaries: map[uint64]*summary{}}
	f.pasts.turn = make(chan struct{}, 1)
	f.journal = paidJournal{journal: journal{dropped: state.Seq}, hold: work.NewHold()}
	f.latest.Store(&state)
	context.AfterFunc(ctx, f.close)
	return f
}

// Latest returns the last state that was committed. See [World.State] for one to show to a caller.
func (f *Feed) Latest() history.State { return *f.latest.Load() }

// Listeners returns how many are listening.
func (f *Feed) Listeners() int { return int(f.listeners.Load()) }

// Recent returns the latest state, and the last few hundred events up to it that came after a seq.
func (f *Feed) Recent(after uint64) (history.State, []Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	state := f.Latest()
	events := f.journal.eventsIn(min(after, state.Seq), state.Seq)
	return state, slices.Clone(events[max(len(events)-maxRecentEvents, 0):])
}

// publish takes the journal of the inputs up to a state, and releases it.
func (f *Feed) publish(state history.State, commit *paidJournal) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.latest.Store(&state)
	f.journal.extend(&commit.journal)
	commit.release()
	commit.journal = journal{}
	switch pause := min(time.Duration(f.Listeners())*pausePerListener, maxPause) - time.Since(f.announcedAt); {
	case f.waiting:
	case pause <= 0:
		f.announce()
	default:
		f.waiting = true
		time.AfterFunc(pause, func() {
			f.mu.Lock()
			defer f.mu.Unlock()
			f.waiting = false
			f.announce()
		})
	}
	f.settle()
}

// announce wakes the listeners. It needs the lock, as do the next two.
func (f *Feed) announce() {
	state := f.Latest()
	if state.Seq == f.announced.Seq {
		return
	}
	f.forgetSummaries()
	f.previous = f.announced.Seq
	f.announced = state
	f.announcedAt = time.Now()
	f.journal.compactIfDue() // at any other time, a later mark might replace one that an update needs
	if f.Listeners() > 0 {
		close(f.news)
		f.news = make(chan struct{})
	}
}

// settle pays for the journal, and has it swept while it is large.
func (f *Feed) settle() {
	if f.ctx.Err() != nil {
		return
	}
	if f.Listeners() == 0 {
		f.journal.shrink(busyJournal)
	}
	f.journal.pay(freeJournal)
	if f.sweeper == nil && f.journal.bytes > quietJournal {
		f.sweeper = time.AfterFunc(sweepInterval, f.sweep)
	}
}

func (f *Feed) forgetSummaries() {
	for _, s := range f.summaries {
		s.leave()
	}
	clear(f.summaries)
}

func (f *Feed) sweep() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.forgetSummaries()
	if n := len(f.sweeps); n > 0 {
		f.journal.shrinkUpTo(f.sweeps[n-1], busyJournal)
	}
	if len(f.sweeps) == busySweeps {
		f.journal.shrinkUpTo(f.sweeps[0], quietJournal)
		f.sweeps = f.sweeps[1:]
	}
	f.sweeps = append(f.sweeps, f.Latest().Seq)
	if f.journal.bytes <= quietJournal {
		f.sweeps = nil
	}
	f.sweeper = nil
	f.settle()
}

// close gives the memory back. The journal stays for the listeners' last updates, and goes with the world.
func (f *Feed) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.sweeper != nil {
		f.sweeper.Stop()
	}
	f.forgetSummaries()
	f.journal.release()
}
