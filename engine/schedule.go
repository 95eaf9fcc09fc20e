package engine

import (
	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
)

// A TimerSpec is how many ticks a timer is armed for when its owner appears: a random number from Min to Max.
// The zero TimerSpec arms none.
type TimerSpec struct{ Min, Max int64 }

func (s TimerSpec) check(onTimer Hook, report reporter) {
	switch {
	case s == TimerSpec{}:
	case s.Min < 1 || s.Max < s.Min || s.Max > MaxWhole/2:
		report.at("timer").errorf("timer must be a number of ticks from 1 up, or [min, max] in that order")
	case !onTimer.exists():
		report.at("timer").errorf("timer needs on_timer, which is what runs when it is due")
	}
}

// due returns the tick for a timer that is armed now, or 0 for none. Only a range draws a random number.
func (w *WorldState) due(s TimerSpec) int64 {
	ticks := s.Min
	if ticks == 0 {
		return 0
	}
	if s.Max > s.Min {
		ticks = min(ticks+int64(w.draw()*float64(s.Max-s.Min+1)), s.Max)
	}
	return min(w.tick+ticks, MaxWhole)
}

// A schedule indexes the timers of blocks, or of mobs: by the pack whose hook they run, by tick, and by the
// owner's cell or arrival. So a tick never looks at a timer that is not due, or whose pack has spent its budget.
// The timers of things that the rules lack are not in it.
type schedule struct {
	byPack persist.Map[string, persist.Map[int64, persist.Map[uint64, struct{}]]]
}

// moved returns the schedule with an owner's timer at another tick. 0 is none.
func (s schedule) moved(pack string, owner uint64, from, to int64) schedule {
	if from == to {
		return s
	}
	ticks, _ := s.byPack.Get(pack)
	if from != 0 {
		owners, _ := ticks.Get(from)
		owners = owners.Delete(owner)
		if owners.Len() == 0 {
			ticks = ticks.Delete(from)
		} else {
			ticks = ticks.Set(from, owners)
		}
	}
	if to != 0 {
		owners, _ := ticks.Get(to)
		ticks = ticks.Set(to, owners.Set(owner, struct{}{}))
	}
	return schedule{s.byPack.Set(pack, ticks)}
}

// first returns the earliest timer of the packs that are not left out. Its tick is never if there is none.
func (s schedule) first(leftOut map[string]bool) (tick int64, owner uint64) {
	tick = never
	for pack, ticks := range s.byPack.All() {
		due, owners, found := ticks.First()
		if !found || due > tick || leftOut[pack] {
			continue
		}
		if candidate, _, _ := owners.First(); due < tick || candidate < owner {
			tick, owner = due, candidate
		}
	}
	return tick, owner
}

// runTimers runs the timers that are due: the longest overdue first, then mobs by arrival, then blocks in reading order.
func (tx *Tx) runTimers() {
	w := &tx.world
	for {
		mobDue, mob := w.entities.timers.first(tx.starved)
		blockDue, cell := w.blockTimers.first(tx.starved)
		switch {
		case min(mobDue, blockDue) > w.tick:
			return
		case mobDue <= blockDue:
			e := w.entities.copyAt(arrival(mob), w.tick)
			hook := e.profile.template.def.OnTimer
			if e.hp == 0 {
				hook = Hook{}
			}
			tx.runTimer(Owner{kind: anEntity, id: e.ID()}, mobDue, hook, Call{Entity: *e})
		default:
			at := cellKey(cell).cell()
			tx.runTimer(Owner{kind: aBlock, cell: at.key()}, blockDue, w.blocks.at(at).def.OnTimer, Call{At: at})
		}
	}
}

func (tx *Tx) runTimer(owner Owner, due int64, hook Hook, call Call) {
	tx.world.work += visitSteps
	tx.putTimer(owner, 0)
	if !hook.exists() {
		return
	}
	cutShort := tx.alone(hook.Pack, call.target(), func() error {
		tx.timed = owner
		output, err := tx.call(hook, call)
		if ticks, again := output.(Number); again && err == nil && tx.timed != (Owner{}) {
			err = tx.armAgain(float64(ticks))
		}
		return err
	})
	tx.timed = Owner{}
	if cutShort { // by what the pack's earlier hooks spent, so it is as good as unrun
		tx.putTimer(owner, due)
	}
}

func (tx *Tx) armAgain(ticks float64) error {
	if ticks < 1 || ticks > MaxWhole {
		return reject(BadRequest, "on_timer returned %s; a timer takes at least 1 tick", numberText(ticks))
	}
	err := tx.SetTimer(tx.timed, int64(ticks))
	if err == nil && tx.world.bytes() > tx.ceiling {
		return tx.world.tooLarge(ScriptLimit)
	}
	return err
}

// SetTimer replaces the one timer of a block or a mob, which is then due so many ticks on. 0 cancels it.
func (tx *Tx) SetTimer(owner Owner, ticks int64) error {
	w := &tx.world
	due := int64(0)
	if ticks != 0 {
		if err := w.checkTicks(ticks); err != nil {
			return err
		}
		due = w.tick + ticks
	}
	switch {
	case owner.kind == aBlock && !w.blocks.isEmpty(owner.cell.cell()):
	case owner.kind == anEntity && w.holderOf(owner.id).kind == aMob:
	default:
		return reject(WrongKind, "only a block or a mob has a timer")
	}
	tx.putTimer(owner, due)
	return nil
}

func (w *WorldState) checkTicks(ticks int64) error {
	if ticks < 1 || ticks > MaxWhole-w.tick {
		return reject(BadRequest, "ticks is %d; it must be at least 1, and end before tick 2^53", ticks)
	}
	return nil
}

func (tx *Tx) putTimer(owner Owner, due int64) {
	w := &tx.world
	if owner.kind == aBlock {
		a := w.attachmentAt(owner.cell)
		a.due = due
		w.attach(owner.cell, w.blocks.at(owner.cell.cell()), a)
		return
	}
	mob := w.entities.copyAt(w.holderOf(owner.id).arrival, w.tick)
	mob.editExtras().due = due
	w.entities.store(mob)
}
