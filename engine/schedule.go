package engine

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
)

type (
	ownerSet     = persist.Map[uint64, struct{}]
	ownersByTick = persist.Map[int64, ownerSet]
)

// A schedule indexes the timers of blocks, or of mobs: by the pack whose hook they run, by tick, and by the
// owner's cell or arrival. So a tick never looks at a timer that is not due, or whose pack has spent its budget.
// The timers of things that the rules lack are not in it.
type schedule struct {
	byPack    persist.Map[string, ownersByTick]
	waiting   *timerMove // not yet in byPack; see gather.go
	gathering bool
}

// A timerMove takes an owner's timer from one tick to another. 0 is none.
type timerMove struct {
	earlier  *timerMove
	hook     *Hook
	owner    uint64
	from, to int64
	soonest  int64 // of the ticks to which this and the earlier moves lead
}

func (s schedule) moved(hook *Hook, owner uint64, from, to int64) schedule {
	if from == to {
		return s
	}
	if s.waiting != nil && s.waiting.owner == owner && s.waiting.hook == hook { // as a timer is cleared, and armed again
		from, s.waiting = s.waiting.from, s.waiting.earlier
	}
	move := &timerMove{s.waiting, hook, owner, from, to, to}
	if to == 0 {
		move.soonest = never
	}
	if s.waiting != nil {
		move.soonest = min(move.soonest, s.waiting.soonest)
	}
	s.waiting = move
	if s.gathering {
		return s
	}
	return s.settled()
}

// waitsBy reports whether a waiting move leads to a tick up to the given one.
func (s schedule) waitsBy(tick int64) bool { return s.waiting != nil && s.waiting.soonest <= tick }

// settled returns the schedule with its waiting moves made.
func (s schedule) settled() schedule {
	var changes bucketChanges
	for move := s.waiting; move != nil; move = move.earlier {
		changes.add(bucket{move.hook.Pack, move.to}, move.owner, false)
		changes.add(bucket{move.hook.Pack, move.from}, move.owner, true)
	}
	s.waiting = nil
	for _, b := range changes.buckets {
		slices.Reverse(b.changes)
		ticks, _ := s.byPack.Get(b.pack)
		owners, _ := ticks.Get(b.tick)
		owners = owners.Update(b.changes)
		if owners.Len() == 0 {
			ticks = ticks.Delete(b.tick)
		} else {
			ticks = ticks.Set(b.tick, owners)
		}
		s.byPack = s.byPack.Set(b.pack, ticks)
	}
	return s
}

// A bucket is one pack's timers on one tick.
type bucket struct {
	pack string
	tick int64
}

type changedBucket struct {
	bucket
	changes []persist.Change[uint64, struct{}] // latest first
}

type bucketChanges struct {
	buckets []changedBucket
	index   map[bucket]int // of those past the first few, which are quicker to go through
}

func (c *bucketChanges) add(b bucket, owner uint64, deleted bool) {
	const few = 4
	if b.tick == 0 {
		return
	}
	i := slices.IndexFunc(c.buckets[:min(len(c.buckets), few)], func(other changedBucket) bool { return other.tick == b.tick && other.pack == b.pack })
	if i < 0 && c.index[b] > 0 {
		i = c.index[b]
	}
	if i < 0 {
		i = len(c.buckets)
		c.buckets = append(c.buckets, changedBucket{bucket: b})
		if i == few {
			c.index = map[bucket]int{}
		}
		if i >= few {
			c.index[b] = i
		}
	}
	c.buckets[i].changes = append(c.buckets[i].changes, persist.Change[uint64, struct{}]{Key: owner, Deleted: deleted})
}

// earliest returns the tick of the first timer of a schedule that is settled, or never.
func (s schedule) earliest() int64 {
	tick := int64(never)
	for _, ticks := range s.byPack.All() {
		if due, _, found := ticks.First(); found {
			tick = min(tick, due)
		}
	}
	return tick
}

// A dueTimer's owner is a mob's arrival, or ofBlock with a cell, so that they sort in the order in which they run.
type dueTimer struct {
	tick  int64
	owner uint64
}

const ofBlock = 1 << 63

// appendDue appends the first timersAtOnce that are due of each pack that is not left out. The schedule must be settled.
func (s schedule) appendDue(due []dueTimer, now int64, mark uint64, leftOut map[string]bool) []dueTimer {
	for pack, ticks := range s.byPack.All() {
		room := timersAtOnce
		for tick, owners := range ticks.All() {
			if tick > now || room == 0 || leftOut[pack] {
				break
			}
			for owner := range owners.Keys() {
				due = append(due, dueTimer{tick, mark | owner})
				room--
				if room == 0 {
					break
				}
			}
		}
	}
	return due
}
