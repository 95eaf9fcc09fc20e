package engine

import (
	"math"
	"slices"
)

// A world does not visit each entity on each tick. An entity holds its fields as of the tick now, and
// is brought up to date when it is read. That is plain arithmetic until its next turning point: the
// tick on which an effect expires, or HP reaches 0 or the max. Only then does the world wake it.

const (
	million = 1_000_000
	never   = math.MaxInt64
)

// Tick lets one tick pass, and reports whether the entity is dead after it. HP changes by the
// regeneration that held when the tick began, durations count down, what has expired is dropped,
// and HP is capped. An effect whose script now fails is passed over.
func (e Entity) Tick() (later Entity, dead bool) {
	if expired := e.tick(); len(expired) > 0 || e.overdue {
		e.restatLeniently()
	}
	e.setHP(e.hp)
	return e, e.hp == 0
}

// tick returns the effects that expired. The caller must restat if any did, and then cap HP.
func (e *Entity) tick() (expired []Modifier) {
	if e.frozen() {
		return nil
	}
	e.elapse(1)
	if e.nextExpiry() > e.now {
		return nil
	}
	return e.removeEffects(func(effect TimedEffect) bool { return effect.Duration <= 0 })
}

// asOf returns the entity as it is at a tick before its next turning point.
func (e Entity) asOf(now int64) Entity {
	e.catchUp(now)
	return e
}

// catchUp is asOf in place.
func (e *Entity) catchUp(now int64) {
	switch {
	case now == e.now:
	case e.frozen():
		e.resume(now)
	case e.regenerating():
		e.elapse(now - e.now)
	default:
		e.now, e.moved = now, 0
	}
}

// returning returns the record of a player who has left as they would come back at a tick.
func (e Entity) returning(now int64) Entity {
	e.resume(now)
	return e
}

// elapse leaves HP uncapped. It cannot overflow, as ticks never pass a turning point.
func (e *Entity) elapse(ticks int64) {
	total := e.carry + ticks*e.rate()
	e.hp += int(total / million)
	e.carry = total % million
	e.now, e.moved = e.now+ticks, 0
}

// resume sets the entity's clock with no time passing for it.
func (e *Entity) resume(now int64) {
	e.effects = slices.Clone(e.effects)
	for i, own := range e.effects {
		e.effects[i] = ownEffect{own.at(e.now), now}
	}
	if e.extras != nil && len(e.extras.gauges) > 0 {
		gauges := e.editGauges()
		for i, g := range gauges {
			gauges[i] = g.at(e.now)
			gauges[i].since = now
		}
	}
	e.now = now
}

// frozen reports whether time stands still for the entity.
func (e *Entity) frozen() bool { return e.hp == 0 || e.inert() }

// rate is the regeneration in millionths.
func (e *Entity) rate() int64 { return millionths(e.stats.Regeneration) }

func (e *Entity) regenerating() bool {
	if e.stats.Regeneration == 0 {
		return false
	}
	rate := e.rate()
	return rate < 0 || (rate > 0 && (e.hp < e.stats.MaxHP || e.carry < 0))
}

func (e *Entity) nextExpiry() int64 {
	next := int64(never)
	for _, own := range e.effects {
		if own.runsDown() {
			next = min(next, own.since+int64(own.Duration))
		}
	}
	return next
}

// turningPoint returns the next tick on which the entity must be woken, or never.
func (e *Entity) turningPoint() int64 {
	if e.frozen() {
		return never
	}
	if e.overdue {
		return e.now + 1
	}
	next := e.nextExpiry()
	if e.regenerating() {
		rate := e.rate()
		gap := int64(e.stats.MaxHP-e.hp)*million - e.carry
		if rate < 0 {
			rate = -rate
			gap = int64(e.hp)*million + e.carry
		}
		next = min(next, e.now+(gap+rate-1)/rate)
	}
	return next
}
