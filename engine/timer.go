package engine

import (
	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
)

// A requestList is numbered from 0.
type requestList = persist.Map[int, Request]

func (p *packState) addTimer(due int64, request Request) {
	requests, _ := p.timers.Get(due)
	p.timers = p.timers.Set(due, requests.Set(requests.Len(), request))
	p.timerCount++
	p.timerBytes += bytesOfRequest(request)
}

// allTimers yields each timer's tick and request, in the order in which they fire.
func (p packState) allTimers(yield func(int64, Request) bool) {
	for due, requests := range p.timers.All() {
		for _, request := range requests.All() {
			if !yield(due, request) {
				return
			}
		}
	}
}

// After sets a timer, which is saved with the world: the request becomes a follow-up of the tick that
// is so many ticks from now. Timers wait while their pack is not loaded.
func (tx *Tx) After(ticks int64, request Request) error {
	state, err := tx.ownPack()
	switch {
	case err != nil:
		return err
	case ticks < 1 || ticks > MaxWhole-tx.world.tick:
		return reject(BadRequest, "ticks is %d; it must be at least 1, and end before tick 2^53", ticks)
	case state.timerCount >= MaxTimers:
		return reject(ScriptLimit, "%s already has %d timers, which is the limit", tx.pack, MaxTimers)
	}
	if err := tx.chargeFollowUp(); err != nil {
		return err
	}
	state.addTimer(tx.world.tick+ticks, accepted(request))
	tx.world.putPack(tx.pack, state)
	return nil
}

// fireTimers enqueues what is due: pack by pack, then by tick, then in the order set.
func (tx *Tx) fireTimers() {
	w := &tx.world
	for i := range w.config.rules.packs {
		name := w.config.rules.packs[i].Name
		state := w.pack(name)
		for due, requests := range state.timers.All() {
			if due > w.tick {
				break
			}
			for _, request := range requests.All() {
				tx.push(request, byScript, name)
				state.timerBytes -= bytesOfRequest(request)
			}
			state.timers = state.timers.Delete(due)
			state.timerCount -= requests.Len()
			w.putPack(name, state)
		}
	}
}
