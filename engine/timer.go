package engine

import (
	"strings"

	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
)

// A packTimer is a request that waits for a tick. Most have no name.
type packTimer struct {
	request Request
	name    string
}

// A timerList is numbered in the order set. Only that order is part of the state.
type timerList = persist.Map[int, packTimer]

// A timerPlace says where a named timer is.
type timerPlace struct {
	due    int64
	number int
}

func (t packTimer) bytes() int64 {
	if t.name == "" {
		return bytesOfRequest(t.request)
	}
	return bytesOfRequest(t.request) + timerNameBytes + int64(len(t.name))
}

func (p *packState) addTimer(due int64, timer packTimer) {
	timers, _ := p.timers.Get(due)
	last, _, _ := timers.Last()
	p.timers = p.timers.Set(due, timers.Set(last+1, timer))
	if timer.name != "" {
		p.named = p.named.Set(timer.name, timerPlace{due, last + 1})
	}
	p.timerCount++
	p.timerBytes += timer.bytes()
}

// forget takes a timer out of the counts and the names.
func (p *packState) forget(timer packTimer) {
	p.named = p.named.Delete(timer.name)
	p.timerCount--
	p.timerBytes -= timer.bytes()
}

func (p *packState) cancel(name string) bool {
	place, found := p.named.Get(name)
	if !found {
		return false
	}
	timers, _ := p.timers.Get(place.due)
	timer, _ := timers.Get(place.number)
	p.forget(timer)
	if timers.Len() == 1 {
		p.timers = p.timers.Delete(place.due)
	} else {
		p.timers = p.timers.Set(place.due, timers.Delete(place.number))
	}
	return true
}

// allTimers yields each timer with its tick, in the order in which they fire.
func (p packState) allTimers(yield func(int64, packTimer) bool) {
	for due, timers := range p.timers.All() {
		for _, timer := range timers.All() {
			if !yield(due, timer) {
				return
			}
		}
	}
}

// After sets a timer, which is saved with the world: the request becomes a follow-up of the tick that
// is so many ticks from now. Timers wait while their pack is not loaded.
func (tx *Tx) After(ticks int64, request Request) error { return tx.after(ticks, request, "") }

// AfterNamed is [Tx.After] for a timer that replaces the pack's earlier one of that name.
func (tx *Tx) AfterNamed(ticks int64, request Request, name string) error {
	if err := checkTimerName(name); err != nil {
		return err
	}
	return tx.after(ticks, request, strings.Clone(name))
}

func checkTimerName(name string) error { return checkShortText("a timer's name", name, MaxTimerName) }

func (tx *Tx) after(ticks int64, request Request, name string) error {
	state, err := tx.ownPack()
	if err != nil {
		return err
	}
	if err := tx.world.checkTicks(ticks); err != nil {
		return err
	}
	state.cancel(name)
	if state.timerCount >= MaxTimers {
		return reject(ScriptLimit, "%s already has %d timers, which is the limit", tx.frame.pack, MaxTimers)
	}
	if err := tx.chargeFollowUp(); err != nil {
		return err
	}
	state.addTimer(tx.world.tick+ticks, packTimer{accepted(request), name})
	tx.world.putPack(tx.frame.pack, state)
	return nil
}

// Cancel removes the pack's timer of that name, and reports whether there was one.
func (tx *Tx) Cancel(name string) bool {
	state := tx.world.pack(tx.frame.pack)
	found := state.cancel(name)
	if found {
		tx.world.putPack(tx.frame.pack, state)
	}
	return found
}

// fireTimers enqueues what is due: pack by pack, then by tick, then in the order set.
func (tx *Tx) fireTimers() {
	w := &tx.world
	for i := range w.config.rules.packs {
		name := w.config.rules.packs[i].Name
		state := w.pack(name)
		for due, timers := range state.timers.All() {
			if due > w.tick {
				break
			}
			for _, timer := range timers.All() {
				w.queue.push(tx.followUp(timer.request, byScript, name))
				state.forget(timer)
			}
			state.timers = state.timers.Delete(due)
			w.putPack(name, state)
		}
	}
}
