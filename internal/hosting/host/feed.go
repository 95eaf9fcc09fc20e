package host

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
)

const (
	// With more listeners, updates are fewer and larger, so that sending them takes a bounded share of the time.
	pausePerListener = 50 * time.Microsecond
	maxPause         = 500 * time.Millisecond

	maxRecentEvents = 256
	maxFailures     = 50
)

// An Event is one of the engine's, with the seq of the input that caused it.
type Event struct {
	Seq uint64
	engine.Event
}

// An Update is what some inputs in a row did. Updates form a chain, which each listener follows at its
// own pace, so publishing one waits for nobody and costs the same for any number of them.
type Update struct {
	Before, After history.State
	Events        []Event
	Made          time.Time

	shared struct {
		once  sync.Once
		value any
	}
}

// Shared returns what build returned for the first listener who asked.
func (u *Update) Shared(build func() any) any {
	u.shared.once.Do(func() { u.shared.value = build() })
	return u.shared.value
}

// A Link is a place in the chain.
type Link struct {
	Ready chan struct{} // once it is closed, the rest is set
	*Update
	Next *Link
}

// A Feed is a world's durable states and events.
type Feed struct {
	latest    atomic.Pointer[history.State]
	listeners atomic.Int32

	mu       sync.Mutex
	tail     *Link
	sent     history.State // where the chain has got to
	unsent   []Event
	sentAt   time.Time
	waiting  bool // for a timer to send
	recent   []Event
	failures []Failure
}

func newFeed(state history.State) *Feed {
	f := &Feed{tail: &Link{Ready: make(chan struct{})}, sent: state}
	f.latest.Store(&state)
	return f
}

// Latest returns the last state that was committed. See [World.State] for one to show to a caller.
func (f *Feed) Latest() history.State { return *f.latest.Load() }

// Listeners returns how many are listening.
func (f *Feed) Listeners() int { return int(f.listeners.Load()) }

// Listen returns a state and the link of the update that will follow it. The caller must call leave.
func (f *Feed) Listen() (state history.State, next *Link, leave func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.listeners.Add(1)
	return f.sent, f.tail, func() { f.listeners.Add(-1) }
}

// Recent returns the latest state, and the last few hundred events up to it that came after a seq.
func (f *Feed) Recent(after uint64) (history.State, []Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.Latest(), slices.DeleteFunc(slices.Clone(f.recent), func(e Event) bool { return e.Seq <= after })
}

func (f *Feed) publish(state history.State, events []Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.latest.Store(&state)
	f.recent = appendRecent(f.recent, maxRecentEvents, events...)
	if f.Listeners() == 0 {
		f.sent, f.unsent = state, nil
		return
	}
	f.unsent = append(f.unsent, events...)
	switch pause := min(time.Duration(f.Listeners())*pausePerListener, maxPause) - time.Since(f.sentAt); {
	case f.waiting:
	case pause <= 0:
		f.send()
	default:
		f.waiting = true
		time.AfterFunc(pause, func() {
			f.mu.Lock()
			defer f.mu.Unlock()
			f.waiting = false
			f.send()
		})
	}
}

func (f *Feed) send() {
	link := f.tail
	state := f.Latest()
	if state.Seq == f.sent.Seq {
		return
	}
	f.sentAt = time.Now()
	link.Update = &Update{Before: f.sent, After: state, Events: f.unsent, Made: f.sentAt}
	link.Next = &Link{Ready: make(chan struct{})}
	f.tail = link.Next
	f.sent = state
	f.unsent = nil
	close(link.Ready)
}

// appendRecent keeps at least the last so many items, and at most twice that.
func appendRecent[T any](recent []T, keep int, items ...T) []T {
	recent = append(recent, items[max(len(items)-keep, 0):]...)
	if len(recent) > 2*keep {
		recent = slices.Clone(recent[len(recent)-keep:])
	}
	return recent
}
