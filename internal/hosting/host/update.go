package host

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
)

// An Update is what the inputs after From did, up to a state. Nobody should keep one while waiting for a
// listener, since it keeps that state.
type Update struct {
	From  uint64
	After history.State

	summary *summary
}

// A summary is the part of an update that its listeners share.
type summary struct {
	users atomic.Int32
	tab   *Tab

	once    sync.Once
	marks   []mark // these two until they are worded
	events  []Event
	wording any
	err     error
}

// newSummary returns one with one user, which owns the marks and the events.
func newSummary(work *memory.Account, marks []mark, events []Event) *summary {
	s := &summary{tab: NewTab(work, nil), marks: marks, events: events}
	s.users.Store(1)
	return s
}

func (s *summary) leave() {
	if s.users.Add(-1) == 0 {
		s.tab.Release()
	}
}

// Shared returns what word returned for the first listener who asked. That and its size in bytes count against the
// server's memory until all have moved on; if it cannot spare them, the error is memory.ErrFull.
func (u Update) Shared(word func(Changes, []Event) (wording any, bytes int64)) (any, error) {
	s := u.summary
	s.once.Do(func() {
		marks, events := s.marks, s.events
		s.marks, s.events = nil, nil
		var bytes int64
		for i := range events {
			bytes += events[i].bytes()
		}
		s.err = s.tab.Resize(bytes) // an estimate, so that a refusal comes before the work
		if s.err == nil {
			s.wording, bytes = word(merge(marks), events)
			s.err = s.tab.Resize(bytes)
		}
		if s.err != nil {
			s.wording = nil
		}
	})
	return s.wording, s.err
}

// since returns the update from a seq to the announced state, if that is later. The caller must finish with it.
// If the journal does not reach back to the seq, there is none, and start is the one that it does reach back to.
func (f *Feed) since(seq uint64) (u Update, start uint64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if seq < f.journal.dropped {
		return Update{}, f.journal.dropped
	}
	if f.ctx.Err() != nil {
		f.announce()
	}
	to := f.announced.Seq
	if seq >= to {
		return Update{}, seq
	}
	s := f.summaries[seq]
	if s != nil {
		s.users.Add(1)
		return Update{seq, f.announced, s}, seq
	}
	s = newSummary(f.work, slices.Clone(f.journal.marksIn(seq, to)), slices.Clone(f.journal.eventsIn(seq, to)))
	if f.ctx.Err() == nil {
		s.users.Add(1)
		f.summaries[seq] = s
	}
	return Update{seq, f.announced, s}, seq
}

// finishWith leaves an update's summary. The feed keeps one that nobody is sending only for listeners who are level.
func (f *Feed) finishWith(from uint64, s *summary) {
	f.mu.Lock()
	defer f.mu.Unlock()
	s.leave()
	if f.summaries[from] == s && s.users.Load() == 1 && (from != f.previous || s.err != nil) {
		delete(f.summaries, from)
		s.leave()
	}
}
