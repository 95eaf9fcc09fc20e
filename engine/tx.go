package engine

// A Tx is one request's draft of the next state. Rolling back is dropping it.
type Tx struct {
	world  WorldState
	entry  queued
	events []Event
}

func (tx *Tx) emit(event Event) { tx.events = append(tx.events, event) }

// store puts back a changed copy of a living entity, and sends for its death if no HP is left.
func (tx *Tx) store(e *Entity) {
	tx.world.entities.store(e)
	if e.hp == 0 {
		tx.world.queue.push(&queued{request: Die{Target: e.ID()}, origin: tx.entry.origin, cause: byEngine})
	}
}

// restat works out an entity's stats again. An effect that fails rejects the request.
func (tx *Tx) restat(e *Entity) error { return e.restat(stopAtFailure) }

// reportFailures turns script failures that reject nothing into events.
func (tx *Tx) reportFailures(target string, failures ...error) {
	for _, failure := range failures {
		tx.emit(Event{Name: EventScriptFailed, Target: target, Failure: asRejection(failure)})
	}
}

func (tx *Tx) damage(target *Entity, amount int) {
	*target, _ = target.TakeDamage(amount)
	tx.emit(Event{Name: EventDamage, Target: target.ID(), Amount: amount})
}

func (tx *Tx) heal(target *Entity, amount int) {
	before := target.hp
	if *target = target.Heal(amount); target.hp > before {
		tx.emit(Event{Name: EventHeal, Target: target.ID(), Amount: target.hp - before})
	}
}

// addEffects gives an entity effects one by one, so that HP is cut the moment that its max drops.
func (tx *Tx) addEffects(target *Entity, effects ...TimedEffect) error {
	for _, effect := range effects {
		added, err := target.addEffect(effect)
		if added {
			err = tx.restat(target)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
