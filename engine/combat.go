package engine

// Hit deals the actor's attack less the target's defense, and at least 1, to a target within reach.
type Hit struct{ Actor, Target string }

// Type returns "hit".
func (Hit) Type() string { return "hit" }

func (r Hit) fields(c *codec) Request {
	required(c, "actor", &r.Actor, textFormat)
	required(c, "target", &r.Target, textFormat)
	return decoded(c, r)
}

func (r Hit) handle(tx *Tx) (Value, error) {
	actor, err := tx.world.living(r.Actor)
	if err != nil {
		return nil, err
	}
	target, err := tx.world.living(r.Target)
	if err != nil {
		return nil, err
	}
	if err := actor.reaches(target.at); err != nil {
		return nil, err
	}
	tx.damage(target, max(actor.stats.Attack-target.stats.Defense, 1))
	tx.store(target)
	return nil, nil
}

// Damage takes HP from an entity, whatever its defense, and reports whether that killed it.
// A negative amount does nothing.
func (tx *Tx) Damage(id string, amount int) (killed bool, err error) {
	err = tx.change(id, func(e *Entity) error {
		if amount > 0 {
			tx.damage(e, amount)
		}
		killed = e.hp == 0
		if killed {
			tx.budget.Steps -= deathSteps
		}
		return nil
	})
	return killed, err
}

func (tx *Tx) damage(target *Entity, amount int) {
	*target, _ = target.TakeDamage(amount)
	tx.emit(Event{Name: EventDamage, Target: target.ID(), Amount: amount})
}

// Heal gives an entity HP, up to its max, and returns how many. A negative amount does nothing.
// Like the other methods that change an entity, it does nothing to one that is dead.
func (tx *Tx) Heal(id string, amount int) (healed int, err error) {
	err = tx.change(id, func(e *Entity) error {
		before := e.hp
		tx.heal(e, amount)
		healed = e.hp - before
		return nil
	})
	return healed, err
}

func (tx *Tx) heal(target *Entity, amount int) {
	before := target.hp
	*target = target.Heal(amount)
	if target.hp > before {
		tx.emit(Event{Name: EventHeal, Target: target.ID(), Amount: target.hp - before})
	}
}
