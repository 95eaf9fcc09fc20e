package search

import (
	"context"
	"errors"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// pageTime is about how long a page may take, so that a caller can show progress and stop.
const pageTime = 500 * time.Millisecond

// A History is what a search goes through: the inputs from First to Last, which must be kept and committed.
type History struct {
	history.Archive
	First, Last uint64
	Latest      history.State // in which names are looked up
	Open        Trail         // what a live world has not stored yet
}

// A Page is the next matches of a search.
type Page struct {
	First   uint64  `json:"first"` // the inputs that all the pages go through
	Last    uint64  `json:"last"`
	Matches []Match `json:"matches"`
	Cursor  uint64  `json:"cursor,omitzero"`  // the seq to go on from; none on the last page
	Unknown string  `json:"unknown,omitzero"` // what to say if no page has a match
}

// Search returns the page at the query's cursor.
func (h *History) Search(ctx context.Context, q Query) (Page, error) {
	s := &searcher{History: h, query: q, page: Page{First: h.First, Last: h.Last}}
	if unknown := s.query.resolve(h.Latest.World); unknown != nil {
		s.page.Unknown = unknown.Error()
	}
	s.needles = s.query.needles()
	if err := s.narrowByTime(ctx); err != nil {
		return Page{}, err
	}
	s.first, s.last = s.page.First, s.page.Last
	next := s.nextOldest
	if q.newestFirst {
		next = s.nextNewest
		if q.cursor > 0 {
			s.last = min(s.last, q.cursor)
		}
	} else {
		s.first = max(s.first, q.cursor)
	}
	for started := time.Now(); s.first <= s.last; {
		if err := next(ctx); err != nil {
			return Page{}, err
		}
		if s.isFull() || time.Since(started) > pageTime {
			break
		}
	}
	switch {
	case s.first > s.last:
	case q.newestFirst:
		s.page.Cursor = s.last
	default:
		s.page.Cursor = s.first
	}
	return s.page, nil
}

// A searcher makes one page.
type searcher struct {
	*History
	query       Query
	needles     [][]byte
	page        Page
	first, last uint64 // what is left to look at
	stored      Trail  // the last that was read
}

func (s *searcher) isFull() bool { return len(s.page.Matches) == s.query.limit }

// narrowByTime leaves out the inputs that are well outside the query's times.
func (s *searcher) narrowByTime(ctx context.Context) (err error) {
	if !s.query.isAboutTime() {
		return nil
	}
	const slack = 2 * history.MaxTimeError
	since, until := s.query.times()
	s.page.First, err = s.FirstSince(ctx, s.First, s.Last, max(since-slack, 1))
	if err != nil {
		return err
	}
	after, err := s.FirstSince(ctx, s.page.First, s.Last, until+slack)
	s.page.Last = after - 1
	return err
}

// nextOldest looks at the first inputs that are left: those of one trail, or some that have none.
func (s *searcher) nextOldest(ctx context.Context) error {
	trail, nextTrail, err := s.trailAt(ctx, s.first)
	if err != nil {
		return err
	}
	var records iter.Seq2[record, error]
	end := min(s.last, nextTrail-1)
	if trail != nil {
		records = trail.records(s.needles)
		end = min(s.last, trail.last)
	} else {
		start, err := s.At(ctx, s.first-1)
		if err != nil {
			return err
		}
		records = s.replay(ctx, start, &end, time.Now().Add(pageTime))
	}
	for r, err := range records {
		if err != nil {
			return err
		}
		if s.wants(&r) {
			s.page.Matches = append(s.page.Matches, s.query.matchOf(&r))
		}
		if s.isFull() {
			end = r.Seq
			break
		}
	}
	s.first = end + 1
	return nil
}

// nextNewest looks at the last inputs that are left: those of one trail, or those since a snapshot.
func (s *searcher) nextNewest(ctx context.Context) error {
	trail, _, err := s.trailAt(ctx, s.last)
	if err != nil {
		return err
	}
	var records iter.Seq2[record, error]
	var before uint64
	if trail != nil {
		records = trail.records(s.needles)
		before = trail.first - 1
	} else {
		start, err := s.Before(ctx, s.last-1)
		if err != nil {
			return err
		}
		records = s.replay(ctx, start.State, new(s.last), time.Time{})
		before = start.Seq
	}
	var found []Match
	room := s.query.limit - len(s.page.Matches)
	for r, err := range records {
		if err != nil {
			return err
		}
		if s.wants(&r) {
			found = append(found, s.query.matchOf(&r))
		}
		if len(found) > room {
			before = found[0].Seq
			found = found[1:]
		}
	}
	slices.Reverse(found)
	s.page.Matches = append(s.page.Matches, found...)
	s.last = before
	return nil
}

func (s *searcher) wants(r *record) bool {
	return s.first <= r.Seq && r.Seq <= s.last && s.query.matches(r)
}

// trailAt returns the trail that has a seq. If there is none, it says where the next one starts.
func (s *searcher) trailAt(ctx context.Context, seq uint64) (trail *Trail, next uint64, err error) {
	if s.Open.has(seq) {
		return &s.Open, 0, nil
	}
	stored, err := s.Store.Trail(ctx, s.World, seq)
	switch {
	case errors.Is(err, store.ErrNotFound) && s.Open.first > seq:
		return nil, s.Open.first, nil
	case errors.Is(err, store.ErrNotFound):
		return nil, math.MaxUint64, nil
	case err != nil:
		return nil, 0, err
	case stored.First > seq:
		return nil, stored.First, nil
	case s.stored.open(stored) != nil: // it is damaged, but the log has all that it did
		return nil, stored.Last + 1, nil
	}
	return &s.stored, 0, nil
}

// replay yields the records after a state and up to an end. If it passes a deadline that is not zero, it moves the end.
func (s *searcher) replay(ctx context.Context, start history.State, end *uint64, deadline time.Time) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		for step, err := range s.Steps(ctx, start, *end) {
			if err != nil {
				yield(record{}, err)
				return
			}
			found := step.After.ChangesSince(step.Before)
			if r, isWorthKeeping := recordOf(step, &found); isWorthKeeping && !yield(r, nil) {
				return
			}
			if !deadline.IsZero() && time.Now().After(deadline) {
				*end = step.Seq
				return
			}
		}
	}
}
