package engine

// Tick advances time by one. First every entity ticks; see [Entity.Tick]. Then, entity by entity in
// order of arrival, come the OnTick hooks of the effects that acted, the OnExpire hooks of those that
// ran out, and a mob's own OnTick. Then come the OnTimer hooks that are due. Last, the packs' timers that
// are due become follow-ups.
type Tick struct{}

// Type returns "tick".
func (Tick) Type() string { return "tick" }

func (r Tick) fields(*codec) Request { return r }

func (Tick) handle(tx *Tx) (Value, error) {
	w := &tx.world
	if w.tick >= MaxWhole {
		return nil, reject(BadRequest, "2^53 ticks have passed, which is the limit")
	}
	start, scripted := w.entities.byArrival, w.entities.scripted
	w.tick++
	for due := range w.entities.takeDue(w.tick).Keys() {
		e := w.entities.copyAt(due, w.tick-1)
		expired := e.tick()
		for _, modifier := range expired {
			tx.emit(Event{Name: EventEffectExpired, Target: e.ID(), Effect: modifier.Effect.ID(), At: Some(e.at)})
			if modifier.Effect.def.OnExpire.exists() {
				scripted = scripted.Set(due, struct{}{})
			}
		}
		if len(expired) > 0 || e.overdue {
			tx.restatLeniently(e)
		}
		e.setHP(e.hp)
		tx.store(e)
	}
	tx.callDeferredAlone()
	if scripted.Len() > 0 || min(w.entities.timers.earliest(), w.blockTimers.earliest()) <= w.tick {
		w.gather()
		for a := range scripted.Keys() {
			before, _ := start.Get(a)
			tx.runTickHooks(before)
		}
		tx.runTimers()
		w.stopGathering()
	}
	tx.fireTimers()
	return nil, nil
}

// runTickHooks takes an entity as it was when the tick began. Its hooks stop once it is dead or gone.
func (tx *Tx) runTickHooks(before *Entity) {
	w := &tx.world
	w.work += visitSteps
	run := func(hook *Hook, value float64) {
		w.work++
		if !hook.exists() {
			return
		}
		if stored, there := w.entities.byArrival.Get(before.entry.arrival); there && !stored.frozen() {
			call := Call{Entity: *stored, Value: value}
			call.Entity.catchUp(w.tick)
			tx.callAlone(hook, &call)
		}
	}
	for modifier := range before.modifiers() {
		run(&modifier.Effect.def.OnTick, modifier.Value)
	}
	for _, own := range before.effects {
		if own.at(w.tick).Duration <= 0 {
			run(&own.Effect.def.OnExpire, own.Value)
		}
	}
	if !before.isPlayer() {
		run(&before.profile.template.def.OnTick, 0)
	}
}
