package engine

import (
	"cmp"
	"slices"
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

// timersAtOnce is how many due timers are taken from the schedules at a time.
const timersAtOnce = 256

// runTimers runs the timers that are due: the longest overdue first, then mobs by arrival, then blocks in reading order.
func (tx *Tx) runTimers() {
	w := &tx.world
	var due []dueTimer
	for {
		w.entities.timers, w.blockTimers = w.entities.timers.settled(), w.blockTimers.settled()
		due = w.entities.timers.appendDue(due[:0], w.tick, 0, tx.starved)
		due = w.blockTimers.appendDue(due, w.tick, ofBlock, tx.starved)
		if len(due) == 0 {
			return
		}
		slices.SortFunc(due, func(a, b dueTimer) int { return cmp.Or(cmp.Compare(a.tick, b.tick), cmp.Compare(a.owner, b.owner)) })
		for _, timer := range due[:min(len(due), timersAtOnce)] {
			tx.runIfDue(timer)
			if w.blockTimers.waitsBy(w.tick) { // a block has moved with a timer that is due, which changes the order
				break
			}
		}
	}
}

// runIfDue passes over a timer that an earlier hook has changed.
func (tx *Tx) runIfDue(timer dueTimer) {
	w := &tx.world
	if timer.owner&ofBlock != 0 {
		key := cellKey(timer.owner &^ ofBlock)
		if a, _ := w.attachments.Get(key); a != nil && a.due == timer.tick {
			tx.runTimer(Owner{kind: aBlock, cell: key}, timer.tick, &w.blocks.at(key.cell()).def.OnTimer, &Call{At: key.cell()})
		}
		return
	}
	stored, there := w.entities.byArrival.Get(arrival(timer.owner))
	if !there || stored.extras.get().due != timer.tick {
		return
	}
	hook := &stored.profile.template.def.OnTimer
	if stored.hp == 0 {
		hook = &Hook{}
	}
	tx.runTimer(Owner{kind: anEntity, id: stored.ID()}, timer.tick, hook, &Call{Entity: stored.asOf(w.tick)})
}

func (tx *Tx) runTimer(owner Owner, due int64, hook *Hook, call *Call) {
	if hook.exists() && tx.starved[hook.Pack] {
		return
	}
	tx.world.work += visitSteps
	tx.putTimer(owner, 0)
	if !hook.exists() {
		return
	}
	cutShort := tx.alone(hook.Pack, call.target(), func() error {
		tx.timed = owner
		output, err := tx.callAs(hook, call, false)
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
	if err := tx.SetTimer(tx.timed, int64(ticks)); err != nil {
		return err
	}
	return tx.CheckMemory()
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
		if old := w.attached(owner.cell); old.due != due {
			w.reattach(owner.cell, w.blocks.at(owner.cell.cell()), old, &attachment{old.data, due})
		}
		return
	}
	mob := w.entities.copyAt(w.holderOf(owner.id).arrival, w.tick)
	mob.editExtras().due = due
	w.entities.store(mob)
}
