package engine

import (
	"iter"
	"math"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
)

// An arrival numbers the entities in the order in which they came. Only that order is part of the
// state: loading a save numbers them anew.
type arrival uint64

const arrivalBits = 64 - cellKeyBits

type arrivalSet = persist.Map[arrival, struct{}]

// An indexEntry records how the indexes list an entity, so that storing it again knows what to move.
type indexEntry struct {
	arrival arrival // 0 for an entity that is not in the world
	wake    int64
	due     int64
	bytes   int64
	cell    cellKey

	scripted, dead bool
}

func (i indexEntry) spatialKey() uint64 { return uint64(i.cell)<<arrivalBits | uint64(i.arrival) }

// A population is the entities that are in a world, with indexes by place and by turning point.
// Its methods replace its maps; the Entity values in them are never written.
type population struct {
	byArrival persist.Buffered[arrival, *Entity]
	byCell    persist.Buffered[uint64, struct{}] // of spatial keys
	byWake    persist.Map[int64, arrivalSet]
	scripted  arrivalSet // those with hooks to run on each tick
	timers    schedule
	arrivals  arrival
	bytes     int64

	lastPlayer *Entity // to be stored; while it stays the same, so do the belongings of those who are in
}

// add takes e, which the caller must not change afterwards.
func (p *population) add(e *Entity) {
	p.number(e)
	p.byCell = p.byCell.Set(e.entry.spatialKey(), struct{}{})
	p.store(e)
}

// populationOf is add for each of some entities, without the copying of a path for each.
func populationOf(entities []*Entity) (p population) {
	arrivals := make([]arrival, len(entities))
	places := make([]uint64, len(entities))
	for i, e := range entities {
		p.number(e)
		p.schedule(e)
		p.count(e)
		arrivals[i] = e.entry.arrival
		places[i] = e.entry.spatialKey()
	}
	slices.Sort(places)
	p.byArrival = persist.BufferOf(persist.FromSorted(arrivals, entities))
	p.byCell = persist.BufferOf(persist.FromSorted(places, make([]struct{}, len(places))))
	return p
}

func (p *population) number(e *Entity) {
	p.arrivals++
	e.entry = indexEntry{arrival: p.arrivals, cell: e.at.Cell().key(), wake: never}
}

// store replaces an entity with a changed copy, which the caller must not change afterwards.
func (p *population) store(e *Entity) {
	if cell := e.at.Cell().key(); cell != e.entry.cell {
		p.byCell = p.byCell.Delete(e.entry.spatialKey())
		e.entry.cell = cell
		p.byCell = p.byCell.Set(e.entry.spatialKey(), struct{}{})
	}
	p.schedule(e)
	p.count(e)
	p.byArrival = p.byArrival.Set(e.entry.arrival, e)
}

func (p *population) count(e *Entity) {
	bytes := e.bytes()
	p.bytes += bytes - e.entry.bytes
	e.entry.bytes = bytes
	if e.isPlayer() {
		p.lastPlayer = e
	}
}

// schedule brings up to date the indexes that ticks use.
func (p *population) schedule(e *Entity) {
	if wake := e.turningPoint(); wake != e.entry.wake {
		p.unschedule(e.entry)
		e.entry.wake = wake
		if wake != never {
			due, _ := p.byWake.Get(wake)
			p.byWake = p.byWake.Set(wake, due.Set(e.entry.arrival, struct{}{}))
		}
	}
	if due := e.extras.get().due; due != e.entry.due && !e.inert() {
		p.timers = p.timers.moved(&e.profile.template.def.OnTimer, uint64(e.entry.arrival), e.entry.due, due)
		e.entry.due = due
	}
	if e.scripted && !e.entry.scripted {
		p.scripted = p.scripted.Set(e.entry.arrival, struct{}{})
	} else if e.entry.scripted && !e.scripted {
		p.scripted = p.scripted.Delete(e.entry.arrival)
	}
	e.entry.scripted, e.entry.dead = e.scripted, e.hp == 0
}

func (p *population) remove(e *Entity) {
	entry := e.entry
	if entry.due != 0 {
		p.timers = p.timers.moved(&e.profile.template.def.OnTimer, uint64(entry.arrival), entry.due, 0)
	}
	p.unschedule(entry)
	p.byCell = p.byCell.Delete(entry.spatialKey())
	p.byArrival = p.byArrival.Delete(entry.arrival)
	p.scripted = p.scripted.Delete(entry.arrival)
	p.bytes -= entry.bytes
}

func (p *population) unschedule(entry indexEntry) {
	due, ok := p.byWake.Get(entry.wake)
	if !ok {
		return
	}
	due = due.Delete(entry.arrival)
	if due.Len() == 0 {
		p.byWake = p.byWake.Delete(entry.wake)
	} else {
		p.byWake = p.byWake.Set(entry.wake, due)
	}
}

// takeDue removes and returns the entities whose turning point is the given tick.
func (p *population) takeDue(tick int64) arrivalSet {
	due, _ := p.byWake.Get(tick)
	p.byWake = p.byWake.Delete(tick)
	return due
}

// copyAt returns a copy of an entity as it is at a tick.
func (p *population) copyAt(a arrival, tick int64) *Entity {
	stored, _ := p.byArrival.Get(a)
	e := new(*stored)
	e.catchUp(tick)
	return e
}

// inCells yields the stored entities in a rectangle, corners included. It skips from one occupied
// row to the next, so its cost does not depend on the area. It adds the entries that it looks at to work.
func (p *population) inCells(low, high Cell, work *int64) iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		byCell := p.byCell.Map()
		for y, more := low.Y, true; more && y <= high.Y; {
			more = false
			for key := range byCell.From(indexEntry{cell: Cell{low.X, y}.key()}.spatialKey()) {
				*work++
				if cell := cellKey(key >> arrivalBits).cell(); cell.Y > y || cell.X > high.X {
					y = max(cell.Y, y+1)
					more = true
					break
				}
				if e, _ := p.byArrival.Get(arrival(key & (1<<arrivalBits - 1))); !yield(e) {
					return
				}
			}
		}
	}
}

// near yields the stored entities within radius of a position, by cell in reading order, then by arrival.
func (p *population) near(at Position, radius float64, work *int64) iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		if !finite(at.X) || !finite(at.Y) || math.IsNaN(radius) {
			return
		}
		low, high := cellsAround(at, radius)
		for e := range p.inCells(low, high, work) {
			if within(at.Distance(e.at), radius) && !yield(e) {
				return
			}
		}
	}
}
